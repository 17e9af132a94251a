package dev.pista.app.ui.controls;

import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;

/** A remark across the top of a pane, with buttons at its far end. */
public final class Banner extends HBox {
    private final Label label;

    public Banner(Ikon icon, Tone tone, String text, Node... buttons) {
        getStyleClass().add("banner");
        tone.on(this);
        label = Labels.wrapped(text);
        label.setMaxWidth(Double.MAX_VALUE);
        setHgrow(label, Priority.ALWAYS);
        getChildren().addAll(new FontIcon(icon), label);
        getChildren().addAll(buttons);
    }

    public StringProperty textProperty() {
        return label.textProperty();
    }

    /** It takes no room while the condition is false. */
    public Banner shownWhen(ObservableValue<Boolean> condition) {
        visibleProperty().bind(condition);
        managedProperty().bind(condition);
        return this;
    }
}
