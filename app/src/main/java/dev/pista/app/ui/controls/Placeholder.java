package dev.pista.app.ui.controls;

import javafx.scene.Node;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** What a pane shows when it has nothing else: why, and what to do about it. */
public final class Placeholder extends VBox {
    private Placeholder(Node graphic, String title, String detail, Tone tone, Node... actions) {
        getStyleClass().add("placeholder-pane");
        tone.on(this);
        getChildren().addAll(graphic, Labels.wrapped(title, "placeholder-title"));
        if (!detail.isEmpty()) {
            getChildren().add(Labels.wrapped(detail, "placeholder-detail"));
        }
        if (actions.length > 0) {
            HBox row = new HBox(actions);
            row.getStyleClass().add("placeholder-actions");
            getChildren().add(row);
        }
    }

    public static Placeholder empty(Ikon icon, String title, String detail, Node... actions) {
        return new Placeholder(new FontIcon(icon), title, detail, Tone.NEUTRAL, actions);
    }

    /** Nothing to show, and that is good news. */
    public static Placeholder done(String title, String detail, Node... actions) {
        return new Placeholder(new FontIcon(Feather.CHECK_CIRCLE), title, detail, Tone.SUCCESS, actions);
    }

    public static Placeholder loading(String title, Node... actions) {
        return new Placeholder(new ProgressIndicator(), title, "", Tone.NEUTRAL, actions);
    }

    public static Placeholder failed(String title, String detail, Node... actions) {
        return new Placeholder(new FontIcon(Feather.ALERT_OCTAGON), title, detail, Tone.DANGER, actions);
    }
}
