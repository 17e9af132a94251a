package dev.pista.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the example in the docs, and checks the promises made around it. */
class PistaTest {
    @TempDir
    Path folder;

    @Test
    void theDocumentedExampleCompilesAndRuns() throws Exception {
        String page = Files.readString(Path.of("../docs/library.md"));
        int start = page.indexOf("```java\n") + "```java\n".length();
        Path source =
                Files.writeString(folder.resolve("Migrate.java"), page.substring(start, page.indexOf("```", start)));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();

        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (id integer); CREATE INDEX old ON t (id)");
                URLClassLoader loader = new URLClassLoader(
                        new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            String[] arguments = {
                database.connectionString(),
                schema("CREATE TABLE t (id integer, note text);").toString()
            };
            loader.loadClass("Migrate").getMethod("main", String[].class).invoke(null, (Object) arguments);
            assertThat(database.holds("SELECT count(note) = 0 AND to_regclass('old') IS NULL FROM t"))
                    .isTrue();
        }
    }

    @Test
    void aPlanNamesItsLocksAndWhatItLeavesOut() throws IOException {
        try (TestDatabase database =
                TestPostgres.create("CREATE TABLE t (id integer); CREATE TABLE old (id integer)")) {
            Pista pista = Pista.database(database.connectionString());
            Pista.Result plan = pista.plan(schema("CREATE TABLE t (id bigint);"));

            assertThat(plan.statements())
                    .singleElement()
                    .extracting(Pista.Statement::effects)
                    .isEqualTo(List.of(new Pista.TableEffect("public.t", "ACCESS EXCLUSIVE", "rewrite")));
            assertThat(plan.skippedDrops()).containsExactly("DROP TABLE public.old;");
            assertThat(pista.plan(schema(pista.dump())).statements()).isEmpty();
        }
    }

    @Test
    void hazardsAndUnknownOptionsAreRefused() throws IOException {
        try (TestDatabase database = TestPostgres.create("CREATE TABLE t (id integer)")) {
            Pista pista = Pista.database(database.connectionString());
            Path file = schema("CREATE TABLE t (id bigint);");

            assertThatThrownBy(() -> pista.option("refuse-hazard", "rewrite").apply(file))
                    .isInstanceOf(PistaException.class)
                    .hasMessageContaining("refused");
            assertThatThrownBy(() -> pista.option("alow-drop", "all")).hasMessage("unknown option: alow-drop");
        }
    }

    private Path schema(String sql) throws IOException {
        return Files.writeString(folder.resolve("schema.sql"), sql);
    }
}
