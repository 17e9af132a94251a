package dev.pista.app.cli;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The input of the user's pager, which starts with the first output so that an early error is not hidden by it. */
final class Pager extends OutputStream {
    /** What a shell exits with when it cannot find or run a command. */
    private static final Set<Integer> NOT_RUN = Set.of(126, 127);

    private final String command;
    private final Terminal terminal;
    private volatile @Nullable Process process;
    private @Nullable Thread relay;
    private boolean failed;

    Pager(String command, Terminal terminal) {
        this.command = command;
        this.terminal = terminal;
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (process == null) {
            failed = true;
            process = start();
            failed = false;
        }
        process.getOutputStream().write(bytes, offset, length);
        process.getOutputStream().flush();
    }

    boolean isOpen() {
        return process != null && process.isAlive();
    }

    /** Waits until the user leaves the pager, and says whether it could be run at all. */
    boolean finish() {
        if (process == null) {
            return !failed;
        }
        try {
            process.getOutputStream().close();
        } catch (IOException leftEarly) {
            // The user has read enough.
        }
        try {
            int code = process.waitFor();
            if (relay != null) {
                relay.join();
            }
            return !NOT_RUN.contains(code);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private Process start() throws IOException {
        List<String> shell = File.separatorChar == '\\' ? List.of("cmd", "/c", command) : List.of("sh", "-c", command);
        ProcessBuilder builder = new ProcessBuilder(shell)
                .directory(terminal.folder().toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(terminal.environment());
        // Without it, less shows colours as escape codes.
        builder.environment().putIfAbsent("LESS", "FRX");
        if (terminal.interactive().out()) {
            return builder.redirectOutput(ProcessBuilder.Redirect.INHERIT).start();
        }
        Process started = builder.start();
        relay = new Thread(() -> copy(started), "pager output");
        relay.start();
        return started;
    }

    private void copy(Process from) {
        try {
            from.getInputStream().transferTo(terminal.out());
        } catch (IOException nobodyReads) {
            from.destroy();
        }
    }
}
