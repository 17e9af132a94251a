package dev.pista.app.cli;

import dev.pista.engine.database.connect.PasswordPrompt;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run of the command knows of its process.
 *
 * @param folder the working directory
 * @param interactive which of the two output streams a person is watching
 * @param prompt asks that person for a missing password; null if nobody is there
 */
public record Terminal(
        Map<String, String> environment,
        Path folder,
        InputStream in,
        OutputStream out,
        OutputStream err,
        Interactive interactive,
        @Nullable PasswordPrompt prompt) {
    /** One that never asks for a password. */
    public Terminal(
            Map<String, String> environment,
            Path folder,
            InputStream in,
            OutputStream out,
            OutputStream err,
            Interactive interactive) {
        this(environment, folder, in, out, err, interactive, null);
    }

    /** Which streams are terminals. */
    public record Interactive(boolean out, boolean err) {
        public static final Interactive NEITHER = new Interactive(false, false);
    }

    public static Terminal ofThisProcess() {
        // Java can only tell whether input and output are both terminals, so the launcher says which stream is one.
        String streams = System.getProperty("pista.terminals");
        if (streams == null) {
            streams = hasConsole() ? "out,err" : "";
        }
        return new Terminal(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                new Interactive(streams.contains("out"), streams.contains("err")),
                streams.contains("err") ? new PasswordPrompt(HiddenInput::ask) : null);
    }

    /** Empty if it is not set. */
    String variable(String name) {
        return environment.getOrDefault(name, "");
    }

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is newer than Java 17.
    private static boolean hasConsole() {
        return System.console() != null;
    }
}
