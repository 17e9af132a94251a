package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code pg_dump} keeps is either compared or named, in a database and in a file. */
class UnreadObjectsTest {
    private static final String BASE = """
            CREATE EXTENSION unaccent;
            CREATE TABLE t (id integer GENERATED ALWAYS AS IDENTITY, n integer CONSTRAINT present NOT NULL, m integer);
            CREATE INDEX i ON t (abs(n));
            CREATE FUNCTION f() RETURNS integer LANGUAGE sql AS 'SELECT 1';
            CREATE MATERIALIZED VIEW v AS SELECT m FROM t;
            CREATE DOMAIN base AS integer DEFAULT 1;
            CREATE DOMAIN derived AS base;
            """;

    @TempDir
    Path folder;

    private Shell shell(TestDatabase database) {
        return new Shell(folder).set("PISTA_CONN_STR", database.connectionString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            14 | ALTER FUNCTION f DEPENDS ON EXTENSION unaccent                  | DEPENDS ON EXTENSION unaccent of function
            14 | ALTER INDEX i DEPENDS ON EXTENSION unaccent                     | DEPENDS ON EXTENSION unaccent of index
            14 | REVOKE EXECUTE ON FUNCTION unaccent(text) FROM PUBLIC           | unaccent(text) of extension unaccent
            14 | GRANT SELECT ON pg_catalog.pg_statistic TO pg_monitor           | the privileges on table pg_statistic
            14 | REVOKE EXECUTE ON FUNCTION pg_catalog.pg_sleep(float8) FROM PUBLIC | the privileges on function pg_sleep
            14 | REVOKE USAGE ON LANGUAGE plpgsql FROM PUBLIC                    | the privileges on language plpgsql
            14 | REVOKE USAGE ON LANGUAGE sql FROM PUBLIC                        | the privileges on language sql
            14 | GRANT SELECT (ctid) ON t TO pg_monitor                          | a privilege of column ctid
            14 | REVOKE DELETE ON t FROM CURRENT_USER                            | withheld from the owner of table
            14 | REVOKE ALL ON FUNCTION f FROM CURRENT_USER                      | withheld from the owner of function
            14 | REVOKE ALL ON DOMAIN base FROM CURRENT_USER                     | withheld from the owner of type
            14 | ALTER DEFAULT PRIVILEGES REVOKE DELETE ON TABLES FROM CURRENT_USER | withheld from the owner of default privileges
            14 | ALTER TABLE t ADD CONSTRAINT x EXCLUDE (abs(m) WITH =); ALTER INDEX x ALTER 1 SET STATISTICS 5 | the statistics target of index
            15 | ALTER SEQUENCE t_id_seq SET UNLOGGED                            | the UNLOGGED setting of sequence
            18 | ALTER TABLE t ADD NOT NULL m NOT VALID                          | the unvalidated NOT NULL of constraint
            18 | ALTER TABLE t ALTER CONSTRAINT present NO INHERIT               | NO INHERIT of constraint present
            18 | ALTER TABLE t ADD z int NOT NULL; COMMENT ON CONSTRAINT t_z_not_null ON t IS 'why' | the comment of constraint t_z_not_null
            """)
    void whatIsNotReadIsNamed(int since, String statement, String named) {
        assumeTrue(TestPostgres.majorVersion() >= since);
        try (TestDatabase database = TestPostgres.create(BASE + statement)) {
            Shell shell = shell(database);
            String base = shell.file("base.sql", BASE);
            String script = shell.file("script.sql", BASE + statement);

            assertThat(shell.run("dump").ok().err()).contains(named);
            assertThat(shell.run("plan", "--manage-all", base).ok().err()).contains(named);
            assertThat(shell.run("compare", database.connectionString(), database.connectionString())
                            .err())
                    .contains(named);
            assertThat(shell.run("diff", "--manage-all", base, script).ok().err())
                    .contains("script.sql:8:", "ignored");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER INDEX i ALTER COLUMN 1 SET STATISTICS 5                   | ALTER COLUMN 1 SET STATISTICS 5
            ALTER MATERIALIZED VIEW v ALTER COLUMN m SET STATISTICS 5       | ALTER COLUMN m SET STATISTICS 5
            ALTER MATERIALIZED VIEW v ALTER COLUMN m SET (n_distinct = 3)   | ALTER COLUMN m SET (n_distinct='3')
            ALTER DOMAIN derived DROP DEFAULT                               | derived DROP DEFAULT
            """)
    void whatIsReadIsDumpedAndCompared(String statement, String printed) {
        try (TestDatabase with = TestPostgres.create(BASE + statement);
                TestDatabase without = TestPostgres.create(BASE)) {
            Shell shell = shell(with);
            Shell.Result dump = shell.run("dump", "--manage-all").ok();

            assertThat(dump.out()).contains(printed);
            assertThat(dump.err()).isEmpty();
            assertThat(shell.run(
                                    "compare",
                                    "--check",
                                    "--manage-all",
                                    with.connectionString(),
                                    without.connectionString())
                            .code())
                    .isEqualTo(2);
            assertThat(shell.run(
                                    "compare",
                                    "--check",
                                    "--manage-all",
                                    without.connectionString(),
                                    with.connectionString())
                            .code())
                    .isEqualTo(2);
            assertThat(shell.run("compare", "--check", "--manage-all", with.connectionString(), with.connectionString())
                            .code())
                    .isZero();
        }
    }

    @Test
    void ordinaryPrivilegesCauseNoWarning() {
        String script = BASE + """
                CREATE EXTENSION pg_buffercache;
                GRANT SELECT, UPDATE (n) ON t TO pg_monitor;
                REVOKE ALL ON t FROM CURRENT_USER;
                GRANT ALL ON t TO CURRENT_USER;
                REVOKE ALL ON FUNCTION f FROM PUBLIC;
                ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
                """;
        try (TestDatabase database = TestPostgres.create(script)) {
            Shell shell = shell(database);
            assertThat(shell.run("plan", "--manage-all", shell.file("s.sql", script))
                            .ok()
                            .err())
                    .isEmpty();

            database.execute("GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO pg_monitor");
            assertThat(shell.run("plan", "s.sql").ok().err()).isEmpty();
            assertThat(shell.run("dump", "--manage-all").ok().err().lines())
                    .anyMatch(line -> line.contains("and on 3 more of extension unaccent"))
                    .hasSizeLessThanOrEqualTo(2);
        }
    }

    @Test
    void aRebuildSaysWhatItLoses() {
        try (TestDatabase database = TestPostgres.create(BASE + """
                ALTER INDEX i DEPENDS ON EXTENSION unaccent;
                ALTER FUNCTION f DEPENDS ON EXTENSION unaccent;
                REVOKE DELETE ON v FROM CURRENT_USER""")) {
            Shell shell = shell(database);
            String changed = BASE.replace("SELECT m FROM", "SELECT m, id FROM").replace("n integer", "n bigint");

            assertThat(shell.run("plan", "--allow-drop=all", shell.file("s.sql", changed))
                            .ok()
                            .err())
                    .contains(
                            "DEPENDS ON EXTENSION unaccent of index public.i is lost when",
                            "withheld from the owner of materialized view public.v is lost when",
                            "DEPENDS ON EXTENSION unaccent of function public.f() is not supported");
        }
    }

    @Test
    void aTargetThatAnExecuteStatementSetsStays() {
        String script = BASE + "-- pista:execute SELECT false\nALTER INDEX i ALTER COLUMN 1 SET STATISTICS 5;";
        try (TestDatabase database = TestPostgres.create(script)) {
            Shell shell = shell(database);

            assertThat(shell.run("plan", shell.file("s.sql", script)).ok().out())
                    .doesNotContain("SET STATISTICS");
        }
    }
}
