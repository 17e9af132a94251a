package dev.pista.engine.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.edit.SqlFormatter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PsqlScriptsTest {
    @TempDir
    Path folder;

    private void file(String name, String text) {
        AtomicFiles.createFolder(folder.resolve(name).getParent());
        AtomicFiles.write(folder.resolve(name), text);
    }

    private Declarations read(String path) {
        return new SchemaParser()
                .parse(SchemaFiles.read(folder, List.of(Path.of(path))), Scripts.SEARCH_PATH)
                .declarations();
    }

    private static List<String> tables(Declarations declared) {
        assertThat(declared.errors()).isEmpty();
        return declared.schema().all(Table.class).stream()
                .map(table -> table.name().sql())
                .toList();
    }

    private static String errors(Declarations declared) {
        return declared.errors().stream()
                .map(error -> error.position() + " " + error.message())
                .collect(joining("\n"));
    }

    @Test
    void settingsAndVariablesFlowThroughIncludesAndAFileInTheFolderIsReadOnce() {
        file(
                "s/a/first.sql",
                "CREATE TABLE :name ();\n\\include_relative ../b/second.sql\n\\q\nCREATE TABLE unread ();");
        file("s/b/second.sql", "SET search_path = two;\n\\set name inner_one");
        file("s/main.sql", "\\set name outer_one\nSET search_path = one;\n\\i s/a/first.sql\nCREATE TABLE :name ();");
        assertThat(tables(read("s"))).containsExactly("one.outer_one", "two.inner_one");
    }

    @Test
    void aTemplateIsReadEachTimeAndAFileThatTwoScriptsIncludeOnce() {
        file("template.inc", "CREATE TABLE :\"t\" ();");
        file("s/a.sql", "\\set t A\n\\ir ../template.inc\n\\set t b\n\\ir ../template.inc");
        file("s/b.sql", "\\set t b\n\\ir ../template.inc");
        assertThat(tables(read("s"))).containsExactly("public.\"A\"", "public.b");
    }

    @Test
    void mistakesAreShownInTheFileThatHasThem() {
        file("main.sql", "\\ir p/bad.sql\n\\ir gone.sql\n\\ir blank.sql");
        file("p/bad.sql", "\\set long some_long_name\nCREATE TABLE :long (a int,, b int);\n\\ir ../p/again.sql");
        file("p/again.sql", "\\ir again.sql");
        file("blank.sql", "");
        assertThat(errors(read("main.sql")))
                .contains(
                        "p/bad.sql:2:27 syntax error",
                        "p/again.sql:1:1 p/again.sql includes itself",
                        "main.sql:2:1 cannot include gone.sql",
                        "blank.sql is blank");
    }

    @Test
    void endlessIncludesAndVariablesStopAtALimit() {
        file("deep.sql", "\\if :{?n}\n\\set n :n x\n\\else\n\\set n x\n\\endif\n\\ir deep.sql\n\\ir deep.sql");
        assertThat(errors(read("deep.sql"))).contains("more than 32 deep");
        assertThat(Scripts.diagnostics("\\set a x\n" + "\\set a :a:a\n".repeat(21)))
                .singleElement()
                .asString()
                .contains("limit of 1 MB");
    }

    @Test
    void variablesLeaveCastsSlicesStringsAndBodiesAlone() {
        Schema schema = Scripts.declared("""
                \\set text 'it''s' \\\\ \\set n 2
                CREATE VIEW v AS SELECT :'text'::text, ':n', $$:n$$, a[1:len], a[:n], :{?n}, :{?m} AS ":n";
                """).schema();
        assertThat(schema.all(View.class).get(0).query().sql())
                .isEqualTo("SELECT 'it''s'::text, ':n', $$:n$$, a[1:len], a[2], TRUE, FALSE AS \":n\"");
    }

    @Test
    void onlyTheBranchThatIsTakenCounts() {
        Declarations declared = Scripts.declared("""
                \\set big of
                \\set unused `date`
                \\if :big
                  \\if :unknown
                  \\ir missing.sql
                  \\endif
                  CREATE TABLE a (:nothing);
                \\elif YES
                  CREATE TABLE b (
                  \\if :{?big}
                    one int
                  \\else
                    two int
                  \\endif
                  ) \\g
                \\else
                  CREATE TABLE c ();
                \\endif
                """);
        assertThat(tables(declared)).containsExactly("public.b");
        assertThat(declared.schema().all(Table.class).get(0).columns())
                .extracting(Column::name)
                .containsExactly("one");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            CREATE TABLE :t ();                                        | the psql variable t is not set
            SELECT true AS b \\gset¶\\if :b¶\\endif                    | b comes from \\gset
            SELECT true AS b \\gset x_¶\\if :{?x_b}¶\\endif            | x_b comes from \\gset
            \\set t `whoami`¶CREATE TABLE :t ();                       | comes from a shell command
            \\getenv t HOME¶CREATE TABLE :"t" ();                      | comes from the environment
            \\prompt 'Name: ' t¶CREATE TABLE :t ();                    | comes from \\prompt
            \\if maybe¶\\endif                                         | must be true or false
            \\if true¶CREATE TABLE t ();                               | ends inside an \\if
            \\else                                                     | has no \\if
            \\ri part.sql                                              | \\ri is not supported
            CREATE TABLE a ();¶\\c other¶CREATE TABLE b ();            | E 2:1 this \\connect puts
            \\c one¶CREATE TABLE a ();¶\\c two¶CREATE TABLE b ();      | second database
            CREATE TABLE a (); BEGIN; DROP TABLE a; ROLLBACK;          | takes back statements
            SET standard_conforming_strings = off; CREATE TYPE e AS ENUM ('\\n'); | write the string as E
            CREATE TABLE t (a int); CREATE TABLE u (a int); CREATE VIEW v AS SELECT 1 FROM t JOIN u USING (a); ALTER TABLE t RENAME a TO b; | cannot follow this rename in view public.v
            CREATE TABLE t (); CREATE TABLE u (); ALTER TABLE t RENAME TO u; | declared already
            """)
    void whatCannotBeKnownIsAnError(String script, String message) {
        assertThat(Scripts.diagnostics(script.replace('¶', '\n')))
                .anyMatch(found -> found.startsWith("E ") && found.contains(message));
    }

    @Test
    void aDumpThatCreatesItsDatabaseIsRead() {
        assertThat(tables(Scripts.declared("""
                CREATE DATABASE shop;
                \\connect shop
                CREATE TABLE a ();
                SET search_path = other;
                \\connect -reuse-previous=on "dbname='shop'"
                CREATE TABLE b ();
                \\connect postgres
                """))).containsExactly("public.a", "public.b");
    }

    @Test
    void aLocalSettingEndsWithItsTransaction() {
        assertThat(tables(Scripts.declared(
                        "BEGIN; SET LOCAL search_path = s; CREATE TABLE a (); COMMIT; CREATE TABLE b ();")))
                .containsExactly("s.a", "public.b");
    }

    @Test
    void attributesAreDroppedAndRetyped() {
        assertThat(Scripts.declared(
                                "CREATE TYPE p AS (a int, b int); ALTER TYPE p DROP ATTRIBUTE a, ALTER ATTRIBUTE b TYPE text;")
                        .schema()
                        .objects())
                .containsExactlyElementsOf(
                        Scripts.declared("CREATE TYPE p AS (b text);").schema().objects());
    }

    @Test
    void formattingNeedsNoVariableOrIncludeAndKeepsThem() {
        String script = "\\ir elsewhere.sql\n\\if :a\nCREATE TABLE :\"t\" (a int DEFAULT :n);\n\\endif\n";
        assertThat(SqlFormatter.format(new SourceFile("a.sql", script), false)).isEqualTo(script);
    }
}
