package dev.pista.app.ui;

import dev.pista.app.ui.editor.EditorView;
import dev.pista.app.ui.editor.EditorViewModel;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.navigator.NavigatorView;
import dev.pista.app.ui.navigator.NavigatorViewModel;
import dev.pista.app.ui.plan.LivePlan;
import dev.pista.app.ui.plan.PlanTab;
import dev.pista.app.ui.plan.PlanViewModel;
import dev.pista.app.ui.plan.ReverseTab;
import dev.pista.app.ui.problems.ProblemsTab;
import dev.pista.app.ui.problems.ProblemsViewModel;
import dev.pista.app.ui.search.Search;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.collections.ListChangeListener;
import javafx.collections.ObservableList;
import javafx.event.Event;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;

/** The Edit view: navigator, editor and plan side by side, or the start screen while no project is open. */
final class EditView extends StackPane {
    private static final double MIN_PANE_WIDTH = 120;

    private final SplitPane panes = new SplitPane();
    private final TabPane sideTabs = new TabPane();
    private final NavigatorView navigator;
    private final EditorView editor;
    private final PlanTab plan;
    private List<Double> dividers = List.of(0.17, 0.61);

    EditView(Shell shell, PlanChecks checks, Node startScreen) {
        Workspace workspace = shell.workspace();
        Services services = shell.services();
        LivePlan live = new LivePlan(workspace, services.errors());
        shell.onClosed(live::close);
        EditorViewModel editorModel = new EditorViewModel(workspace, services, shell::announce);
        PlanViewModel planModel = new PlanViewModel(live, workspace, shell.edits(), checks, services, shell::announce);
        Search search = new Search(shell);
        navigator = new NavigatorView(
                shell,
                new NavigatorViewModel(workspace, services.background()),
                editorModel.selectedProperty(),
                search);
        editor = new EditorView(shell, editorModel, search);
        plan = new PlanTab(shell, planModel);

        sideTabs.getStyleClass().add("pane-tabs");
        sideTabs.setAccessibleText("Plan and reports");
        sideTabs.setTabClosingPolicy(TabPane.TabClosingPolicy.ALL_TABS);
        sideTabs.getTabs()
                .addAll(
                        plan,
                        new ReverseTab(shell, live, planModel),
                        new ProblemsTab(
                                shell, new ProblemsViewModel(workspace, services, shell.edits(), shell::announce)));
        followFeatureTabs(shell.planTabs());
        panes.getItems().addAll(navigator, editor, sideTabs);
        panes.getItems().forEach(pane -> ((Region) pane).setMinWidth(MIN_PANE_WIDTH));
        keepDividersWhereDragged();

        panes.visibleProperty().bind(workspace.projectProperty().isNotNull().or(Bindings.isNotEmpty(shell.planTabs())));
        startScreen.visibleProperty().bind(panes.visibleProperty().not());
        getChildren().addAll(panes, startScreen);
        services.commands()
                .add(new Command(Command.Menu.GO, "Next Pane", "F6", this::focusNextPane)
                        .disabledWhen(panes.visibleProperty()
                                .not()
                                .or(shell.viewProperty().isNotEqualTo(Shell.View.EDIT))));
        // A split pane takes F6 and F8 for itself.
        panes.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.F6 || key.getCode() == KeyCode.F8) {
                key.consume();
                Event.fireEvent(getScene(), key.copyFor(getScene(), getScene()));
            }
        });
    }

    PlanTab planTab() {
        return plan;
    }

    List<Double> dividers() {
        return dividers;
    }

    void setDividers(List<Double> positions) {
        dividers = positions;
        panes.setDividerPositions(
                positions.stream().mapToDouble(Double::doubleValue).toArray());
    }

    /** A split pane that is squeezed for a moment, as a window can be while it opens, forgets its dividers. */
    private void keepDividersWhereDragged() {
        setDividers(dividers);
        panes.widthProperty().addListener((property, old, width) -> Platform.runLater(() -> setDividers(dividers)));
        panes.addEventFilter(
                MouseEvent.MOUSE_RELEASED,
                release -> dividers =
                        Arrays.stream(panes.getDividerPositions()).boxed().toList());
    }

    private void followFeatureTabs(ObservableList<Tab> tabs) {
        sideTabs.getTabs().addAll(tabs);
        tabs.addListener((ListChangeListener<Tab>) change -> {
            while (change.next()) {
                sideTabs.getTabs().removeAll(change.getRemoved());
                sideTabs.getTabs().addAll(change.getAddedSubList());
                change.getAddedSubList().stream().filter(Tab::isClosable).forEach(sideTabs.getSelectionModel()::select);
            }
        });
        sideTabs.getTabs().addListener((ListChangeListener<Tab>) change -> {
            while (change.next()) {
                List<Tab> closed = List.copyOf(change.getRemoved());
                Platform.runLater(() -> tabs.removeIf(tab -> closed.contains(tab) && tab.getTabPane() == null));
            }
        });
    }

    private void focusNextPane() {
        if (holdsFocus(navigator) && editor.focusText()) {
            return;
        } else if (holdsFocus(navigator) || holdsFocus(editor)) {
            focusSidePane();
        } else {
            navigator.focusFiles();
        }
    }

    /** The list of the tab in front. If that is not on show, as while there is no plan, the tabs themselves. */
    private void focusSidePane() {
        Tab front = sideTabs.getSelectionModel().getSelectedItem();
        if (front.equals(plan)) {
            plan.focusSteps();
        } else {
            Optional.ofNullable(front.getContent().lookup(".list-view")).ifPresent(Node::requestFocus);
        }
        if (!holdsFocus(sideTabs)) {
            sideTabs.requestFocus();
        }
    }

    /** Not {@link Node#isFocusWithin}, which JavaFX 21 leaves set when a node goes while it has the focus. */
    private boolean holdsFocus(Node pane) {
        return Stream.iterate(getScene().getFocusOwner(), Objects::nonNull, Node::getParent)
                .anyMatch(pane::equals);
    }
}
