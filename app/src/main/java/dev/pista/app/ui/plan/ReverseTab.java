package dev.pista.app.ui.plan;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.StepList;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import java.util.List;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The plan that would undo the one under review. It is worked out only while it is in sight. */
public final class ReverseTab extends Tab {
    private static final int MAX_WARNINGS = 4;

    private final Workspace workspace;
    private final PlanViewModel model;
    private final LivePlan live;
    private final StepList steps = new StepList();

    public ReverseTab(Shell shell, LivePlan live, PlanViewModel model) {
        super("Reverse");
        this.workspace = shell.workspace();
        this.model = model;
        this.live = live;
        setClosable(false);
        steps.setAccessibleText("Steps of the reverse plan");
        selectedProperty().addListener((property, old, selected) -> {
            workspace.otherPlanInSightProperty().set(selected);
            update();
        });
        workspace.reviewedPlanProperty().addListener((property, old, plan) -> update());
        workspace.whyNoPlanProperty().addListener((property, old, reason) -> update());
        shell.services()
                .commands()
                .add(new Command(Command.Menu.PLAN, "Reverse Plan", "Shift+F5", () -> {
                            shell.show(Shell.View.EDIT);
                            getTabPane().getSelectionModel().select(this);
                        })
                        .disabledWhen(workspace.projectProperty().isNull()));
    }

    private void update() {
        ReviewedPlan reviewed = workspace.reviewedPlanProperty().get();
        if (!isSelected()) {
            return;
        }
        if (reviewed == null) {
            setContent(Placeholder.empty(
                    Feather.ROTATE_CCW,
                    "No plan to reverse",
                    workspace.whyNoPlanProperty().get()));
        } else if (reviewed.plan().isEmpty()) {
            setContent(Placeholder.empty(
                    Feather.ROTATE_CCW,
                    "Nothing to reverse",
                    "The plan changes nothing. History keeps the reverse of each plan that was applied."));
        } else {
            setContent(Placeholder.loading("Making the reverse plan…"));
            live.reverse(
                    reviewed,
                    reverse -> showIfCurrent(reviewed, () -> pane(reverse)),
                    failure ->
                            showIfCurrent(reviewed, () -> Placeholder.failed("The plan cannot be reversed", failure)));
        }
    }

    private void showIfCurrent(ReviewedPlan reviewed, Supplier<Node> content) {
        if (reviewed.equals(workspace.reviewedPlanProperty().get())) {
            setContent(content.get());
        }
    }

    private Node pane(Plan reverse) {
        long lossy = reverse.steps().stream()
                .filter(step ->
                        step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.DATA_NOT_RESTORED))
                .count();
        String text =
                Words.count(reverse.steps().size(), "step") + " would restore today's schema after the plan has run."
                        + (lossy == 0 ? "" : " For " + lossy + " of them, the data does not come back.");
        Node export = Buttons.text("Export…", () -> model.exportReverse(reverse), Styles.SMALL);
        VBox top = new VBox(new Banner(Feather.ROTATE_CCW, lossy == 0 ? Tone.NEUTRAL : Tone.WARNING, text, export));
        // Those with a place are about the files, and the plan shows them.
        List<String> warnings = reverse.warnings().stream()
                .filter(warning -> warning.position() == null)
                .map(Diagnostic::message)
                .toList();
        if (!warnings.isEmpty()) {
            top.getChildren()
                    .add(new Banner(Feather.ALERT_TRIANGLE, Tone.WARNING, Labels.firstLines(warnings, MAX_WARNINGS)));
        }
        steps.setSteps(reverse.steps());
        return new BorderPane(steps, top, null, null, null);
    }
}
