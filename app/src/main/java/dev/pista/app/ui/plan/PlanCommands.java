package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNullElse;

import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.CommandItems;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.workflow.review.Change;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.CheckBox;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.Region;

/** The Plan menu. Its commands work on the list that is in front: the Review view's, or else the Plan tab's. */
public final class PlanCommands {
    public final Command refresh;
    public final Command online;
    public final Command leaveOut;
    public final Command keepOnly;
    public final Command export;

    private final Command copy;
    private final Shell shell;
    private final Front planTab;
    private final ObjectProperty<Front> front;

    /** A list, the changes that are selected in it or beside it, and what brings it into sight. */
    private record Front(PlanList list, ObservableValue<List<Change>> selected, Runnable reveal) {}

    PlanCommands(Shell shell, PlanList list, Runnable reveal) {
        this.shell = shell;
        planTab = new Front(list, list.selectedChanges(), reveal);
        front = new SimpleObjectProperty<>(planTab);
        Workspace workspace = shell.workspace();
        ObservableValue<Boolean> noRows = front.flatMap(now -> now.list.model().rowsProperty())
                .map(rows -> false)
                .orElse(true);
        refresh = add(new Command(
                        Command.Menu.PLAN,
                        "Read the Database Again",
                        "F5",
                        () -> model().feed().refresh())
                .disabledWhen(front.flatMap(now -> now.list.model().isProject()
                                ? workspace.targetProperty().isNull()
                                : null)
                        .orElse(false)));
        online = add(Command.toggle(Command.Menu.PLAN, "Online Plan", "Shift+Shortcut+L", onlineSwitch())
                .disabledWhen(front.flatMap(now -> now.list.model().isProject()
                                ? workspace.projectProperty().isNull()
                                : null)
                        .orElse(false)));
        add(new Command(Command.Menu.PLAN, "Next Step", "F8", () -> step(1))
                .disabledWhen(noRows)
                .startingGroup());
        add(new Command(Command.Menu.PLAN, "Previous Step", "Shift+F8", () -> step(-1)).disabledWhen(noRows));
        add(new Command(Command.Menu.PLAN, "Take the Selected Step's Offer", "Alt+Enter", this::takeOffer)
                .disabledWhen(front.flatMap(now -> now.list.model().feed().status)
                        .map(status -> status != PlanStatus.READY && status != PlanStatus.ERRORS)));
        copy = add(new Command(
                        Command.Menu.PLAN,
                        "Copy the Selected Step's SQL",
                        "Alt+Shortcut+C",
                        () -> selected().flatMap(PlanRow::sql).ifPresent(model()::copy))
                .disabledWhen(selection().map(row -> row.sql().isEmpty()).orElse(true)));
        ObservableValue<Boolean> noChange = front.flatMap(now -> now.list
                        .model()
                        .outdated()
                        .flatMap(old -> now.selected.map(changes -> old || changes.isEmpty())))
                .orElse(true);
        leaveOut = add(new Command(
                        Command.Menu.PLAN,
                        "Leave Out the Selection",
                        "Shortcut+U",
                        () -> model().leaveOut(selectedChanges()))
                .disabledWhen(noChange)
                .startingGroup());
        keepOnly = add(new Command(
                        Command.Menu.PLAN,
                        "Keep Only the Selection",
                        "Shift+Shortcut+U",
                        () -> model().keepOnly(selectedChanges()))
                .disabledWhen(noChange));
        add(new Command(Command.Menu.PLAN, "Put Everything Back", "Alt+Shortcut+U", () -> model().putAllBack())
                .disabledWhen(front.flatMap(
                        now -> now.list.model().feed().choices.leavesOut().not())));
        add(new Command(Command.Menu.PLAN, "Allow All Drops…", "Shift+F9", () -> model().allowAllDrops())
                .disabledWhen(front.flatMap(
                        now -> now.list.model().unless(plan -> !plan.skipped().isEmpty()))));
        export = add(
                new Command(Command.Menu.PLAN, "Export as a Script…", "Shift+Shortcut+E", list.model()::exportShownPlan)
                        .disabledWhen(workspace
                                .shownPlanProperty()
                                .map(shown -> shown.plan().isEmpty())
                                .orElse(true))
                        .startingGroup());
        offerOn(list);
        list.model()
                .copies()
                .listen(text -> Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text)));
    }

    /** Gives a list its context menu. */
    public void offerOn(PlanList list) {
        CommandItems.offerOnRightClick(list, List.of(copy, leaveOut, keepOnly, export));
    }

    /** Has the commands work on another list than the Plan tab's. */
    public void workOn(PlanList list, ObservableValue<List<Change>> selected, Runnable reveal) {
        front.set(new Front(list, selected, reveal));
    }

    public void workOnPlanTab() {
        front.set(planTab);
    }

    /** The Online switch of a plan. */
    public CheckBox onlineBox(PlanFeed feed) {
        CheckBox box = FormGrid.check("Online", feed.onlineProperty());
        box.setMinWidth(Region.USE_PREF_SIZE);
        box.setTooltip(Labels.tooltip(
                "Use CONCURRENTLY, NOT VALID and other forms that block less, wherever PostgreSQL has them ("
                        + Buttons.keys(online) + ")"));
        return box;
    }

    private BooleanProperty onlineSwitch() {
        BooleanProperty on = new SimpleBooleanProperty();
        on.bindBidirectional(model().feed().onlineProperty());
        front.addListener((property, before, now) -> {
            on.unbindBidirectional(before.list.model().feed().onlineProperty());
            on.bindBidirectional(now.list.model().feed().onlineProperty());
        });
        return on;
    }

    private Command add(Command command) {
        return shell.services().commands().add(command);
    }

    private PlanViewModel model() {
        return front.get().list.model();
    }

    private ObservableValue<PlanRow> selection() {
        return front.flatMap(now -> now.list.getSelectionModel().selectedItemProperty());
    }

    private Optional<PlanRow> selected() {
        return front.get().list.selected();
    }

    private List<Change> selectedChanges() {
        return requireNonNullElse(front.get().selected.getValue(), List.of());
    }

    private void takeOffer() {
        PlanViewModel model = model();
        Optional<PlanViewModel.Offer> offer = model.feed().status.get() == PlanStatus.ERRORS
                ? model.offerForErrors()
                : selected().flatMap(model::offer);
        offer.ifPresent(taken -> taken.action().run());
    }

    private void step(int direction) {
        Front now = front.get();
        now.reveal.run();
        if (now.list.selectNext(direction, row -> !(row instanceof PlanRow.Heading)) && now.equals(planTab)) {
            selected().ifPresent(model()::showSource);
        }
    }
}
