package dev.pista.app.ui.controls;

import dev.pista.engine.workflow.compare.SideBySide;
import java.util.List;
import javafx.application.Platform;
import javafx.collections.FXCollections;
import javafx.scene.control.ListView;

/** Two definitions of an object, line by line. One list holds both, so they stay aligned and scroll as one. */
public final class SideBySideList extends ListView<SideBySide.Row> {

    /** Which side stands on the left, and what the two are called. */
    public enum Layout {
        SOURCE_THEN_TARGET("Source", "Target", 4),
        /** The source is what the object will be. */
        BEFORE_THEN_AFTER("After", "Before", 1);

        final String source;
        final String target;

        /** How many lines stay in sight above the one that is revealed. Narrow halves wrap their lines, and so have room for fewer. */
        private final int linesAbove;

        Layout(String source, String target, int linesAbove) {
            this.linesAbove = linesAbove;
            this.source = source;
            this.target = target;
        }
    }

    private final int linesAbove;
    private SideBySide texts = SideBySide.of("", "");
    private List<SqlStyles.Run> sourceRuns = List.of();
    private List<SqlStyles.Run> targetRuns = List.of();

    public SideBySideList(Layout layout) {
        linesAbove = layout.linesAbove;
        getStyleClass().add("definitions");
        setAccessibleText("The definitions, line by line");
        setCellFactory(list -> new CardCell<>(row -> new SideBySideRow(row, sourceRuns, targetRuns, layout)));
        // A list whose rows differ in height loses its place when another pane takes some of its room.
        heightProperty().addListener((property, before, now) -> Platform.runLater(this::revealSelected));
    }

    public SideBySide texts() {
        return texts;
    }

    public void setTexts(SideBySide others) {
        texts = others;
        sourceRuns = SqlStyles.runs(texts.source());
        targetRuns = SqlStyles.runs(texts.target());
        setItems(FXCollections.observableList(texts.rows()));
    }

    /** Selects the first differing line that has the name or, if it is empty, the first that differs. */
    public void reveal(String name) {
        getSelectionModel().clearAndSelect(texts.rowOf(name));
        revealSelected();
    }

    private void revealSelected() {
        int row = getSelectionModel().getSelectedIndex();
        // Near the top, the line that names the object stays in sight.
        scrollTo(row < 2 * linesAbove ? 0 : row - linesAbove);
    }
}
