package dev.pista.app.ui.editor;

import dev.pista.app.ui.controls.CardCell;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.workflow.edit.Completions;
import java.util.List;
import java.util.Optional;
import javafx.application.Platform;
import javafx.geometry.Bounds;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.VBox;
import javafx.stage.Popup;

/** The list of what could be typed at the caret. It opens on request, and by itself after a dot or {@code pista:}. */
final class CompletionPopup extends Popup {
    /** How much of a statement is looked at on either side of the caret. */
    private static final int REACH = 20_000;

    private static final int MAX_ROWS = 9;
    private static final double ROW_HEIGHT = 24;

    private final SqlEditor editor;
    private final Document document;
    private final Workspace workspace;
    private final Background background;
    private final ListView<Completions.Proposal> list = new ListView<>();
    private int typedLength;
    private long requests;

    CompletionPopup(SqlEditor editor, Document document, Workspace workspace, Background background) {
        this.editor = editor;
        this.document = document;
        this.workspace = workspace;
        this.background = background;
        setAutoHide(true);
        setConsumeAutoHidingEvents(false);
        list.setFocusTraversable(false);
        list.setFixedCellSize(ROW_HEIGHT);
        list.setAccessibleText("Completions");
        list.setCellFactory(view -> new CardCell<>(proposal -> Lists.choice(proposal.text(), proposal.detail())));
        list.setOnMouseClicked(click -> accept());
        Label help = Labels.wrapped("");
        help.textProperty()
                .bind(list.getSelectionModel()
                        .selectedItemProperty()
                        .map(Completions.Proposal::help)
                        .orElse(""));
        help.visibleProperty().bind(help.textProperty().isNotEmpty());
        help.managedProperty().bind(help.visibleProperty());
        VBox content = new VBox(list, help);
        content.getStyleClass().addAll("popup-panel", "completion");
        getContent().add(content);
        // While it shows, it sees the window's keys before the editor does.
        addEventFilter(KeyEvent.KEY_PRESSED, this::pressed);
        editor.addEventHandler(KeyEvent.KEY_TYPED, key -> Platform.runLater(this::openAfterTrigger));
        editor.caretPositionProperty().addListener((property, old, caret) -> followCaret(caret - old));
    }

    void open() {
        if (!document.isSchema()) {
            return;
        }
        int caret = editor.getCaretPosition();
        int from = Math.max(editor.highlighter().statementStart(caret), caret - REACH);
        String text = document.text(from, Math.min(document.length(), caret + REACH));
        Schema known = workspace.knownSchema();
        long request = ++requests;
        background.run(() -> Completions.at(text, caret - from, known), found -> {
            if (request == requests) {
                typedLength = caret - from - found.start();
                offer(found.proposals());
            }
        });
    }

    private void followCaret(int moved) {
        requests++;
        typedLength += moved;
        if (isShowing() && Math.abs(moved) == 1 && typedLength >= 0) {
            Platform.runLater(this::narrow);
        } else {
            hide();
        }
    }

    /** The list stays for as long as the caret is in the word that it was opened for. */
    private void narrow() {
        if (isShowing() && beforeCaret(typedLength).matches("[\\p{L}\\p{N}_:-]*")) {
            open();
        } else {
            hide();
        }
    }

    private void openAfterTrigger() {
        if (beforeCaret("pista:".length()).matches("(?s)pista:|.*[\\p{L}\"_]\\.")) {
            open();
        }
    }

    private String beforeCaret(int length) {
        return document.text(Math.max(0, editor.getCaretPosition() - length), editor.getCaretPosition());
    }

    private void offer(List<Completions.Proposal> proposals) {
        Optional<Bounds> caret = editor.getCaretBounds();
        if (proposals.isEmpty() || caret.isEmpty() || editor.getScene() == null) {
            hide();
            return;
        }
        list.getItems().setAll(proposals);
        list.setPrefHeight(Math.min(proposals.size(), MAX_ROWS) * ROW_HEIGHT + 2);
        Lists.select(list, 0);
        if (!isShowing()) {
            setAnchorLocation(AnchorLocation.CONTENT_TOP_LEFT);
            show(editor, caret.get().getMinX() - ROW_HEIGHT, caret.get().getMaxY());
        }
    }

    private void pressed(KeyEvent key) {
        if ((key.getCode() == KeyCode.ENTER || key.getCode() == KeyCode.TAB) && !key.isShortcutDown()) {
            key.consume();
            accept();
        } else {
            Lists.moveByArrow(list, key);
        }
    }

    private void accept() {
        Completions.Proposal chosen = list.getSelectionModel().getSelectedItem();
        int caret = editor.getCaretPosition();
        hide();
        if (chosen != null) {
            editor.replaceText(caret - typedLength, caret, chosen.text());
        }
    }
}
