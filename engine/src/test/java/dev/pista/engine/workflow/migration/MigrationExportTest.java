package dev.pista.engine.workflow.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.testing.Flyways;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.session.PlanningSession;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Exported files, run by the real Flyway. Those for the other tools are sent to the server in the way that each tool does. */
class MigrationExportTest {
    private static final String TABLE = "CREATE TABLE t (id integer PRIMARY KEY, price numeric(8,3));\n";

    /** Each line of it is one that some tool would misread. */
    private static final String BODY = "\nSELECT '${name}';\r\n-- +goose Down\n-- migrate:down\nSELECT 'a\\b';\n";

    private static final String AWKWARD =
            TABLE + "CREATE FUNCTION f() RETURNS text LANGUAGE sql AS " + Quoting.literal(BODY) + ";\n" + """
            CREATE FUNCTION g(n integer) RETURNS text LANGUAGE sql BEGIN ATOMIC SELECT 1; SELECT CASE WHEN n > 0 THEN 'x' END; END;
            CREATE TABLE "+goose Up" (note text DEFAULT E'it\\'s; -- fine');
            -- pista:concurrently
            CREATE INDEX t_price ON t (price);
            """;

    @TempDir
    Path folder;

    private final TestDatabase database = TestPostgres.create(TABLE + "INSERT INTO t VALUES (1, 1.234)");

    @AfterEach
    void drop() {
        database.close();
    }

    private MigrationExport export(MigrationTool tool, String schema, PlanOptions.Switch... switches) {
        Scope scope = new Scope(
                List.of("public"), Plans.PUBLIC.managed(), List.of(), List.of("flyway_*"), List.of(), List.of(), false);
        return export(tool, schema, new PlanOptions(scope, Set.of(), Set.of(), Set.of(switches)));
    }

    private MigrationExport export(MigrationTool tool, String schema, PlanOptions options) {
        try (PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            MigrationExport export = MigrationExport.of(
                    session,
                    session.blueprint(session.declarations(Plans.parse(schema)), options),
                    options,
                    new MigrationExport.Request(
                            MigrationFolder.read(folder),
                            tool,
                            "../my change",
                            ApplyOptions.Transaction.PER_STATEMENT,
                            new Timeouts(Duration.ofSeconds(2), null, false),
                            PreSql.NONE,
                            false),
                    Instant.parse("2026-03-04T05:06:07Z"));
            export.write();
            return export;
        }
    }

    private void assertAwkwardSchemaIsThere() {
        assertThat(database.query("SELECT prosrc FROM pg_proc WHERE proname = 'f'"))
                .containsExactly(BODY);
        assertThat(Plans.of(database, AWKWARD).steps())
                .allMatch(step -> step.sql().contains("flyway_schema_history"));
    }

    @Test
    void flywayRunsAConcurrentIndexAndTextsThatLookLikePlaceholders() {
        MigrationExport export = export(MigrationTool.FLYWAY, AWKWARD);
        assertThat(export.files())
                .extracting(MigrationFile::name)
                .allMatch(name -> name.matches("V\\d__my_change_\\d_of_\\d\\.sql(\\.conf)?"));
        assertThat(export.warnings()).singleElement().asString().contains("flyway.postgresql.transactional.lock=false");
        Flyways.withSessionLock(database.target(), folder).load().migrate();
        assertAwkwardSchemaIsThere();
        assertThat(export(MigrationTool.FLYWAY, AWKWARD).files()).isEmpty();
    }

    @Test
    void flywayWithItsDefaultLockFailsRatherThanWaitsForEver() {
        export(MigrationTool.FLYWAY, TABLE + "CREATE INDEX t_price ON t (price);", PlanOptions.Switch.ONLINE);
        assertThatThrownBy(() -> Flyways.on(database.target(), folder).load().migrate())
                .hasMessageContaining("transactional.lock=false");
        assertThat(database.holds("SELECT to_regclass('t_price') IS NULL")).isTrue();
    }

    @Test
    void aGuardStillStopsAChangeOfStoredValuesAndTheWholeMigrationRollsBack() {
        export(MigrationTool.FLYWAY, "CREATE TABLE other (); " + TABLE.replace("8,3", "8,1"));
        assertThatThrownBy(() -> Flyways.on(database.target(), folder).load().migrate())
                .hasMessageContaining("price");
        assertThat(database.query("SELECT price, to_regclass('other') FROM t")).containsExactly("1.234|");
    }

    @Test
    void aNewEnumValueIsCommittedBeforeItsUseAndACheckDecidesAtItsTurn() {
        database.execute("CREATE TYPE mood AS ENUM ('ok')");
        export(MigrationTool.FLYWAY, TABLE + """
                CREATE TYPE mood AS ENUM ('ok', 'fine');
                CREATE TABLE m (mood mood DEFAULT 'fine');
                -- pista:execute SELECT count(*) = 1 FROM t
                INSERT INTO t VALUES (2, 2);
                -- pista:execute SELECT count(*) = 1 FROM t
                INSERT INTO t VALUES (3, 3);
                -- pista:execute
                VACUUM t;
                """);
        Flyways.on(database.target(), folder).load().migrate();
        assertThat(database.query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void aPlanFromADatabaseThatLagsOrOneThatDropsTheHistoryIsRefused() {
        Flyways.on(database.target(), folder).load().migrate();
        assertThatThrownBy(() -> export(MigrationTool.FLYWAY, TABLE, Plans.options()))
                .hasMessageContaining("keeps its history");
        export(MigrationTool.FLYWAY, TABLE + "CREATE TABLE a ();");
        assertThatThrownBy(() -> export(MigrationTool.FLYWAY, TABLE + "CREATE TABLE a ();"))
                .hasMessageContaining("has not run version 1");
        assertThatThrownBy(() -> export(MigrationTool.GOOSE, TABLE + "CREATE TABLE a ();"))
                .hasMessageContaining("holds migrations for Flyway");
    }

    @Test
    void aScanDoesNotRunUnderTheLockOfAnEarlierStep() {
        MigrationExport export = export(
                MigrationTool.DBMATE,
                TABLE.replace("8,3)", "8,3), note text, CONSTRAINT positive CHECK (price > 0)"),
                PlanOptions.Switch.ONLINE);
        assertThat(export.files()).extracting(MigrationFile::summary).containsExactly("steps 1 to 2", "step 3");
        assertThat(export.files().get(0).text())
                .contains("SET LOCAL lock_timeout = '2000ms';", "DROP COLUMN note", "DROP CONSTRAINT positive");
        assertThat(export.files().get(1).text())
                .contains("-- Step 3: ", "VALIDATE CONSTRAINT", "Nothing was undone yet");
        assertThat(export.warnings()).singleElement().asString().contains("can only be rolled back together");
    }

    @Test
    void flywayRunsAnOnlineRewriteAndAPlainOneIsNamed() {
        database.execute("CREATE TABLE empty (n integer PRIMARY KEY)");
        MigrationExport export = export(
                MigrationTool.FLYWAY,
                TABLE.replace("integer", "bigint") + "CREATE TABLE empty (n bigint PRIMARY KEY);",
                PlanOptions.Switch.ONLINE);
        assertThat(export.files())
                .anyMatch(file -> file.summary().endsWith("outside a transaction")
                        && file.text().contains("COMMIT"));
        assertThat(export.warnings()).anyMatch(warning -> warning.matches("although the plan is online.* step \\d+"));
        assertThat(export.warnings()).anyMatch(warning -> warning.contains("transactional.lock=false"));
        Flyways.withSessionLock(database.target(), folder).load().migrate();
        assertThat(database.query("SELECT id, pg_typeof(id), price FROM t")).containsExactly("1|bigint|1.234");
    }

    @ParameterizedTest
    @EnumSource(names = {"GOOSE", "DBMATE", "GOLANG_MIGRATE"})
    void theOtherToolsGoUpAndDown(MigrationTool tool) throws SQLException {
        List<MigrationFile> files = export(tool, AWKWARD).files();
        assertThat(files).anyMatch(file -> file.text().contains("DROP INDEX CONCURRENTLY"));
        try (Connection connection = database.connect()) {
            for (MigrationFile file : files) {
                run(connection, queries(tool, file, true));
            }
            assertAwkwardSchemaIsThere();
            for (int i = files.size() - 1; i >= 0; i--) {
                run(connection, queries(tool, files.get(i), false));
            }
        }
        assertThat(Plans.of(database, TABLE).steps()).isEmpty();
    }

    private static void run(Connection connection, List<String> queries) throws SQLException {
        for (String query : queries) {
            Connections.execute(connection, query);
        }
    }

    private static List<String> queries(MigrationTool tool, MigrationFile file, boolean up) {
        if (tool == MigrationTool.GOLANG_MIGRATE) {
            return file.name().endsWith(up ? ".up.sql" : ".down.sql") ? List.of(file.text()) : List.of();
        }
        String[] halves = file.text()
                .split(tool == MigrationTool.GOOSE ? "(?m)^(?=-- \\+goose Down)" : "(?m)^(?=-- migrate:down)", -1);
        assertThat(halves).hasSize(2);
        String half = halves[up ? 0 : 1];
        List<String> queries = tool == MigrationTool.GOOSE ? gooseStatements(half) : List.of(half);
        boolean bare = file.text().startsWith("-- +goose NO TRANSACTION\n")
                || half.matches("(?s)-- migrate:\\w+ transaction:false\n.*");
        return bare
                ? queries
                : Stream.of(List.of("BEGIN"), queries, List.of("COMMIT"))
                        .flatMap(List::stream)
                        .toList();
    }

    private static List<String> gooseStatements(String half) {
        List<String> statements = new ArrayList<>();
        StringBuilder statement = new StringBuilder();
        boolean block = false;
        for (String line : half.split("\r?\n", -1)) {
            boolean ends = line.equals("-- +goose StatementEnd");
            if (line.strip().startsWith("--") && line.contains("+goose")) {
                assertThat(line).matches("-- \\+goose (Up|Down|NO TRANSACTION|StatementBegin|StatementEnd)");
                block = line.endsWith("Begin");
            } else {
                statement.append(line).append('\n');
                ends = !block && line.replaceFirst("(^|\\s)--.*", "").strip().endsWith(";");
            }
            if (ends) {
                statements.add(statement.toString());
                statement.setLength(0);
            }
        }
        assertThat(statement).isBlank();
        return statements;
    }
}
