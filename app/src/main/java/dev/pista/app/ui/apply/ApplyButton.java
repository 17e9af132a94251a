package dev.pista.app.ui.apply;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.Environment;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.css.PseudoClass;
import javafx.scene.control.Button;
import javafx.scene.input.MouseEvent;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A button that starts a run. It is red for production. */
public final class ApplyButton extends Button {
    private static final PseudoClass PRODUCTION = PseudoClass.getPseudoClass("production");

    private final ObjectProperty<@Nullable Environment> environment = new SimpleObjectProperty<>();

    public ApplyButton(Runnable apply) {
        getStyleClass().addAll(Styles.ACCENT, "apply-button");
        setGraphic(new FontIcon(Feather.PLAY));
        setMnemonicParsing(false);
        setMinWidth(USE_PREF_SIZE);
        setOnAction(event -> apply.run());
        // A short run is over, and the button on again, before the second click of a double one.
        addEventFilter(MouseEvent.MOUSE_PRESSED, press -> {
            if (press.getClickCount() > 1) {
                press.consume();
            }
        });
        environment.addListener(
                (property, before, now) -> pseudoClassStateChanged(PRODUCTION, now == Environment.PRODUCTION));
    }

    /** That of the database which it would change; null if there is none. */
    public ObjectProperty<@Nullable Environment> environmentProperty() {
        return environment;
    }
}
