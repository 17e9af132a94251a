package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.database.connect.ConnectionTest.Layer;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Asks a shell command for the password. Messages repeat neither the command nor its output: both may be secret. */
final class PasswordCommand {
    private static final int PATIENCE_SECONDS = 120;
    private static final int MAX_BYTES = 65_536;

    private PasswordCommand() {}

    /** The first line that it prints. */
    static String run(String command) {
        try {
            Process process = new ProcessBuilder(
                            File.separatorChar == '/'
                                    ? List.of("/bin/sh", "-c", command)
                                    : List.of("cmd", "/c", command))
                    .start();
            process.getOutputStream().close();
            try {
                return passwordFrom(process);
            } finally {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroy();
            }
        } catch (IOException | CompletionException failure) {
            String why = failure.getCause() instanceof TimeoutException
                    ? "did not finish within " + PATIENCE_SECONDS + "s"
                    : "could not be run";
            throw new ConnectFailure(Layer.LOGIN, "the password command " + why, failure);
        }
    }

    private static String passwordFrom(Process process) {
        CompletableFuture<String> output = read(process.getInputStream());
        CompletableFuture<String> errors = read(process.getErrorStream());
        CompletableFuture.allOf(output, process.onExit())
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        if (process.exitValue() != 0) {
            String complaint = errors.completeOnTimeout("", 1, TimeUnit.SECONDS)
                    .join()
                    .strip()
                    .lines()
                    .reduce("", (earlier, later) -> ": " + later);
            throw new ConnectFailure(
                    Layer.LOGIN, "the password command failed with exit code " + process.exitValue() + complaint, null);
        }
        return output.join()
                .lines()
                .findFirst()
                .filter(line -> !line.isEmpty())
                .orElseThrow(() -> new ConnectFailure(Layer.LOGIN, "the password command printed no password", null));
    }

    private static CompletableFuture<String> read(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (stream) {
                        return new String(stream.readNBytes(MAX_BYTES), UTF_8);
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                },
                work -> DaemonThreads.start("pista-password", work));
    }
}
