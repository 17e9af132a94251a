package dev.pista.app.ui.diagram;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.review.Reviews;
import dev.pista.app.ui.review.ShownReview;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.workflow.diagram.DiagramFormat;
import java.util.Optional;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** Puts the Diagram view into the window, and a diagram of the plan into Review. */
public final class DiagramFeature {
    private static final String PAGE = "Diagram";

    private DiagramFeature() {}

    public static void install(Shell shell, ConnectionsViewModel connections, Reviews reviews) {
        shell.addStylesheet(DiagramFeature.class, "diagram.css");
        DiagramViewModel whole = new DiagramViewModel(shell.services(), shell::announce);
        DiagramSources sources = new DiagramSources(shell, connections, reviews, whole);
        whole.inSight.bind(shell.viewProperty().isEqualTo(Shell.View.DIAGRAM));
        shell.addView(Shell.View.DIAGRAM, () -> view(whole, sources));

        DiagramViewModel ofPlan = new DiagramViewModel(shell.services(), shell::announce);
        ofPlan.onlyChanges.set(true);
        reviews.addPage(PAGE, () -> {
            DiagramPane pane = new DiagramPane(ofPlan, true);
            ofPlan.inSight.bind(pane.sceneProperty().isNotNull());
            follow(ofPlan, sources, reviews.shownProperty().getValue());
            reviews.shownProperty().addListener((property, before, shown) -> follow(ofPlan, sources, shown));
            return pane;
        });

        Commands commands = shell.services().commands();
        commands.add(
                new Command(Command.Menu.REVIEW, "Diagram of the Plan", "Alt+Shortcut+D", () -> reviews.showPage(PAGE))
                        .startingGroup());
        commands.add(new Command(
                        Command.Menu.VIEW,
                        "Save the Diagram…",
                        "Alt+Shortcut+B",
                        () -> (whole.inSight.get() ? whole : ofPlan).save(DiagramFormat.SVG))
                .disabledWhen(whole.inSight
                        .not()
                        .or(whole.isEmpty())
                        .and(ofPlan.inSight.not().or(ofPlan.isEmpty()))));
    }

    private static void follow(DiagramViewModel model, DiagramSources sources, @Nullable ShownReview shown) {
        if (shown == null) {
            model.clear("");
        } else {
            model.show(() -> sources.ofPlan(shown));
        }
    }

    private static Node view(DiagramViewModel model, DiagramSources sources) {
        ComboBox<DiagramSources.Choice> picker = FormGrid.choice(sources.choices, DiagramSources.Choice::label);
        picker.setItems(sources.choices);
        picker.setId("diagram-source");
        picker.setAccessibleText("What to draw");
        picker.getStyleClass().add(Styles.SMALL);
        picker.setValue(sources.choice.get());
        picker.valueProperty()
                .addListener((property, before, now) -> Optional.ofNullable(now).ifPresent(sources.choice::set));
        sources.choice.addListener((property, before, now) -> picker.setValue(now));
        Button reload = Buttons.icon(Feather.REFRESH_CW, "Read the database again", sources::reload);
        reload.visibleProperty().bind(sources.choice.map(DiagramSources.Choice.Database.class::isInstance));
        reload.managedProperty().bind(reload.visibleProperty());
        DiagramPane pane = new DiagramPane(model, true, picker, reload);
        pane.sceneProperty().addListener((property, before, scene) -> {
            if (scene != null) {
                Platform.runLater(pane::requestFocus);
            }
        });
        return pane;
    }
}
