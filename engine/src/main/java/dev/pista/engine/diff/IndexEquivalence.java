package dev.pista.engine.diff;

import dev.pista.engine.diff.Difference.Change;
import dev.pista.engine.diff.spelling.Question;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares indexes, constraints and statistics. */
final class IndexEquivalence {
    private static final Pattern ALWAYS_TRUE = Pattern.compile("(?i)[(\\s]*true[)\\s]*");

    private final Texts texts;
    private final Equivalence.Rules rules;
    private final Schema current;
    private final Schema future;

    IndexEquivalence(Texts texts, Equivalence.Rules rules, Schema current, Schema future) {
        this.texts = texts;
        this.rules = rules;
        this.current = current;
        this.future = future;
    }

    Optional<Change> change(Index before, Index after) {
        if (!before.table().equals(after.table()) || !sameShape(withAlterable(before, after), after)) {
            return Optional.of(Change.RECREATE);
        }
        Table table = current.table(before.table());
        boolean repairable = before.parent() != null || (table != null && table.isPartitioned());
        return before.valid() || !after.valid()
                ? Equivalence.inPlaceUnless(sameSettings(before, after))
                : Optional.of(repairable ? Change.ALTER : Change.RECREATE);
    }

    Optional<Change> change(Constraint before, Constraint after) {
        boolean inPlace = before.enforced() == after.enforced()
                && sameBody((Constraint) withAlterable(before, after), after)
                && (before.deferral() == after.deferral() || after.body() instanceof Constraint.ForeignKey);
        return validity(inPlace, before.valid() || !before.enforced(), after.valid() || !after.enforced())
                .or(() -> Equivalence.inPlaceUnless(
                        before.deferral() == after.deferral() && sameSettings(before, after)));
    }

    /**
     * The index or constraint with the wanted parameters, if it takes them in place. A partition's copy of a B-tree
     * does, since it cannot be dropped alone and the change blocks nobody.
     */
    private TableMember withAlterable(TableMember before, TableMember after) {
        Index old = Indexes.parent(before) == null ? null : Indexes.of(before);
        Index wanted = old == null ? null : Indexes.of(after);
        Table table = wanted == null ? null : current.table(before.table());
        if (old == null
                || wanted == null
                || table == null
                || table.isPartitioned()
                || !old.shape().method().equals("btree")) {
            return before;
        }
        return Indexes.withShape(
                before,
                old.shape().withStorage(wanted.shape().parameters(), old.shape().tablespace()));
    }

    /** For two of the same shape. */
    private static boolean sameSettings(SchemaObject before, SchemaObject after) {
        Index old = Indexes.of(before);
        Index wanted = Indexes.of(after);
        if (old == null || wanted == null) {
            return true;
        }
        boolean same = Parameters.same(old.shape().parameters(), wanted.shape().parameters());
        for (int i = 0; same && i < wanted.shape().keys().size(); i++) {
            same = Objects.equals(
                    old.shape().keys().get(i).statistics(),
                    wanted.shape().keys().get(i).statistics());
        }
        return same;
    }

    Optional<Change> change(Statistics before, Statistics after) {
        boolean same = before.table().equals(after.table())
                && before.kinds().equals(after.kinds())
                && before.keys().size() == after.keys().size()
                && IntStream.range(0, after.keys().size())
                        .allMatch(i -> sameKey(
                                after.id(),
                                after.table(),
                                before.keys().get(i),
                                after.keys().get(i)));
        return same
                ? Equivalence.inPlaceUnless(Objects.equals(before.target(), after.target()))
                : Optional.of(Change.RECREATE);
    }

    /** A constraint can be validated in place, but only a new one can be {@code NOT VALID}. */
    Optional<Change> validity(boolean sameShape, boolean wasValid, boolean valid) {
        if (sameShape && (rules.assumeValidated() || wasValid == valid)) {
            return Optional.empty();
        }
        return Optional.of(sameShape && valid ? Change.ALTER : Change.RECREATE);
    }

    boolean sameShape(SchemaObject before, SchemaObject after) {
        if (before instanceof Index old && after instanceof Index wanted) {
            return old.unique() == wanted.unique() && sameIndex(wanted.id(), old.table(), old.shape(), wanted.shape());
        }
        return before instanceof Constraint old
                && after instanceof Constraint wanted
                && old.deferral() == wanted.deferral()
                && old.enforced() == wanted.enforced()
                && sameBody(old, wanted);
    }

    boolean sameKeys(ObjectId id, Name table, List<IndexKey> before, List<IndexKey> after) {
        boolean same = before.size() == after.size();
        for (int i = 0; same && i < after.size(); i++) {
            IndexKey old = before.get(i);
            IndexKey wanted = after.get(i);
            same = old.descending() == wanted.descending()
                    && old.nullsFirst() == wanted.nullsFirst()
                    && sameChoice(old.collation(), wanted.collation())
                    && sameChoice(old.operatorClass(), wanted.operatorClass())
                    && Parameters.same(old.operatorClassOptions(), wanted.operatorClassOptions())
                    && sameKey(id, table, old.expression(), wanted.expression());
        }
        return same;
    }

    /** The database's own tablespace is the same as none. */
    @Nullable
    String tablespace(@Nullable String declared) {
        return declared == null || declared.equals(rules.types().defaultTablespace()) ? null : declared;
    }

    private boolean sameBody(Constraint before, Constraint after) {
        ObjectId id = after.id();
        Name table = before.table();
        if (before.body() instanceof Constraint.Check old && after.body() instanceof Constraint.Check wanted) {
            return old.noInherit() == wanted.noInherit()
                    && sameExpression(id, table, old.expression(), wanted.expression());
        }
        if (before.body() instanceof Constraint.Key old && after.body() instanceof Constraint.Key wanted) {
            return old.primary() == wanted.primary()
                    && old.withoutOverlaps() == wanted.withoutOverlaps()
                    && sameIndex(id, table, old.index(), wanted.index());
        }
        if (before.body() instanceof Constraint.Exclusion old && after.body() instanceof Constraint.Exclusion wanted) {
            return old.operators().equals(wanted.operators()) && sameIndex(id, table, old.index(), wanted.index());
        }
        return before.body().equals(after.body());
    }

    private boolean sameIndex(ObjectId id, Name table, IndexShape before, IndexShape after) {
        return before.method().equals(after.method())
                && before.include().equals(after.include())
                && before.nullsNotDistinct() == after.nullsNotDistinct()
                && Parameters.same(before.parameters(), after.parameters())
                && Objects.equals(tablespace(before.tablespace()), tablespace(after.tablespace()))
                && sameKeys(id, table, before.keys(), after.keys())
                && sameExpression(id, table, stored(before.predicate()), stored(after.predicate()));
    }

    /** The server keeps nothing of {@code WHERE true}. */
    private static @Nullable Expression stored(@Nullable Expression predicate) {
        return predicate != null && ALWAYS_TRUE.matcher(predicate.sql()).matches() ? null : predicate;
    }

    private static boolean sameChoice(IndexKey.Choice before, IndexKey.Choice after) {
        if (!after.explicit() || after.name() == null || before.name() == null) {
            return before.explicit() == after.explicit();
        }
        return before.name().equals(after.name())
                || (after.name().schema().isEmpty()
                        && after.name().name().equals(before.name().name()));
    }

    private boolean sameKey(ObjectId id, Name table, Expression before, Expression after) {
        if (before.asColumn().isPresent() && after.asColumn().isPresent()) {
            return before.equals(after);
        }
        return sameExpression(id, table, before, after);
    }

    private boolean sameExpression(ObjectId id, Name table, @Nullable Expression before, @Nullable Expression after) {
        return (before == null || after == null || !keepsCastToOldType(table, before, after))
                && texts.same(
                        id, before, after, (from, to, path) -> new Question.RowExpression(from, to, table, null, path));
    }

    /** A type change leaves the casts that the server added for the old type in place, where a fresh text has none. */
    private boolean keepsCastToOldType(Name table, Expression before, Expression after) {
        Table existing = current.table(table);
        // Only a quick way out, which spares most texts the parser: the server prints every cast so.
        Table staying = existing != null && before.sql().contains("::") ? future.table(table) : null;
        for (int i = 0;
                existing != null && staying != null && i < existing.columns().size();
                i++) {
            Column column = existing.columns().get(i);
            Column wanted = Counterparts.namesake(column, i, staying, future);
            if (wanted != null
                    && !wanted.type().name().equals(column.type().name())
                    && losesCast(column, before, after)) {
                return true;
            }
        }
        return false;
    }

    private static boolean losesCast(Column column, Expression before, Expression after) {
        return after.columns().contains(column.name())
                && before.castsTo(column.type())
                && !after.castsTo(column.type());
    }
}
