package dev.pista.app.ui.diagram;

import static java.util.stream.Collectors.joining;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.diagram.DiagramFormat;
import dev.pista.engine.workflow.diagram.TableBox;
import dev.pista.engine.workflow.sync.Status;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A diagram with its search and its buttons, or why there is none. */
public final class DiagramPane extends BorderPane {
    private final DiagramViewModel model;
    private final DiagramCanvas canvas;
    private final TextField search;
    private final ListView<TableBox> tables = new ListView<>();
    private final Label count = Labels.styled("", Styles.TEXT_MUTED);
    private final CheckBox onlyChanges;
    private final CheckBox allColumns = new CheckBox("All columns");
    private final Button focus;
    private boolean listing;

    /**
     * Makes the pane.
     *
     * @param withList whether to list the tables at its side
     * @param leading what to put at the start of its bar
     */
    public DiagramPane(DiagramViewModel model, boolean withList, Node... leading) {
        this.model = model;
        getStyleClass().add("diagram-pane");
        canvas = new DiagramCanvas(model);
        search = FormGrid.text(model.search, "Find a table or column");
        search.setId("diagram-search");
        search.setAccessibleText("Find a table or column");
        search.getStyleClass().add(Styles.SMALL);
        search.setOnAction(enter -> model.nextFound());
        onlyChanges = FormGrid.check("Changes only", model.onlyChanges);
        onlyChanges.setTooltip(Labels.tooltip("Draw only the tables that change, and their neighbours"));
        onlyChanges.managedProperty().bind(onlyChanges.visibleProperty());
        allColumns.setOnAction(event -> model.allColumns.set(allColumns.isSelected()));
        allColumns.setTooltip(Labels.tooltip("Otherwise only keys and the columns that change"));
        focus = Buttons.text("Focus", model::toggleFocus, Styles.SMALL);
        focus.setId("diagram-focus");
        focus.setTooltip(Labels.tooltip("Draw only the selected table and its neighbours, or all tables again (F)"));
        focus.disableProperty().bind(model.selected.isNull().and(model.focus.isNull()));
        focus.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> model.focus.get() != null
                                        && (model.selected.get() == null
                                                || model.selected.get().equals(model.focus.get()))
                                ? "Show all"
                                : "Focus",
                        model.focus,
                        model.selected));
        HBox bar = new HBox(leading);
        bar.getStyleClass().addAll("pane-header", "diagram-bar");
        bar.getChildren().addAll(withList ? List.of(count) : List.of(search, count));
        Stream.of(onlyChanges, allColumns).forEach(box -> box.setMinWidth(USE_PREF_SIZE));
        bar.getChildren()
                .addAll(
                        new Spacer(),
                        onlyChanges,
                        allColumns,
                        focus,
                        Buttons.icon(Feather.ZOOM_OUT, "Zoom out (-)", () -> canvas.zoom(1 / DiagramCanvas.ZOOM_STEP)),
                        Buttons.icon(Feather.ZOOM_IN, "Zoom in (+)", () -> canvas.zoom(DiagramCanvas.ZOOM_STEP)),
                        Buttons.icon(Feather.MAXIMIZE, "Fit (0)", canvas::fit),
                        saveMenu());
        setTop(bar);
        if (withList) {
            setLeft(list());
        }
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.F && key.isShortcutDown() && !key.isShiftDown() && !key.isAltDown()) {
                key.consume();
                search.requestFocus();
            }
        });
        model.drawn.addListener((property, before, now) -> show());
        model.obstacle.addListener((property, before, now) -> show());
        model.search.addListener((property, before, now) -> showFound());
        model.selected.addListener((property, before, now) -> followSelection());
        focusedProperty().addListener((property, before, focused) -> {
            if (focused) {
                canvas.requestFocus();
            }
        });
        show();
    }

    private Node saveMenu() {
        MenuButton menu = new MenuButton("Save", new FontIcon(Feather.IMAGE));
        menu.setId("diagram-save");
        menu.getStyleClass().add("small-menu");
        menu.setMinWidth(USE_PREF_SIZE);
        menu.disableProperty().bind(model.isEmpty());
        for (DiagramFormat format : DiagramFormat.values()) {
            MenuItem item = new MenuItem("As " + format.label() + "…");
            item.setOnAction(event -> model.save(format));
            menu.getItems().add(item);
        }
        return menu;
    }

    private Node list() {
        tables.setId("diagram-tables");
        tables.setAccessibleText("Tables. Enter opens the declaration.");
        tables.setPlaceholder(Labels.styled("", Styles.TEXT_MUTED));
        Lists.showCards(tables, this::row, table -> model.open(table.name(), table.id()), 2);
        tables.getSelectionModel().selectedItemProperty().addListener((property, before, table) -> {
            if (table != null && !listing) {
                model.goTo(table.name());
            }
        });
        search.addEventFilter(KeyEvent.KEY_PRESSED, key -> Lists.moveByArrow(tables, key));
        VBox side = new VBox(new StackPane(search), tables);
        side.getStyleClass().add("diagram-side");
        VBox.setVgrow(tables, Priority.ALWAYS);
        return side;
    }

    private Node row(TableBox table) {
        Label sign = Labels.styled(
                table.status() == Status.IDENTICAL ? "" : table.status().sign(), "toned", "diagram-sign");
        String name = Optional.ofNullable(model.drawn.get())
                .map(drawn -> drawn.subject().diagram().label(table.name()))
                .orElse("");
        HBox row = new HBox(
                Tone.of(table.status()).on(sign),
                Labels.explainedOnHover(new Label(name), table.name().sql()),
                new Spacer());
        table.alerts().stream()
                .findFirst()
                .ifPresent(alert -> row.getChildren()
                        .add(Labels.explainedOnHover(
                                new Badge(alert.severe() ? "!" : "?", alert.severe() ? Tone.DANGER : Tone.WARNING),
                                alert.text())));
        row.getStyleClass().add("diagram-row");
        row.setAccessibleText(name + ", " + table.status().label()
                + table.alerts().stream().map(alert -> ", " + alert.text()).collect(joining()));
        return row;
    }

    private void show() {
        DiagramViewModel.Drawn drawn = model.drawn.get();
        showFound();
        onlyChanges.setVisible(model.onlyChanges.get()
                || (drawn != null && drawn.subject().diagram().hasChanges()));
        if (drawn == null) {
            setCenter(
                    model.obstacle.get().isEmpty()
                            ? Placeholder.loading("Drawing the diagram…")
                            : Placeholder.empty(Feather.GRID, "No diagram", model.obstacle.get()));
            return;
        }
        allColumns.setSelected(drawn.choices().allColumns());
        setCenter(
                drawn.layout().boxes().isEmpty()
                        ? Placeholder.empty(
                                Feather.GRID,
                                drawn.choices().onlyChanges() ? "No table changes" : "No tables",
                                "The diagram shows tables and their foreign keys.")
                        : canvas);
    }

    private void showFound() {
        DiagramViewModel.Drawn drawn = model.drawn.get();
        List<TableBox> found = model.found();
        listing = true;
        tables.getItems().setAll(found);
        listing = false;
        followSelection();
        if (drawn == null) {
            count.setText("");
            return;
        }
        int all = drawn.subject().diagram().tables().size();
        int shown = drawn.layout().boxes().size();
        count.setText((shown == all ? "" : Words.number(shown) + " of ")
                + Words.count(all, "table")
                + (model.search.get().isBlank()
                        ? ""
                        : ", " + (found.isEmpty() ? "none" : Words.number(found.size())) + " found"));
    }

    private void followSelection() {
        int index = tables.getItems().stream()
                .map(table -> Optional.of(table.name()))
                .toList()
                .indexOf(Optional.ofNullable(model.selected.get()));
        listing = true;
        if (index < 0) {
            tables.getSelectionModel().clearSelection();
        } else if (index != tables.getSelectionModel().getSelectedIndex()) {
            Lists.select(tables, index);
        }
        listing = false;
    }
}
