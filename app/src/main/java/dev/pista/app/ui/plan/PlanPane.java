package dev.pista.app.ui.plan;

import dev.pista.app.ui.shell.Shell;
import java.util.List;
import java.util.Optional;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;

/** A plan's header and content, with the notices that stand above the content or take its place. */
public final class PlanPane extends BorderPane {
    private static final PseudoClass OUTDATED = PseudoClass.getPseudoClass("outdated");

    private final PlanViewModel model;
    private final PlanNotices states;
    private final Node header;
    private final Node content;
    private final VBox notices = new VBox();

    public PlanPane(Shell shell, PlanViewModel model, Node header, Node content) {
        this.model = model;
        this.header = header;
        this.content = content;
        states = new PlanNotices(shell.workspace(), model);
        content.getStyleClass().add("plan-content");
        header.managedProperty().bind(header.visibleProperty());
        setTop(new VBox(header, notices));
        model.feed().status.addListener((property, before, now) -> update());
        model.feed().planned.addListener((property, before, now) -> update());
        if (model.isProject()) {
            shell.workspace().analysisProperty().addListener((property, before, now) -> update());
        }
        update();
    }

    private void update() {
        PlanStatus status = model.feed().status.get();
        Optional<Node> placeholder = states.placeholder();
        // A pause in typing is too short to show.
        boolean outdated = status != PlanStatus.READY && status != PlanStatus.PLANNING;
        header.setVisible(model.feed().planned.get() != null && !(outdated && placeholder.isPresent()));
        setCenter(placeholder.orElse(content));
        notices.getChildren().setAll(placeholder.isPresent() ? List.of() : states.banners());
        content.pseudoClassStateChanged(OUTDATED, outdated);
        header.pseudoClassStateChanged(OUTDATED, outdated);
    }
}
