package dev.pista.app;

import static java.util.Objects.requireNonNull;

import dev.pista.app.cli.Terminal;
import dev.pista.engine.database.embedded.EmbeddedServer;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.workflow.project.Project;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Runs the common commands once, on an embedded server, so that the build can note which classes they load. The
 * launcher keeps those in a class-data archive, which is most of what makes {@code pista} start quickly.
 */
public final class Training {
    private final Path schemaFile;
    private final Terminal terminal;

    /** Works with files, the password's too, as most users do. */
    private Training(EmbeddedServer server) throws IOException {
        Path folder = server.sideFolder("training");
        schemaFile = folder.resolve("schema.sql");
        URI address = URI.create(server.connectionString("postgres"));
        Path passwords = Files.createTempFile(folder, "pgpass", null);
        Files.writeString(passwords, "*:*:*:" + address.getUserInfo());
        Map<String, String> environment = Map.of(
                "PISTA_CONN_STR",
                "postgres://postgres@127.0.0.1:" + address.getPort() + "/postgres",
                "PISTA_HOME",
                folder.toString(),
                "PGPASSFILE",
                passwords.toString());
        Terminal real = Terminal.ofThisProcess();
        terminal = new Terminal(
                environment,
                folder,
                real.in(),
                OutputStream.nullOutputStream(),
                real.err(),
                Terminal.Interactive.NEITHER);
    }

    public static void main(String[] arguments) throws IOException {
        String schema = SchemaFiles.read(
                        requireNonNull(Training.class.getResourceAsStream("training.sql")), "training.sql")
                .text();
        try (EmbeddedServer server = EmbeddedServer.start()) {
            new Training(server).train(schema);
        }
    }

    private void train(String schema) {
        AtomicFiles.write(schemaFile, schema);
        run("apply", "--exclusive", "--try-tx", "--lock-timeout=1m", "schema.sql");
        run("plan", "--check", "schema.sql");
        AtomicFiles.write(
                schemaFile,
                schema.replace("quantity int", "note text, quantity bigint").replace("lower(", "upper("));
        run("plan", "--explain", "--allow-drop=all", "schema.sql");
        run("plan", "--manage-routine", "schema.sql");
        run("plan", "--online", "--manage-all", "--format=json", "schema.sql");
        run("lint", "schema.sql");
        AtomicFiles.write(
                schemaFile.resolveSibling(Project.FILE_NAME),
                "environments: {all: {conn-string: '" + terminal.environment().get("PISTA_CONN_STR")
                        + "', tenants: public, schema-map: {public: public}}}");
        run("status");
        run("status", "--format=json");
        run("plan", "--env=all");
        run("dump");
        run("dump", "--manage-all");
        run("--help");
    }

    private void run(String... arguments) {
        // Lint has findings in the schema.
        if (Main.run(terminal, List.of(arguments)) != (arguments[0].equals("lint") ? 2 : 0)) {
            throw new IllegalStateException("pista " + String.join(" ", arguments) + " failed");
        }
    }
}
