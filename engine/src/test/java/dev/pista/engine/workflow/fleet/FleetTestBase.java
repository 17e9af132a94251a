package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.ConnectionString;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A project in a temporary folder, whose one environment {@code all} is on the test's own databases. */
abstract class FleetTestBase {
    static final String OLD = """
            CREATE TYPE state AS ENUM ('new', 'paid');
            CREATE TABLE orders (id serial PRIMARY KEY, code text, state state NOT NULL DEFAULT 'new');
            CREATE VIEW unpaid AS SELECT id FROM orders WHERE state IN ('new');
            """;
    static final String NEW = OLD.replace("code text", "code text UNIQUE, note text DEFAULT 't_1.orders'");

    @TempDir
    Path folder;

    private final List<TestDatabase> databases = new ArrayList<>();

    @AfterEach
    void dropDatabases() {
        databases.forEach(TestDatabase::close);
    }

    TestDatabase database(String... scripts) {
        TestDatabase database = TestPostgres.create(String.join(";", scripts));
        databases.add(database);
        return database;
    }

    static String in(String schema, String sql) {
        return "CREATE SCHEMA IF NOT EXISTS %1$s; SET search_path = %1$s, public; %2$s"
                .formatted(Quoting.quote(schema), sql);
    }

    static String address(TestDatabase database) {
        return ConnectionString.withoutSecrets(database.connectionString());
    }

    Fleet tenants(TestDatabase database, String schema, String... options) {
        return fleet(
                List.of(address(database)),
                schema,
                Stream.concat(Stream.of("tenants: t_*"), Stream.of(options)).toArray(String[]::new));
    }

    Fleet fleet(List<String> addresses, String schema, String... options) {
        AtomicFiles.write(folder.resolve("schema.sql"), schema);
        AtomicFiles.write(
                folder.resolve(Project.FILE_NAME),
                "environments:\n  all:\n    conn-string: " + addresses + "\n    " + String.join("\n    ", options));
        Project project = Project.load(folder);
        Environment environment = project.environments().named("all");
        Access access = new Access() {
            @Override
            public Target connectionString(String text) {
                return Target.parse(
                        text,
                        Map.of(
                                "PGPASSWORD",
                                TestPostgres.target().value(Keyword.PASSWORD).orElse("")));
            }

            @Override
            public Target savedConnection(String name) {
                throw new PistaException("no connection is saved");
            }
        };
        return new Fleet(
                environment,
                environment.optionsOver(project.config()),
                FleetFiles.of(project, SchemaFiles.read(project.files())),
                PreSql.NONE,
                access);
    }

    static FleetStatus status(Fleet fleet, String... targets) {
        return FleetStatus.check(List.of(fleet), new TargetFilter(List.of(targets)), new Cancellation(), partial -> {});
    }

    /** For each target, its last name, its state and its differences. */
    static List<String> states(FleetStatus status) {
        return status.targets().stream()
                .map(each -> name(each.target()) + " " + each.state().label()
                        + each.differences().stream()
                                .map(drift -> ", " + drift.text())
                                .collect(joining()))
                .toList();
    }

    static String name(FleetTarget target) {
        return requireNonNullElse(target.schema(), target.database());
    }
}
