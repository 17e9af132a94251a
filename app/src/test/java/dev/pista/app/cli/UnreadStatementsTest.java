package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a script makes by means that are not read is never dropped. */
class UnreadStatementsTest {
    private static final String BASE =
            "CREATE TYPE mood AS ENUM ('ok'); CREATE TYPE pair AS (a integer); CREATE TABLE t (id integer);\n";
    private static final String ADDER =
            "CREATE PROCEDURE stamp(name text) LANGUAGE plpgsql AS $$BEGIN EXECUTE format('ALTER TABLE %I ADD COLUMN seen date', name); END$$;";

    @TempDir
    Path folder;

    private Shell shell(TestDatabase database) {
        return new Shell(folder)
                .set("PISTA_CONN_STR", database.connectionString())
                .set("PISTA_ALLOW_DROP", "all");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DO $$BEGIN CREATE TABLE \"Made here\" (id serial PRIMARY KEY, n integer CHECK (n > 0)); END$$;",
                "DO $$BEGIN ALTER TABLE t ADD extra serial UNIQUE; COMMENT ON COLUMN t.extra IS 'x'; CREATE INDEX ON t (id); END$$;",
                "DO $$BEGIN ALTER TABLE t ALTER id SET DEFAULT 1, ALTER id SET NOT NULL, ADD CHECK (id > 0); END$$;",
                "DO $$BEGIN ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (true); END$$;",
                "DO $$BEGIN ALTER TYPE mood ADD VALUE 'sad' BEFORE 'ok'; ALTER TYPE pair ADD ATTRIBUTE b text; END$$;",
                "DO $$BEGIN FOR i IN 1..2 LOOP EXECUTE format('CREATE TABLE log_%s (n integer)', i); END LOOP; END$$;",
                "DO $$DECLARE r text; BEGIN FOR r IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP"
                        + " EXECUTE 'ALTER TABLE ' || r || ' ENABLE ROW LEVEL SECURITY'; END LOOP; END$$;",
                ADDER + "CALL stamp('t');",
                ADDER
                        + "CREATE FUNCTION setup() RETURNS void LANGUAGE plpgsql AS $$BEGIN CALL stamp('t'); END$$; SELECT setup();",
                "SELECT 1 AS n INTO copied;"
            })
    void nothingThatTheScriptMadeIsDropped(String statements) {
        try (TestDatabase database = TestPostgres.create(BASE + statements)) {
            Shell shell = shell(database);
            Shell.Result plan = shell.run("plan", shell.file("schema.sql", BASE + statements))
                    .ok();
            assertThat(plan.sql()).allMatch(String::isBlank);
            assertThat(plan.err()).contains("is not dropped, since this statement may have made it");
        }
    }

    @Test
    void whatIsNotNamedStillGoes() {
        try (TestDatabase database = TestPostgres.create(
                BASE
                        + "CREATE TABLE made (); CREATE TABLE other (); ALTER TABLE t ADD old text; CREATE INDEX i ON t (id);")) {
            Shell shell = shell(database);
            String file = shell.file(
                    "schema.sql",
                    BASE + "SELECT 'CREATE TABLE made ()' \\gexec\nDO $$BEGIN UPDATE t SET id = 1; END$$;");
            assertThat(shell.run("plan", file).ok().out())
                    .contains("DROP TABLE public.other", "DROP COLUMN old", "DROP INDEX")
                    .doesNotContain("made");
        }
    }

    @Test
    void aBlankFileIsRefusedAloneOrWhereSomethingWouldGo() {
        try (TestDatabase database = TestPostgres.create(BASE)) {
            Shell shell = shell(database);
            shell.file("s/blank.sql", " \n");
            assertThat(shell.run("plan", "s").err()).contains("blank.sql is blank");
            shell.file("s/rest.sql", "CREATE TABLE t (id integer);");
            assertThat(shell.run("plan", "s").err())
                    .contains("blank.sql is blank", "no other file declares type public.");
            shell.file("s/rest.sql", BASE);
            shell.run("plan", "--check", "s").ok();
            assertThat(shell.run("plan", shell.file("none.sql", "-- nothing"))
                            .ok()
                            .out())
                    .contains("DROP TABLE");
        }
    }

    @Test
    void privilegesStayAsTheBlockLeftThem() {
        String script =
                BASE + "DO $$BEGIN GRANT SELECT ON t TO pg_monitor; REVOKE USAGE ON TYPE mood FROM PUBLIC; END$$;";
        try (TestDatabase database = TestPostgres.create(script + "GRANT USAGE ON TYPE pair TO pg_monitor;")) {
            Shell shell = shell(database);
            assertThat(shell.run("plan", "--manage-grants", shell.file("schema.sql", script))
                            .ok()
                            .sql())
                    .filteredOn(line -> !line.isBlank())
                    .singleElement()
                    .asString()
                    .contains("REVOKE", "pair");
        }
    }

    @Test
    void aSelectThatOnlyPrintsIsCountedWithTheSkippedStatements() {
        try (TestDatabase database = TestPostgres.create(BASE + "CREATE TABLE old ();")) {
            Shell shell = shell(database);
            String file =
                    shell.file("schema.sql", "SELECT 'old is gone' AS step;\n" + BASE + "SELECT 'done', 1::text;");

            Shell.Result plan = shell.run("plan", file).ok();

            assertThat(plan.err().lines()).singleElement().asString().contains("declare nothing: 2 SELECT");
            assertThat(plan.out()).contains("DROP TABLE public.old");
        }
    }
}
