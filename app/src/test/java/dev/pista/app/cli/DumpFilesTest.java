package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpFilesTest {
    @TempDir
    Path folder;

    private Shell shell(TestDatabase database) {
        return new Shell(folder)
                .set("PISTA_CONN_STR", database.connectionString())
                .set("PISTA_MANAGE_ROUTINE", "true");
    }

    @Test
    void theFilesOfDroppedObjectsStopASplitDump() throws IOException {
        try (TestDatabase database = TestPostgres.create("""
                CREATE TYPE mood AS ENUM (); CREATE TABLE kept (); CREATE TABLE "Gone one" (id serial PRIMARY KEY);
                CREATE FUNCTION f(integer) RETURNS integer RETURN 1; CREATE FUNCTION f(mood) RETURNS integer RETURN 2;""")) {
            Shell shell = shell(database);
            shell.run("dump", "--split=s").ok();
            shell.file("s/mine.sql", "CREATE TABLE planned ();");
            shell.run("dump", "--split=s", "--include=kept").ok();
            shell.run("dump", "--split=s", "--manage-routine=false").ok();

            database.execute("DROP TABLE \"Gone one\"; DROP FUNCTION f(integer); CREATE TABLE added ();");
            Shell.Result refused = shell.run("dump", "--split=s");
            assertThat(refused.code()).isEqualTo(1);
            assertThat(refused.err())
                    .contains("public.Gone_one.sql", "public.f_2.sql")
                    .doesNotContain("mine.sql");
            assertThat(folder.resolve("s/public.added.sql")).doesNotExist();

            shell.run("dump", "--split=s", "--stale=keep").ok();
            assertThat(folder.resolve("s/public.Gone_one.sql")).exists();
            shell.file("s/public.next.sql", "CREATE TABLE next ();");
            assertThat(shell.run("dump", "--split=s", "--stale=remove").ok().err())
                    .contains("public.next.sql");
            Files.delete(folder.resolve("s/mine.sql"));
            Files.delete(folder.resolve("s/public.next.sql"));
            shell.run("plan", "--check", "s").ok();
        }
    }

    @Test
    void carriageReturnsSurviveDumpFmtImportAndAChangeOfLineEnds() {
        String script = """
                CREATE TYPE e AS ENUM ('a\r\nb', 'c\rd');\r
                CREATE TABLE "t\r\nu" (v text DEFAULT 'a\r\nb' CHECK (v <> '\r'));
                COMMENT ON TYPE e IS $$a\r\nb\nc$$;\r
                CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $$SELECT 'a\r\nb'\n$$;
                """;
        try (TestDatabase database = TestPostgres.create(script)) {
            Shell shell = shell(database);
            String dump = shell.run("dump").ok().out();
            assertThat(dump).doesNotContain("\r");
            for (String text : List.of(script, dump, dump.replace("\n", "\r\n"), script.replace("\n", "\r\n"))) {
                String file = shell.file("schema.sql", text);
                shell.run("plan", "--check", file).ok();
                shell.run("fmt", file).ok();
                shell.run("plan", "--check", file).ok();
            }
            for (String text : List.of(script, script.replace("\n", "\r\n"))) {
                String imported = shell.run(
                                "import", "--scratch=" + database.connectionString(), shell.file("script.sql", text))
                        .ok()
                        .out();
                shell.run("plan", "--check", shell.file("schema.sql", imported)).ok();
            }
            assertThat(shell.run("plan", shell.file("schema.sql", script.replace("'a\r\nb'\n$$", "'a\nb'\n$$")))
                            .ok()
                            .out())
                    .contains("CREATE OR REPLACE FUNCTION");
        }
    }
}
