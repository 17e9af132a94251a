package dev.pista.engine.workflow.revert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.session.PlanningSession;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens around a run. That a revert restores each kind of change is left to the migration cases. */
class RevertTest {
    private static final String USERS = "CREATE TABLE users (id integer, name text);\n";

    @TempDir
    Path folder;

    private final TestDatabase database =
            TestPostgres.create(USERS + "INSERT INTO users VALUES (1, 'ada'), (2, NULL);");

    @AfterEach
    void drop() {
        database.close();
    }

    @Test
    void aRunThatFailedHalfwayIsRevertedAndItsScriptFitsToo() {
        ApplyRecord run = apply("""
                CREATE TABLE users (id integer, name text NOT NULL, email text);
                CREATE TABLE teams (id integer);
                CREATE VIEW mail AS SELECT email FROM users;
                """);

        assertThat(run.status()).isEqualTo(ApplyRecord.Status.FAILED);
        assertThat(run.stepError().orElseThrow().message()).startsWith("ERROR: column \"name\"");
        assertThat(run.reverseFits()).isTrue();
        assertThat(sql(plan(run))).isNotEmpty().allMatch(run.reverseScript()::contains);
        database.execute(run.reverseScript().replace("\\set ON_ERROR_STOP on", ""));
        assertThat(Plans.of(database, USERS).steps()).isEmpty();
        assertThat(plan(run).steps()).isEmpty();
    }

    @Test
    void whatOthersHaveDoneSinceStaysAndFollowsTheRename() {
        ApplyRecord run = apply("""
                -- pista:renamed-from users
                CREATE TABLE people (
                    id integer,
                    -- pista:renamed-from name
                    nickname text,
                    email text
                );
                """);
        database.execute("""
                ALTER TABLE people ADD age integer CHECK (age > length(nickname));
                CREATE VIEW names AS SELECT nickname FROM people;
                CREATE TABLE other (id integer);
                CREATE INDEX broken ON other (id);
                UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'broken'::regclass;
                """);

        Plan plan = plan(run);

        assertThat(sql(plan))
                .containsExactly(
                        "ALTER TABLE public.people RENAME TO users;",
                        "ALTER TABLE public.users RENAME COLUMN nickname TO name;",
                        "ALTER TABLE public.users DROP COLUMN email;");
        assertThat(cautions(plan, Caution.Type.CHANGED_SINCE)).isEmpty();
        run(plan);
        assertThat(database.query("SELECT name, age FROM users ORDER BY id")).containsExactly("ada|", "|");
    }

    @Test
    void lostDataAndLaterChangesAreMarked() {
        database.execute(
                "CREATE TABLE notes (id integer); CREATE FUNCTION f() RETURNS integer LANGUAGE sql AS 'SELECT 1'");
        ApplyRecord run = apply("""
                CREATE TABLE users (name text, email text);
                CREATE FUNCTION f() RETURNS integer LANGUAGE sql AS 'SELECT 2';
                """);
        database.execute("""
                CREATE OR REPLACE FUNCTION f() RETURNS integer LANGUAGE sql AS 'SELECT 3';
                CREATE INDEX by_email ON users (email);
                """);

        Plan plan = plan(run);

        assertThat(cautions(plan, Caution.Type.DATA_NOT_RESTORED))
                .containsExactlyInAnyOrder(
                        "The rows of public.notes do not come back.",
                        "The values of public.users.id do not come back.");
        assertThat(cautions(plan, Caution.Type.SIDE_EFFECT))
                .contains("public.users.id comes back at the end of its table, not in its old place.");
        assertThat(cautions(plan, Caution.Type.CHANGED_SINCE))
                .hasSize(2)
                .anyMatch(text -> text.contains("public.f()"))
                .anyMatch(text -> text.contains("public.by_email"));
        run(plan);
        assertThat(database.query("SELECT f()")).containsExactly("1");
    }

    @Test
    void whatHasBeenBuiltOnANewTableStopsTheRevert() {
        ApplyRecord run = apply(USERS + "CREATE TABLE teams (id integer);");
        database.execute("CREATE VIEW all_teams AS TABLE teams");

        assertThatThrownBy(() -> plan(run)).hasMessageContaining("view public.all_teams uses");
    }

    @Test
    void aTableThatHasBeenRenamedAgainIsNamedAndNotCreatedEmpty() {
        ApplyRecord run =
                apply("-- pista:renamed-from users\nCREATE TABLE people (id integer, name text, email text);");
        database.execute("ALTER TABLE people RENAME TO persons");

        Plan plan = plan(run);

        assertThat(plan.steps()).isEmpty();
        assertThat(plan.warnings())
                .extracting(Diagnostic::message)
                .singleElement()
                .asString()
                .contains("dropped or renamed since");
    }

    @Test
    void aWiderValueThatCameSinceIsNotCut() {
        database.execute("ALTER TABLE users ALTER name TYPE varchar(3)");
        ApplyRecord run = apply(USERS);
        database.execute("INSERT INTO users VALUES (3, 'bob  ')");

        Plan plan = plan(run);

        assertThat(outcome(plan).succeeded()).isFalse();
        assertThat(database.query("SELECT length(name) FROM users WHERE id = 3"))
                .containsExactly("5");
    }

    @Test
    void itCanRunOnline() {
        database.execute("CREATE INDEX by_name ON users (name)");
        ApplyRecord run = apply(USERS);

        assertThat(sql(plan(run, PlanOptions.Switch.ONLINE)))
                .singleElement()
                .asString()
                .startsWith("CREATE INDEX CONCURRENTLY by_name");
    }

    @Test
    void aRewriteThatWasStoppedIsAbandonedOnlyByItsOwnRevert() {
        database.execute("ALTER TABLE users ADD PRIMARY KEY (id)");
        String keyed = "CREATE TABLE users (id %s PRIMARY KEY, name text); CREATE TABLE teams ();";
        ApplyRecord earlier = apply(keyed.formatted("integer"));
        Cancellation cancellation = new Cancellation();
        Consumer<ApplyEvent> stopBeforeTheSwap = event -> {
            if (event instanceof ApplyEvent.StepStarted started
                    && started.step().role() == Step.Role.BATCHES) {
                cancellation.request();
            }
        };
        ApplyRecord stopped =
                apply(keyed.formatted("bigint"), cancellation, stopBeforeTheSwap, PlanOptions.Switch.ONLINE);
        String helpers = "SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname LIKE 'pista_rewrite%')";

        assertThat(sql(plan(earlier))).containsExactly("DROP TABLE public.teams;");
        assertThat(database.holds(helpers)).isTrue();
        run(plan(stopped));
        assertThat(database.holds(helpers)).isFalse();
    }

    @Test
    void aFinishedRewriteIsRevertedByAnother() {
        database.execute("ALTER TABLE users ADD PRIMARY KEY (id)");
        String keyed = "CREATE TABLE users (id %s PRIMARY KEY, name text);";
        ApplyRecord run = apply(keyed.formatted("bigint"), new Cancellation(), event -> {}, PlanOptions.Switch.ONLINE);

        Plan plan = plan(run, PlanOptions.Switch.ONLINE);

        assertThat(plan.rewrites()).hasSize(1);
        assertThat(cautions(plan, Caution.Type.DATA_NOT_RESTORED)).isEmpty();
        run(plan);
        assertThat(Plans.of(database, keyed.formatted("integer")).steps()).isEmpty();
        assertThat(database.query("TABLE users ORDER BY id")).containsExactly("1|ada", "2|");
    }

    @Test
    void aDefinitionWithAPasswordIsNeitherKeptNorDropped() throws IOException {
        String function = "CREATE FUNCTION f() RETURNS text LANGUAGE sql AS $$SELECT 'host=%s password=hunter'$$;";
        database.execute(function.formatted("a"));
        ApplyRecord run =
                apply(USERS + function.formatted("b") + function.formatted("c").replace(" f(", " g("));

        assertThat(Files.readString(run.file())).doesNotContain("hunter");
        Plan plan = plan(run);
        assertThat(sql(plan)).containsExactly("DROP FUNCTION public.g();");
        assertThat(plan.warnings())
                .extracting(Diagnostic::message)
                .singleElement()
                .asString()
                .contains("public.f()", "holds a password");
    }

    @Test
    void aRecordOfTheReleaseOpensAndSaysWhyItCannotBeReverted() throws IOException {
        ApplyRecord run = stored("released.jsonl");

        assertThat(run.progress()).isEqualTo("2 of 3 steps committed");
        assertThat(run.reverseScript()).contains("DROP TABLE public.teams;");
        assertThat(run.reverseFits()).isFalse();
        assertThat(run.provenance()).isEqualTo(Provenance.UNKNOWN);
        assertThat(Revert.obstacle(run)).get().asString().startsWith("An earlier version recorded this run");
    }

    /** The record is of a run that dropped all of {@code shop.sql}. It fails if the model's JSON changes without a new version. */
    @Test
    void aRecordOfVersion3RestoresEveryKindOfObject() throws IOException {
        database.execute("DROP TABLE users");
        assertThat(Plans.of(database, resource("shop.sql")).steps()).isNotEmpty();

        run(plan(stored("version-3.jsonl")));

        assertThat(Plans.of(database, resource("shop.sql")).steps()).isEmpty();
        assertThat(database.holds("SELECT has_table_privilege('public', 'users', 'SELECT')"))
                .isTrue();
    }

    private ApplyRecord stored(String name) throws IOException {
        Files.writeString(folder.resolve(name), resource(name));
        return new History(folder).list().records().get(0);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = RevertTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private ApplyRecord apply(String schema) {
        return apply(schema, new Cancellation(), event -> {});
    }

    private ApplyRecord apply(
            String schema, Cancellation cancellation, Consumer<ApplyEvent> events, PlanOptions.Switch... switches) {
        History history = new History(folder);
        PlanSource source =
                new PlanSource.Declared(session -> session.declarations(Plans.parse(schema)), Plans.options(switches));
        ApplyWorkflow.Log log = new ApplyWorkflow.Log(history, "test", Provenance.UNKNOWN);
        new ApplyWorkflow(database.target(), source, ApplyOptions.DEFAULTS, List.of(), null, log)
                .run(cancellation, events);
        return history.list().records().get(0);
    }

    private Plan plan(ApplyRecord run, PlanOptions.Switch... switches) {
        Revert revert = Revert.of(run);
        PlanOptions options = revert.options(new PlanOptions(Plans.PUBLIC, Set.of(), Set.of(), Set.of(switches)));
        try (PlanningSession session = PlanningSession.open(database.target(), options.scope(), new Cancellation())) {
            return revert.plan(session, options);
        }
    }

    private void run(Plan plan) {
        assertThat(outcome(plan).error()).isNull();
    }

    private ApplyOutcome outcome(Plan plan) {
        return new Applier(database.target(), ApplyOptions.DEFAULTS)
                .apply(connection -> plan, new Cancellation(), event -> {});
    }

    private static List<String> sql(Plan plan) {
        return plan.steps().stream().map(Step::sql).toList();
    }

    private static List<String> cautions(Plan plan, Caution.Type type) {
        return plan.steps().stream()
                .flatMap(step -> step.cautions().stream())
                .filter(caution -> caution.type() == type)
                .map(Caution::message)
                .toList();
    }
}
