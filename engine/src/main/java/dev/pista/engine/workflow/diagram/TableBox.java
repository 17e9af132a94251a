package dev.pista.engine.workflow.diagram;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.sync.Status;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table in a diagram.
 *
 * @param alerts why a plan is risky for it, worst first
 * @param lines its columns, and then its other parts and its partitions that change
 * @param notes a few words each, such as {@code 12 partitions}
 */
public record TableBox(Name name, Status status, List<Alert> alerts, List<Line> lines, List<String> notes) {
    /**
     * A column with its type, or something else with its kind. A line for many partitions has the first one's id.
     *
     * @param references the table that a foreign key on this column leads to
     */
    public record Line(
            ObjectId id,
            String name,
            String detail,
            Status status,
            boolean primaryKey,
            @Nullable Name references) {}

    /** It is severe if clients will be blocked for long or data will be lost, and otherwise only may be. */
    public record Alert(String text, boolean severe) {}

    public TableBox {
        alerts = List.copyOf(alerts);
        lines = List.copyOf(lines);
        notes = List.copyOf(notes);
    }

    public ObjectId id() {
        return ObjectId.of(Kind.TABLE, name);
    }

    public boolean isChanged() {
        return status != Status.IDENTICAL || !alerts.isEmpty();
    }

    public boolean isSevere() {
        return alerts.stream().anyMatch(Alert::severe);
    }

    TableBox noting(String note) {
        return new TableBox(
                name,
                status,
                alerts,
                lines,
                Stream.concat(notes.stream(), Stream.of(note)).toList());
    }

    /** Saying that one line is left out would take as much room as the line. */
    TableBox keeping(Predicate<Line> wanted) {
        List<Line> kept = lines.stream().filter(wanted).toList();
        int hidden = lines.size() - kept.size();
        return hidden < 2
                ? this
                : new TableBox(name, status, alerts, kept, notes).noting("… " + Words.number(hidden) + " more");
    }
}
