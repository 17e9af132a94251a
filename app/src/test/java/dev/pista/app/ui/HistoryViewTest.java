package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.apply.history.RolloutRecording;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.control.TabPane;
import org.junit.jupiter.api.Test;

class HistoryViewTest extends ApplyTestBase {
    @Test
    void anApplyIsListedSearchedExportedAndReversed() throws IOException {
        plan(WITH_NOTE);
        apply();
        awaitText("Applied 1 step");

        showHistory();
        awaitText("Shop (staging), from project");
        awaitText("1 of 1 step committed");
        awaitText("Add column public.orders.note");
        awaitText(ADD_NOTE);

        fill("history-search", "invoices");
        awaitText("No record matches");
        fill("history-search", "NOTE applied");
        awaitText(ADD_NOTE);

        assertThat(saved("history.json", "Export…"))
                .content()
                .startsWith("{")
                .contains(ADD_NOTE)
                .doesNotContain(database.target().value(Keyword.PASSWORD).orElseThrow());

        onFx(() -> lookup("#record-tabs")
                .queryAs(TabPane.class)
                .getSelectionModel()
                .selectLast());
        awaitText("does not restore dropped data");
        String script = Files.readString(saved("reverse.sql", "Save…"));
        assertThat(script).contains("SET lock_timeout = '500ms';");
        database.execute(script.replace("\\set ON_ERROR_STOP on", ""));
        assertThat(database.query("TABLE orders LIMIT 1")).containsExactly("1|10");
    }

    @Test
    void aRunIsOnRecordAsItGoesAndShowsAsCutOffOnceItsProcessIsGone() throws IOException {
        plan(WITH_NOTE, PATIENT);
        rival(OPEN_READ);
        apply();
        awaitText("is waiting for a lock");
        showHistory();
        awaitText("\nrunning\n");

        // What a crash at this moment would leave: the same file, from a process that is no more.
        Path folder = historyFolder();
        String soFar;
        try (Stream<Path> files = Files.list(folder)) {
            soFar = Files.readString(files.findFirst().orElseThrow());
        }
        Files.writeString(
                folder.resolve("crashed.jsonl"),
                soFar.replaceFirst("\"process_start_millis\":\\d+", "\"process_start_millis\":1"));
        Path damaged = Files.writeString(folder.resolve("damaged.jsonl"), "not a record\n");
        run("Cancel Apply");

        awaitText("\ncancelled\n");
        awaitText("damaged.jsonl:1: this record is damaged");
        fill("history-search", "cut off");
        awaitText("The workbench stopped during this run");
        awaitText("\nunknown\n");
        assertThat(damaged).hasContent("not a record");
    }

    @Test
    void aRunThatFailedShowsTheServersErrorFirstAndIsRevertedThroughReview() throws IOException {
        plan("CREATE TABLE orders (\n    id int,\n    total int NOT NULL,\n    note text\n);\n");
        dialogs.answer("OPS-142");
        run("Note for the Next Apply…");
        apply();
        awaitText("\nERROR: column \"total\" of relation \"orders\" contains null values");
        awaitText("In step 2, from schema.sql:3");
        pressButton("schema.sql:3");
        await("the column's line", () -> editor().getCurrentParagraph() == 2);

        showHistory();
        awaitText("Run by ");
        assertThat(records().get(0).provenance().note()).isEqualTo("OPS-142");
        database.execute("CREATE INDEX later ON orders (note); ALTER TABLE orders ADD other int");
        pressButton("Revert…");
        awaitText("Revert of the run of");
        await("Apply to be on", () -> !isOff("Apply the Plan under Review"));
        assertThat(fromFx(
                        () -> workspace().shownPlanProperty().getValue().plan().steps()))
                .flatMap(Step::cautions)
                .extracting(Caution::type)
                .contains(Caution.Type.DISCARDS_DATA, Caution.Type.CHANGED_SINCE);
        dialogs.answerFirstChoice();
        run("Apply the Plan under Review");
        awaitText("Applied ");

        assertThat(columns()).contains("other").doesNotContain("note");
        assertThat(records().get(0).provenance().reverts())
                .isEqualTo(records().get(1).id());
    }

    @Test
    void aRolloutIsOneEntryAndARunWithoutStepsSaysWhyItCannotBeReverted() {
        History history = new History(historyFolder());
        try (RolloutRecording rollout =
                history.startRollout("Tenants", "production", List.of("a", "b", "c"), Provenance.UNKNOWN)) {
            history.start(database.target(), "Tenant a", Provenance.UNKNOWN, rollout.part("a"))
                    .close();
            rollout.settle("b", ApplyRecord.Status.NO_CHANGES, "");
            rollout.finish(ApplyRecord.Status.FAILED, "");
        }

        showHistory();

        awaitText("1 of 3 targets done");
        awaitText("not started");
        assertThat(history.list().items()).hasSize(1);
        clickOn("cut off");
        awaitText("Cannot be reverted. No step of this run took effect");
    }

    private void showHistory() {
        onFx(() -> shell().show(Shell.View.HISTORY));
    }

    private Path saved(String name, String button) {
        Path file = temporary.resolve(name);
        dialogs.answer(file);
        pressButton(button);
        await(name, () -> Files.exists(file));
        return file;
    }
}
