package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server is the judge of what a script with renames means. */
class RenamesInFilesTest {
    private static final String SCHEMAS = "--schemas=public,other,third";
    private static final String SHOP = """
            CREATE SCHEMA other;
            CREATE TYPE mood AS ENUM ('sad', 'ok');
            CREATE TYPE pair AS (a integer, b integer);
            CREATE DOMAIN price AS numeric CONSTRAINT positive CHECK (VALUE > 0);
            CREATE SEQUENCE tickets;
            CREATE COLLATION plain (locale = 'C');
            CREATE FUNCTION twice(integer) RETURNS integer LANGUAGE sql IMMUTABLE RETURN $1 * 2;
            CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RETURN NEW; END$$;
            CREATE AGGREGATE total(integer) (sfunc = int4pl, stype = integer);
            CREATE TABLE people (
                id serial PRIMARY KEY,
                n integer GENERATED ALWAYS AS IDENTITY,
                mail text COLLATE plain CONSTRAINT filled CHECK (mail <> 'sad'),
                size integer GENERATED ALWAYS AS (length(mail)) STORED,
                ticket bigint DEFAULT nextval('tickets'),
                state mood DEFAULT 'sad',
                spot pair,
                fee price CHECK (twice(id) > 0));
            CREATE TABLE notes (person integer REFERENCES people, mail text);
            CREATE TABLE logs (day integer, line text) PARTITION BY LIST (day);
            CREATE TABLE logs_1 PARTITION OF logs FOR VALUES IN (1);
            CREATE INDEX logs_line ON logs (line);
            CREATE INDEX by_mail ON people (lower(mail), mail) WHERE state IN ('ok', 'sad');
            CREATE STATISTICS linked ON id, mail FROM people;
            CREATE TRIGGER touched BEFORE UPDATE OF mail ON people FOR EACH ROW WHEN (NEW.mail <> '') EXECUTE FUNCTION touch();
            CREATE POLICY own ON people USING (mail = current_user AND EXISTS (SELECT FROM notes WHERE mail = people.mail));
            CREATE VIEW mails AS SELECT mail, people.id, twice(id), (spot).a, 'ok'::mood AS usual FROM people ORDER BY mail;
            CREATE VIEW noted AS SELECT p.mail AS own, notes.mail FROM people p JOIN notes ON person = p.id;
            CREATE VIEW all_notes AS SELECT * FROM notes;
            CREATE FUNCTION headcount() RETURNS bigint LANGUAGE sql BEGIN ATOMIC SELECT count(mail) FROM people; END;
            CREATE PUBLICATION feed FOR TABLE people;
            COMMENT ON TABLE people IS 'Everyone';
            COMMENT ON COLUMN people.mail IS 'Where to write';
            COMMENT ON FUNCTION twice IS 'Doubles';
            GRANT SELECT (mail) ON people TO PUBLIC;
            """;

    @TempDir
    Path folder;

    private Shell shell(TestDatabase database) {
        return new Shell(folder)
                .set("PISTA_CONN_STR", database.connectionString())
                .set("PISTA_MANAGE_ALL", "true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE people RENAME TO persons; ALTER TABLE persons ADD extra text;",
                "ALTER TABLE people RENAME mail TO email; ALTER TABLE notes RENAME COLUMN mail TO \"Mail\";",
                "ALTER TABLE people RENAME TO a; ALTER TABLE a RENAME id TO key; ALTER TABLE a RENAME TO b;",
                "ALTER TABLE people SET SCHEMA other; ALTER TABLE people ADD extra text;",
                "ALTER TABLE people RENAME CONSTRAINT filled TO known; ALTER INDEX people_pkey RENAME TO pk;"
                        + " ALTER INDEX by_mail RENAME TO mailed; ALTER STATISTICS linked RENAME TO joint;",
                "ALTER SEQUENCE tickets RENAME TO turns; ALTER SEQUENCE people_id_seq RENAME TO ids; ALTER TABLE people_n_seq RENAME TO ns;",
                "ALTER TYPE mood RENAME VALUE 'sad' TO 'low'; ALTER TYPE mood RENAME TO feeling;",
                "ALTER TYPE pair RENAME ATTRIBUTE a TO x; ALTER TYPE pair SET SCHEMA other;",
                "ALTER DOMAIN price RENAME CONSTRAINT positive TO above_zero; ALTER DOMAIN price RENAME TO cost;",
                "ALTER FUNCTION twice(integer) RENAME TO doubled; ALTER FUNCTION touch SET SCHEMA other;",
                "ALTER TRIGGER touched ON people RENAME TO stamped; ALTER POLICY own ON people RENAME TO mine;",
                "ALTER VIEW mails RENAME TO addresses; ALTER VIEW noted RENAME own TO theirs;",
                "ALTER TABLE logs RENAME line TO entry; ALTER TABLE logs RENAME day TO d; ALTER TABLE logs RENAME TO journal;",
                "ALTER COLLATION plain RENAME TO bytes; ALTER AGGREGATE total(integer) RENAME TO summed; ALTER PUBLICATION feed RENAME TO news;",
                "ALTER TABLE notes SET SCHEMA other; ALTER SCHEMA other RENAME TO third; CREATE INDEX ON notes (person);",
                "ALTER TABLE notes RENAME TO old_notes; CREATE TABLE notes (line text);"
            })
    void theFilesMeanWhatTheServerMakesOfThemAndTheRowsStay(String renames) {
        String script = SHOP + renames;
        try (TestDatabase ran = TestPostgres.create("SET search_path = public, other, third;" + script);
                TestDatabase earlier = TestPostgres.create(
                        SHOP + "INSERT INTO people (mail) VALUES ('kept'); INSERT INTO notes VALUES (1, 'x');")) {
            String file = shell(ran).file("schema.sql", script);
            assertThat(shell(ran)
                            .run("plan", SCHEMAS, "--allow-drop=all", file)
                            .ok()
                            .sql())
                    .allMatch(String::isBlank);

            Shell.Result applied = shell(earlier)
                    .run("apply", SCHEMAS, "--allow-drop=all", file)
                    .ok();
            assertThat(applied.out())
                    .doesNotContain("DROP TABLE", "DROP COLUMN", "DROP TYPE", "DROP SEQUENCE", "DROP ATTRIBUTE");
            assertThat(earlier.query("SELECT headcount()")).containsExactly("1");
            assertThat(shell(earlier)
                            .run("plan", SCHEMAS, "--allow-drop=all", file)
                            .ok()
                            .sql())
                    .allMatch(String::isBlank);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE z (v text); ALTER TABLE z RENAME TO a; ALTER TABLE a RENAME TO b;",
                "ALTER TABLE IF EXISTS a RENAME TO b; CREATE TABLE IF NOT EXISTS b (v text);",
                "CREATE TABLE b (v text); CREATE TABLE c (v text); ALTER TABLE b RENAME TO a; ALTER TABLE c RENAME TO b; DROP TABLE b; ALTER TABLE a RENAME TO b;"
            })
    void theDatabaseMayHaveAnyEarlierName(String script) {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE a (v text); INSERT INTO a VALUES ('kept');")) {
            Shell shell = shell(database);
            shell.run("apply", "--allow-drop=all", shell.file("schema.sql", script))
                    .ok();
            shell.run("apply", "--allow-drop=all", "schema.sql").ok();
            assertThat(database.query("SELECT v FROM b")).containsExactly("kept");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE a (v text PRIMARY KEY); ALTER TABLE a SET SCHEMA archive;",
                "CREATE TABLE a AS SELECT 'x' AS v; ALTER TABLE a RENAME TO b;",
                "ALTER TABLE IF EXISTS a RENAME TO b;"
            })
    void aRenameThatIsNotPlannedIsNoDrop(String script) {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE a (v text PRIMARY KEY);")) {
            Shell shell = shell(database);
            assertThat(shell.run("plan", "--allow-drop=all", shell.file("schema.sql", script))
                            .ok()
                            .out())
                    .doesNotContain("DROP");
        }
    }

    @Test
    void aMoveNeedsTheOldSchemaInThePlan() {
        try (TestDatabase database = TestPostgres.create(
                "CREATE SCHEMA staging; CREATE TABLE staging.a (v text); INSERT INTO staging.a VALUES ('kept');")) {
            Shell shell = shell(database);
            String file = shell.file(
                    "schema.sql",
                    "CREATE SCHEMA staging; CREATE TABLE staging.a (v text); ALTER TABLE staging.a SET SCHEMA public;");
            assertThat(shell.run("apply", file).err()).contains("add staging to --schemas");
            shell.run("apply", "--schemas=public,staging", file).ok();
            shell.run("plan", "--check", file).ok();
            assertThat(database.query("SELECT v FROM public.a")).containsExactly("kept");
        }
    }

    @Test
    void bothNamesInTheDatabaseAreAnError() {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (a text, b text);")) {
            Shell shell = shell(database);
            String file = shell.file("schema.sql", "CREATE TABLE t (a text); ALTER TABLE t RENAME a TO b;");
            assertThat(shell.run("apply", "--allow-drop=all", file).err()).contains("destination already exists");
        }
    }

    @Test
    void aSwapOfNamesIsNotMadeAgain() {
        String script =
                "CREATE TABLE t (a text, b text); ALTER TABLE t RENAME a TO c; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME c TO b;";
        try (TestDatabase database = TestPostgres.create(script)) {
            Shell shell = shell(database);
            assertThat(shell.run("plan", "--check", shell.file("schema.sql", script))
                            .ok()
                            .err())
                    .contains("swaps its name");
        }
    }

    @Test
    void aRenameReachesIntoSubqueriesWindowsAndRules() {
        String script = """
                CREATE TYPE st AS ENUM ('a', 'b');
                CREATE TABLE t (id integer, x integer, s st);
                CREATE TABLE u (id integer, y integer);
                CREATE VIEW v1 AS WITH w AS (SELECT x, id FROM t)
                    SELECT w.x, (SELECT max(x) FROM t t2 WHERE t2.id = w.id) m, x + 1 AS z FROM w;
                CREATE VIEW v2 AS SELECT q.n, x FROM (SELECT count(*) n FROM u) q, t
                    WHERE EXISTS (SELECT 1 FROM u WHERE y = x) GROUP BY x, q.n UNION SELECT id, y FROM u ORDER BY x;
                CREATE VIEW v3 AS SELECT sum(x) OVER (PARTITION BY x ORDER BY id), count(*) FILTER (WHERE x > 0) OVER (),
                    CASE s WHEN 'a' THEN 1 END AS c, row_to_json(t) FROM t;
                CREATE VIEW v4 AS SELECT * FROM t, LATERAL (SELECT x + 1 AS next) l WHERE s = ANY (ARRAY['a']::st[]);
                CREATE VIEW v5 AS SELECT q.x, u.y FROM (SELECT * FROM t) q, u WHERE q.id = u.id AND q.s = 'a';
                CREATE VIEW v6 AS SELECT x, id AS xx, coalesce(s, 'a') AS s FROM t ORDER BY x;
                CREATE VIEW v7 AS SELECT x FROM t AS other (x, second);
                CREATE RULE r AS ON INSERT TO u DO ALSO
                    (INSERT INTO t (x, id) VALUES (NEW.y, 1); UPDATE t SET x = x + 1 WHERE id = NEW.id);
                ALTER TABLE t RENAME x TO xx;
                ALTER TYPE st RENAME VALUE 'a' TO 'aa';
                ALTER TABLE t RENAME TO tt;
                """;
        try (TestDatabase ran = TestPostgres.create(script);
                TestDatabase built = TestPostgres.create("")) {
            shell(built).run("apply", shell(built).file("schema.sql", script)).ok();
            assertThat(shell(built).run("dump").ok().sql())
                    .isEqualTo(shell(ran).run("dump").ok().sql());
        }
    }

    @Test
    void aTableMayGetTheNameOfAnAliasBesideIt() {
        String script = """
                CREATE TABLE a (id integer);
                CREATE VIEW v AS SELECT a.id AS ours, b.id AS theirs FROM a, generate_series(7, 7) b (id);
                ALTER TABLE a RENAME TO b;
                """;
        try (TestDatabase built = TestPostgres.create("")) {
            shell(built).run("apply", shell(built).file("schema.sql", script)).ok();

            assertThat(built.query("INSERT INTO b VALUES (1) RETURNING id")).containsExactly("1");
            assertThat(built.query("SELECT ours || ' ' || theirs FROM v")).containsExactly("1 7");
        }
    }

    @Test
    void aRenameReachesThroughStarsNamesakesAndWrites() {
        String script = """
                CREATE SCHEMA other;
                CREATE TYPE st AS ENUM ('a','b'); CREATE DOMAIN d AS st DEFAULT 'a' CHECK (VALUE IN ('a','b'));
                CREATE TYPE pair AS (x int, y int);
                CREATE TABLE t (id int primary key, x int, s st DEFAULT ('a'), ss st[] DEFAULT '{a,b}', w text DEFAULT
                    'a' CHECK (w <> 'a'), p pair, CHECK ('a' = ANY (ss) OR t.x > 0));
                CREATE TABLE other.t (id int, x int);
                CREATE TABLE pt (s st, x int) PARTITION BY LIST (s); CREATE TABLE pt1 PARTITION OF pt FOR VALUES IN
                    ('a');
                CREATE TABLE u (id int, y int);
                CREATE FUNCTION f(i int, z st DEFAULT 'a') RETURNS st LANGUAGE sql RETURN CASE WHEN i > 0 THEN 'a' ELSE
                    z END;
                CREATE FUNCTION g(i int) RETURNS void LANGUAGE sql BEGIN ATOMIC UPDATE t SET s = 'a', x = x + i WHERE
                    t.id = i; INSERT INTO t (id, x) VALUES (1, 2) ON CONFLICT (id) DO UPDATE SET x = excluded.x + t.x;
                    END;
                CREATE VIEW v1 AS SELECT public.t.x, other.t.x AS ox FROM public.t, other.t;
                CREATE VIEW v2 AS SELECT t.*, f(x), (p).x AS px FROM t;
                CREATE VIEW v3 AS SELECT * FROM v2;
                CREATE VIEW v4 AS SELECT DISTINCT ON (x) x, to_json(t) AS j FROM t, unnest(ss) e ORDER BY x, id;
                CREATE VIEW v5 AS WITH RECURSIVE r AS (SELECT x FROM t UNION SELECT x + 1 FROM r WHERE x < 3) SELECT x
                    FROM r;
                CREATE VIEW v6 AS SELECT id, px FROM v2 WHERE EXISTS (SELECT * FROM t WHERE x = px) ORDER BY px;
                CREATE VIEW v7 AS SELECT rank() OVER w, extract(year FROM now()) e FROM t GROUP BY ROLLUP (x) WINDOW w
                    AS (ORDER BY x);
                CREATE POLICY p ON t USING (EXISTS (SELECT FROM u WHERE y = x AND u.id = t.id));
                CREATE RULE r AS ON UPDATE TO t WHERE old.x <> new.x DO ALSO INSERT INTO u VALUES (new.x, old.x);
                ALTER TABLE t RENAME x TO xx; ALTER TYPE st RENAME VALUE 'a' TO 'aa'; ALTER TYPE pair RENAME ATTRIBUTE x
                    TO q;
                ALTER VIEW v2 RENAME px TO pq; ALTER FUNCTION f RENAME TO ff; ALTER TABLE t RENAME TO tt; ALTER TYPE st
                    RENAME TO mood;
                """;
        try (TestDatabase ran = TestPostgres.create(script)) {
            shell(ran)
                    .run("plan", "--check", "--schemas=public,other", shell(ran).file("schema.sql", script))
                    .ok();
        }
    }
}
