package dev.pista.engine.diff;

import dev.pista.engine.diff.Difference.Change;
import dev.pista.engine.diff.spelling.Question;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares two states of a column, part by part. */
public final class ColumnEquivalence {
    private final Texts texts;
    private final Equivalence.Rules rules;
    private final Schema future;

    ColumnEquivalence(Texts texts, Equivalence.Rules rules, Schema future) {
        this.texts = texts;
        this.rules = rules;
        this.future = future;
    }

    public static boolean sameType(Column before, Column after) {
        return before.type().equals(after.type()) && Objects.equals(before.collation(), after.collation());
    }

    /** Whether the default, generation expression or identity is the same. */
    public boolean sameValue(Column before, Column after) {
        if (before.value() instanceof ColumnValue.None && after.value() instanceof ColumnValue.None) {
            return true;
        }
        ObjectId id = ObjectId.member(Kind.DEFAULT, after.table(), after.name());
        if (before.value() instanceof ColumnValue.Generated old
                && after.value() instanceof ColumnValue.Generated wanted) {
            return old.stored() == wanted.stored()
                    && texts.same(
                            id,
                            old.expression(),
                            wanted.expression(),
                            (from, to, path) ->
                                    new Question.RowExpression(from, to, after.table(), after.type(), path));
        }
        if (isDefaultOrNone(before.value()) && isDefaultOrNone(after.value())) {
            return texts.sameValue(id, before.defaultValue(), after.defaultValue(), after.type());
        }
        return before.value().equals(after.value());
    }

    /** The storage mode in effect: the column's own, or else its type's. */
    public String storage(Column column) {
        String own = column.tuning().storage();
        if (own != null) {
            return own;
        }
        TypeRef type = future.baseType(column.type());
        UserType declared = future.type(type.name());
        return type.array()
                ? "EXTENDED"
                : declared == null ? rules.types().storage(type) : declared instanceof EnumType ? "PLAIN" : "EXTENDED";
    }

    public boolean sameStorage(Column before, Column after) {
        return Objects.equals(before.tuning().storage(), after.tuning().storage())
                || storage(before).equals(storage(after));
    }

    /** Only PostgreSQL 18 keeps the name of a {@code NOT NULL}. */
    public boolean sameNotNullName(Column before, Column after) {
        return rules.majorVersion() < 18 || !after.local() || Objects.equals(before.notNullName(), after.notNullName());
    }

    Optional<Change> change(Column before, Column after) {
        boolean sameValue = sameValue(before, after);
        if (!sameValue && needsNewColumn(before.value(), after.value())) {
            return Optional.of(Change.RECREATE);
        }
        return Equivalence.inPlaceUnless(sameValue
                && sameType(before, after)
                && before.notNull() == after.notNull()
                && sameNotNullName(before, after)
                && sameTuning(before, after));
    }

    /**
     * The settings that the columns of a materialized view should have. A column that the files give none keeps its
     * own, unless storage parameters are managed.
     */
    public Map<String, Column.Tuning> settings(@Nullable View before, View after) {
        Map<String, Column.Tuning> settings = new TreeMap<>();
        if (before != null && after.materialized()) {
            before.columnSettings()
                    .forEach((column, own) ->
                            settings.put(column, rules.storageParameters() ? Column.Tuning.DEFAULT : own));
        }
        settings.putAll(after.columnSettings());
        return settings;
    }

    boolean sameSettings(View before, View after) {
        return settings(before, after).entrySet().stream()
                .allMatch(wanted -> sameTuning(
                        before.column(
                                wanted.getKey(),
                                before.columnSettings().getOrDefault(wanted.getKey(), Column.Tuning.DEFAULT)),
                        before.column(wanted.getKey(), wanted.getValue())));
    }

    private boolean sameTuning(Column before, Column after) {
        Column.Tuning old = before.tuning();
        Column.Tuning wanted = after.tuning();
        return sameStorage(before, after)
                && Objects.equals(old.compression(), wanted.compression())
                && Objects.equals(old.statistics(), wanted.statistics())
                && Parameters.same(old.options(), wanted.options())
                && old.foreignOptions().equals(wanted.foreignOptions());
    }

    private boolean needsNewColumn(ColumnValue before, ColumnValue after) {
        if (after instanceof ColumnValue.Generated wanted) {
            return !(before instanceof ColumnValue.Generated old
                    && old.stored() == wanted.stored()
                    && rules.majorVersion() >= 17);
        }
        return before instanceof ColumnValue.Generated old && !old.stored();
    }

    private static boolean isDefaultOrNone(ColumnValue value) {
        return value instanceof ColumnValue.Default || value instanceof ColumnValue.None;
    }
}
