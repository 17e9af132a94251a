package dev.pista.engine.diff.spelling;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a text in the database means the same as a declared one. Names outside the two texts are the declared ones,
 * while the current text still has the names from before the renames.
 */
public sealed interface Question {
    /** The path that the declared text was written for. */
    List<String> searchPath();

    @Nullable
    Object current();

    @Nullable
    Object declared();

    /** The commonest cases, in which the texts plainly mean the same as long as nothing is renamed. */
    default boolean isObvious() {
        return TokenProof.isObvious(this);
    }

    /** A default of a column, domain or parameter. A null text stands for no default, to compare with {@code NULL}. */
    record Value(@Nullable Expression current, @Nullable Expression declared, TypeRef type, List<String> searchPath)
            implements Question {}

    /**
     * An expression over the columns of a relation: a check, an index key or predicate, a policy, a row filter.
     *
     * @param type what it is assigned to, for a generated column
     */
    record RowExpression(
            Expression current,
            Expression declared,
            Name relation,
            @Nullable TypeRef type,
            List<String> searchPath) implements Question {
        /** Written out for speed, as in {@link dev.pista.engine.schema.ObjectId}. */
        @Override
        public int hashCode() {
            return 31 * relation.hashCode() + declared.hashCode();
        }
    }

    /** A domain's check, over {@code VALUE}. */
    record DomainCheck(Expression current, Expression declared, TypeRef base, List<String> searchPath)
            implements Question {}

    /** The condition of a trigger or rule, over {@code NEW} and {@code OLD}. */
    record Condition(Expression current, Expression declared, Name relation, List<String> searchPath)
            implements Question {}

    /** One command of a rule, over {@code NEW} and {@code OLD}. */
    record RuleAction(Expression current, Expression declared, Name relation, List<String> searchPath)
            implements Question {}

    record PartitionBound(Expression current, Expression declared, Name parent, List<String> searchPath)
            implements Question {}

    /** The query and the column names of a view. */
    record ViewQuery(View current, View declared, List<String> searchPath) implements Question {
        /** The name is enough, and spares going through both views. */
        @Override
        public int hashCode() {
            return declared.name().hashCode();
        }
    }

    /** Two SQL-standard bodies of one signature. */
    record RoutineBody(Routine current, Routine declared, List<String> searchPath) implements Question {}
}
