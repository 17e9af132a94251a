package dev.pista.app.ui.editor;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.LayoutIsland;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Documents;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Tab;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;
import org.fxmisc.flowless.VirtualizedScrollPane;
import org.kordamp.ikonli.feather.Feather;

/** One document's editor, with the bars above it. */
final class EditorTab extends Tab {
    private final Document document;
    private final SqlEditor editor;
    private final FindBar findBar;
    private final CompletionPopup completion;
    private final HoverHelp help;

    EditorTab(Document document, Shell shell) {
        this.document = document;
        this.editor = new SqlEditor(
                document, shell.workspace(), shell.edits(), shell.services().background());
        this.findBar = new FindBar(editor, new FindViewModel(document));
        this.completion = new CompletionPopup(
                editor, document, shell.workspace(), shell.services().background());
        this.help = new HoverHelp(editor);
        String fileName = String.valueOf(document.path().getFileName());
        textProperty().bind(document.dirtyProperty().map(dirty -> dirty ? fileName + " •" : fileName));
        setTooltip(Labels.tooltip(document.path().toString()));
        BorderPane content = new BorderPane(new LayoutIsland(new VirtualizedScrollPane<>(editor)));
        content.setTop(new VBox(conflictBanner(shell.workspace().documents()), unsavedSettingsBanner(), findBar));
        setContent(content);
    }

    private Node unsavedSettingsBanner() {
        return new Banner(Feather.INFO, Tone.NEUTRAL, "These settings take effect when the file is saved.")
                .shownWhen(document.dirtyProperty().map(dirty -> dirty && !document.isSchema()));
    }

    private Node conflictBanner(Documents documents) {
        ObservableValue<Boolean> deleted = document.conflictProperty().isEqualTo(Document.Conflict.DELETED_ON_DISK);

        Button theirs = Buttons.text("", () -> documents.discardEdits(document), Styles.SMALL);
        theirs.textProperty().bind(deleted.map(gone -> gone ? "Discard my edits" : "Load from disk"));
        Button mine = Buttons.text(
                "",
                () -> {
                    if (deleted.getValue()) {
                        documents.save(List.of(document), saved -> {});
                    } else {
                        document.keepEdits();
                    }
                },
                Styles.SMALL);
        mine.textProperty().bind(deleted.map(gone -> gone ? "Save it again" : "Keep my edits"));
        Banner banner = new Banner(Feather.ALERT_TRIANGLE, Tone.WARNING, "", theirs, mine);
        banner.textProperty()
                .bind(deleted.map(gone -> gone
                        ? "This file is no longer among the project's files on disk. Your edits are not saved."
                        : "This file changed on disk while you had unsaved edits."));
        return banner.shownWhen(document.conflictProperty().isNotEqualTo(Document.Conflict.NONE));
    }

    Document document() {
        return document;
    }

    SqlEditor editor() {
        return editor;
    }

    FindBar findBar() {
        return findBar;
    }

    CompletionPopup completion() {
        return completion;
    }

    HoverHelp help() {
        return help;
    }

    void dispose() {
        textProperty().unbind();
        editor.dispose();
    }
}
