package dev.pista.app.ui.editor;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.search.SearchControls;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.IndexRange;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.util.Duration;
import org.kordamp.ikonli.feather.Feather;

/** Find and replace, above the text. */
final class FindBar extends GridPane {
    private final SqlEditor editor;
    private final FindViewModel model;
    private final TextField query = SearchControls.field("Find");
    private final BooleanProperty replacing = new SimpleBooleanProperty();
    private final PauseTransition afterEdit = new PauseTransition(Duration.millis(200));

    FindBar(SqlEditor editor, FindViewModel model) {
        this.editor = editor;
        this.model = model;
        getStyleClass().add("find-bar");
        setVisible(false);
        managedProperty().bind(visibleProperty());
        addFindRow();
        addReplaceRow();
        model.matchesProperty().addListener((property, old, matches) -> markMatches());
        model.queryProperty()
                .addListener((property, old, text) ->
                        select(model.next(editor.getSelection().getStart())));
        afterEdit.setOnFinished(event -> {
            model.search();
            markMatches();
        });
        editor.multiPlainChanges().filter(changes -> isVisible()).subscribe(changes -> afterEdit.playFromStart());
        Stream.of(this, editor)
                .forEach(node -> node.addEventHandler(KeyEvent.KEY_PRESSED, key -> {
                    if (key.getCode() == KeyCode.ESCAPE && isVisible()) {
                        close();
                    }
                }));
    }

    /** Shows the bar, with the selected text as what to find. */
    void open(boolean withReplace) {
        String selected = editor.getSelectedText();
        replacing.set(withReplace);
        setVisible(true);
        if (!selected.isEmpty()
                && !selected.contains("\n")
                && !model.regexProperty().get()) {
            query.setText(selected);
        }
        model.search();
        markMatches();
        query.requestFocus();
        query.selectAll();
    }

    void next() {
        select(model.next(editor.getSelection().getEnd()));
    }

    void previous() {
        select(model.previous(editor.getSelection().getStart()));
    }

    private void close() {
        setVisible(false);
        markMatches();
        editor.requestFocus();
    }

    private void addFindRow() {
        query.textProperty().bindBidirectional(model.queryProperty());
        query.addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.ENTER && !key.isShortcutDown()) {
                key.consume();
                if (key.isShiftDown()) {
                    previous();
                } else {
                    next();
                }
            }
        });
        Label status = Labels.styled("", Styles.TEXT_MUTED, "find-status");
        status.textProperty().bind(model.statusProperty());
        HBox controls = new HBox(
                status,
                Buttons.icon(Feather.ARROW_UP, "Previous match", this::previous),
                Buttons.icon(Feather.ARROW_DOWN, "Next match", this::next),
                Buttons.icon(Feather.X, "Close (Esc)", this::close));
        controls.getChildren()
                .addAll(
                        0,
                        SearchControls.options(
                                model.matchCaseProperty(), model.wholeWordsProperty(), model.regexProperty()));
        add(query, 0, 0);
        add(controls, 1, 0);
        setHgrow(query, Priority.ALWAYS);
    }

    private void addReplaceRow() {
        TextField replacement = SearchControls.field("Replace with");
        replacement.textProperty().bindBidirectional(model.replacementProperty());
        replacement.setOnAction(event -> replace());
        HBox buttons = new HBox(
                Buttons.text("Replace", this::replace, Styles.SMALL),
                Buttons.text("Replace all", model::replaceAll, Styles.SMALL));
        addRow(1, replacement, buttons);
        // Tab goes from one field to the other, ahead of the options.
        getChildren().remove(replacement);
        getChildren().add(1, replacement);
        for (Node node : List.of(replacement, buttons)) {
            node.visibleProperty().bind(replacing);
            node.managedProperty().bind(replacing);
            setMargin(node, new Insets(4, 0, 0, 0));
        }
    }

    private void replace() {
        IndexRange selection = editor.getSelection();
        select(model.next(model.replace(new FindViewModel.Match(selection.getStart(), selection.getEnd()))));
    }

    private void select(Optional<FindViewModel.Match> match) {
        match.ifPresent(found -> {
            editor.selectRange(found.start(), found.end());
            editor.revealCaret();
        });
    }

    private void markMatches() {
        editor.highlighter().markMatches(isVisible() ? model.matchesProperty().get() : List.of());
    }
}
