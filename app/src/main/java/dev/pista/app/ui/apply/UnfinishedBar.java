package dev.pista.app.ui.apply;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import java.util.function.Consumer;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Offers to resume or abandon an unfinished online rewrite, across the bottom of the window. */
final class UnfinishedBar extends VBox {
    /** The consumer brings the plan into sight, unless the advice that it is given is empty. */
    UnfinishedBar(UnfinishedViewModel model, Consumer<String> showPlan) {
        Label headline = Labels.styled("Unfinished rewrite", "run-headline");
        headline.setMinWidth(USE_PREF_SIZE);
        Label notice = Labels.wrapped("");
        notice.textProperty().bind(model.notice);
        Button resume = Buttons.text("Resume", () -> showPlan.accept(model.resume()), Styles.SMALL, Styles.ACCENT);
        resume.disableProperty().bind(model.notice.map(text -> !model.canResume()));
        HBox line = new HBox(
                new FontIcon(Feather.PAUSE_CIRCLE),
                headline,
                notice,
                new Spacer(),
                resume,
                Buttons.text("Abandon…", model::abandon, Styles.SMALL));
        line.getStyleClass().add("run-line");

        getChildren().add(line);
        getStyleClass().addAll("run-bar", "toned");
        Tone.WARNING.on(this);
        visibleProperty().bind(model.notice.isNotEmpty());
    }
}
