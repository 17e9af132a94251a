package dev.pista.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.pista.app.Main;
import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.testing.Eventually;
import dev.pista.engine.testing.SystemPrograms;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command on a pseudo-terminal, with its input and output redirected. */
@EnabledOnOs(OS.LINUX)
class PasswordPromptTest {
    private static final String QUESTION = "Password for user postgres at ";
    private static final String ECHO_IS_ON = " echo ";

    @TempDir
    Path folder;

    @Test
    void aMissingPasswordIsAskedForOnceAndNotShown() throws Exception {
        try (TestDatabase database = TestPostgres.create("")) {
            String password = database.target().value(Keyword.PASSWORD).orElseThrow();

            assertThat(applyTyping(database, password + "\n"))
                    .containsOnlyOnce(QUESTION)
                    .contains("exit 0", ECHO_IS_ON)
                    .doesNotContain(password);
            assertThat(database.holds("SELECT to_regclass('notes') IS NOT NULL"))
                    .isTrue();
        }
    }

    @Test
    void controlCLeavesTheTerminalAsItWas() throws Exception {
        assumeFalse(ignoresInterrupts(), "a script's background job ignores Ctrl-C, and so does all that it starts");
        try (TestDatabase database = TestPostgres.create("")) {
            assertThat(applyTyping(database, "\3")).contains(ECHO_IS_ON).doesNotContain("exit 0");
        }
    }

    /** Returns what the terminal has shown. */
    private String applyTyping(TestDatabase database, String keys) throws Exception {
        Files.writeString(folder.resolve("schema.sql"), "CREATE TABLE notes (id integer);");
        String connection = ConnectionString.format(database.target()
                .withPassword("")
                .with(Keyword.PASSFILE, "absent")
                .values());
        List<String> command =
                new ArrayList<>(SystemPrograms.java(Main.class, List.of("apply", "-c", connection, "schema.sql"))
                        .command());
        command.add(1, "-Dpista.terminals=err");
        String line = command.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
        Files.writeString(folder.resolve("run"), "trap : INT\n" + line + " </dev/null >out\necho exit $?\nstty -a\n");
        Path screen = folder.resolve("screen");
        Process terminal = new ProcessBuilder(SystemPrograms.require("script"), "-qc", "exec sh run", "/dev/null")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile())
                .start();
        try {
            Eventually.until("the question", () -> read(screen).contains(QUESTION) || !terminal.isAlive());
            terminal.getOutputStream().write(keys.getBytes(UTF_8));
            terminal.getOutputStream().flush();
            Eventually.until("the end", () -> !terminal.isAlive());
            return read(screen);
        } finally {
            terminal.destroy();
        }
    }

    /** SIGINT is the second bit of the mask. */
    private static boolean ignoresInterrupts() {
        return read(Path.of("/proc/self/status")).lines().anyMatch(line -> line.matches("SigIgn:.*[2367abef]"));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
