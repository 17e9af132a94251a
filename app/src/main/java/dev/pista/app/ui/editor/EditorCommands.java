package dev.pista.app.ui.editor;

import dev.pista.app.ui.search.Search;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Command.Menu;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.services.Settings;
import dev.pista.app.ui.services.SettingsStore;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.schema.ObjectId;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.TextInputControl;

/** The menu items that act on the editor. */
final class EditorCommands {
    private final Shell shell;
    private final EditorViewModel model;
    private final EditorView view;
    private final Search search;
    private final BooleanBinding noTab;

    EditorCommands(Shell shell, EditorViewModel model, EditorView view, Search search) {
        this.search = search;
        this.shell = shell;
        this.model = model;
        this.view = view;
        this.noTab = model.selectedProperty().isNull().or(shell.viewProperty().isNotEqualTo(Shell.View.EDIT));
    }

    /** Returns those for the context menu. */
    List<Command> register() {
        Commands commands = shell.services().commands();
        List<Command> edit = edit();
        List<Command> names = names();
        Stream.of(file(), edit, inFiles(), view(), go(), names)
                .flatMap(List::stream)
                .forEach(commands::add);
        return Stream.concat(edit.stream(), names.stream()).toList();
    }

    private List<Command> inFiles() {
        ObservableValue<Boolean> noProject = shell.workspace().projectProperty().isNull();
        return List.of(
                new Command(Menu.EDIT, "Find in Files…", "Shortcut+F3", () -> search.findInFiles(selection(), false))
                        .disabledWhen(noProject)
                        .startingGroup(),
                new Command(
                                Menu.EDIT,
                                "Replace in Files…",
                                "Shift+Shortcut+F3",
                                () -> search.findInFiles(selection(), true))
                        .disabledWhen(noProject));
    }

    private List<Command> names() {
        return List.of(
                onName(Menu.GO, "Declaration", "F3", search::goTo).startingGroup(),
                onName(Menu.GO, "Find Usages", "Shift+F3", search::findUsages),
                onName(Menu.EDIT, "Rename…", "Shift+F6", search::rename));
    }

    /** Empty unless it lies within one line. */
    private String selection() {
        return view.front()
                .map(tab -> tab.editor().getSelectedText())
                .filter(text -> !text.contains("\n"))
                .orElse("");
    }

    private Command onName(Menu menu, String label, String keys, Consumer<ObjectId> action) {
        return onTab(
                menu,
                label,
                keys,
                tab -> search.resolve(tab.document().name(), tab.editor().getCaretPosition(), action));
    }

    private List<Command> file() {
        Workspace workspace = shell.workspace();
        ObservableValue<Boolean> noFolder = workspace
                .projectProperty()
                .map(project -> !project.path().equals(project.folder()))
                .orElse(true);
        return List.of(
                new Command(Menu.FILE, "New File…", "Shortcut+N", model::newFile)
                        .disabledWhen(noFolder)
                        .startingGroup(),
                onTab(Menu.FILE, "Save", "Shortcut+S", tab -> model.save(List.of(tab.document()))),
                new Command(
                                Menu.FILE,
                                "Save All",
                                "Shift+Shortcut+S",
                                () -> model.save(workspace.documents().all()))
                        .disabledWhen(workspace.projectProperty().isNull()),
                onTab(Menu.FILE, "Save a Copy…", "F12", tab -> model.saveCopy(tab.document())),
                onTab(Menu.FILE, "Close Tab", "Shortcut+W", tab -> model.close(tab.document())),
                new Command(Menu.FILE, "Project Settings", "Shortcut+Comma", model::openProjectSettings)
                        .disabledWhen(noFolder)
                        .startingGroup());
    }

    private List<Command> edit() {
        return List.of(
                onText("Undo", "Shortcut+Z", SqlEditor::undo),
                onText("Redo", "Shift+Shortcut+Z", SqlEditor::redo),
                onText("Cut", "Shortcut+X", SqlEditor::cut).startingGroup(),
                onText("Copy", "Shortcut+C", SqlEditor::copy),
                onText("Paste", "Shortcut+V", SqlEditor::paste),
                onTab(Menu.EDIT, "Find…", "Shortcut+F", tab -> tab.findBar().open(false))
                        .startingGroup(),
                onTab(Menu.EDIT, "Replace…", "Shortcut+R", tab -> tab.findBar().open(true)),
                onTab(Menu.EDIT, "Find Next", "Shortcut+G", tab -> tab.findBar().next()),
                onTab(
                        Menu.EDIT,
                        "Find Previous",
                        "Shift+Shortcut+G",
                        tab -> tab.findBar().previous()),
                onTab(
                                Menu.EDIT,
                                "Complete",
                                "Ctrl+Space",
                                tab -> tab.completion().open())
                        .startingGroup(),
                onText("Toggle Comment", "Shortcut+Slash", SqlEditor::toggleComment),
                new Command(
                                Menu.EDIT,
                                "Format File",
                                "Shift+Shortcut+F",
                                () -> view.front().ifPresent(tab -> model.format(tab.document())))
                        .disabledWhen(Bindings.createBooleanBinding(
                                () -> noTab.get()
                                        || view.front()
                                                .filter(tab -> tab.document().isSchema())
                                                .isEmpty(),
                                noTab,
                                model.selectedProperty())),
                onTab(
                        Menu.HELP,
                        "Explain What Is at the Caret",
                        "F1",
                        tab -> tab.help().showAtCaret()));
    }

    private List<Command> view() {
        SettingsStore settings = shell.services().settings();
        return List.of(
                new Command(Menu.VIEW, "Larger Text", "Shortcut+Equals", () -> model.changeFontSize(1)).startingGroup(),
                new Command(Menu.VIEW, "Smaller Text", "Shortcut+Minus", () -> model.changeFontSize(-1)),
                new Command(
                        Menu.VIEW,
                        "Normal Text Size",
                        "Shortcut+0",
                        () -> settings.update(current -> current.withFontSize(Settings.DEFAULT_FONT_SIZE))));
    }

    private List<Command> go() {
        return List.of(
                onTab(Menu.GO, "Line…", "Shortcut+L", this::goToLine),
                onTab(
                        Menu.GO,
                        "Step of This Line",
                        "Shortcut+E",
                        tab -> tab.editor().showLineInPlan()),
                onTab(Menu.GO, "Next Tab", "Shortcut+Page Down", tab -> model.selectBy(1))
                        .startingGroup(),
                onTab(Menu.GO, "Previous Tab", "Shortcut+Page Up", tab -> model.selectBy(-1)));
    }

    private void goToLine(EditorTab tab) {
        shell.services()
                .dialogs()
                .askText("Go to line", "Line", "")
                .map(String::strip)
                .ifPresent(answer -> {
                    if (answer.matches("\\d{1,9}")) {
                        tab.editor().goTo(Integer.parseInt(answer), 1);
                        view.focusText();
                    } else {
                        shell.announce("\"" + answer + "\" is not a line number");
                    }
                });
    }

    private Command onText(String label, String keys, Consumer<SqlEditor> action) {
        // A text field has keys of its own for these, and does not always keep them from the menu bar.
        return onTab(Menu.EDIT, label, keys, tab -> {
            if (!(shell.stage().getScene().getFocusOwner() instanceof TextInputControl)) {
                action.accept(tab.editor());
            }
        });
    }

    private Command onTab(Menu menu, String label, String keys, Consumer<EditorTab> action) {
        return new Command(menu, label, keys, () -> view.front().ifPresent(action)).disabledWhen(noTab);
    }
}
