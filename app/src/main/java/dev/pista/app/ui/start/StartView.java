package dev.pista.app.ui.start;

import static java.util.Objects.requireNonNullElse;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.AppIcon;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Command.Menu;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.image.ImageView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** What the window shows while no project is open. */
public final class StartView extends StackPane {
    private static final double ICON_SIZE = 56;
    private static final int MAX_RECENT = 6;

    private final Shell shell;
    private final StartViewModel model;

    public StartView(Shell shell, StartViewModel model, Runnable startDemo) {
        this.shell = shell;
        this.model = model;
        shell.addStylesheet(StartView.class, "start.css");
        getStyleClass().add("start");
        HBox columns = new HBox(ways(startDemo), recent());
        columns.getStyleClass().add("start-columns");
        VBox page = new VBox(title(), columns);
        page.getStyleClass().add("start-page");
        page.setMaxSize(USE_PREF_SIZE, USE_PREF_SIZE);
        getChildren().add(page);
    }

    private static Node title() {
        ImageView icon = new ImageView(AppIcon.image());
        icon.setFitWidth(ICON_SIZE);
        icon.setFitHeight(ICON_SIZE);
        VBox words = new VBox(
                Labels.styled("Pista Workbench", "start-title"),
                Labels.styled(
                        "Write the schema that you want, and see which statements and locks it takes to get there.",
                        Styles.TEXT_MUTED));
        HBox title = new HBox(icon, words);
        title.getStyleClass().add("start-heading");
        return title;
    }

    private Node ways(Runnable startDemo) {
        Commands commands = shell.services().commands();
        Workspace workspace = shell.workspace();
        Command folder = commands.add(new Command(Menu.FILE, "Open Folder…", "Shortcut+O", model::openFolder));
        Command file = commands.add(new Command(Menu.FILE, "Open File…", "Shift+Shortcut+O", model::openFile));
        Command database = commands.add(new Command(
                Menu.FILE,
                "Start from a Database…",
                "Shift+Shortcut+N",
                () -> newProject(NewProjectViewModel.Source.DATABASE)));
        Command scripts = commands.add(new Command(
                Menu.FILE,
                "Import Migrations…",
                "Shift+Shortcut+I",
                () -> newProject(NewProjectViewModel.Source.SCRIPTS)));
        commands.add(new Command(Menu.FILE, "Close Project", "Shift+Shortcut+W", workspace::closeProject)
                .disabledWhen(workspace.projectProperty().isNull()));
        Command demo = commands.add(new Command(Menu.HELP, "Try the Demo", "Shift+F1", startDemo));
        return column(
                "Start",
                List.of(
                        way(Feather.FOLDER, "Open a folder", "SQL files, with or without a pista.yml", folder),
                        way(Feather.FILE_TEXT, "Open a file", "One schema file, such as the output of pg_dump", file),
                        way(Feather.DATABASE, "Start from a database", "Write its schema into tidy files", database),
                        way(
                                Feather.LAYERS,
                                "Import migrations",
                                "Turn a history of scripts into declarative files",
                                scripts),
                        way(Feather.PLAY, "Try the demo", "A sample shop, on a throwaway PostgreSQL", demo)));
    }

    private void newProject(NewProjectViewModel.Source source) {
        shell.prepare(new NewProjectDialog(new NewProjectViewModel(source, shell.workspace(), shell.services()), shell))
                .show();
    }

    private Node recent() {
        VBox entries = new VBox();
        Consumer<List<Path>> show = paths -> {
            entries.getChildren()
                    .setAll(paths.stream()
                            .limit(MAX_RECENT)
                            .map(this::recentEntry)
                            .toList());
            if (paths.isEmpty()) {
                entries.getChildren().add(Labels.styled("Projects that you open will be listed here.", "start-none"));
            }
        };
        model.recent().addListener((property, old, paths) -> show.accept(paths));
        show.accept(model.recent().getValue());
        return column("Recent", List.of(entries));
    }

    private Node recentEntry(Path path) {
        String name = String.valueOf(requireNonNullElse(path.getFileName(), path));
        Button open = entry(Feather.CLOCK, name, Objects.toString(path.getParent(), ""), "", () -> model.open(path));
        HBox.setHgrow(open, Priority.ALWAYS);
        HBox row =
                new HBox(open, Buttons.icon(Feather.X, "Remove " + name + " from the list", () -> model.forget(path)));
        row.getStyleClass().add("start-recent");
        return row;
    }

    private static Node column(String title, List<Node> entries) {
        VBox column = new VBox(Labels.styled(title, "pane-title"));
        column.getChildren().addAll(entries);
        column.getStyleClass().add("start-column");
        return column;
    }

    private static Node way(Ikon icon, String title, String detail, Command command) {
        return entry(icon, title, detail, Buttons.keys(command), command::run);
    }

    private static Button entry(Ikon icon, String title, String detail, String keys, Runnable action) {
        Label second = Labels.styled(detail, "start-detail");
        second.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        HBox first = new HBox(new Label(title), new Spacer(), Labels.styled(keys, "start-detail"));
        VBox words = new VBox(first, second);
        HBox.setHgrow(words, Priority.ALWAYS);
        HBox content = new HBox(new FontIcon(icon), words);
        content.getStyleClass().add("start-entry-content");
        Button button = new Button("", content);
        button.getStyleClass().addAll(Styles.FLAT, "start-entry");
        button.setMaxWidth(Double.MAX_VALUE);
        button.setAccessibleText(title + ". " + detail);
        button.setOnAction(event -> action.run());
        return button;
    }
}
