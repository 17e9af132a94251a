package dev.pista.engine.plan.steps;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.TableMember;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a column gets a new type or expression, PostgreSQL makes its indexes, constraints and statistics again from
 * their stored text. This tells which of them would not come out as declared.
 */
record RemadeMembers(PlanDraft draft) {
    /** PostgreSQL forgets a statistics target, and the names of partitions' copies. */
    boolean losesSettings(SchemaObject object) {
        if (object instanceof Statistics statistics) {
            return statistics.target() != null;
        }
        return object instanceof TableMember original
                && Indexes.parent(original) == null
                && IndexCopies.all(original, draft.current).stream()
                        .anyMatch(copy -> draft.declared.schema().has(copy.id())
                                && !copy.id()
                                        .name()
                                        .equals(Indexes.generatedName(original, copy.table(), name -> false)));
    }

    boolean getsOtherCasts(ObjectId column, SchemaObject object) {
        return draft.current.get(column) instanceof Column before
                && (keepsCastToBase(before, object)
                        || losesCast(before, draft.declared.schema().get(object.id())));
    }

    /** The server prints a domain's column with a cast to its base type. */
    private boolean keepsCastToBase(Column column, SchemaObject object) {
        if (!(draft.current.type(column.type().name()) instanceof Domain domain)
                || !draft.changes.rebuilds(domain.id())) {
            return false;
        }
        Index index = Indexes.of(object);
        return index != null ? index.shape().hasExpressions() : object instanceof Constraint;
    }

    /** The server stores no cast of a column to its own type. It adds the one from varchar to text by itself. */
    private boolean losesCast(Column before, @Nullable SchemaObject declared) {
        return draft.future.get(before.id()) instanceof Column after
                && !before.type().name().equals(after.type().name())
                && !(before.type().isBuiltIn("text") && after.type().isBuiltIn("character varying"))
                && expressions(declared).anyMatch(text -> text.castsColumnTo(before.name(), before.type()));
    }

    private static Stream<Expression> expressions(@Nullable SchemaObject object) {
        Index index = object == null ? null : Indexes.of(object);
        if (index != null) {
            return Stream.concat(
                    index.shape().keys().stream().map(IndexKey::expression),
                    Stream.ofNullable(index.shape().predicate()));
        } else if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Check check) {
            return Stream.of(check.expression());
        }
        return object instanceof Statistics statistics ? statistics.keys().stream() : Stream.empty();
    }
}
