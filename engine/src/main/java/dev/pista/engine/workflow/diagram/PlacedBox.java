package dev.pista.engine.workflow.diagram;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's box with its place, and with its texts as they are printed: a title, and below it one row for everything else. */
public record PlacedBox(TableBox table, String title, List<Row> rows, Area area) {
    static final double FONT_SIZE = 12;
    static final double TITLE_HEIGHT = 26;
    static final double ROW_HEIGHT = 18;
    static final double PADDING = 8;
    /** Where a row's name starts, after its mark. */
    static final double INDENT = 26;

    private static final int MOST_CHARS = 36;
    private static final int MOST_TITLE_CHARS = 64;
    private static final double LEAST_WIDTH = 150;

    /** It shows an alert, a line or a note. */
    record Row(
            String name,
            String detail,
            TableBox.@Nullable Line line,
            TableBox.@Nullable Alert alert,
            boolean pointsAway) {}

    /** At the origin. A column that references a table to which no line leads names that table instead. */
    static PlacedBox of(TableBox table, Diagram diagram, Set<Name> joined) {
        List<Row> rows = new ArrayList<>();
        table.alerts().forEach(alert -> rows.add(new Row(alert.text(), "", null, alert, false)));
        for (TableBox.Line line : table.lines()) {
            Name away = line.references() == null || joined.contains(line.references()) ? null : line.references();
            boolean pointsAway = away != null && line.status() != Status.CHANGED;
            String detail = away != null && pointsAway ? "→ " + diagram.label(away) : line.detail();
            rows.add(new Row(
                    Monospace.fit(line.name(), MOST_CHARS), Monospace.fit(detail, MOST_CHARS), line, null, pointsAway));
        }
        table.notes().forEach(note -> rows.add(new Row(Monospace.fit(note, MOST_TITLE_CHARS), "", null, null, false)));
        String title = Monospace.fit(diagram.label(table.name()), MOST_TITLE_CHARS);
        double width = 2 * PADDING
                + Monospace.width(
                        title
                                + (table.status() == Status.IDENTICAL
                                        ? ""
                                        : " " + table.status().label()),
                        FONT_SIZE);
        for (Row row : rows) {
            width = Math.max(width, INDENT + PADDING + Monospace.width(row.name + "  " + row.detail, FONT_SIZE));
        }
        return new PlacedBox(
                table,
                title,
                rows,
                new Area(0, 0, Math.ceil(Math.max(LEAST_WIDTH, width)), TITLE_HEIGHT + ROW_HEIGHT * rows.size() + 4));
    }

    PlacedBox moved(Point shift) {
        return new PlacedBox(table, title, rows, area.plus(shift));
    }

    Area rowArea(int index) {
        return new Area(area.x(), area.y() + TITLE_HEIGHT + ROW_HEIGHT * index, area.width(), ROW_HEIGHT);
    }

    /** The height at which a link meets the column's row, or the title if there is no such row. */
    double heightOf(String column) {
        for (int i = 0; i < rows.size(); i++) {
            TableBox.Line line = rows.get(i).line;
            if (line != null && line.id().kind() == Kind.COLUMN && line.name().equals(column)) {
                return rowArea(i).middle().y();
            }
        }
        return area.y() + TITLE_HEIGHT / 2;
    }

    /** The texts that lead somewhere: the table's name, each line's name, and each table that a line points to. */
    public List<Anchor> anchors() {
        List<Anchor> anchors = new ArrayList<>();
        anchors.add(new Anchor(
                table.name(),
                table.id(),
                false,
                new Area(area.x() + PADDING, area.y() + 4, Monospace.width(title, FONT_SIZE), ROW_HEIGHT)));
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            double top = rowArea(i).y();
            if (row.line != null) {
                anchors.add(new Anchor(
                        table.name(),
                        row.line.id(),
                        false,
                        new Area(area.x() + INDENT, top, Monospace.width(row.name, FONT_SIZE), ROW_HEIGHT)));
                if (row.pointsAway) {
                    double width = Monospace.width(row.detail, FONT_SIZE);
                    Name target = requireNonNull(row.line.references());
                    anchors.add(new Anchor(
                            target,
                            ObjectId.of(Kind.TABLE, target),
                            true,
                            new Area(area.right() - PADDING - width, top, width, ROW_HEIGHT)));
                }
            }
        }
        return anchors;
    }

    /** A text that names a table or a part of one. A reference names a table that is drawn elsewhere, if at all. */
    public record Anchor(Name table, ObjectId object, boolean reference, Area area) {}
}
