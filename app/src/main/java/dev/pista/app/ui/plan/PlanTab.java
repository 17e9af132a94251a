package dev.pista.app.ui.plan;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Signal;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.review.Item;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The plan as it follows the text. */
public final class PlanTab extends Tab {
    private final Shell shell;
    private final PlanViewModel model;
    private final PlanList list;
    private final PlanCommands commands;
    private final ObjectProperty<Filter> filter = new SimpleObjectProperty<>(Filter.NONE);
    private final Signal<Item> inspect = new Signal<>();
    private final ChipBar chips = new ChipBar(filter);

    public PlanTab(Shell shell, PlanViewModel model) {
        super("Plan");
        this.shell = shell;
        this.model = model;
        shell.addStylesheet(PlanTab.class, "plan.css");
        setClosable(false);
        list = new PlanList(model, new PlanCards(model, inspect::send), new SimpleBooleanProperty(false), 1);
        list.setId("plan");
        list.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.SPACE && list.selected().orElse(null) instanceof PlanRow.OfItem row) {
                key.consume();
                inspect.send(row.item());
            }
        });
        commands = new PlanCommands(shell, list, this::reveal);
        setContent(new PlanPane(shell, model, header(), list));

        model.rowsProperty().addListener((property, before, rows) -> {
            chips.show(rows == null ? Map.of() : rows.counts());
            list.update(rows());
        });
        filter.addListener((property, before, now) -> list.replace(rows()));
        // Only for the user's own moves: a new plan must not move the caret of somebody who is typing.
        list.addEventHandler(KeyEvent.KEY_RELEASED, key -> {
            if (key.getCode().isNavigationKey()) {
                list.selected()
                        .map(PlanRow::position)
                        .ifPresent(shell.workspace().revealInEditor()::send);
            }
        });
        shell.workspace().showInPlan().listen(this::selectLine);
    }

    public PlanViewModel model() {
        return model;
    }

    public PlanCommands commands() {
        return commands;
    }

    /** Sent to have an item shown in full, with its object before and after. */
    public Signal<Item> inspect() {
        return inspect;
    }

    public void focusSteps() {
        getTabPane().getSelectionModel().select(this);
        list.requestFocus();
        if (list.getSelectionModel().isEmpty()) {
            Lists.select(list, 0);
        }
    }

    private Node header() {
        Label count = Labels.styled("", "plan-count");
        count.textProperty().bind(model.headline());
        count.setMinWidth(Region.USE_PREF_SIZE);
        Label read = Labels.styled("", "plan-read");
        read.textProperty().bind(model.feed().plannedProperty().map(Planned::whenRead));
        HBox line = new HBox(
                count,
                read,
                new Spacer(),
                commands.onlineBox(model.feed()),
                Buttons.icon(Feather.REFRESH_CW, commands.refresh),
                Buttons.icon(Feather.DOWNLOAD, commands.export),
                Buttons.icon(Feather.MAXIMIZE_2, "Review in the whole window", () -> shell.show(Shell.View.REVIEW)));
        line.getStyleClass().add("plan-header-line");
        VBox header = new VBox(line, chips);
        header.getStyleClass().add("plan-header");
        return header;
    }

    private List<PlanRow> rows() {
        PlanRows rows = model.rowsProperty().get();
        return rows == null ? List.of() : rows.rows(filter.get(), Grouping.ORDER);
    }

    /** Asking again moves on to the line's next row. */
    private void selectLine(Position line) {
        reveal();
        filter.set(Filter.NONE);
        Predicate<@Nullable Position> isThere =
                at -> at != null && at.line() == line.line() && at.file().equals(line.file());
        if (!list.selectNext(
                1,
                row -> isThere.test(row.position())
                        || (row instanceof PlanRow.OfItem item
                                && item.steps().stream().anyMatch(step -> isThere.test(step.position()))))) {
            shell.announce("The plan has nothing for line " + line.line());
        }
    }

    private void reveal() {
        shell.show(Shell.View.EDIT);
        getTabPane().getSelectionModel().select(this);
    }
}
