package dev.pista.app.ui.editor;

import dev.pista.app.ui.controls.Labels;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.text.Text;
import org.fxmisc.richtext.CodeArea;
import org.jspecify.annotations.Nullable;

/** The line numbers, and beside them the marks of the plan's steps, of mistakes and of findings. */
final class Gutter {
    private static final int MIN_DIGITS = 3;

    private final CodeArea area;
    private final IntConsumer markClicked;
    private final IntConsumer findingClicked;
    private Map<Integer, LineMark> marks = Map.of();
    private Map<Integer, LineMark> findings = Map.of();
    private int digits;

    Gutter(CodeArea area, IntConsumer markClicked, IntConsumer findingClicked) {
        this.area = area;
        this.markClicked = markClicked;
        this.findingClicked = findingClicked;
        area.multiPlainChanges().subscribe(changes -> {
            if (digitsNeeded() != digits) {
                Platform.runLater(this::redraw);
            }
        });
        redraw();
    }

    void show(Map<Integer, LineMark> others) {
        if (!others.equals(marks)) {
            marks = others;
            redraw();
        }
    }

    void showFindings(Map<Integer, LineMark> others) {
        if (!others.equals(findings)) {
            findings = others;
            redraw();
        }
    }

    private int digitsNeeded() {
        return Math.max(MIN_DIGITS, String.valueOf(area.getParagraphs().size()).length());
    }

    private void redraw() {
        digits = digitsNeeded();
        Map<Integer, LineMark> shown = new HashMap<>(marks);
        findings.forEach((line, mark) -> shown.merge(line, mark, LineMark::and));
        area.setParagraphGraphicFactory(paragraph -> entry(paragraph + 1, shown.get(paragraph + 1)));
    }

    private Node entry(int line, @Nullable LineMark mark) {
        String text = String.valueOf(line);
        Text number = new Text(" ".repeat(Math.max(0, digits - text.length())) + text);
        number.getStyleClass().add("line-number");
        HBox entry = new HBox(number);
        entry.getStyleClass().add("gutter");
        if (mark != null) {
            StackPane slot = new StackPane(mark.sign().icon());
            slot.getStyleClass().add("line-mark");
            slot.setAccessibleText("Line " + line + ": " + mark.text());
            slot.setOnMouseClicked(
                    click -> (mark.sign() == LineMark.Sign.FINDING ? findingClicked : markClicked).accept(line));
            Tooltip.install(slot, Labels.tooltip(mark.text()));
            entry.getChildren().add(slot);
            entry.getStyleClass().add("marked");
        }
        return entry;
    }
}
