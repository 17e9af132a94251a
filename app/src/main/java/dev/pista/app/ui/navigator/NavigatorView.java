package dev.pista.app.ui.navigator;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.search.Search;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.schema.ObjectId;
import java.util.List;
import javafx.beans.property.SimpleBooleanProperty;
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

    public NavigatorView(
            Shell shell, NavigatorViewModel model, ObservableValue<@Nullable Document> inFront, Search search) {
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
        OutlineTree objects = new OutlineTree(model);
        FileActions actions = new FileActions(workspace, shell.services(), shell::announce);
        RowCell.offerMenu(files, path -> fileMenu(path, actions));
        RowCell.offerMenu(
                objects, entry -> entry.key() instanceof ObjectId id ? objectMenu(id, model, search) : List.of());
        getItems()
                .addAll(section("Files", files), section("Objects", objects, Buttons.icon(Feather.SEARCH, goToObject)));
    }

    public void focusFiles() {
        files.requestFocus();
    }

    private static List<Command> fileMenu(String path, FileActions actions) {
        ObservableValue<Boolean> fixed = new SimpleBooleanProperty(!actions.mayChange(path));
        return List.of(
                item("Rename…", () -> actions.rename(path)).disabledWhen(fixed),
                item("Delete…", () -> actions.delete(path)).disabledWhen(fixed),
                item("Reveal in File Manager", () -> actions.reveal(path)).startingGroup());
    }

    private List<Command> objectMenu(ObjectId id, NavigatorViewModel model, Search search) {
        return List.of(
                item("Find Usages", () -> search.findUsages(id)),
                item("Rename…", () -> search.rename(id)),
                item("Delete…", () -> search.delete(id)),
                item("Reveal in Files", () -> model.fileOf(id).ifPresent(files::reveal))
                        .startingGroup());
    }

    private static Command item(String label, Runnable action) {
        return new Command(Command.Menu.FILE, label, null, action);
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
