package dev.pista.engine.plan.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.testing.Flyways;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.migration.MigrationExport;
import dev.pista.engine.workflow.migration.MigrationFile;
import dev.pista.engine.workflow.migration.MigrationFolder;
import dev.pista.engine.workflow.migration.MigrationTool;
import dev.pista.engine.workflow.session.PlanningSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Exports the online plans of the migration cases, which are cut most often. The real Flyway runs them one version at a
 * time, and each undo script must then restore the schema that its version started from.
 */
class ExportCasesTest {
    private static final int SAMPLE = System.getProperty("case") != null ? 1 : Boolean.getBoolean("matrix") ? 16 : 200;

    @TestFactory
    Stream<DynamicTest> flywayRunsThePlanAndEachVersionCanBeUndone(@TempDir Path folders) {
        return MigrationCase.files().stream()
                .filter(migration -> migration.expected() == MigrationCase.Expected.CHANGES
                        && migration.name().hashCode() % SAMPLE == 0
                        && TestPostgres.majorVersion() >= migration.minVersion()
                        && !migration.excuses().containsKey(Mode.ONLINE)
                        && !migration.excuses().containsKey(Mode.REVERSE))
                .map(migration -> DynamicTest.dynamicTest(
                        migration.name(),
                        () -> judge(
                                migration.with(PlanOptions.Switch.ONLINE),
                                Files.createTempDirectory(folders, "case"))));
    }

    private static void judge(MigrationCase migration, Path folder) throws SQLException, IOException {
        Files.writeString(folder.resolve("U0__start.sql"), "");
        try (CaseDatabase database = CaseDatabase.before(migration)) {
            database.emptyTables();
            FluentConfiguration flyway =
                    Flyways.withSessionLock(database.target(), folder).schemas("flyway");
            flyway.load().migrate();
            List<MigrationFile> undos = export(migration, database, folder).stream()
                    .filter(file -> file.name().matches("U.*\\.sql"))
                    .toList();
            List<Set<String>> before = new ArrayList<>();
            for (int version = 1; version <= undos.size(); version++) {
                before.add(database.listing());
                assertThat(flyway.target(String.valueOf(version)).load().migrate().migrationsExecuted)
                        .isOne();
            }
            assertThat(database.plan().actions()).as("the second plan").isEmpty();
            for (int i = undos.size() - 1; i >= 0; i--) {
                MigrationFile undo = undos.get(i);
                if (!undo.text().contains("Nothing was undone yet")) {
                    boolean alone = undo.text().contains(" CONCURRENTLY ");
                    for (String sql : alone
                            ? undo.text().split("(?<=;)\n", -1)
                            : new String[] {"BEGIN;" + undo.text() + "COMMIT;"}) {
                        Connections.execute(database.connection(), sql);
                    }
                    assertThat(SchemaListing.difference(before.get(i), database.listing()))
                            .as("after %s%n%s", undo.name(), undo.text())
                            .isEmpty();
                }
            }
        }
    }

    private static List<MigrationFile> export(MigrationCase migration, CaseDatabase database, Path folder) {
        try (PlanningSession session = database.planning()) {
            MigrationExport export = MigrationExport.of(
                    session,
                    session.blueprint(session.declarations(migration.parse()), migration.options()),
                    migration.options(),
                    new MigrationExport.Request(
                            MigrationFolder.read(folder),
                            MigrationTool.FLYWAY,
                            "case",
                            ApplyOptions.Transaction.PER_STATEMENT,
                            Timeouts.NONE,
                            PreSql.NONE,
                            false),
                    Instant.EPOCH);
            export.write();
            return export.files();
        }
    }
}
