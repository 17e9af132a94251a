package dev.pista.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code lint}, {@code advise}, {@code parse}, {@code dump --json} and {@code rehearse --workload}. */
class LintCommandTest {
    private static final String POSTS = """
            CREATE DOMAIN moment AS timestamp(3);
            CREATE TABLE posts (
                id serial PRIMARY KEY,
                seen moment[],
                parent integer REFERENCES posts ON DELETE SET NULL,
                editor integer
            );
            ALTER TABLE posts
                ADD CONSTRAINT to_editor FOREIGN KEY (editor) REFERENCES posts;
            CREATE INDEX by_editor ON posts (editor DESC, abs(id)) WHERE editor IS NOT NULL;
            """;

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void writeFiles() {
        shell = new Shell(folder);
        shell.file("my schema.sql", POSTS);
    }

    private static JsonNode json(Shell.Result result) throws IOException {
        return new ObjectMapper().readTree(result.out());
    }

    @Test
    void findingsComeAsTextJsonAndSarif() throws IOException {
        Shell.Result text = shell.run("lint", "my schema.sql");
        assertThat(text.code()).isEqualTo(2);
        assertThat(text.lines())
                .containsExactly(
                        "my schema.sql:5:20: foreign key posts_parent_fkey on public.posts: fk-needs-index: no index starts with (parent)");

        JsonNode finding =
                json(shell.run("lint", "--format=json", "my schema.sql")).at("/findings/0");
        assertThat(finding.fieldNames()).toIterable().containsExactly("rule", "object", "source", "message");
        assertThat(finding.get("source").asText()).isEqualTo("my schema.sql:5:20");

        JsonNode run = json(shell.run(
                        "lint",
                        "--format=sarif",
                        folder.resolve("my schema.sql").toString()))
                .at("/runs/0");
        assertThat(run.at("/tool/driver/rules/0/id")).isEqualTo(run.at("/results/0/ruleId"));
        assertThat(run.at("/results/0/locations/0/physicalLocation").toString())
                .isEqualTo(
                        "{\"artifactLocation\":{\"uri\":\"my%20schema.sql\"},\"region\":{\"startLine\":5,\"startColumn\":20}}");
    }

    @Test
    void theProjectFileSwitchesRules() {
        shell.file("pista.yml", "lint-enable: [prefer-timestamptz]\nlint-disable: [fk-needs-index]\n");
        assertThat(shell.run("-C", "pista.yml", "lint").out())
                .contains("posts.seen: prefer-timestamptz")
                .hasLineCount(1);
        assertThat(shell.run("-C", "pista.yml", "lint", "--list-rules").ok().out())
                .contains("-- fk-needs-index (off)\n-- Without an index");
        assertThat(shell.run("lint", "--lint-disable=fk-needs-indx", "my schema.sql")
                        .err())
                .contains("did you mean fk-needs-index?");
    }

    @Test
    void fixWritesIncludedFilesAndKeepsAByteOrderMark() throws IOException {
        shell.file("parts/posts.sql", "\uFEFF" + POSTS);
        Shell.Result result = shell.run("lint", "--fix", shell.file("main.sql", "\\ir parts/posts.sql\n"))
                .ok();
        assertThat(result.err()).contains("fixed parts/posts.sql:5:20");
        assertThat(Files.readString(folder.resolve("parts/posts.sql")))
                .isEqualTo("\uFEFF"
                        + POSTS.replace(");\nALTER", ");\nCREATE INDEX posts_parent_idx ON posts (parent);\nALTER"));

        shell.file("broken.sql", POSTS + "CRAETE TABLE x;");
        assertThat(shell.run("lint", "--fix", "broken.sql").code()).isEqualTo(1);
        assertThat(folder.resolve("broken.sql")).hasContent(POSTS + "CRAETE TABLE x;");
    }

    @Test
    void ruleFilesReplaceTheBuiltInRules() {
        shell.file("rules/b.yaml", """
                rules:
                  - name: explicit-action
                    on: foreign_key
                    assert: fk.on_delete == "cascade" && doc.tables[fk.ref_schema + "." + fk.ref_table].comment == null
                    message: cascade it
                  - name: plain-keys
                    on: index
                    let:
                      - {name: keys, expr: 'debug("keys", index.columns)'}
                    assert: cel.bind(last, keys[size(keys) - 1], last != null) || !hasPrefix(keys, ["editor"])
                    message: no expressions
                """);
        shell.file("rules/a.yml", """
                rules:
                  - name: singular
                    on: table
                    when: table.partition_bound == null && table.constraints.values().exists(c, c.name.matches("pkey"))
                    assert: regex.replace(table.name, "s$", "") == table.name.lowerAscii()
                    message: use the singular
                  - name: no-serial
                    on: column
                    assert: '!column.type.endsWith("serial")'
                    message: use an identity
                """);
        Shell.Result result = shell.run("lint", "-r", "rules", "my schema.sql");
        assertThat(result.err()).isEqualTo("debug: index public.by_editor: plain-keys: keys = [\"editor\",null]\n");
        assertThat(result.code()).isEqualTo(2);
        assertThat(result.lines())
                .containsExactly(
                        "my schema.sql:2:1: table public.posts: singular: use the singular",
                        "my schema.sql:3:5: column public.posts.id: no-serial: use an identity",
                        "my schema.sql:10:1: index public.by_editor: plain-keys: no expressions",
                        "my schema.sql:5:5: foreign key posts_parent_fkey on public.posts: explicit-action: cascade it",
                        "my schema.sql:8:1: foreign key to_editor on public.posts: explicit-action: cascade it");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            on: table, assert: 'table.('                                | rule mine: assert: ERROR
            on: table, assert: column.not_null                          | undeclared reference to 'column'
            on: table, assert: table.colour == 1                        | rule mine: assert: table public.posts:
            on: table, assert: table.name                               | the result is not a boolean
            on: table, assert: x, let: [{name: x, expr: '1'}]           | the result must be a boolean
            on: table, assert: 'true', let: [{name: doc, expr: '1'}]    | let doc: the name must be
            on: view, assert: 'true'                                    | on must be table, column, index or foreign_key
            on: table                                                   | rule mine: assert is required
            on: table, asert: 'true'                                    | unknown key asert
            on: table, assert: !table.unlogged                          | a value that starts with ! needs quotes
            """)
    void aBrokenRuleIsAFailureWithItsLine(String fields, String message) {
        Shell.Result result = shell.run(
                "lint",
                "-r",
                shell.file("r.yml", "rules:\n  - {name: mine, message: m, " + fields + " }\n"),
                "my schema.sql");
        assertThat(result.code()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("pista: error: r.yml:2: ").contains(message);
    }

    @Test
    void parseAndDumpPrintOneDocument() throws IOException {
        String schema = POSTS + """
                CREATE TYPE mood AS ENUM ('ok');
                CREATE TYPE pair AS (a text);
                CREATE SEQUENCE "Free";
                CREATE VIEW v AS SELECT 1 AS one;
                CREATE FUNCTION f(a integer, OUT b text) COST 5 LANGUAGE sql AS 'SELECT null';
                CREATE POLICY p ON posts USING (true);
                CREATE TRIGGER t BEFORE UPDATE ON posts FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
                """;
        try (TestDatabase database = TestPostgres.create(schema)) {
            JsonNode files =
                    json(shell.run("parse", shell.file("all.sql", schema)).ok());
            JsonNode catalog = json(shell.run("dump", "--json", "--manage-routine", "-c", database.connectionString())
                    .ok());
            assertThat(files.fieldNames())
                    .toIterable()
                    .containsExactly(
                            "tables",
                            "views",
                            "enums",
                            "domains",
                            "composite_types",
                            "sequences",
                            "routines",
                            "execute_stmts");
            assertThat(files.get("sequences").fieldNames()).toIterable().containsExactly("public.\"Free\"");
            assertThat(files.at("/tables/public.posts/columns/1").toString())
                    .contains("\"base_type\":\"timestamp without time zone\",\"is_array\":true");
            assertThat(files.at("/routines/public.f(integer)/cost").toString()).isEqualTo("5");
            assertThat(files.findValues("oid")).allMatch(oid -> oid.asLong() == 0);
            assertThat(catalog.findValues("oid")).allMatch(oid -> oid.asLong() > 0);
            assertThat(catalog.at("/tables/public.posts/columns/0").toString())
                    .contains("\"serial_sequence\":\"public.posts_id_seq\"", "\"type_storage\":\"plain\"");

            // What is left is the same, once that which only one side knows, or spells its own way, is gone.
            for (JsonNode document : List.of(files, catalog)) {
                for (String field : List.of(
                        "oid",
                        "serial_sequence",
                        "default",
                        "storage_type",
                        "type_storage",
                        "auto_named",
                        "definition",
                        "where")) {
                    while (!document.findParents(field).isEmpty()) {
                        document.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field));
                    }
                }
            }
            assertThat(catalog).isEqualTo(files);
        }
    }

    @Test
    void adviceIsPlacedInTheFilesIfTheyAreGiven() {
        try (TestDatabase database = TestPostgres.create(POSTS + "SELECT setval('posts_id_seq', 2000000000)")) {
            shell.set("PISTA_CONN_STR", database.connectionString());
            Shell.Result alone = shell.run("advise");
            assertThat(alone.code()).isEqualTo(2);
            assertThat(alone.out())
                    .startsWith("column public.posts.id: key-running-out: ")
                    .contains("unused-index");

            shell.file(
                    "my schema.sql", POSTS.replace("CREATE INDEX", "-- pista:lint-ignore unused-index\nCREATE INDEX"));
            assertThat(shell.run("advise", "my schema.sql").out())
                    .startsWith("my schema.sql:3:5: column public.posts.id")
                    .hasLineCount(1);
            assertThat(shell.run("advise", "-n", "nowhere").ok().err()).contains("no schema nowhere");
        }
    }

    @Test
    void aBrokenQueryFailsTheRehearsal() {
        try (TestDatabase database =
                TestPostgres.create(POSTS + "CREATE SCHEMA stats; CREATE EXTENSION pg_stat_statements SCHEMA stats")) {
            database.execute("SET pg_stat_statements.track = top; SELECT seen FROM posts");
            shell.set("PISTA_CONN_STR", database.connectionString()).set("PISTA_SCRATCH", database.connectionString());
            Shell.Result result = shell.run(
                    "rehearse",
                    "--workload",
                    "--allow-drop=column",
                    shell.file("new.sql", POSTS.replace("seen moment[],", "")));
            assertThat(result.code()).isEqualTo(1);
            assertThat(result.lines())
                    .containsSequence(
                            "-- Statement 1: A query with 1 call would fail: ERROR: column \"seen\" does not exist (SQLSTATE 42703)",
                            "--   SELECT seen FROM posts");
            assertThat(result.err()).contains("1 recorded query would fail after the plan");
        }
    }
}
