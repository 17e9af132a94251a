package dev.pista.app.ui.controls;

import javafx.scene.control.TextArea;

/** A message of any length, such as a server's error, to read and copy. It scrolls rather than grows. */
public final class ReportText extends TextArea {
    private static final int MOST_ROWS = 6;
    private static final int CHARS_PER_ROW = 70;

    public ReportText(String text) {
        super(text);
        getStyleClass().add("report-text");
        setEditable(false);
        setWrapText(true);
        setPrefColumnCount(10);
        setPrefRowCount(Math.min(
                MOST_ROWS,
                text.lines().mapToInt(line -> 1 + line.length() / CHARS_PER_ROW).sum()));
        setMinHeight(USE_PREF_SIZE);
    }
}
