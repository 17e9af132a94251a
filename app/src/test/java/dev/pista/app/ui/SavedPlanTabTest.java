package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.services.Errors;
import dev.pista.engine.apply.history.ApplyRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SavedPlanTabTest extends ApplyTestBase {
    private static final String FITS = "Shop is in the state that this plan was made for";

    @Test
    void aSavedPlanRunsWithItsOwnPreSqlWhateverTheFilesSayByThen() throws IOException {
        plan(WITH_NOTE, "pre-sql: DELETE FROM orders");
        Path file = save();
        setText(ORDERS + "CREATE TABLE later (id int);");
        awaitPlan();

        openPlan(file);
        awaitText(FITS);
        awaitText("DELETE FROM orders");
        assertThat(isOff("Apply")).as("the files' plan is out of sight").isTrue();

        pressButton("Apply this plan to staging");
        awaitText("Applied 1 step");
        assertThat(columns()).contains("note");
        assertThat(database.query("SELECT count(*), to_regclass('later') FROM orders"))
                .containsExactly("0|");

        onFx(() -> shell().planTabs().clear());
        await("Apply to be on again", () -> !isOff("Apply"));
    }

    @Test
    void aSavedPlanThatTheProjectGivesTooGetsItsReverseRecorded() throws IOException {
        plan(WITH_NOTE);
        openPlan(save());
        pressButton("Apply this plan to staging");
        awaitText("Applied 1 step");

        assertThat(records())
                .singleElement()
                .extracting(ApplyRecord::reverseScript)
                .asString()
                .contains("DROP COLUMN note");
    }

    @Test
    void driftStopsASavedPlanUnderTheLockAndIsThenNamed() throws IOException {
        plan(WITH_NOTE);
        openPlan(save());
        awaitText(FITS);

        database.execute("ALTER TABLE orders ADD hotfix int");
        run("Apply Saved Plan");
        awaitText("the database has drifted since plan file plan.json was written");
        assertThat(columns()).doesNotContain("note");

        onFx(() -> shell().addPlanTab(shell().planTabs().get(0)));
        awaitText("Shop is not in the state that this plan was made for: ");
        assertThat(isOff("Apply Saved Plan")).isTrue();
    }

    @Test
    void aFileThatIsNoPlanIsNamedAndLeftAlone() throws IOException {
        Path file = Files.writeString(temporary.resolve("notes.json"), "{\"version\":");
        openPlan(file);

        awaitText("Could not open the plan");
        assertThat(takeErrors())
                .singleElement()
                .extracting(Errors.Report::message)
                .asString()
                .contains("notes.json");
        assertThat(file).hasContent("{\"version\":");
    }

    @Test
    void aKnownFailureStopsASavedPlanThatTheFilesNoLongerGive() throws IOException {
        plan(NOT_NULL);
        Path file = save();
        run("Preflight with Rows");
        awaitText("Known failure");
        setText(ORDERS);
        awaitPlan();
        openPlan(file);
        awaitText(FITS);
        run("Apply Saved Plan");

        assertThat(dialogs.asked()).last().asString().contains("Step 1 would fail");
        assertThat(records()).isEmpty();
    }

    private Path save() {
        Path file = temporary.resolve("plan.json");
        dialogs.answer(file);
        run("Save Plan…");
        await("the plan file", () -> Files.exists(file));
        return file;
    }

    private void openPlan(Path file) {
        dialogs.answer(file);
        run("Open Saved Plan…");
    }
}
