package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import javafx.scene.input.Clipboard;
import org.junit.jupiter.api.Test;

/** Reports and migrations of the plan that the window shows. */
class ExportTest extends ApplyTestBase {
    private void awaitReviewOfOneStepOfTwo() throws IOException {
        plan(NOT_NULL + "CREATE TABLE extra (id int);\n");
        run("Review");
        awaitText("public.extra");
        run("Search the Plan");
        fill("review-search", "extra");
        run("Summary or Steps");
        await("a change to be selected", () -> !isOff("Leave Out the Selection"));
        run("Leave Out the Selection");
        await(
                "the smaller plan",
                () -> Optional.ofNullable(workspace().shownPlanProperty().getValue())
                                .filter(shown -> shown.plan().steps().size() == 1)
                                .isPresent()
                        && !isOff("Export an HTML Report…"));
    }

    @Test
    void aReportIsOfThePlanThatIsShownAndNamesWhatIsLeftOut() throws IOException {
        awaitReviewOfOneStepOfTwo();
        Path html = temporary.resolve("plan.html");
        dialogs.answer(html);
        run("Export an HTML Report…");
        awaitText("Saved " + html);
        assertThat(html)
                .content()
                .contains("Shop (postgres://", "<b>1 step</b>", "Left out of this plan", "the new table public.extra");
        run("Copy the Markdown Report");
        awaitText("Copied the report");
        assertThat(fromFx(() -> Clipboard.getSystemClipboard().getString()))
                .contains("SET NOT NULL;")
                .doesNotContain("CREATE TABLE public.extra");
        run("Compare");
        assertThat(isOff("Export a Markdown Report…")).isTrue();
    }

    @Test
    void aMigrationIsListedBeforeItIsWrittenAndRefusedOnceTheDatabaseHasChanged() throws IOException {
        awaitReviewOfOneStepOfTwo();
        Path folder = temporary.resolve("migrations");
        dialogs.answer(folder, "Flyway", "total is required", "Add");
        run("Export as a Migration…");
        awaitText("Added 1 file");
        assertThat(dialogs.asked()).last().asString().contains("V1__total_is_required.sql (step 1)");
        assertThat(folder.resolve("V1__total_is_required.sql"))
                .content()
                .contains("SET NOT NULL;")
                .doesNotContain("extra");

        database.execute("DELETE FROM orders; ALTER TABLE orders ALTER total SET NOT NULL");
        dialogs.answer(folder, "again");
        run("Export as a Migration…");
        awaitText("the database has changed");
        assertThat(takeErrors()).hasSize(1);
        assertThat(folder).isDirectoryNotContaining("glob:**/V2*");
    }
}
