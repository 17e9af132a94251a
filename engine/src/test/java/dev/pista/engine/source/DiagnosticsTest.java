package dev.pista.engine.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.source.script.Splitter;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the parser says about mistakes, and about statements that it does not read. */
class DiagnosticsTest {
    private static final String TABLE = "CREATE TABLE t (a int, name text);\n";

    static Stream<Arguments> errors() {
        return Stream.of(
                said(
                        "CREATE TABLE t (\n a int\n b int\n)",
                        "E 3:2 syntax error at or near \"b\": is a comma missing before it?"),
                said(
                        "CREATE TABLE t (\n a int DEFAULT 0\n b int\n)",
                        "E 3:2 syntax error at or near \"b\": is a comma missing before it?"),
                said("CREATE TABLE t (a int,)", "E 1:23 syntax error at or near \")\": remove the comma before it"),
                said(
                        "CREATE TABLE t (a int;",
                        "E 1:19 syntax error at the end of the statement: a closing parenthesis is missing"),
                said(
                        "CREATE TABLE t (order int)",
                        "E 1:17 syntax error at or near \"order\": it is a reserved word, so as a name it needs double quotes"),
                said(
                        "CREATE TABLE t (a int PRIMRY KEY)",
                        "E 1:23 syntax error at or near \"PRIMRY\": did you mean PRIMARY?"),
                said("CRAETE TABLE t ()", "E 1:1 syntax error at or near \"CRAETE\": did you mean CREATE?"),
                said(
                        "CREATE TABEL t ();\nCREATE INDEX ON t (a)",
                        "E 1:8 syntax error at or near \"TABEL\": did you mean TABLE?"),
                said("CREATE TABLE t (a int CHECK (a >))", "E 1:33 syntax error at or near \")\""),
                said("CREATE VIEW v AS SELECT 1, FROM t", "E 1:28 syntax error at or near \"FROM\""),
                said("CREATE VIEW v AS SELCT 1", "E 1:18 syntax error at or near \"SELCT\": did you mean SELECT?"),
                said(
                        "GRANT ALL ON t TO :visitor",
                        "E 1:19 the psql variable visitor is not set; give it a value with \\set, or write the value out"),
                said(
                        "CREATE TABLE `t` ()",
                        "E 1:14 syntax error at or near \"`\": PostgreSQL puts names in double quotes"),
                said(
                        "CREATE TABLE t (a int CHECK (a IN (1 2)))",
                        "E 1:38 syntax error at or near \"2\": is a comma missing before it?"),
                said("CREATE TABLE t (a int CHECK (AND a > 0))", "E 1:30 syntax error at or near \"AND\""),
                said(
                        "CREATE VIEW v AS SELECT 1234 + :y",
                        "E 1:32 the psql variable y is not set; give it a value with \\set, or write the value out"),
                said("CREATE VIEW v AS SELECT 1 FROM", "E 1:27 syntax error at the end of the statement"),
                said(
                        "CREATE VIEW v AS TABLE t\nUPDATE t SET a = 1",
                        "E 2:1 syntax error at or near \"UPDATE\": is a semicolon missing before it?"),
                said(
                        "CREATE ROLE r CREATE TABLE t ()",
                        "E 1:15 syntax error at or near \"CREATE\": is a semicolon missing before it?"),
                said("END IF;", "E 1:5 syntax error at or near \"IF\""),
                said("COMMENT ON TABLE t IS 'open;\n", "E 1:23 unterminated quoted string"),
                said(TABLE + "/* open", "E 2:1 unterminated /* comment"),
                said("INSERT INTO t VALUES ('open);\n" + TABLE, "E 1:23 unterminated quoted string"),
                said(
                        "COPY t FROM stdin;\n1\n" + TABLE,
                        "E 1:1 the rows of this COPY have no end: a line with \\. is missing"),
                said(
                        "CREATE TABLE t (\n=======\n)",
                        "E 2:1 this is a merge conflict marker; resolve the conflict first"),
                said(
                        "CREATE TABLE t (\u00A0a int)",
                        "E 1:17 unexpected character U+00A0 (NO-BREAK SPACE); use a plain space or straight quotes"),
                said("CREATE TABLE t (a int, a text)", "E 1:24 duplicate column: a on public.t"),
                said(TABLE + "CREATE TABLE t ()", "E 2:1 duplicate table: public.t; first declared at schema.sql:1:1"),
                said(TABLE + "CREATE VIEW t AS SELECT 1", "E 2:1 duplicate relation name: public.t (table and view)"),
                said(TABLE + "CREATE DOMAIN t AS int", "E 2:1 duplicate type name: public.t (table and domain)"),
                said(
                        TABLE + "CREATE INDEX i ON t (lower(nmae))",
                        "E 2:1 column nmae referenced in index i does not exist on table public.t (did you mean name?)"),
                said(
                        TABLE + "CREATE TABLE u (a int REFERENCES t (id))",
                        "E 2:23 column id referenced in foreign key u_a_fkey does not exist on table public.t"),
                said(
                        "CREATE TABLE t (a int GENERATED ALWAYS AS (b) STORED)",
                        "E 1:17 column b referenced in generated column a does not exist on table public.t"),
                said("ALTER TABLE t ADD CHECK (a > 0)", "E 1:1 ALTER TABLE public.t: table public.t is not declared"),
                said(TABLE + "ALTER TABLE t ALTER b SET NOT NULL", "E 2:1 column b does not exist on table public.t"),
                said(
                        "CREATE TABLE t (a int PRIMARY KEY, b int PRIMARY KEY)",
                        "E 1:42 table public.t already has the primary key t_pkey"),
                said(
                        "CREATE TABLE t (a serial DEFAULT 1)",
                        "E 1:26 column a has more than one default, identity or generation"),
                said(
                        "CREATE TABLE t () INHERITS (t)",
                        "E 1:1 table public.t is not declared here: it is dropped, or it depends on itself"),
                said(
                        "CREATE SEQUENCE s MAXVALUE 5 START 9",
                        "E 1:1 START value 9 is not between MINVALUE 1 and MAXVALUE 5"),
                said(TABLE + "ALTER TABLE t ADD PRIMARY KEY USING INDEX i", "E 2:1 index public.i is not declared"),
                said(
                        "-- pista:concurently\n" + TABLE,
                        "E 1:1 unknown directive: -- pista:concurently (did you mean -- pista:concurrently?)"),
                said("/*\n-- pista:nothing\n*/", "E 2:1 unknown directive: -- pista:nothing"),
                said("-- pista:\n" + TABLE, "E 1:1 invalid directive: -- pista: (missing directive name)"),
                said(
                        "-- pista: ignore\n" + TABLE,
                        "E 1:1 invalid directive: -- pista: ignore (remove the space after the colon)"),
                said("-- pista:ignore it\n" + TABLE, "E 1:1 -- pista:ignore does not accept arguments"),
                said(
                        "-- pista:renamed-from\n" + TABLE,
                        "E 1:1 -- pista:renamed-from needs an argument: -- pista:renamed-from <old name>"),
                said(
                        "CREATE TABLE u (); -- pista:ignore\n" + TABLE,
                        "E 1:20 -- pista:ignore must be on a line of its own, above what it is about"),
                said(TABLE + "-- pista:ignore", "E 2:1 -- pista:ignore has nothing after it to apply to"),
                said(
                        "-- pista:execute\n-- pista:execute-first\nSELECT 1",
                        "E 2:1 -- pista:execute and -- pista:execute-first cannot both apply to one statement"),
                said(
                        "-- pista:refuse-hazard slow\n" + TABLE,
                        "E 1:1 -- pista:refuse-hazard: unknown hazard slow; expected rewrite, scan, blocks-reads, blocks-writes"),
                said(
                        "CREATE TABLE t (\n-- pista:backfill 0\na int)",
                        "E 3:1 -- pista:backfill needs a NOT NULL column with no default, identity or generation"),
                said(
                        "CREATE TABLE t (\n-- pista:backfill 0; DROP TABLE t\na int NOT NULL)",
                        "E 2:1 -- pista:backfill takes one expression"));
    }

    static Stream<Arguments> warnings() {
        return Stream.of(
                said(
                        "-- pista:concurrently\n" + TABLE,
                        "W 1:1 -- pista:concurrently has no effect here: it belongs above CREATE INDEX"),
                said("-- Pista:ignore\n" + TABLE, "W 1:1 this is only a comment (did you mean -- pista:ignore?)"),
                said(
                        "CREATE ROLE r\n  PASSWORD 'hidden'",
                        "W 1:1 ignored unsupported statement: CREATE ROLE r PASSWORD '...'"),
                said(
                        TABLE + "ALTER PUBLICATION realtime ADD TABLE t",
                        "W 2:1 ignored statement: publication realtime is not declared"),
                said(
                        TABLE + "ALTER TABLE t ADD NOT NULL a NOT VALID",
                        "W 2:30 ignored NOT VALID: it is not managed on a NOT NULL constraint"),
                said(
                        "SELECT * FROM pg_catalog.pg_restore_relation_stats('relpages', 1)",
                        "W 1:1 skipped 1 statement that declares nothing: 1 SELECT"),
                said(
                        TABLE + "DROP TABLE t CASCADE",
                        "W 2:1 CASCADE is not followed: the views, routines, triggers and columns that use table public.t stay declared"),
                said(
                        "SET TIME ZONE INTERVAL '+01:00' HOUR TO MINUTE",
                        "W 1:1 skipped 1 statement that declares nothing: 1 SET"),
                said("GRANT admin TO someone", "W 1:1 ignored unsupported statement: GRANT admin TO someone"),
                said(
                        "GRANT CREATE ON DATABASE d TO r",
                        "W 1:1 ignored unsupported statement: GRANT CREATE ON DATABASE d TO r"),
                said(
                        "\\i more.sql",
                        "E 1:1 cannot include more.sql: there is no such file in the working directory or beside schema.sql"),
                said("COMMENT ON TABLE gone IS ''", "W 1:1 ignored comment: table public.gone is not declared"),
                said(
                        "ALTER TABLE auth.users ADD a int",
                        "W 1:1 ignored statement: ALTER TABLE auth.users: table auth.users is not declared"),
                said(
                        "DO $$ BEGIN END $$",
                        "W 1:1 ignored unsupported statement: DO $$ BEGIN END $$ (put -- pista:execute above it to have it run, or turn the script into declarations with pista import)"),
                said(
                        "BEGIN; DROP TABLE IF EXISTS t;" + TABLE + "INSERT INTO t VALUES (1), (2); COMMIT",
                        "W 1:1 skipped 4 statements that declare nothing: 1 BEGIN, 1 INSERT, 1 COMMIT, 1 DROP (use --with-tx or --try-tx to run the apply in a transaction)"));
    }

    private static Arguments said(String sql, String diagnostic) {
        return Arguments.of(sql, diagnostic);
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource({"errors", "warnings"})
    void oneCauseGivesOneDiagnostic(String sql, String expected) {
        assertThat(Scripts.diagnostics(sql)).containsExactly(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE VIEW v AS SELECT 1 AS n",
                "CREATE TABLE u (a int)",
                "INSERT INTO u VALUES (1)",
                "BEGIN",
                "SET lock_timeout = 0",
                "CREATE ROLE r",
                "DO $$ $$",
                "SELECT setval('s', 1)",
                "CREATE FUNCTION f() RETURNS int RETURN 1",
                "DROP TABLE u",
                "-- pista:execute\nSELECT 1",
                "CREATE CAST (int AS text) WITH INOUT",
                "ALTER TABLE u RENAME TO w"
            })
    void aMissingSemicolonNeverHidesTheNextStatement(String first) {
        for (String next : List.of(TABLE, "ALTER TABLE t ADD b int;", "COMMENT ON TABLE t IS 'x';")) {
            assertThat(Scripts.parse(first + "\n" + next).statementErrors())
                    .as(next)
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "INDEX i ON t (a)|it is not a unique index",
                "UNIQUE INDEX i ON t (a) WHERE a > 0|it is a partial index",
                "UNIQUE INDEX i ON t ((a + 1))|the index contains expressions",
                "UNIQUE INDEX i ON t (a DESC)|default sort order",
                "UNIQUE INDEX i ON t (name text_pattern_ops)|default sort order",
                "UNIQUE INDEX i ON t USING hash (a)|it is not a B-tree index"
            })
    void aKeyTakesOverOnlyAPlainUniqueIndex(String index, String reason) {
        assertThat(Scripts.diagnostics(TABLE + "CREATE " + index + ";\nALTER TABLE t ADD UNIQUE USING INDEX i"))
                .singleElement()
                .asString()
                .startsWith("E 3:1")
                .contains(reason);
    }

    @Test
    void allMistakesAreReportedInFileOrder() {
        assertThat(Scripts.diagnostics(TABLE
                        + "CREATE INDEX i ON t (x);\r\nCREATE TABLE (;\r\n  CREATE TABLE u (a int CHECK (y > z))"))
                .extracting(said -> said.substring(0, said.indexOf(' ', 2)))
                .containsExactly("E 2:1", "E 3:14", "E 4:25", "E 4:25");
    }

    @Test
    void tablesAreReadUpToTheirLimits() {
        IntFunction<String> wide = columns -> IntStream.range(0, columns)
                .mapToObj(i -> "c" + i + " int")
                .collect(joining(", ", "CREATE TABLE t (", ");\n"));
        IntFunction<String> deep = levels -> IntStream.range(0, levels)
                .mapToObj(i -> "CREATE TABLE t%d () INHERITS (t%d);\n".formatted(i + 1, i))
                .collect(joining("", "CREATE TABLE t0 ();\n", ""));
        assertThat(Scripts.diagnostics(wide.apply(1600) + deep.apply(100))).isEmpty();
        assertThat(Scripts.diagnostics(wide.apply(1601)))
                .containsExactly("E 1:1 table public.t has more than PostgreSQL's limit of 1600 columns");
        assertThat(Scripts.diagnostics(wide.apply(1600) + "ALTER TABLE t ADD more int"))
                .containsExactly("E 2:1 table public.t has more than PostgreSQL's limit of 1600 columns");
        assertThat(Scripts.diagnostics(deep.apply(5000)))
                .containsExactly("E 102:1 partitions and children nest deeper than the limit of 100 levels");
    }

    @Test
    void nestingIsReadUpToItsLimit() {
        IntFunction<String> nested =
                depth -> "CREATE TABLE t (a int DEFAULT " + "(".repeat(depth - 1) + "1" + ")".repeat(depth - 1) + ")";
        assertThat(Scripts.diagnostics(nested.apply(Splitter.MAX_DEPTH))).isEmpty();
        assertThat(Scripts.diagnostics(nested.apply(Splitter.MAX_DEPTH + 1)))
                .containsExactly("E 1:1 the statement nests deeper than the limit of 500 levels");
    }
}
