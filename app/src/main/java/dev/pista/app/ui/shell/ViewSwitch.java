package dev.pista.app.ui.shell;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.javafx.FontIcon;

/** The buttons that choose a view, and the place where the chosen one shows. */
final class ViewSwitch {
    private static final double WIDTH_FOR_LABELS = 1160;
    private static final double WIDTH_FOR_BOTH = 1400;

    private final Commands commands;
    private final HBox buttons = new HBox();
    private final StackPane content = new StackPane();
    private final Map<Shell.View, ToggleButton> toggles = new EnumMap<>(Shell.View.class);
    private final Map<Shell.View, Supplier<? extends Node>> factories = new EnumMap<>(Shell.View.class);
    private final Map<Shell.View, Node> nodes = new EnumMap<>(Shell.View.class);
    private final ReadOnlyObjectWrapper<Shell.View> current = new ReadOnlyObjectWrapper<>(Shell.View.EDIT);

    ViewSwitch(Commands commands) {
        this.commands = commands;
        buttons.getStyleClass().add("view-switch");
        content.setMinSize(0, 0);
        Stream.of(Shell.View.values()).forEach(this::addButton);
    }

    private void addButton(Shell.View view) {
        ToggleButton toggle = new ToggleButton(view.label(), new FontIcon(view.icon()));
        String keys = "Shortcut+" + (buttons.getChildren().size() + 1);
        Command command = commands.add(new Command(Command.Menu.VIEW, view.label(), keys, () -> show(view))
                .disabledWhen(toggle.disableProperty()));
        toggle.setDisable(true);
        toggle.setMinWidth(Region.USE_PREF_SIZE);
        toggle.setTooltip(Labels.tooltip(Buttons.hint(command)));
        toggle.setOnAction(event -> show(view));
        toggle.contentDisplayProperty()
                .bind(toggle.sceneProperty()
                        .flatMap(Scene::widthProperty)
                        .map(width -> fitting(width.doubleValue()))
                        .orElse(ContentDisplay.LEFT));
        toggles.put(view, toggle);
        buttons.getChildren().add(toggle);
    }

    /** In a narrow window the buttons give up their icons and then their labels, so that the target and Apply keep their room. */
    private static ContentDisplay fitting(double width) {
        if (width < WIDTH_FOR_LABELS) {
            return ContentDisplay.GRAPHIC_ONLY;
        }
        return width < WIDTH_FOR_BOTH ? ContentDisplay.TEXT_ONLY : ContentDisplay.LEFT;
    }

    Node buttons() {
        return buttons;
    }

    Node content() {
        return content;
    }

    ReadOnlyObjectProperty<Shell.View> currentProperty() {
        return current.getReadOnlyProperty();
    }

    void add(Shell.View view, Supplier<? extends Node> factory) {
        factories.put(view, factory);
        requireNonNull(toggles.get(view)).setDisable(false);
        if (view == current.get()) {
            show(view);
        }
    }

    void show(Shell.View view) {
        Supplier<? extends Node> factory = factories.get(view);
        if (factory == null) {
            return;
        }
        Node node = nodes.computeIfAbsent(view, absent -> factory.get());
        if (!content.getChildren().contains(node)) {
            content.getChildren().setAll(node);
        }
        toggles.forEach((other, toggle) -> toggle.setSelected(other == view));
        current.set(view);
    }
}
