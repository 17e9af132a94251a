package dev.pista.engine.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trigger. A partition's clones of its parent's triggers are not listed.
 *
 * @param timing {@code BEFORE}, {@code AFTER} or {@code INSTEAD OF}
 * @param events in the order {@code INSERT}, {@code DELETE}, {@code UPDATE}, {@code TRUNCATE}
 * @param columns those of {@code UPDATE OF}, as written
 * @param arguments as the strings that the function receives
 * @param constraint set for a constraint trigger
 */
public record Trigger(
        Name table,
        String name,
        String timing,
        List<String> events,
        List<String> columns,
        boolean forEachRow,
        @Nullable String oldTable,
        @Nullable String newTable,
        @Nullable Expression condition,
        Name function,
        List<String> arguments,
        @Nullable AsConstraint constraint,
        Firing firing)
        implements TableMember {
    public Trigger {
        events = List.copyOf(events);
        columns = List.copyOf(columns);
        arguments = List.copyOf(arguments);
    }

    public record AsConstraint(Deferral deferral, @Nullable Name from) {}

    @Override
    public ObjectId id() {
        return ObjectId.member(Kind.TRIGGER, table, name);
    }
}
