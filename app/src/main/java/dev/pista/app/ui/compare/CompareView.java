package dev.pista.app.ui.compare;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.engine.workflow.compare.Side;
import dev.pista.engine.workflow.compare.Sides;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The Compare view: the two sides above, and below them the differences or why there are none to show. */
final class CompareView extends BorderPane {
    private final CompareViewModel model;
    private final CompareCommands commands;
    private final ResultPane result;

    CompareView(Models models, CompareCommands commands, JobTabs jobs) {
        this.model = models.compare();
        this.commands = commands;
        getStyleClass().add("compare");
        result = new ResultPane(models, commands, jobs);
        setTop(sidesBar());
        Stream.<ObservableValue<?>>of(model.phase, model.sides.source, model.sides.target)
                .forEach(cause -> cause.addListener((property, before, now) -> showPhase()));
        showPhase();
        // The key is the editor's in the menu bar, and does here what people expect of it.
        KeyCombination find = KeyCombination.keyCombination("Shortcut+F");
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (find.match(key)) {
                key.consume();
                commands.search.run();
            }
        });
    }

    private Node sidesBar() {
        SidePicker source = new SidePicker(model, true);
        SidePicker target = new SidePicker(model, false);
        Map.of(commands.pickSource, source, commands.pickTarget, target)
                .forEach((command, picker) -> commands.on(command, () -> {
                    picker.requestFocus();
                    picker.show();
                }));
        FontIcon arrow = new FontIcon(Feather.ARROW_RIGHT);
        arrow.getStyleClass().add("direction");
        Button swap = Buttons.of(commands.swap);
        swap.setText("Swap");
        swap.setGraphic(new FontIcon(Feather.REPEAT));
        Button compare = Buttons.text("Compare", commands.compare::run, Styles.ACCENT);
        compare.setId("compare");
        compare.setTooltip(Labels.tooltip(Buttons.hint(commands.compare)));
        compare.disableProperty().bind(model.incomplete());
        HBox bar = new HBox(source, arrow, target, swap, compare);
        bar.getStyleClass().add("sides-bar");
        return bar;
    }

    private void showPhase() {
        setCenter(
                switch (model.phase.get()) {
                    case IDLE -> idle();
                    case LOADING -> loading();
                    case FAILED ->
                        Placeholder.failed(
                                "Could not compare",
                                model.failure.get(),
                                Buttons.text("Try again", commands.compare::run),
                                Buttons.of(commands.switches));
                    case READY -> result;
                });
        if (model.phase.get() == CompareViewModel.Phase.READY) {
            // Split panes take their items into the scene only once they have skins.
            result.applyCss();
            result.focusTree();
        }
    }

    private Node idle() {
        SideChoice source = model.sides.source.get();
        SideChoice target = model.sides.target.get();
        if (source == null || target == null) {
            return Placeholder.empty(
                    Feather.COLUMNS,
                    "Choose a source and a target",
                    "Each is a database, the project's files, or those files at a git revision.");
        }
        return Placeholder.empty(
                Feather.COLUMNS,
                "What would make " + target.name() + " match " + source.name() + "?",
                "Comparing only reads. Nothing changes until you tick differences and apply them.",
                Buttons.text("Compare", commands.compare::run));
    }

    private Node loading() {
        Sides sides = model.run().orElseThrow().sides();
        Placeholder pane = Placeholder.loading("Comparing…", Buttons.text("Cancel", commands.cancel::run));
        pane.getChildren()
                .addAll(
                        2,
                        List.of(
                                progress(sides.source(), model.sourceProgress),
                                progress(sides.target(), model.targetProgress)));
        return pane;
    }

    private static Label progress(Side side, StringProperty words) {
        Label line = Labels.styled("", "placeholder-detail");
        line.textProperty().bind(words.map(now -> side.name() + ": " + now));
        return line;
    }
}
