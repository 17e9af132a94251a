package dev.pista.app.ui.controls;

import dev.pista.engine.workflow.compare.SideBySide;
import dev.pista.engine.workflow.sync.Status;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javafx.geometry.Orientation;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.text.Text;
import javafx.scene.text.TextFlow;
import org.jspecify.annotations.Nullable;

/** A line of the source beside its counterpart in the target. Both wrap, and the row is as high as the higher. */
final class SideBySideRow extends Region {
    private final Region left;
    private final Region right;

    SideBySideRow(
            SideBySide.Row row,
            List<SqlStyles.Run> sourceRuns,
            List<SqlStyles.Run> targetRuns,
            SideBySideList.Layout layout) {
        boolean same = row.status() == Status.IDENTICAL;
        Region source = half(row.source(), same ? Tone.NEUTRAL : Tone.SUCCESS, row.status(), sourceRuns);
        Region target = half(row.target(), same ? Tone.NEUTRAL : Tone.DANGER, row.status(), targetRuns);
        left = layout == SideBySideList.Layout.SOURCE_THEN_TARGET ? source : target;
        right = layout == SideBySideList.Layout.SOURCE_THEN_TARGET ? target : source;
        left.getStyleClass().add("first");
        right.getStyleClass().add("second");
        getChildren().addAll(left, right);
        setAccessibleText(row.status().label() + ". " + spoken(layout.source, row.source())
                + (same ? "" : spoken(layout.target, row.target())));
    }

    @Override
    public Orientation getContentBias() {
        return Orientation.HORIZONTAL;
    }

    @Override
    protected double computePrefHeight(double width) {
        return Math.max(left.prefHeight(middle(width)), right.prefHeight(middle(width)));
    }

    @Override
    protected void layoutChildren() {
        double middle = middle(getWidth());
        left.resizeRelocate(0, 0, middle, getHeight());
        right.resizeRelocate(middle, 0, getWidth() - middle, getHeight());
    }

    private static double middle(double width) {
        return Math.floor(width / 2);
    }

    private static Region half(SideBySide.@Nullable Line line, Tone colour, Status status, List<SqlStyles.Run> runs) {
        HBox half = colour.on(new HBox());
        half.getStyleClass().addAll("toned", "half");
        if (line == null) {
            half.getStyleClass().add("absent");
            return half;
        }
        Label number =
                Labels.styled(line.number() + " " + (status == Status.IDENTICAL ? " " : status.sign()), "line-number");
        MarkedText text = new MarkedText(line, runs);
        HBox.setHgrow(text, Priority.ALWAYS);
        half.getChildren().addAll(number, text);
        return half;
    }

    private static String spoken(String role, SideBySide.@Nullable Line line) {
        return line == null ? "" : role + ": " + line.text() + " ";
    }

    /** A highlighted line with a ground behind its changed words. */
    private static final class MarkedText extends TextFlow {
        private final List<SideBySide.Span> spans;
        private final javafx.scene.shape.Path marks = new javafx.scene.shape.Path();

        MarkedText(SideBySide.Line line, List<SqlStyles.Run> runs) {
            spans = line.changed();
            getStyleClass().add("sql-text");
            setMinWidth(0);
            setPrefWidth(0);
            marks.getStyleClass().add("changed-words");
            marks.setManaged(false);
            getChildren().add(marks);
            int end = line.offset() + line.text().length();
            for (int i = firstRun(runs, line.offset());
                    i < runs.size() && runs.get(i).start() < end;
                    i++) {
                SqlStyles.Run run = runs.get(i);
                Text text = new Text(line.text()
                        .substring(
                                Math.max(run.start(), line.offset()) - line.offset(),
                                Math.min(run.end(), end) - line.offset()));
                text.getStyleClass()
                        .addAll(run.styleClass().isEmpty() ? List.of("text") : List.of("text", run.styleClass()));
                getChildren().add(text);
            }
        }

        /** The run that holds the offset. Runs cover the whole text, in order. */
        private static int firstRun(List<SqlStyles.Run> runs, int offset) {
            int found = Collections.binarySearch(
                    runs, new SqlStyles.Run(offset, offset, ""), Comparator.comparingInt(SqlStyles.Run::start));
            return found >= 0 ? found : Math.max(0, -found - 2);
        }

        @Override
        protected void layoutChildren() {
            super.layoutChildren();
            marks.getElements()
                    .setAll(spans.stream()
                            .flatMap(span -> Stream.of(rangeShape(span.start(), span.end())))
                            .toList());
        }
    }
}
