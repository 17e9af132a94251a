package dev.pista.app.ui.jobs;

import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.CardCell;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.control.Tab;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** A job's controls, and below them its progress, its failure or the cards of its result. */
public final class PlanJobTab<T> extends Tab {
    private final Function<T, List<Supplier<Node>>> cards;
    private final BorderPane pane = new BorderPane();
    private final Button cancel;
    private final Supplier<Node> invitation;

    /** Makes a tab whose result is a list of cards, each made when it comes into sight. */
    public PlanJobTab(
            String title,
            PlanJobViewModel<T> model,
            List<Node> controls,
            Supplier<Node> invitation,
            Function<T, List<Supplier<Node>>> cards) {
        super(title);
        this.cards = cards;
        this.invitation = invitation;
        cancel = Buttons.text("Cancel", model::cancel);
        HBox bar = new HBox();
        bar.getChildren().addAll(controls);
        bar.getStyleClass().addAll("report-header", "form-line");
        Banner outdated = new Banner(
                        Feather.ALERT_TRIANGLE,
                        Tone.WARNING,
                        "The plan has changed since this was run. Run it again to check the current plan.")
                .shownWhen(model.outdated());
        pane.setTop(new VBox(bar, outdated));
        setContent(pane);
        setOnClosed(event -> model.cancel());
        model.onNewTarget(() -> {
            model.cancel();
            // The new target's plan should be seen before it is applied.
            if (isSelected() && getTabPane() != null) {
                getTabPane().getSelectionModel().selectFirst();
            }
        });
        model.stateProperty().addListener((property, before, state) -> show(state));
        show(model.stateProperty().get());
    }

    private void show(PlanJobViewModel.State<T> state) {
        if (state instanceof PlanJobViewModel.Running<T> running) {
            pane.setCenter(Placeholder.loading(running.progress(), cancel));
        } else if (state instanceof PlanJobViewModel.Failed<T> failed) {
            pane.setCenter(Placeholder.failed(getText() + " could not be done", failed.message()));
        } else if (state instanceof PlanJobViewModel.Done<T> done) {
            ListView<Supplier<Node>> list =
                    new ListView<>(FXCollections.observableArrayList(cards.apply(done.result())));
            list.getStyleClass().add("card-list");
            list.setAccessibleText(getText() + " results");
            list.setCellFactory(view -> new CardCell<>(Supplier::get));
            pane.setCenter(list);
        } else {
            pane.setCenter(invitation.get());
        }
    }
}
