package dev.pista.app.ui.controls;

import java.util.List;
import java.util.function.Function;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.util.StringConverter;
import org.jspecify.annotations.Nullable;

/** Labelled fields in two columns. */
public final class FormGrid extends GridPane {
    public FormGrid() {
        getStyleClass().add("form-grid");
        ColumnConstraints labels = new ColumnConstraints(112);
        ColumnConstraints fields = new ColumnConstraints();
        fields.setHgrow(Priority.ALWAYS);
        getColumnConstraints().addAll(labels, fields);
    }

    /** Adds a row. The label names its first control, which takes the room that the others leave. */
    public FormGrid row(String label, Node... controls) {
        HBox line = new HBox(controls);
        line.getStyleClass().add("form-line");
        HBox.setHgrow(controls[0], Priority.ALWAYS);
        if (controls[0] instanceof Region first) {
            first.setMaxWidth(Double.MAX_VALUE);
        }
        addRow(getRowCount(), label.isEmpty() ? new Label() : label(label, controls[0]), line);
        return this;
    }

    /** Adds a remark under the last field. */
    public FormGrid hint(String text) {
        add(Labels.wrapped(text, "form-hint"), 1, getRowCount());
        return this;
    }

    public static Label label(String text, Node control) {
        Label label = new Label(text);
        label.setLabelFor(control);
        label.setMinWidth(USE_PREF_SIZE);
        return label;
    }

    public static TextField text(StringProperty value, String prompt) {
        TextField field = new TextField();
        field.setPromptText(prompt);
        field.textProperty().bindBidirectional(value);
        return field;
    }

    public static CheckBox check(String label, BooleanProperty value) {
        CheckBox box = new CheckBox(label);
        box.setMnemonicParsing(false);
        box.selectedProperty().bindBidirectional(value);
        return box;
    }

    public static <T> ComboBox<T> choice(List<T> items, Function<T, String> label) {
        ComboBox<T> box = new ComboBox<>(FXCollections.observableArrayList(items));
        box.setConverter(new StringConverter<>() {
            @Override
            public String toString(@Nullable T item) {
                return item == null ? "" : label.apply(item);
            }

            @Override
            public @Nullable T fromString(String text) {
                return items.stream()
                        .filter(item -> label.apply(item).equals(text))
                        .findFirst()
                        .orElse(null);
            }
        });
        return box;
    }
}
