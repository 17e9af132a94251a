package dev.pista.app.ui.shell;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.controls.DialogOwner;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.app.ui.workspace.Workspace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Dialog;
import javafx.scene.control.Tab;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import org.kordamp.ikonli.feather.Feather;

/** The main window, as features see it. For the FX thread. */
public final class Shell {
    /** The views that fill the window in turn. */
    public enum View {
        EDIT("Edit", Feather.EDIT_3),
        COMPARE("Compare", Feather.COLUMNS),
        HISTORY("History", Feather.CLOCK),
        REVIEW("Review", Feather.CHECK_SQUARE),
        DIAGRAM("Diagram", Feather.GRID),
        ENVIRONMENTS("Environments", Feather.LAYERS);

        private final String label;
        private final Feather icon;

        View(String label, Feather icon) {
            this.label = label;
            this.icon = icon;
        }

        String label() {
            return label;
        }

        Feather icon() {
            return icon;
        }
    }

    private final Stage stage;
    private final Services services;
    private final Workspace workspace;
    private final ProjectEdits edits;
    private final ViewSwitch views;
    private final HBox picker = new HBox();
    private final HBox buttons = new HBox();
    private final VBox statusPanes = new VBox();
    private final StatusLine statusLine = new StatusLine();
    private final ObservableList<Tab> planTabs = FXCollections.observableArrayList();
    private final List<BooleanSupplier> closeGuards = new ArrayList<>();
    private final Deque<Runnable> closeActions = new ArrayDeque<>();

    public Shell(Stage stage, Services services, Workspace workspace) {
        this.stage = stage;
        this.services = services;
        this.workspace = workspace;
        this.edits = new ProjectEdits(workspace, this::announce);
        this.views = new ViewSwitch(services.commands());
        BorderPane root = new BorderPane(views.content());
        root.setTop(new VBox(new CommandMenus(services.commands()), toolbar(), new ErrorBanner(services.errors())));
        root.setBottom(new VBox(statusPanes, statusLine));
        stage.setScene(new Scene(root));
        Theme.install(stage, services);
        stage.setOnCloseRequest(request -> {
            request.consume();
            requestClose();
        });
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, event -> runCloseActions());
    }

    private HBox toolbar() {
        picker.getStyleClass().add("toolbar-group");
        buttons.getStyleClass().add("toolbar-group");
        HBox toolbar = new HBox(views.buttons(), new Spacer(), picker, buttons);
        toolbar.getStyleClass().add("main-toolbar");
        return toolbar;
    }

    public Stage stage() {
        return stage;
    }

    public Services services() {
        return services;
    }

    public ProjectEdits edits() {
        return edits;
    }

    public Workspace workspace() {
        return workspace;
    }

    /** Adds a view to the switch. Its node is made when it is first shown. */
    public void addView(View view, Supplier<? extends Node> node) {
        views.add(view, node);
    }

    public void show(View view) {
        views.show(view);
    }

    public ReadOnlyObjectProperty<View> viewProperty() {
        return views.currentProperty();
    }

    public void setConnectionPicker(Node node) {
        picker.getChildren().setAll(node);
    }

    /** Adds to the right end of the toolbar. */
    public void addToolbarButton(Node node) {
        buttons.getChildren().add(node);
    }

    /** Adds a row across the bottom of every view. It takes no room while it is invisible. */
    public void addStatusPane(Node node) {
        if (!node.managedProperty().isBound()) {
            node.managedProperty().bind(node.visibleProperty());
        }
        statusPanes.getChildren().add(node);
    }

    /** Adds to the right end of the last line of the window. */
    public void addStatusItem(Node node) {
        statusLine.getChildren().add(node);
    }

    /** Shows a tab beside the plan's, and brings it to the front if it is there already or can be closed. */
    public void addPlanTab(Tab tab) {
        if (!planTabs.contains(tab)) {
            planTabs.add(tab);
        } else if (tab.getTabPane() != null) {
            tab.getTabPane().getSelectionModel().select(tab);
        }
    }

    /** The tabs beside the plan's. */
    public ObservableList<Tab> planTabs() {
        return planTabs;
    }

    /** Adds a feature's stylesheet, which lies beside the class, to the window and its dialogs. */
    public void addStylesheet(Class<?> owner, String name) {
        stage.getScene().getStylesheets().add(Theme.resource(owner, name));
    }

    /** Makes a dialog belong to the window, whose icon and stylesheets it then takes. */
    public <D extends Dialog<?>> D prepare(D dialog) {
        return DialogOwner.attach(dialog, stage);
    }

    /** Says something in the status line for a few seconds. */
    public void announce(String message) {
        statusLine.announce(message);
    }

    /** Adds a question to ask before the window closes; false keeps it open. */
    public void addCloseGuard(BooleanSupplier mayClose) {
        closeGuards.add(mayClose);
    }

    /** Adds something to do as the window closes. What was added last runs first. */
    public void onClosed(Runnable action) {
        closeActions.push(action);
    }

    /** Closes the window if every guard agrees. */
    public void requestClose() {
        if (closeGuards.stream().allMatch(BooleanSupplier::getAsBoolean)) {
            stage.close();
        }
    }

    private void runCloseActions() {
        while (!closeActions.isEmpty()) {
            try {
                closeActions.pop().run();
            } catch (RuntimeException failure) {
                services.errors().report("Could not close cleanly", failure);
            }
        }
    }
}
