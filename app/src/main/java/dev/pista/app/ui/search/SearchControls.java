package dev.pista.app.ui.search;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Labels;
import java.util.List;
import javafx.beans.property.BooleanProperty;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.Region;

/** What a search in one file and a search in all of them have in common. */
public final class SearchControls {
    private SearchControls() {}

    public static TextField field(String name) {
        TextField field = new TextField();
        field.setPromptText(name);
        field.setAccessibleText(name);
        return field;
    }

    public static List<ToggleButton> options(
            BooleanProperty matchCase, BooleanProperty wholeWords, BooleanProperty regex) {
        return List.of(
                option("Aa", "Match case", matchCase),
                option("W", "Whole words", wholeWords),
                option(".*", "Regular expression", regex));
    }

    static ToggleButton option(String sign, String name, BooleanProperty value) {
        ToggleButton toggle = new ToggleButton(sign);
        toggle.getStyleClass().addAll(Styles.SMALL, "quiet-toggle");
        toggle.setMinWidth(Region.USE_PREF_SIZE);
        toggle.setTooltip(Labels.tooltip(name));
        toggle.setAccessibleText(name);
        toggle.selectedProperty().bindBidirectional(value);
        return toggle;
    }
}
