package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.engine.plan.Step;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Typing, and the plan that follows it, against a real server. */
class LivePlanTest extends EditingTestBase {
    private static final String ORDERS = """
            CREATE TABLE orders (
                id int PRIMARY KEY,
                total int,
                note text
            );
            """;

    private TestDatabase database;

    @BeforeEach
    void createDatabase() {
        database = TestPostgres.create(
                ORDERS + "INSERT INTO orders SELECT n, n, '' FROM generate_series(1, 1000) n; ANALYZE orders;");
        connect(database.target());
    }

    @AfterEach
    void dropDatabase() {
        onFx(() -> workspace().targetProperty().set(null));
        database.close();
    }

    private List<String> statements() {
        return awaitPlan().steps().stream().map(Step::sql).toList();
    }

    private boolean canApply() {
        return fromFx(() -> workspace().reviewedPlanProperty().get() != null);
    }

    @Test
    void thePlanFollowsTypingAndIsWithdrawnWhileTheTextIsWrong() throws IOException {
        openProject(ORDERS);
        awaitText("test matches the files");

        caretAfter("total int,");
        write(" paid");
        assertThat(canApply()).isFalse();
        awaitText("schema.sql:4:");
        assertThat(canApply()).isFalse();
        await(
                "an underline",
                () -> editor().getStyleSpans(0, editor().getLength())
                        .styleStream()
                        .anyMatch(style -> style.contains("mistake")));

        write(" date,");
        assertThat(statements()).containsExactly("ALTER TABLE public.orders ADD COLUMN paid date;");
        awaitText("ACCESS EXCLUSIVE");
        awaitText("blocks reads and writes · brief, on public.orders");
    }

    @Test
    void aViewThatCannotRunIsAnErrorAndNoPlan() throws IOException {
        openProject(ORDERS + "CREATE VIEW due AS SELECT totl FROM orders;");
        awaitText("view public.due: column \"totl\" does not exist");
        assertThat(canApply()).isFalse();
    }

    @Test
    void aPlanIsWithdrawnAtOnceWhenTheTextOrTheTargetChanges() throws IOException {
        openProject(ORDERS);
        awaitPlan();
        assertThat(fromFx(() -> {
                    editor().appendText("\n");
                    return workspace().reviewedPlanProperty().get();
                }))
                .isNull();
        awaitPlan();
        assertThat(fromFx(() -> {
                    workspace()
                            .targetProperty()
                            .set(new ActiveTarget("other", database.target().withDatabase("no_such_database")));
                    return workspace().reviewedPlanProperty().get();
                }))
                .isNull();
        awaitText("\"no_such_database\" does not exist");
    }

    @Test
    void aStepAndItsMarkInTheGutterLeadToEachOther() throws IOException {
        openProject(ORDERS.replace("total int", "total bigint"));
        awaitText("rewrites public.orders: ~1,000\u00a0rows");
        await("the mark", () -> lookup(".line-mark").tryQuery().isPresent());

        clickOn(".line-mark");
        await(
                "the step",
                () -> lookup("#plan").queryListView().getSelectionModel().getSelectedIndex() == 0);
        caretAfter("CREATE");
        clickOn(".step .entry-title");
        await("the column's line", () -> editor().getCurrentParagraph() == 2);
    }

    @Test
    void dropsAreAllowedOneByOneAndForThisTargetOnly() throws IOException {
        openProject("CREATE TABLE orders (id int PRIMARY KEY);");
        assertThat(awaitPlan().skipped()).hasSize(2);

        pressButton("Allow");
        assertThat(statements()).singleElement().asString().contains("DROP COLUMN");
        assertThat(awaitPlan().skipped()).hasSize(1);
        pressButton("Don't drop");
        assertThat(statements()).isEmpty();

        dialogs.answer("Allow");
        run("Allow All Drops…");
        assertThat(statements()).hasSize(2);
        assertThat(dialogs.asked().get(0)).contains("public.orders.total", "public.orders.note");

        onFx(() -> workspace().targetProperty().set(new ActiveTarget("other", database.target())));
        assertThat(statements()).isEmpty();
    }

    @Test
    void leaveToRebuildAViewIsNoLeaveToDropIt() throws IOException {
        database.execute("CREATE VIEW totals AS SELECT id, total FROM orders");
        onFx(() -> workspace().refresh());
        openProject(ORDERS + "CREATE VIEW totals AS SELECT total FROM orders;");
        pressButton("Allow");
        assertThat(statements()).hasSize(2);

        setText(ORDERS);
        assertThat(statements()).isEmpty();
        assertThat(awaitPlan().skipped()).hasSize(1);
    }

    @Test
    void leaveToDropATableOutlastsOtherEditsButNotAChangeOfThatTable() throws IOException {
        database.execute("CREATE TABLE scratch (id int)");
        onFx(() -> workspace().refresh());
        openProject(ORDERS);
        pressButton("Allow");
        setText(ORDERS + "CREATE SEQUENCE tickets;");
        assertThat(statements()).contains("DROP TABLE public.scratch;");

        database.execute("ALTER TABLE scratch ADD precious text");
        run("Read the Database Again");
        assertThat(statements()).singleElement().asString().contains("tickets");
    }

    @Test
    void theKeyboardKeepsItsPlaceInThePlanAndCopiesAStatement() throws IOException {
        openProject("CREATE TABLE orders (id int PRIMARY KEY);");
        String drop = awaitPlan().skipped().get(1).sql();
        run("Previous Step");
        run("Copy the Selected Step's SQL");
        assertThat(fromFx(() -> Clipboard.getSystemClipboard().getString())).isEqualTo(drop);

        run("Take the Selected Step's Offer");
        assertThat(statements()).containsExactly(drop);
        run("Take the Selected Step's Offer");
        assertThat(statements()).hasSize(2);
    }

    @Test
    void aWarningDoesNotHideThatTheDatabaseMatches() throws IOException {
        openProject(ORDERS + "INSERT INTO orders VALUES (0);");
        awaitText("test matches the files");
        awaitText("1 INSERT");
    }

    @Test
    void makeOnlineWritesADirectiveThatCanBeUndone() throws IOException {
        String index = "CREATE INDEX by_total ON orders (total);\n";
        openProject(ORDERS + index);
        awaitPlan();

        pressButton("Make online");
        assertThat(text()).isEqualTo(ORDERS + "-- pista:concurrently\n" + index);
        assertThat(statements()).singleElement().asString().contains("CONCURRENTLY");
        run("Undo");
        assertThat(text()).isEqualTo(ORDERS + index);
        assertThat(statements()).singleElement().asString().doesNotContain("CONCURRENTLY");

        pressButton("Online");
        assertThat(statements()).singleElement().asString().contains("CONCURRENTLY");
    }

    @Test
    void theKeyboardMakesAStepOnlineAndTheSummaryShowsTheGain() throws IOException {
        openProject(ORDERS.replace("total int", "total int UNIQUE"));
        awaitText("1 low risk");
        caretAfter("CREATE");
        push(KeyCode.F8);
        push(KeyCode.ALT, KeyCode.ENTER);

        awaitText("1 brief");
        assertThat(text()).contains("-- pista:online");
        assertThat(fromFx(WorkbenchTestBase::visibleText)).doesNotContain("1 low risk");
    }

    @Test
    void aRenameIsOfferedButNeverGuessed() throws IOException {
        openProject(ORDERS.replace("note text", "notes text"));
        assertThat(statements()).containsExactly("ALTER TABLE public.orders ADD COLUMN notes text;");

        pressButton("Declare rename");
        awaitText("Declared the rename");
        assertThat(text()).contains("    -- pista:renamed-from note\n    notes text");
        assertThat(statements()).containsExactly("ALTER TABLE public.orders RENAME COLUMN note TO notes;");
    }

    @Test
    void aRenameIsCarriedThroughAllFilesEvenPastAnErrorAndUndoneInOneStep() throws IOException {
        String extras = "COMMENT ON COLUMN orders.note IS 'Why';\nCREATE INDEX by_note ON orders (note);\n";
        database.execute(extras);
        onFx(() -> workspace().refresh());
        Files.writeString(Files.createDirectories(temporary.resolve("project")).resolve("extras.sql"), extras);
        String typed = ORDERS.replace("note text", "notes text");
        openProject(typed);
        awaitText("Is notes the new name of column public.orders.note?");

        pressButton("Declare rename");
        assertThat(statements()).containsExactly("ALTER TABLE public.orders RENAME COLUMN note TO notes;");
        run("Undo");
        assertThat(text()).isEqualTo(typed);
        assertThat(fromFx(() -> workspace().documents().unsaved())).isEmpty();
        run("Redo");
        assertThat(statements()).containsExactly("ALTER TABLE public.orders RENAME COLUMN note TO notes;");
    }

    @Test
    void spentDirectivesAreRemovedInOneEdit() throws IOException {
        String spent = "-- pista:renamed-from purchases\n"
                + ORDERS.replace(
                        "    total",
                        "    -- pista:retype-from numeric\n    -- pista:retype-using total * 100\n    total");
        openProject(spent);
        awaitText("Other databases may still need them");

        pressButton("Remove 3 directives");
        awaitText("Removed 3 directives from schema.sql");
        assertThat(text()).isEqualTo(ORDERS);
        run("Undo");
        assertThat(text()).isEqualTo(spent);
    }

    @Test
    void filtersAndHazardsComeFromTheProjectFile() throws IOException {
        Path schema = openProject(ORDERS.replace("total int", "total bigint") + "CREATE TABLE tmp_a (id int);");
        assertThat(statements()).hasSize(2);

        Files.writeString(schema.resolveSibling("pista.yml"), "exclude: [tmp_*]\nrefuse-hazard: [rewrite]\n");
        awaitText("1 statement refused by --refuse-hazard=rewrite");
        assertThat(canApply()).isFalse();
        assertThat(fromFx(() -> workspace().analysisProperty().get().plan().steps()))
                .hasSize(1);

        Files.writeString(schema.resolveSibling("pista.yml"), "exclud: [tmp_*]\n");
        awaitText("unknown config key(s): exclud");
        assertThat(canApply()).isFalse();
    }

    @Test
    void projectSettingsCountOnceTheyAreSaved() throws IOException {
        openProject(ORDERS + "CREATE TABLE tmp_a (id int);");
        run("Project Settings");
        await("its tab", () -> editor().getText().contains("format-version"));
        onFx(() -> editor().appendText("exclude: [tmp_*]\n"));
        awaitText("take effect when the file is saved");
        assertThat(statements()).hasSize(1);

        run("Save");
        awaitText("test matches the files");
    }

    @Test
    void aFileThatCannotBeReadNeverMeansDroppingItsTables() throws IOException {
        Path schema = openProject(ORDERS);
        awaitPlan();
        Files.write(schema.resolveSibling("latin.sql"), new byte[] {'-', '-', (byte) 0xE9, '\n'});
        awaitText("latin.sql:1: the file is not valid UTF-8");
        assertThat(canApply()).isFalse();
    }

    @Test
    void theExportedScriptAndItsReverseAreThePlans() throws IOException {
        openProject(ORDERS + "CREATE TABLE tags (name text);");
        awaitPlan();
        Path script = temporary.resolve("plan.sql");
        dialogs.answer(script);
        run("Export as a Script…");
        awaitText("Exported");
        assertThat(script)
                .content()
                .contains("ON_ERROR_STOP", "SET lock_timeout = '500ms';", "CREATE TABLE public.tags");

        run("Reverse Plan");
        awaitText("DROP TABLE public.tags;");
    }

    @Test
    void readingAgainSeesWhatOthersDidEvenAfterTheConnectionWasLost() throws IOException {
        openProject(ORDERS + "CREATE TABLE tags (name text);");
        assertThat(statements()).hasSize(1);
        database.execute("CREATE TABLE tags (name text)");
        database.query(
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");

        push(KeyCode.F5);
        awaitText("test matches the files");
    }
}
