package dev.pista.app.ui.navigator;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Workspace;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TreeView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The left pane: the project's files above the outline of its objects. */
public final class NavigatorView extends SplitPane {
    private final FileTree files;

    public NavigatorView(Shell shell, NavigatorViewModel model, ObservableValue<@Nullable Document> inFront) {
        Workspace workspace = shell.workspace();
        shell.addStylesheet(NavigatorView.class, "navigator.css");
        getStyleClass().add("navigator");
        setOrientation(Orientation.VERTICAL);
        setDividerPositions(0.36);
        Command goToObject = shell.services()
                .commands()
                .add(new Command(
                                Command.Menu.GO,
                                "Object or File…",
                                "Shortcut+P",
                                () -> new GoToObject(shell, model).open())
                        .disabledWhen(workspace.projectProperty().isNull()));
        files = new FileTree(workspace, model, inFront);
        getItems()
                .addAll(
                        section("Files", files),
                        section("Objects", new OutlineTree(model), Buttons.icon(Feather.SEARCH, goToObject)));
    }

    public void focusFiles() {
        files.requestFocus();
    }

    private static Node section(String title, TreeView<?> tree, Node... actions) {
        Label label = Labels.styled(title, "pane-title");
        label.setLabelFor(tree);
        HBox header = new HBox(label, new Spacer());
        header.getChildren().addAll(actions);
        header.getStyleClass().add("pane-header");
        tree.setShowRoot(false);
        tree.setAccessibleText(title);
        VBox.setVgrow(tree, Priority.ALWAYS);
        return new VBox(header, tree);
    }
}
