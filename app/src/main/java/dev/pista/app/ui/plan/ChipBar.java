package dev.pista.app.ui.plan;

import dev.pista.app.ui.controls.Labels;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.FlowPane;
import org.kordamp.ikonli.javafx.FontIcon;

/** The counts above a plan. Pressing one shows only what it counts. */
public final class ChipBar extends FlowPane {
    private final ObjectProperty<Filter> filter;
    private final Map<Chip, ToggleButton> buttons = new EnumMap<>(Chip.class);

    public ChipBar(ObjectProperty<Filter> filter) {
        this.filter = filter;
        getStyleClass().add("plan-summary");
        managedProperty().bind(Bindings.isNotEmpty(getChildren()));
        filter.addListener((property, before, now) -> showSelection());
    }

    /** A chip that counts nothing any more goes, and stops filtering. */
    public void show(Map<Chip, Integer> counts) {
        List<ToggleButton> shown = new ArrayList<>();
        counts.forEach((chip, count) -> {
            ToggleButton button = buttons.computeIfAbsent(chip, this::button);
            button.setText(chip.label(count));
            shown.add(button);
        });
        if (!getChildren().equals(shown)) {
            getChildren().setAll(shown);
        }
        Set<Chip> left = new HashSet<>(filter.get().chips());
        if (left.retainAll(counts.keySet())) {
            filter.set(filter.get().withChips(left));
        }
        showSelection();
    }

    private ToggleButton button(Chip chip) {
        ToggleButton button = chip.tone().on(new ToggleButton("", new FontIcon(chip.icon())));
        button.getStyleClass().addAll("chip", "toned");
        button.setTooltip(Labels.tooltip(chip.meaning()));
        button.setAccessibleHelp("Shows only these. " + chip.meaning());
        button.setOnAction(event -> filter.set(filter.get().toggling(chip)));
        return button;
    }

    private void showSelection() {
        buttons.forEach(
                (chip, button) -> button.setSelected(filter.get().chips().contains(chip)));
    }
}
