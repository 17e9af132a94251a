package dev.pista.engine.workflow.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.Scripts;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Script;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.dump.DumpOptions;
import dev.pista.engine.workflow.dump.Dumper;
import java.sql.Connection;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFormatterTest {
    private static String format(String sql) {
        return SqlFormatter.format(new SourceFile("schema.sql", sql), false);
    }

    @Test
    void tablesAndTypesGetOneElementToALine() {
        assertThat(format("""
                  create table "t" ( "id"  int [ ] , "User" text default 'a  b' :: text , check ( id > 0 ) ) partition by list (id) with (fillfactor=70) ;  CREATE TYPE e AS ENUM ('a', 'b');



                CREATE INDEX ON t (
                id,
                        "user"
                ); -- why
                """)).isEqualTo("""
                create table t (
                    id int[],
                    "User" text default 'a  b'::text,
                    check (id > 0)
                )
                partition by list (id)
                with (fillfactor=70);
                CREATE TYPE e AS ENUM (
                    'a',
                    'b'
                );

                CREATE INDEX ON t (
                    id,
                    "user"
                ); -- why
                """);
    }

    @Test
    void commentsStayWithTheirElement() {
        assertThat(format("CREATE TABLE t (a int -- first\r\n-- pista:renamed-from c\r\n, b int /* last */)"))
                .isEqualTo("""
                CREATE TABLE t (
                    a int, -- first
                    -- pista:renamed-from c
                    b int /* last */
                )
                """);
    }

    @Test
    void bodiesAndDataStayAsTheyAre() {
        String kept = """
                CREATE VIEW v AS
                  SELECT  "a" ,b
                     FROM t;
                INSERT INTO t  VALUES ( 1 , 2 );
                COPY t FROM stdin;
                1\t ;

                \\.
                \\set a  b
                """;
        assertThat(format(kept + "CREATE FUNCTION f() RETURNS int\nLANGUAGE  sql\n AS $$\n select  1\n$$;"))
                .isEqualTo(kept + "CREATE FUNCTION f() RETURNS int\n    LANGUAGE sql\n    AS $$\n select  1\n$$;\n");
    }

    @Test
    void renameDirectivesCanBeStripped() {
        String sql =
                "CREATE TABLE a ();\n\n-- pista:renamed-from old\nCREATE TABLE t (\n-- pista:renamed-from x\n-- pista:online\ny int);";
        assertThat(SqlFormatter.format(new SourceFile("schema.sql", sql), true))
                .isEqualTo("CREATE TABLE a (\n);\n\nCREATE TABLE t (\n    -- pista:online\n    y int\n);\n");
    }

    @Test
    void aFileWithAnErrorIsRefusedButOneThatLeansOnAnotherIsNot() {
        assertThatThrownBy(() -> format("CREATE TABLE t (a int,);"))
                .isInstanceOf(PistaException.class)
                .hasMessageContaining("syntax error");
        assertThat(format("CREATE INDEX ON elsewhere ( a );")).isEqualTo("CREATE INDEX ON elsewhere (a);\n");
    }

    @ParameterizedTest
    @MethodSource("dev.pista.engine.source.Scripts#names")
    void formattingKeepsEveryTokenAndIsFinal(String name) {
        String formatted = format(Scripts.text(name));
        assertThat(Tokens.of(formatted).stream().map(Token::value))
                .containsExactlyElementsOf(
                        Tokens.of(Scripts.text(name)).stream().map(Token::value).toList());
        assertThat(format(formatted)).isEqualTo(formatted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"14-types", "14-tables", "14-families", "14-code"})
    void aDumpIsAlreadyFormatted(String name) {
        try (TestDatabase database = TestPostgres.create("")) {
            Connection connection = database.connect();
            Script.<String>empty()
                    .withText(
                            Scripts.text(name), Chunk::text, statement -> TestDatabase.execute(connection, statement));
            Scope scope = Scope.of(List.of("public", "app"), EnumSet.allOf(Scope.Managed.class));
            String dump = Dumper.dump(database.connect(), DumpOptions.of(scope)).text();
            assertThat(format(dump).lines().filter(line -> !dump.contains(line + "\n")))
                    .isEmpty();
            assertThat(format(dump)).isEqualTo(dump);
        }
    }
}
