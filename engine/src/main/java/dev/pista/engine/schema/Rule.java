package dev.pista.engine.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rewrite rule.
 *
 * @param event {@code INSERT}, {@code UPDATE} or {@code DELETE}
 * @param actions its commands; none for {@code DO NOTHING}
 */
public record Rule(
        Name table,
        String name,
        String event,
        @Nullable Expression condition,
        boolean instead,
        List<Expression> actions,
        Firing firing)
        implements TableMember {
    public Rule {
        actions = List.copyOf(actions);
    }

    @Override
    public ObjectId id() {
        return ObjectId.member(Kind.RULE, table, name);
    }
}
