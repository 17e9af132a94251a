package dev.pista.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Optional;

/**
 * Reads a line from the terminal without showing it. Java's console is absent as soon as input or output is redirected, as
 * in {@code pista dump > schema.sql}, so like psql this goes to the terminal itself where the system has a name for it.
 */
final class HiddenInput {
    private static final File TERMINAL = new File("/dev/tty");

    private HiddenInput() {}

    /** Empty if there is no terminal, or its input has ended. */
    static Optional<String> ask(String question) {
        if (File.separatorChar != '/') {
            return Optional.ofNullable(System.console())
                    .map(console -> console.readPassword("%s", question))
                    .map(String::new);
        }
        try (BufferedReader in = Files.newBufferedReader(TERMINAL.toPath(), UTF_8);
                OutputStream out = new FileOutputStream(TERMINAL)) {
            if (!stty("-echo")) {
                return Optional.empty();
            }
            // Ctrl+C, or an error in the files, can end the process during the wait.
            Thread restore = new Thread(() -> stty("echo"), "pista-echo");
            Runtime.getRuntime().addShutdownHook(restore);
            try {
                out.write(question.getBytes(UTF_8));
                return Optional.ofNullable(in.readLine());
            } finally {
                stty("echo");
                out.write('\n');
                Runtime.getRuntime().removeShutdownHook(restore);
            }
        } catch (IOException noTerminal) {
            return Optional.empty();
        } catch (IllegalStateException shuttingDown) {
            stty("echo");
            return Optional.empty();
        }
    }

    private static boolean stty(String mode) {
        try {
            Process process =
                    new ProcessBuilder("stty", mode).redirectInput(TERMINAL).start();
            return process.onExit().join().exitValue() == 0;
        } catch (IOException absent) {
            return false;
        }
    }
}
