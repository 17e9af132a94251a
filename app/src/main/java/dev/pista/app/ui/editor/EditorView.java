package dev.pista.app.ui.editor;

import dev.pista.app.ui.controls.CommandItems;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.search.Search;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.SettingsStore;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.text.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.collections.ListChangeListener;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TabPane;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;

/** The tabs of the editor. */
public final class EditorView extends StackPane {
    private final Shell shell;
    private final EditorViewModel model;
    private final Search search;
    private final TabPane tabPane = new TabPane();
    private final Map<Document, EditorTab> tabs = new HashMap<>();
    private final Label caretPlace = new Label();
    private final List<Command> editCommands;

    public EditorView(Shell shell, EditorViewModel model, Search search) {
        this.search = search;
        this.shell = shell;
        this.model = model;
        shell.addStylesheet(EditorView.class, "editor.css");
        shell.addStatusItem(caretPlace);
        caretPlace
                .visibleProperty()
                .bind(shell.viewProperty()
                        .isEqualTo(Shell.View.EDIT)
                        .and(model.selectedProperty().isNotNull()));
        caretPlace.managedProperty().bind(caretPlace.visibleProperty());
        tabPane.getStyleClass().add("pane-tabs");
        tabPane.setTabClosingPolicy(TabPane.TabClosingPolicy.ALL_TABS);
        tabPane.setTabDragPolicy(TabPane.TabDragPolicy.REORDER);
        tabPane.setAccessibleText("Open files");
        tabPane.setFocusTraversable(false);
        tabPane.visibleProperty().bind(Bindings.isNotEmpty(model.tabs()));
        Node none = Placeholder.empty(
                Feather.FILE_TEXT, "No file is open", "Choose one on the left, or go to an object by its name.");
        none.visibleProperty().bind(tabPane.visibleProperty().not());
        getChildren().addAll(none, tabPane);
        followModel();
        followWorkspace(shell.workspace());
        followFontSize(shell.services().settings());
        editCommands = new EditorCommands(shell, model, this, search).register();
    }

    /** Gives the keyboard to the text in front, and says whether there is one. */
    public boolean focusText() {
        front().ifPresent(tab -> tab.editor().requestFocus());
        return front().isPresent();
    }

    Optional<EditorTab> front() {
        return Optional.ofNullable(tabs.get(model.selectedProperty().get()));
    }

    private void followModel() {
        model.tabs().addListener((ListChangeListener<Document>) change -> {
            while (change.next()) {
                change.getRemoved().forEach(this::removeTab);
                change.getAddedSubList().forEach(this::addTab);
            }
        });
        tabPane.getSelectionModel()
                .selectedItemProperty()
                .addListener((property, old, tab) ->
                        model.selectedProperty().set(tab instanceof EditorTab front ? front.document() : null));
        model.selectedProperty().addListener((property, old, document) -> front().ifPresent(this::bringToFront));
    }

    private void followWorkspace(Workspace workspace) {
        workspace
                .analysisProperty()
                .addListener((property, old, analysis) ->
                        front().ifPresent(tab -> tab.editor().show(analysis)));
        workspace.revealInEditor().listen(position -> reveal(workspace, position));
        workspace
                .showInEditor()
                .listen(position -> workspace.documents().named(position.file()).ifPresent(document -> {
                    shell.show(Shell.View.EDIT);
                    model.open(document);
                    front().ifPresent(tab -> tab.editor().goTo(position.line(), position.column()));
                    focusText();
                }));
    }

    private void reveal(Workspace workspace, Position position) {
        workspace.documents().named(position.file()).ifPresent(document -> {
            Node focused = getScene().getFocusOwner();
            model.open(document);
            front().ifPresent(tab -> tab.editor().goTo(position.line(), position.column()));
            Optional.ofNullable(focused).ifPresent(node -> Platform.runLater(node::requestFocus));
        });
    }

    private void followFontSize(SettingsStore settings) {
        Consumer<Integer> use = size -> getStylesheets()
                .setAll("data:text/css,.styled-text-area.code-area.sql-editor{-fx-font-size:" + size + "px;}");
        use.accept(settings.get().fontSize());
        settings.property().addListener((property, old, changed) -> {
            if (old.fontSize() != changed.fontSize()) {
                use.accept(changed.fontSize());
            }
        });
    }

    private void addTab(Document document) {
        EditorTab tab = new EditorTab(document, shell);
        tab.setOnCloseRequest(request -> {
            request.consume();
            model.close(document);
        });
        tab.editor().caretPositionProperty().addListener((property, old, caret) -> showCaretPlace(tab.editor()));
        CommandItems.offerOnRightClick(tab.editor(), editCommands);
        tab.editor().onShortcutClick(offset -> search.resolve(document.name(), offset, search::goTo));
        tabs.put(document, tab);
        tabPane.getTabs().add(tab);
    }

    private void removeTab(Document document) {
        EditorTab tab = tabs.remove(document);
        if (tab != null) {
            tabPane.getTabs().remove(tab);
            tab.dispose();
        }
    }

    private void bringToFront(EditorTab tab) {
        tabPane.getSelectionModel().select(tab);
        tab.editor().show(shell.workspace().analysisProperty().get());
        showCaretPlace(tab.editor());
        // A new tab's content joins the scene with the next layout.
        Platform.runLater(() -> {
            tabPane.applyCss();
            focusText();
        });
    }

    private void showCaretPlace(SqlEditor editor) {
        caretPlace.setText("Line " + (editor.getCurrentParagraph() + 1) + ", column " + (editor.getCaretColumn() + 1));
    }
}
