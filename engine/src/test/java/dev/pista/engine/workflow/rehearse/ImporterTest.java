package dev.pista.engine.workflow.rehearse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.dump.DumpOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImporterTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static Importer.Imported run(@Nullable Target scratch, Path path) {
        DumpOptions everySchema = DumpOptions.of(Scope.of(List.of(), Set.of(Scope.Managed.values())));
        return new Importer(scratch).run(List.of(path), everySchema, new Cancellation(), progress -> {});
    }

    private List<String> ordered(String... names) throws IOException {
        Path migrations = Files.createTempDirectory(folder, "migrations");
        for (String name : names) {
            write(folder.relativize(migrations.resolve(name)).toString(), "");
        }
        return Migrations.inOrder(migrations).stream()
                .filter(file -> !Migrations.isUndo(file))
                .map(file -> file.toString().replace('\\', '/'))
                .toList();
    }

    @Test
    void ordersTheLayoutsOfCommonToolsByVersion() throws IOException {
        assertThat(ordered(
                        "V10__c.sql",
                        "R__views.sql",
                        "a/V2__b.sql",
                        "V1_1__a.sql",
                        "V1__a.sql",
                        "V1.10__a.sql",
                        "U2__b.sql"))
                .containsExactly(
                        "V1__a.sql", "V1_1__a.sql", "V1.10__a.sql", "a/V2__b.sql", "V10__c.sql", "R__views.sql");
        assertThat(ordered("10_b.up.sql", "10_b.down.sql", "9_countdown.up.sql", "2_2fa.sql"))
                .containsExactly("2_2fa.sql", "9_countdown.up.sql", "10_b.up.sql");
        assertThat(ordered("2024-02-01-000000_b/up.sql", "2024-02-01-000000_b/down.sql", "2023-12-31-235959_a/up.sql"))
                .containsExactly("2023-12-31-235959_a/up.sql", "2024-02-01-000000_b/up.sql");
        assertThat(ordered("step10.sql", "step9.sql")).containsExactly("step9.sql", "step10.sql");
    }

    @Test
    void runsMigrationsEachInAFreshSessionAndWithoutTheirDownSections() throws IOException {
        write("1_start.sql", "CREATE SCHEMA app; CREATE TABLE draft (id integer); SET search_path = '';");
        write(
                "2_rename.sql",
                "-- +goose Up\r\nALTER TABLE draft RENAME TO items;\r\n-- +goose Down\r\nDROP TABLE items;\r\n");
        write(
                "10_more.sql",
                "\uFEFFDO $$ BEGIN CREATE TABLE app.made (); END $$;\nCREATE INDEX CONCURRENTLY items_idx ON items (id)");

        String dump = run(TestPostgres.target(), folder).dump().text();

        assertThat(dump)
                .contains("CREATE TABLE public.items", "CREATE TABLE app.made", "items_idx")
                .doesNotContain("draft");
    }

    @Test
    void followsPsqlCommandsAndCopy() throws IOException {
        write("parts/included.sql", "CREATE TABLE :\"name\" (id integer DEFAULT :start, note text DEFAULT :'name');");
        write("parts/more.csv", "from_file\n");
        Path script = write("main.sql", """
                \\set ON_ERROR_STOP on
                \\set name 'My items'
                \\echo starting
                SET client_encoding = 'LATIN1';
                SELECT 41 + 1 AS start, false AS skip \\gset
                \\ir parts/included.sql
                CREATE TABLE names (name text);
                COPY names (name) FROM stdin;
                from_copy
                with; semicolon
                \\.
                \\copy names FROM 'parts/more.csv' CSV
                SELECT format('CREATE TABLE %I ()', name) FROM names \\gexec
                \\if :skip
                CREATE TABLE skipped ();
                \\elif :{?name}
                CREATE TABLE chosen ();
                \\else
                CREATE TABLE skipped ();
                \\endif
                CREATE FUNCTION two() RETURNS integer LANGUAGE sql BEGIN ATOMIC SELECT 1; SELECT 2; END;
                CREATE VIEW asked AS SELECT '{}'::jsonb ? 'a' AS has;
                \\q
                CREATE TABLE skipped ();
                """);

        Importer.Imported imported = run(TestPostgres.target(), script);

        assertThat(imported.dump().text())
                .contains(
                        "public.\"My items\"",
                        "DEFAULT 42",
                        "DEFAULT 'My items'",
                        "from_copy",
                        "with; semicolon",
                        "from_file",
                        "chosen",
                        "two()",
                        "asked")
                .doesNotContain("skipped");
        assertThat(imported.warnings()).isEmpty();
    }

    @Test
    void staysInTheScratchDatabase() throws IOException {
        Path script = write("escape.sql", """
                CREATE DATABASE import_escape;
                \\connect postgres
                CREATE ROLE import_escape;
                CREATE TABLE import_escape ();
                """);
        try (TestDatabase observer = TestPostgres.create("")) {
            Importer.Imported imported = run(TestPostgres.target(), script);

            assertThat(imported.dump().text()).contains("CREATE TABLE public.import_escape");
            assertThat(imported.warnings())
                    .extracting(warning -> warning.position().line())
                    .containsExactly(1, 2, 3);
            assertThat(observer.query("SELECT datname FROM pg_database WHERE datname ~ 'import_escape|pista_scratch'"
                            + " UNION SELECT rolname FROM pg_roles WHERE rolname = 'import_escape'"))
                    .isEmpty();
        }
    }

    @Test
    void refusesToMergeTwoDatabases() throws IOException {
        Path script = write("cluster.sql", """
                \\connect template1
                \\connect shop
                CREATE TABLE orders ();
                \\connect shop
                CREATE TABLE items ();
                \\connect blog
                DO 'BEGIN CREATE TABLE posts (); END';
                """);

        assertThatThrownBy(() -> run(TestPostgres.target(), script))
                .isInstanceOfSatisfying(
                        PistaException.class,
                        failure -> assertThat(failure.diagnostics())
                                .filteredOn(Diagnostic::isError)
                                .singleElement()
                                .satisfies(error -> {
                                    assertThat(error.message()).contains("second database");
                                    assertThat(error.position().line()).isEqualTo(6);
                                }));
    }

    @Test
    void theEmbeddedServerMakesTheRolesThatScriptsTakeForGranted() throws IOException {
        Path script = write("owned.sql", """
                CREATE ROLE declared;
                BEGIN;
                CREATE TABLE items (id integer);
                ALTER TABLE items OWNER TO "App";
                GRANT SELECT ON items TO declared, reader, PUBLIC;
                COMMIT;
                """);

        Importer.Imported imported = run(null, script);

        assertThat(imported.dump().text()).contains("OWNER TO \"App\"", "reader");
        assertThat(imported.warnings())
                .extracting(Diagnostic::message)
                .containsExactly("no script creates the role \"App\"", "no script creates the role reader");
    }

    @Test
    void failuresNameTheFileAndLine() throws IOException {
        Map<String, String> failures = Map.of(
                "SELECT 1;\n\nALTER TABLE missing ADD v text;",
                        "bad.sql:3:1 ERROR: relation \"missing\" does not exist",
                "\n\\! true", "bad.sql:2:1 shell commands are not run",
                "\\watch 1", "bad.sql:1:1 the psql command \\watch is not supported",
                "\\ir bad.sql", "bad.sql includes itself",
                "BEGIN; CREATE TABLE items ();", "bad.sql ends inside a transaction");
        for (Map.Entry<String, String> failure : failures.entrySet()) {
            Path script = write("bad.sql", failure.getKey());

            assertThatThrownBy(() -> run(TestPostgres.target(), script))
                    .isInstanceOfSatisfying(PistaException.class, thrown -> {
                        Diagnostic error = thrown.diagnostics().get(0);
                        assertThat(error.position() + " " + error.message()).contains(failure.getValue());
                    });
        }
    }
}
