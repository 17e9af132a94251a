package dev.pista.engine.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.script.Script;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.edit.SqlFormatter;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SchemaParserTest {
    private static final Name T = new Name("public", "t");
    private static final String CLEAN = """
            CREATE TABLE t (a int DEFAULT 1 + -- why
                2);
            -- pista:concurrently
            CREATE INDEX ON t (a);
            CREATE FUNCTION f() RETURNS int LANGUAGE sql AS $$
                SELECT 1
            $$;
            """;

    private static Declarations ofFiles(String... texts) {
        List<SourceFile> files = IntStream.range(0, texts.length)
                .mapToObj(i -> new SourceFile(i + ".sql", texts[i]))
                .toList();
        return new SchemaParser().parse(files, Scripts.SEARCH_PATH).declarations();
    }

    static Stream<String> sameMeaning() {
        return Stream.of(
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("-- pista", "--pista").replace("CREATE INDEX", "\n/* built later */\ncreate index"),
                CLEAN.replace('\n', '\r'),
                CLEAN.strip().replaceAll(";$", "").replace(";", ";;"),
                "\\restrict key\nCOPY t (a) FROM stdin;\nO'Neil; /*\n\\.\n\\copy t from stdin\n'\n\\.\n\uFEFF" + CLEAN);
    }

    @ParameterizedTest
    @MethodSource("sameMeaning")
    void howAFileIsSavedChangesNothing(String saved) {
        Declarations declared = Scripts.declared(saved);
        assertThat(declared.schema().objects())
                .containsExactlyElementsOf(Scripts.declared(CLEAN).schema().objects());
        assertThat(declared.hints(ObjectId.of(Kind.INDEX, T.sibling("t_a_idx"))))
                .containsExactly(Directive.Flag.CONCURRENTLY);
    }

    @Test
    void anExpressionKeepsItsSpellingWithoutComments() {
        assertThat(Scripts.declared(CLEAN)
                        .schema()
                        .table(T)
                        .columns()
                        .get(0)
                        .defaultValue()
                        .sql())
                .isEqualTo("1 +\n    2");
    }

    @Test
    void aCrlfInAStringIsDataWhereLinesEndInLf() {
        String dumped = "CREATE TABLE t ();\nCOMMENT ON TABLE t IS 'a\r\nb';\n";
        ObjectId table = ObjectId.of(Kind.TABLE, T);
        assertThat(Scripts.declared(dumped).schema().comments()).containsEntry(table, "a\r\nb");
        assertThat(Scripts.declared(dumped.replace(";\n", ";\r\n")).schema().comments())
                .containsEntry(table, "a\nb");
        assertThat(SqlFormatter.format(new SourceFile("dump.sql", dumped), false))
                .contains("'a\r\nb'");
    }

    @Test
    void theOrderOfStatementsIsFree() {
        List<String> statements = new ArrayList<>(List.of(
                "CREATE TYPE mood AS ENUM ('a')",
                "CREATE TABLE p (id int, m mood) PARTITION BY LIST (id)",
                "ALTER TABLE p ADD COLUMN added text",
                "ALTER TABLE p ALTER added SET DEFAULT ''",
                "CREATE TABLE p1 PARTITION OF p DEFAULT",
                "CREATE TABLE t (id int, other int REFERENCES t)",
                "CREATE UNIQUE INDEX k ON t (id)",
                "ALTER TABLE t ADD PRIMARY KEY USING INDEX k",
                "CREATE FUNCTION f(p.added%TYPE) RETURNS trigger LANGUAGE sql AS ''",
                "CREATE TRIGGER g AFTER INSERT ON t EXECUTE FUNCTION f()",
                "ALTER TABLE t DISABLE TRIGGER g",
                "COMMENT ON COLUMN p1.added IS 'c'",
                "GRANT SELECT ON t TO r"));
        Schema expected = Scripts.declared(String.join(";", statements)).schema();
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            Collections.shuffle(statements, random);
            Schema shuffled = Scripts.declared(String.join(";", statements)).schema();
            assertThat(shuffled.objects()).as("%s", statements).containsExactlyInAnyOrderElementsOf(expected.objects());
            assertThat(shuffled.comments()).isEqualTo(expected.comments()).hasSize(1);
            assertThat(shuffled.grants()).isEqualTo(expected.grants()).hasSize(1);
        }
    }

    @Test
    void aSearchPathLastsToTheEndOfItsFile() {
        Declarations declared = ofFiles(
                "SELECT pg_catalog.set_config('search_path', 'app, public', false); CREATE TABLE a (m mood, r int REFERENCES t (id))",
                "CREATE TYPE mood AS ENUM (); CREATE TABLE t (id int)");
        Name a = new Name("app", "a");
        assertThat(declared.schema().table(a).columns().get(0).type().name()).isEqualTo(T.sibling("mood"));
        assertThat(declared.schema().members(a, Constraint.class).get(0).body())
                .hasFieldOrPropertyWithValue("target", T);
        assertThat(declared.searchPath(ObjectId.of(Kind.TABLE, a))).containsExactly("app", "public");
    }

    @Test
    void aDroppedTableTakesItsSequencesAndTheKeysToIt() {
        assertThat(Scripts.declared(
                                "CREATE TABLE t (id serial PRIMARY KEY); CREATE TABLE u (a int REFERENCES t); DROP TABLE t")
                        .schema()
                        .objects())
                .extracting(SchemaObject::id)
                .containsExactly(ObjectId.of(Kind.TABLE, T.sibling("u")));
    }

    @Test
    void aDropInAnotherFileTakesNothingAway() {
        assertThat(ofFiles("CREATE TABLE t ()", "DROP TABLE IF EXISTS t")
                        .schema()
                        .table(T))
                .isNotNull();
    }

    @Test
    void aTableFromAQueryIsLeftAsItIs() {
        Declarations declared = Scripts.declared("CREATE TABLE t AS SELECT 1 AS n; CREATE INDEX ON t (n)");
        assertThat(declared.hints(ObjectId.of(Kind.TABLE, T))).containsExactly(Directive.Flag.IGNORE);
        assertThat(declared.diagnostics())
                .singleElement()
                .extracting(Diagnostic::message)
                .asString()
                .contains("public.t is left as it is");
    }

    @Test
    void directivesReachWhatTheyStandAbove() {
        Declarations declared = Scripts.declared("""
                -- pista:renamed-from old."T"
                -- pista:refuse-hazard rewrite, scan
                -- pista:lint-ignore a, b -- fine
                CREATE TABLE t (
                    -- pista:retype-using a::int -- checked
                    -- pista:retype-from varchar(20)
                    -- pista:online
                    a int UNIQUE
                    -- pista:backfill coalesce(1, 2)
                    , b int NOT NULL
                );
                -- pista:renamed-from before
                ALTER TABLE t ADD CONSTRAINT c CHECK (a > 0);
                -- pista:not-null-via-check
                ALTER TABLE t ALTER b SET NOT NULL;
                CREATE TYPE e AS ENUM (
                    -- pista:renamed-from Bare Word
                    'x',
                    -- pista:renamed-from 'it''s'
                    'y');
                -- pista:execute-first SELECT true;
                CREATE TABLE run (/* kept */)
                """);
        assertThat(declared.diagnostics()).isEmpty();
        assertThat(declared.hints(ObjectId.of(Kind.TABLE, T)))
                .containsExactly(
                        new Directive.RenamedFrom(new Name("old", "T")),
                        new Directive.RefuseHazards(List.of(Hazard.REWRITE, Hazard.SCAN)),
                        new Directive.LintIgnore(List.of("a", "b")));
        assertThat(declared.hints(ObjectId.member(Kind.COLUMN, T, "a")))
                .containsExactly(
                        new Directive.RetypeUsing(
                                new Expression("a::int"),
                                new Directive.CastChain("a", List.of(TypeRef.builtIn("integer")))),
                        new Directive.RetypeFrom(new TypeRef(Name.bare("character varying"), "(20)", false)),
                        Directive.Flag.ONLINE);
        assertThat(declared.hints(ObjectId.member(Kind.CONSTRAINT, T, "t_a_key")))
                .containsExactly(Directive.Flag.ONLINE);
        assertThat(declared.hints(ObjectId.member(Kind.COLUMN, T, "b")))
                .containsExactly(
                        new Directive.Backfill(new Expression("coalesce(1, 2)")), Directive.Flag.NOT_NULL_VIA_CHECK);
        assertThat(declared.hints(ObjectId.member(Kind.CONSTRAINT, T, "c")))
                .containsExactly(new Directive.RenamedFrom(Name.bare("before")));
        assertThat(declared.hints(ObjectId.of(Kind.TYPE, T.sibling("e"))))
                .containsExactly(
                        new Directive.ValueRenamedFrom("Bare Word", "x"), new Directive.ValueRenamedFrom("it's", "y"));
        assertThat(declared.executes())
                .extracting(ExecuteStatement::sql, ExecuteStatement::check, ExecuteStatement::first)
                .containsExactly(tuple("CREATE TABLE run (/* kept */);", "SELECT true", true));
    }

    @Test
    void aDatabaseSuppliesWhatFilesOnlyUse() {
        Scope scope = Scope.of(List.of("public"), Set.of());
        try (TestDatabase database = TestPostgres.create(
                        "CREATE EXTENSION citext; CREATE SCHEMA auth; CREATE TABLE auth.users (uid int PRIMARY KEY)");
                PlanningSession session = PlanningSession.open(database.target(), scope, new Cancellation())) {
            ParsedFiles files = Scripts.parse(
                    "CREATE TABLE t (mail citext, LIKE auth.users, FOREIGN KEY (uid) REFERENCES auth.users)");
            assertThat(files.declarations().errors()).isEmpty();
            Schema schema = session.declarations(files).schema();
            assertThat(schema.table(T).columns())
                    .extracting(column -> column.type().sql())
                    .containsExactly("public.citext", "integer");
            assertThat(schema.members(T, Constraint.class).get(0).body())
                    .hasFieldOrPropertyWithValue("targetColumns", List.of("uid"));
        }
    }

    @Test
    void anEditIsAnalysedOnlyWhereTheTextChanged() {
        List<String> analysed = new ArrayList<>();
        Script<Boolean> script = Script.<Boolean>empty().withText("a; b; c; d; e;", chunk -> true, value -> {});
        script.withText("a; bb; c; dd; e;", chunk -> analysed.add(chunk.text()), value -> {});
        assertThat(analysed).containsExactly(" bb;", " dd;");
    }
}
