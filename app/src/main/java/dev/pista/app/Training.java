package dev.pista.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pista.app.cli.Cli;
import dev.pista.app.cli.Interruption;
import dev.pista.app.cli.Terminal;
import dev.pista.engine.embedded.EmbeddedServer;
import dev.pista.engine.files.SchemaFiles;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Runs the common commands once, on an embedded server, so that the build can note which classes they load. The
 * launcher keeps those in a class-data archive, which is most of what makes {@code pista} start quickly.
 */
public final class Training {
    private final Map<String, String> environment;

    private Training(String connectionString) {
        environment = Map.of("PISTA_CONN_STR", connectionString);
    }

    public static void main(String[] arguments) {
        String schema = SchemaFiles.read(
                        requireNonNull(Training.class.getResourceAsStream("training.sql")), "training.sql")
                .text();
        String changed =
                schema.replace("quantity int", "note text, quantity bigint").replace("lower(", "upper(");
        try (EmbeddedServer server = EmbeddedServer.start()) {
            Training training =
                    new Training(server.connectionString("postgres").replace("sslmode=disable", "sslmode=prefer"));
            training.run(schema, "apply", "--exclusive", "--try-tx", "--lock-timeout=1m", "-");
            training.run(schema, "plan", "-");
            training.run(changed, "plan", "--explain", "--allow-drop=all", "-");
            training.run(changed, "plan", "--online", "--manage-all", "--format=json", "-");
            training.run("", "dump");
            training.run("", "dump", "--manage-all");
            training.run("", "--help");
        }
    }

    private void run(String input, String... arguments) {
        Terminal terminal = new Terminal(
                environment,
                Path.of("").toAbsolutePath(),
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                OutputStream.nullOutputStream(),
                System.err,
                Terminal.Interactive.NEITHER);
        if (new Cli(terminal, new Main.Window(), new Interruption()).run(List.of(arguments)) != 0) {
            throw new IllegalStateException("pista " + String.join(" ", arguments) + " failed");
        }
    }
}
