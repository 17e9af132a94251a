package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.javafx.stage.WindowHelper;
import dev.pista.app.ui.plan.PlanRow;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.plan.Step;
import dev.pista.engine.workflow.saved.PlanFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.control.ListView;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;
import javafx.scene.input.Clipboard;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** The Review view, against a real server. */
class ReviewViewTest extends ApplyTestBase {
    private static final String FUNCTION = "CREATE FUNCTION answer() RETURNS int LANGUAGE sql AS $$ SELECT %s $$;\n";
    private static final String VIEW = "CREATE VIEW recent AS SELECT id FROM visits;\n";
    private static final String RELEASE = """
            CREATE TABLE orders (id int, total int, note text);
            CREATE TABLE spare (id bigint);
            CREATE TABLE visits (
                id bigint,
                day date
            );
            CREATE INDEX by_day ON visits (day);
            """ + VIEW + FUNCTION.formatted("42");

    private void reviewRelease() throws IOException {
        database.execute(
                "CREATE TABLE spare (id int); CREATE TABLE visits AS SELECT generate_series(1, 60000) AS id; ANALYZE;"
                        + VIEW + FUNCTION.formatted("41 /* hotfix */"));
        plan(RELEASE, "allow-drop: [view]");
        run("Review");
        awaitText("Catalog read at");
    }

    /** For the FX thread. */
    private List<String> titles() {
        return lookup("#review-steps").tryQuery().stream()
                .flatMap(list -> ((ListView<?>) list).getItems().stream())
                .map(row -> ((PlanRow) row).title())
                .toList();
    }

    private void awaitRows(String... starts) {
        await(
                "the rows " + List.of(starts),
                () -> titles().size() == starts.length
                        && IntStream.range(0, starts.length)
                                .allMatch(i -> titles().get(i).startsWith(starts[i])));
    }

    private void search(String words) {
        run("Search the Plan");
        fill("review-search", words);
    }

    @Test
    void leadsFromTheRiskiestTableToItsStepsAndTheirDefinitions() throws IOException {
        reviewRelease();
        awaitText("rewrite, empty");
        assertThat(fromFx(WorkbenchTestBase::visibleText))
                .containsSubsequence("public.visits", "changes column id; adds column day, 1 index", "~60,000 rows")
                .contains("2 high risk", "1 low risk", "brief lock");

        await(
                "the keyboard in the summary",
                () -> lookup("#summary").queryAs(TableView.class).isFocused());
        push(KeyCode.ENTER);
        awaitText("High risk · ");
        assertThat(fromFx(this::titles)).noneMatch(title -> title.contains("orders"));
        awaitText("id integer");
        push(KeyCode.ESCAPE);
        awaitText("What changes");

        push(KeyCode.F9);
        search("recent");
        awaitRows("Brief · 2 steps", "Rebuild view public.recent, because it depends on column public.visits.id");
        search("ANSWER");
        awaitText("hotfix");
        onFx(() -> lookup("#review-detail .tab-pane")
                .queryAs(TabPane.class)
                .getSelectionModel()
                .selectLast());
        awaitText("Open in the editor");
        push(KeyCode.DOWN).push(KeyCode.ENTER);
        await(
                "the declaration",
                () -> shell().viewProperty().get() == Shell.View.EDIT && editor().getCurrentParagraph() == 8);
    }

    @Test
    void countsFilterAndStepsAreGrouped() throws IOException {
        reviewRelease();
        run("Summary or Steps");
        pressButton("1 low risk");
        awaitRows("Low risk · 1 step", "Change");
        run("Next Grouping");
        awaitRows("public.spare · 1 step", "Change");
        run("Next Grouping");
        awaitRows("schema.sql · 1 step", "Change");
        run("Next Grouping");
        awaitRows("Change");
        assertThat(fromFx(() -> lookup("#review-steps .plan-line").queryAll())).isNotEmpty();
        run("One Line for Each Step");
        await("a card", () -> lookup("#review-steps .step").tryQuery().isPresent());
        run("Filter by the Next Count");
        await("the brief steps", () -> titles().contains("Add column public.orders.note"));

        run("Edit");
        pressButton("2 high risk");
        assertThat(fromFx(() -> lookup("#plan").queryListView().getItems())).hasSize(2);
        assertThat(fromFx(() -> lookup(".line-mark").queryAll().stream()
                        .map(Node::getAccessibleText)
                        .toList()))
                .anyMatch(text -> text.contains("rewrites public.spare (empty)"))
                .anyMatch(text -> text.contains("rewrites public.visits (~60,000 rows"));
    }

    @Test
    void thePlanTabLeadsToDeclarationsAndDefinitions() throws IOException {
        reviewRelease();
        run("Edit");
        caretAfter("CREATE");
        push(KeyCode.F6);
        await("the keyboard in the plan", () -> lookup("#plan").query().isFocused());
        push(KeyCode.DOWN).push(KeyCode.DOWN);
        await("the third step's declaration", () -> editor().getCurrentParagraph() == 1);
        assertThat(fromFx(() -> lookup("#plan").query().isFocused())).isTrue();
        push(KeyCode.UP).push(KeyCode.UP).push(KeyCode.SPACE);
        awaitText("hotfix");
    }

    @Test
    void severalTablesAreKeptAtOnce() throws IOException {
        reviewRelease();
        onFx(() -> {
            TableView<?> summary = lookup("#summary").queryTableView();
            summary.getSelectionModel().clearSelection();
            summary.getSelectionModel().selectIndices(2, 3);
        });
        run("Keep Only the Selection");
        awaitText("This plan leaves out");
        assertThat(statements())
                .containsExactly(ADD_NOTE, "ALTER TABLE public.spare ALTER COLUMN id SET DATA TYPE bigint;");
        run("Put Everything Back");
        assertThat(statements()).hasSize(8);
    }

    @Test
    void whatIsLeftOutIsNeitherSavedNorApplied() throws IOException {
        reviewRelease();
        run("Summary or Steps");
        search("add column visits.day");
        awaitText("Leaving it out also leaves out the new index public.by_day.");
        run("Leave Out the Selection");
        awaitText("What depends on that is left out too: the new index public.by_day.");
        assertThat(statements()).hasSize(6).noneMatch(sql -> sql.contains("day"));

        search("left out index");
        awaitRows("2 changes left out", "Left out: the new index public.by_day, which needs the new column");
        run("Take the Selected Step's Offer");
        await(
                "the whole plan",
                () -> workspace()
                        .reviewedPlanProperty()
                        .map(plan -> plan.leftOut().isEmpty())
                        .orElse(false)
                        .getValue());

        search("orders.note");
        run("Keep Only the Selection");
        awaitText("This plan leaves out");
        assertThat(statements()).containsExactly(ADD_NOTE);
        Path saved = temporary.resolve("plan.json");
        dialogs.answer(saved);
        run("Save Plan…");
        awaitText("Saved the plan");
        assertThat(PlanFile.read(saved).plan().steps()).extracting(Step::sql).containsExactly(ADD_NOTE);

        apply();
        awaitText("No changes");
        assertThat(columns()).contains("note");
        assertThat(database.query("SELECT pg_typeof(id) FROM visits LIMIT 1")).containsExactly("integer");
        assertThat(records()).singleElement().asString().contains("5 changes left out");
        assertThat(fromFx(WorkbenchTestBase::visibleText)).doesNotContain("matches the files");
    }

    @Test
    void aRehearsalRunsOnlyWhatIsKept() throws IOException {
        plan(WITH_NOTE + "CREATE TABLE tags (name text);");
        search("tags");
        run("Leave Out the Selection");
        assertThat(statements()).containsExactly(ADD_NOTE);
        run("Rehearse");
        awaitText("1 step ran as announced, and a second plan is empty");
    }

    @Test
    void findingsSitOnTheirStepsAndOfferTheFix() throws IOException {
        plan("CREATE TABLE orders (\n    id int,\n    total int NOT NULL DEFAULT 0,\n    paid date NOT NULL\n);\n");
        run("Review");
        run("Preflight with Rows");
        awaitText("2 would fail");
        assertThat(fromFx(() -> shell().viewProperty().get())).isEqualTo(Shell.View.REVIEW);
        run("Summary or Steps");
        search("total NOT NULL");
        pressButton("Copy the UPDATE");
        assertThat(fromFx(() -> Clipboard.getSystemClipboard().getString()))
                .isEqualTo("UPDATE public.orders SET total = 0 WHERE total IS NULL;");
        search("paid");
        pressButton("Write -- pista:backfill");
        await("the editor", () -> editor().isFocused());
        write("current_date");
        assertThat(text()).contains("    -- pista:backfill current_date\n    paid");
    }

    @Test
    void aPlanThatChangedUnderAnApplyMustBeLookedAtAgain() throws IOException {
        plan("CREATE TABLE orders (id int, total int, note text, paid date);");
        run("Review");
        database.execute(ADD_NOTE);
        apply();
        awaitText("Review the new plan");
        assertThat(isOff("Apply")).isTrue();
        pressButton("Review the new plan");
        assertThat(isOff("Apply")).isFalse();
    }

    @Test
    void theCatalogIsReadAgainWhenTheWindowRegainsFocusOrCompareHasReadIt() throws IOException {
        plan("CREATE TABLE orders (id int, total int, note text, paid date);");
        // The headless platform never takes the focus from a window.
        onFx(() -> WindowHelper.setFocused(shell().stage(), false));
        database.execute(ADD_NOTE);
        onFx(() -> WindowHelper.setFocused(shell().stage(), true));
        awaitText("Shop has changed, and so has the plan");
        assertThat(statements()).hasSize(1);

        database.execute("ALTER TABLE orders ADD paid date");
        run("Compare Now");
        await(
                "an empty plan",
                () -> workspace()
                        .reviewedPlanProperty()
                        .map(shown -> shown.plan().isEmpty())
                        .orElse(false)
                        .getValue());
    }

    @Test
    void aSyncIsCheckedReviewedAndAppliedInPlaceOfTheProjectsPlan() throws IOException {
        plan("CREATE TABLE orders (id int, note text, paid date NOT NULL); CREATE TABLE tags (name text);");
        run("Compare Now");
        awaitText("4 differences");
        assertThat(isOff("Rehearse")).isTrue();
        run("Tick or Untick All");
        awaitText("Not ticked, because that would discard data: column public.orders.total.");
        awaitText("Sync 3 ticked differences");
        await("the sync's plan", () -> !isOff("Preflight with Rows"));
        assertThat(fromFx(
                        () -> workspace().shownPlanProperty().getValue().plan().steps()))
                .hasSize(3);
        run("Preflight with Rows");
        awaitText("would fail");
        assertThat(fromFx(() -> shell().viewProperty().get())).isEqualTo(Shell.View.COMPARE);

        run("Review the Sync");
        awaitText("1 would fail");
        assertThat(isOff("Apply")).isTrue();
        run("Summary or Steps");
        pressButton("1 would fail");
        run("Leave Out the Selection");
        awaitText("This plan leaves out the new column public.orders.paid.");
        await("Apply to be on", () -> !isOff("Apply the Plan under Review"));
        dialogs.answer("Apply");
        run("Apply the Plan under Review");
        awaitText("No changes");
        assertThat(columns()).containsExactly("id", "total", "note");
        assertThat(fromFx(() -> lookup("#apply-reviewed").query().isDisabled())).isTrue();

        run("Close the Plan under Review");
        assertThat(fromFx(() -> shell().viewProperty().get())).isEqualTo(Shell.View.COMPARE);
        assertThat(statements()).singleElement().asString().contains("paid");
    }
}
