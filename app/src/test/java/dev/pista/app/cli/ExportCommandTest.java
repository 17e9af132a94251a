package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code pista export} */
class ExportCommandTest {
    @TempDir
    Path folder;

    private final TestDatabase database = TestPostgres.create(
            "CREATE TABLE t (id integer); CREATE TABLE schema_migrations (version bigint, dirty boolean);"
                    + "INSERT INTO schema_migrations VALUES (7, false)");

    @AfterEach
    void drop() {
        database.close();
    }

    private Shell.Result export(String... flags) {
        Shell shell = new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
        String schema = shell.file("schema.sql", "CREATE TABLE t (id integer, note text); CREATE INDEX i ON t (note);");
        return shell.run(
                Stream.concat(Stream.of("export", schema), Stream.of(flags)).toArray(String[]::new));
    }

    @Test
    void addsTheNextMigrationsOnceAndSparesTheHistoryTable() {
        new Shell(folder).file("db/000007_start.up.sql", "CREATE TABLE t (id integer);");
        assertThat(export("--migration-dir=db", "--migration-name=add note", "--online", "--allow-drop=all")
                        .ok()
                        .lines())
                .contains(
                        "-- Wrote db/000008_add_note_1_of_2.up.sql (step 1)",
                        "-- Wrote db/000009_add_note_2_of_2.up.sql (step 2, outside a transaction)");
        assertThat(folder.resolve("db/000008_add_note_1_of_2.down.sql"))
                .content()
                .contains("DROP COLUMN note")
                .doesNotContain("INDEX");
        assertThat(export("--migration-dir=db").err()).contains("has not run version 000009");
        assertThat(export("--migration-dir=db", "--force", "--with-tx").ok().out())
                .contains("000010_schema_changes.up.sql (steps 1 to 2)");
    }

    @Test
    void writesNothingWhenItRefuses() {
        assertThat(export().code()).isEqualTo(80);
        assertThat(export("--migration-dir=db").err()).contains("--migration-tool=flyway|goose|dbmate|golang-migrate");
        assertThat(export("--migration-dir=db", "--migration-tool=goose", "--refuse-hazard=scan")
                        .code())
                .isEqualTo(3);
        assertThat(export("--migration-dir=db", "--migration-tool=goose", "--online", "--with-tx")
                        .err())
                .contains("cannot be one transaction");
        assertThat(export("--migration-dir=schema.sql", "--migration-tool=goose")
                        .err())
                .contains("is not a folder");
        assertThat(folder.resolve("db")).doesNotExist();
    }
}
