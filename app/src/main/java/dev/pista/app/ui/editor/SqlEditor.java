package dev.pista.app.ui.editor;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Inspected;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import javafx.beans.value.ChangeListener;
import javafx.scene.control.IndexRange;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.MouseButton;
import javafx.scene.input.MouseEvent;
import org.fxmisc.richtext.CharacterHit;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.PlainTextChange;
import org.fxmisc.richtext.model.TwoDimensional.Bias;
import org.fxmisc.wellbehaved.event.EventPattern;
import org.fxmisc.wellbehaved.event.InputMap;
import org.fxmisc.wellbehaved.event.Nodes;

/** The text of one document. What is typed goes into the document, and what others do to the document shows here. */
final class SqlEditor extends CodeArea {
    private static final int LINES_ABOVE_CARET = 8;

    private final Document document;
    private final Workspace workspace;
    private final Highlighter highlighter;
    private final Gutter gutter;
    private final Consumer<Document.Change> documentListener = this::follow;
    private final ChangeListener<Inspected> findingsListener = (property, old, inspected) -> show(inspected);
    private boolean copying;

    SqlEditor(Document document, Workspace workspace, ProjectEdits edits, Background background) {
        super(document.text());
        this.document = document;
        this.workspace = workspace;
        this.highlighter = new Highlighter(this, document, background);
        this.gutter = new Gutter(
                this, this::showInPlan, line -> workspace.showInProblems().send(document.startOfLine(line)));
        getStyleClass().add("sql-editor");
        moveTo(0);
        showParagraphAtTop(0);
        setAccessibleText("Text of " + document.name());
        multiPlainChanges().subscribe(changes -> {
            changes.forEach(this::typed);
            if (getUndoManager().isPerformingAction()) {
                edits.followUndo(document);
            }
        });
        document.addListener(documentListener);
        workspace.inspectedProperty().addListener(findingsListener);
        show(workspace.inspectedProperty().get());
        Nodes.addInputMap(
                this,
                InputMap.sequence(
                        // The area would swallow this key, which is the menu bar's.
                        InputMap.ignore(EventPattern.keyPressed(KeyCode.ENTER, KeyCombination.ALT_DOWN)),
                        InputMap.consume(EventPattern.keyPressed(KeyCode.ENTER), event -> breakLine()),
                        InputMap.consume(EventPattern.keyPressed(KeyCode.TAB), event -> indent()),
                        InputMap.consume(
                                EventPattern.keyPressed(KeyCode.TAB, KeyCombination.SHIFT_DOWN),
                                event -> editLines(LineEdits::outdent))));
    }

    Highlighter highlighter() {
        return highlighter;
    }

    /** Marks what the analysis says about this document, unless the text has moved on since. */
    void show(Analysis analysis) {
        if (analysis.isCurrent(document)) {
            gutter.show(LineMark.of(analysis, document.name()));
            highlighter.underline(analysis.diagnostics());
        }
    }

    private void show(Inspected inspected) {
        if (inspected.analysis().isCurrent(document)) {
            List<Diagnostic> findings = inspected.marks(document.name());
            gutter.showFindings(LineMark.ofFindings(findings));
            highlighter.underlineFindings(findings);
        }
    }

    /** Puts the caret at a line and column, which count from 1, and brings it into sight. */
    void goTo(int line, int column) {
        int paragraph = Math.max(0, Math.min(line, getParagraphs().size()) - 1);
        moveTo(paragraph, Math.max(0, Math.min(column - 1, getParagraphLength(paragraph))));
        revealCaret();
    }

    /** Scrolls to the caret, with some lines above it, if it is out of sight. */
    void revealCaret() {
        int paragraph = getCurrentParagraph();
        if (getHeight() == 0) {
            showParagraphAtTop(Math.max(0, paragraph - LINES_ABOVE_CARET));
        } else if (getVisibleParagraphs().isEmpty()
                || paragraph <= firstVisibleParToAllParIndex()
                || paragraph >= lastVisibleParToAllParIndex()) {
            showParagraphAtTop(Math.max(0, paragraph - LINES_ABOVE_CARET));
        }
        requestFollowCaret();
    }

    /** Tells the offset of each click with Ctrl, or Command on macOS. A right click moves the caret for its menu. */
    void onShortcutClick(IntConsumer action) {
        addEventHandler(MouseEvent.MOUSE_CLICKED, click -> {
            if (click.getButton() == MouseButton.PRIMARY && click.isShortcutDown() && click.isStillSincePress()) {
                CharacterHit hit = hit(click.getX(), click.getY());
                hit.getCharacterIndex().ifPresent(onText -> action.accept(hit.getInsertionIndex()));
            }
        });
        addEventFilter(MouseEvent.MOUSE_PRESSED, press -> {
            if (press.getButton() == MouseButton.SECONDARY && getSelection().getLength() == 0) {
                moveTo(hit(press.getX(), press.getY()).getInsertionIndex());
            }
        });
    }

    void showLineInPlan() {
        showInPlan(getCurrentParagraph() + 1);
    }

    void toggleComment() {
        editLines(lines -> LineEdits.toggleComment(lines, document.isSchema() ? "--" : "#"));
    }

    @Override
    public void dispose() {
        document.removeListener(documentListener);
        workspace.inspectedProperty().removeListener(findingsListener);
        highlighter.stop();
        super.dispose();
    }

    private void showInPlan(int line) {
        workspace.showInPlan().send(document.startOfLine(line));
    }

    private void typed(PlainTextChange change) {
        if (!copying) {
            copy(() -> document.replace(change.getPosition(), change.getRemovalEnd(), change.getInserted()));
        }
    }

    private void follow(Document.Change change) {
        if (!copying) {
            copy(() -> replaceKeepingCaret(change));
        }
        highlighter.edited(change);
    }

    private void copy(Runnable edit) {
        copying = true;
        try {
            edit.run();
        } finally {
            copying = false;
        }
    }

    private void replaceKeepingCaret(Document.Change change) {
        int caret = getCaretPosition();
        int line = getCurrentParagraph() + 1;
        int column = getCaretColumn() + 1;
        replaceAsOneEdit(change.start(), change.end(), change.text());
        if (caret < change.start()) {
            moveTo(caret);
        } else if (caret >= change.end()) {
            moveTo(caret - change.end() + change.start() + change.text().length());
        } else {
            goTo(line, column);
        }
    }

    private void replaceAsOneEdit(int start, int end, String text) {
        getUndoManager().preventMerge();
        replaceText(start, end, text);
        getUndoManager().preventMerge();
    }

    private void breakLine() {
        Position start = offsetToPosition(getSelection().getStart(), Bias.Forward);
        replaceSelection("\n" + LineEdits.indentAfter(getText(start.getMajor()).substring(0, start.getMinor())));
        requestFollowCaret();
    }

    private void indent() {
        if (getSelectedText().contains("\n")) {
            editLines(LineEdits::indent);
        } else {
            replaceSelection(LineEdits.INDENT.substring(getCaretColumn() % LineEdits.INDENT.length()));
        }
    }

    /** Changes the whole lines that the selection touches. */
    private void editLines(UnaryOperator<List<String>> edit) {
        IndexRange selection = getSelection();
        int first = offsetToPosition(selection.getStart(), Bias.Forward).getMajor();
        int last = offsetToPosition(Math.max(selection.getStart(), selection.getEnd() - 1), Bias.Forward)
                .getMajor();
        int start = getAbsolutePosition(first, 0);
        int end = getAbsolutePosition(last, getParagraphLength(last));
        String edited = String.join("\n", edit.apply(List.of(getText(start, end).split("\n", -1))));
        replaceAsOneEdit(start, end, edited);
        if (selection.getLength() > 0) {
            selectRange(start, start + edited.length());
        } else {
            moveTo(Math.max(start, selection.getStart() + edited.length() - (end - start)));
        }
    }
}
