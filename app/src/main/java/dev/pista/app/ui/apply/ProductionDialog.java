package dev.pista.app.ui.apply;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Services;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.preflight.PreflightReport;
import dev.pista.engine.report.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The last look before production: the target, what the plan does to it, and its name to type. */
final class ProductionDialog extends Dialog<ButtonType> {
    static final ButtonType APPLY = new ButtonType("Apply to production", ButtonBar.ButtonData.OK_DONE);

    private final VBox findings = new VBox();

    ProductionDialog(ApplyRequest request, Plan shown, Services services) {
        String database = request.connection().target().database();
        setTitle("Apply to production");
        setHeaderText("Apply " + Words.count(request.reviewed().steps().size(), "step") + " to production?");
        TextField typed = new TextField();
        typed.setId("typed-database");
        Label prompt = FormGrid.label("Type the database's name, " + database + ", to go on", typed);
        VBox facts = new VBox();
        facts.getChildren().addAll(facts(shown));
        facts.getChildren().add(findings);
        List.of(facts, findings).forEach(box -> box.getStyleClass().add("report-notes"));
        VBox content = new VBox(TargetLine.of(request.connection()), facts, new VBox(6, prompt, typed));
        content.getStyleClass().add("dialog-column");
        getDialogPane().setContent(content);
        getDialogPane().setPrefWidth(560);
        getDialogPane().getButtonTypes().addAll(APPLY, ButtonType.CANCEL);
        Node apply = getDialogPane().lookupButton(APPLY);
        apply.getStyleClass().add(Styles.DANGER);
        apply.setId("confirm-production");
        ButtonBar.setButtonUniformSize(apply, false);
        apply.disableProperty().bind(typed.textProperty().isNotEqualTo(database));

        Cancellation closed = new Cancellation();
        setOnHidden(event -> closed.request());
        setOnShown(event -> {
            Platform.runLater(typed::requestFocus);
            show(List.of(Labels.note(Feather.LOADER, Tone.NEUTRAL, "Looking for blockers, standbys and subscribers…")));
            services.background()
                    .run(
                            () -> request.source()
                                    .preflight(request.connection().target(), closed),
                            report ->
                                    show(report.map(ProductionDialog::findings).orElseGet(ProductionDialog::unchecked)),
                            failure -> show(List.of(warning(
                                    "The preflight failed: " + services.errors().describe(failure)))));
        });
    }

    private void show(List<Node> lines) {
        findings.getChildren().setAll(lines);
        if (isShowing()) {
            getDialogPane().getScene().getWindow().sizeToScene();
        }
    }

    private static List<Node> facts(Plan plan) {
        List<Node> lines = new ArrayList<>();
        BiConsumer<Predicate<Step>, Function<String, Node>> count = (test, line) -> {
            long steps = plan.steps().stream().filter(test).count();
            if (steps > 0) {
                lines.add(line.apply(Words.count(steps, "step")));
            }
        };
        count.accept(
                step -> step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.DISCARDS_DATA),
                steps -> Labels.note(
                        Feather.TRASH_2, Tone.DANGER, steps + " will discard data, which no reverse plan brings back"));
        count.accept(
                step -> takesLong(step) && holds(step, LockMode::blocksReads),
                steps -> Labels.note(
                        Feather.LOCK, Tone.DANGER, steps + " will block reads and writes while going through a table"));
        count.accept(
                step -> takesLong(step) && holds(step, lock -> lock.blocksWrites() && !lock.blocksReads()),
                steps -> Labels.note(
                        Feather.LOCK, Tone.WARNING, steps + " will block writes while going through a table"));
        count.accept(
                step -> !takesLong(step) && holds(step, LockMode::blocksWrites),
                steps -> Labels.note(Feather.LOCK, Tone.NEUTRAL, steps + " will take a blocking lock for a moment"));
        return lines;
    }

    private static boolean takesLong(Step step) {
        return step.impact().heaviestWork() != Work.NONE;
    }

    /** Locks from earlier steps of its transaction count too. */
    private static boolean holds(Step step, Predicate<LockMode> kind) {
        return step.impact().strongestLock().filter(kind).isPresent();
    }

    private static List<Node> findings(PreflightReport report) {
        List<Node> lines = new ArrayList<>();
        lines.add(
                report.blockers().isEmpty()
                        ? Labels.note(Feather.CHECK_CIRCLE, Tone.SUCCESS, "No session is in the way right now")
                        : warning(Words.count(report.blockers().size(), "session") + " would hold it up right now"));
        if (!report.notOwned().isEmpty()) {
            lines.add(warning(
                    "This role does not own " + Words.count(report.notOwned().size(), "object") + " that it changes"));
        }
        report.notes().forEach(note -> lines.add(warning(note)));
        return lines;
    }

    private static List<Node> unchecked() {
        return List.of(Labels.note(
                Feather.HELP_CIRCLE, Tone.NEUTRAL, "Blockers, owners and replication were not checked for this plan"));
    }

    private static Node warning(String text) {
        return Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, text);
    }
}
