package dev.pista.app.ui.apply;

import static java.util.Objects.requireNonNull;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import java.util.ArrayList;
import java.util.List;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The run bar's line for an online rewrite: its phases with the present one marked, and its controls. */
final class RewriteLine extends HBox {
    private static final PseudoClass DONE = PseudoClass.getPseudoClass("done");
    private static final PseudoClass CURRENT = PseudoClass.getPseudoClass("current");

    private final RunViewModel run;
    private final HBox phases = new HBox();
    private final CheckBox hold;
    private final Button pause;
    private final Button swap;
    private Rewrite.@Nullable Part shown;

    RewriteLine(RunViewModel run) {
        this.run = run;
        RewriteViewModel model = run.rewrites();
        hold = FormGrid.check("Hold before the swap", model.holdBeforeSwap);
        pause = Buttons.text("", () -> model.paused.set(!model.paused.get()), Styles.SMALL);
        pause.textProperty().bind(model.paused.map(paused -> paused ? "Continue" : "Pause"));
        pause.setTooltip(Labels.tooltip(
                "The copy stops after its batch, and holds no lock meanwhile. An index build is finished first."));
        swap = Buttons.text("Swap now", model::swap, Styles.SMALL, Styles.ACCENT);

        getStyleClass().add("rewrite-line");
        phases.getStyleClass().add("rewrite-phases");
        getChildren().addAll(phases, new Spacer(), hold, pause, swap);
        List.of(this, hold, pause, swap).forEach(node -> node.managedProperty().bind(node.visibleProperty()));
        setVisible(false);
    }

    void show(RunStatus status) {
        Rewrite.Part part = status.rewrite();
        setVisible(part != null);
        if (part == null) {
            return;
        }
        boolean held = status.phase() == RunStatus.Phase.HELD;
        boolean beforeSwap = part.phase().compareTo(Rewrite.Phase.SWAP) < 0;
        hold.setVisible(beforeSwap && !held);
        pause.setVisible(beforeSwap && !held);
        swap.setVisible(held);
        if (!part.equals(shown)) {
            shown = part;
            phases.getChildren().setAll(phasesAround(part));
        }
    }

    private List<Node> phasesAround(Rewrite.Part current) {
        List<Rewrite.Phase> all = run.shownProperty().get().steps().stream()
                .map(Step::rewrite)
                // The run has planned again, and found the tables a little larger.
                .filter(part -> part != null
                        && part.rewrite().title().equals(current.rewrite().title()))
                .map(part -> requireNonNull(part).phase())
                .distinct()
                .sorted()
                .toList();
        List<Node> nodes = new ArrayList<>();
        for (Rewrite.Phase phase : all) {
            int order = phase.compareTo(current.phase());
            Label label = Labels.styled(phase.label(), "rewrite-phase");
            label.setGraphic(new FontIcon(order < 0 ? Feather.CHECK : order == 0 ? Feather.PLAY : Feather.CIRCLE));
            label.pseudoClassStateChanged(DONE, order < 0);
            label.pseudoClassStateChanged(CURRENT, order == 0);
            nodes.add(label);
        }
        return nodes;
    }
}
