package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.rewrite.RowMapping;
import dev.pista.engine.plan.rewrite.Shadow;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.TypeRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the new table of an online rewrite from the declared schema, and where its values come from. */
final class ShadowDesign {
    private final PlanDraft draft;
    private final RewrittenTable table;
    private final Set<ObjectId> staying;
    private final Map<String, ColumnClause.ChangeType> conversions = new LinkedHashMap<>();
    private final Set<String> serials = new TreeSet<>();

    /**
     * Takes the conversions from the plain plan.
     *
     * @param replaced the actions that the copy stands for
     * @param staying what the files omit, and may not be dropped
     */
    ShadowDesign(PlanDraft draft, RewrittenTable table, List<Action> replaced, Set<ObjectId> staying) {
        this.draft = draft;
        this.table = table;
        this.staying = staying;
        for (Action action : replaced) {
            if (action instanceof ObjectAction.MoveRows move) {
                move.converted().forEach(this::note);
            } else if (action instanceof ColumnClause.ChangeType change) {
                note(change);
            } else if (action instanceof ColumnClause.AddColumn add && add.serial()) {
                serials.add(add.column().name());
            } else if (action instanceof ObjectAction.CreateTable create) {
                serials.addAll(create.serials());
            }
        }
    }

    private void note(ColumnClause.ChangeType change) {
        if (table.oldRoot().column(change.column().name()).isPresent()) {
            conversions.put(change.column().name(), change);
        }
    }

    Collection<ColumnClause.ChangeType> conversions() {
        return conversions.values();
    }

    Shadow shadow() {
        List<RowMapping.Value> values = table.newRoot().columns().stream()
                .map(this::value)
                .filter(Objects::nonNull)
                .map(this::inCopy)
                .toList();
        RowMapping rows = new RowMapping(table.oldRoot(), values, key(values), label());
        return Shadow.of(
                table.before(),
                table.after().stream().map(this::whileCopying).map(this::inCopy).toList(),
                serials,
                members().stream().filter(ShadowDesign::isValid).toList(),
                rows,
                searchPath());
    }

    /** The checks that the rows need not meet, which the new table gets in the swap. */
    List<TableMember> unvalidated() {
        return members().stream().filter(member -> !isValid(member)).toList();
    }

    private <T> T inCopy(T part) {
        return new EarlyEnums(draft).inCopyOf(table.name(), part);
    }

    private static boolean isValid(TableMember member) {
        return !(member instanceof Constraint check) || check.valid();
    }

    /** The columns of a partition follow its root's, even if the files do not declare the partition. */
    List<Column> columns(Table wanted) {
        Map<String, Column> columns = new LinkedHashMap<>();
        wanted.columns().stream()
                .filter(own -> table.newRoot().column(own.name()).isPresent())
                .forEach(own -> columns.put(own.name(), own));
        for (Column root : table.newRoot().columns()) {
            if (!columns.containsKey(root.name())
                    || (!draft.declared.schema().has(wanted.id()) && draft.changes.get(root.id()) != null)) {
                Column inherited = root.placed(wanted.name(), false);
                columns.put(
                        root.name(),
                        root.value() instanceof ColumnValue.Identity
                                ? inherited.withValue(ColumnValue.NONE)
                                : inherited);
            }
        }
        return List.copyOf(columns.values());
    }

    /** Row security stays as it was, unless the table counts as new. The usual steps change it afterwards. */
    private Table whileCopying(Table wanted) {
        Table old = draft.isNew(wanted.name()) ? null : draft.current.table(wanted.name());
        boolean root = wanted.name().equals(table.name());
        return new Table(
                wanted.name(),
                columns(wanted).stream()
                        .map(column -> column.withValue(valueWhileCopying(column, root)))
                        .toList(),
                wanted.partitionKey(),
                wanted.partition(),
                List.of(),
                wanted.ofType(),
                draft.equivalence.effective(
                        requireNonNullElse(draft.current.table(wanted.name()), wanted)
                                .storage(),
                        wanted.storage(),
                        false),
                old == null ? Table.RowSecurity.OFF : old.rowSecurity(),
                wanted.replicaIdentity(),
                null);
    }

    private ColumnValue valueWhileCopying(Column column, boolean root) {
        Column old = table.oldRoot().column(column.name()).orElse(null);
        if (column.value() instanceof ColumnValue.Generated) {
            return column.value();
        } else if (!root) {
            return ColumnValue.NONE;
        } else if (old == null) {
            return backfill(column)
                    .map(value -> readsColumns(column, value) ? ColumnValue.NONE : new ColumnValue.Default(value))
                    .orElse(column.value());
        } else if (old.value() instanceof ColumnValue.Identity before
                && column.value() instanceof ColumnValue.Identity after) {
            // The usual step changes the options, since that may have to restart the counter.
            return draft.isNew(table.name())
                    ? after
                    : new ColumnValue.Identity(
                            before.always(),
                            before.sequence(),
                            before.options().retyped(after.options().type()));
        }
        return ColumnValue.NONE;
    }

    private Optional<Expression> backfill(Column column) {
        return draft.declared.hint(column.id(), Directive.Backfill.class).map(Directive.Backfill::expression);
    }

    private boolean readsColumns(Column column, Expression value) {
        boolean reads = false;
        for (String name : value.columns()) {
            Column old = table.oldRoot().column(name).orElse(null);
            if (old == null ? table.newRoot().column(name).isPresent() : isVirtual(old)) {
                throw table.declined("the value of " + column.id().label() + " reads " + quote(name)
                        + ", which the old table does not store. Give that column its values in an earlier apply");
            }
            reads |= old != null;
        }
        return reads;
    }

    private static boolean isVirtual(Column column) {
        return column.value() instanceof ColumnValue.Generated generated && !generated.stored();
    }

    /** Null for a column that the new table fills by itself. */
    private RowMapping.@Nullable Value value(Column column) {
        Column old = table.oldRoot().column(column.name()).orElse(null);
        if (column.value() instanceof ColumnValue.Generated) {
            return null;
        } else if (old == null) {
            return backfill(column)
                    .filter(value -> readsColumns(column, value))
                    .map(value -> new RowMapping.Value(column, value.sql(), RowMapping.Value.Origin.COMPUTED, null))
                    .orElse(null);
        } else if (isVirtual(old)) {
            throw table.declined(
                    "its virtual column " + quote(old.name()) + " becomes a plain one. Add a new column with"
                            + " -- pista:backfill and the same expression instead");
        }
        ColumnClause.ChangeType change = conversions.get(column.name());
        if (change == null) {
            return new RowMapping.Value(column, quote(column.name()), RowMapping.Value.Origin.KEPT, null);
        }
        Expression using = requireNonNullElse(change.using(), Expression.column(column.name()));
        readsColumns(column, using);
        return new RowMapping.Value(
                column,
                using.sql(),
                change.casts() == null ? RowMapping.Value.Origin.COMPUTED : RowMapping.Value.Origin.CAST,
                change.changesValue());
    }

    /** The old table's unique keys without nulls, the primary key first. */
    private Stream<List<Column>> keys() {
        return draft.current.members(table.name()).stream()
                .sorted(Comparator.comparing(member -> !(member instanceof Constraint constraint
                        && constraint.body() instanceof Constraint.Key key
                        && key.primary())))
                .map(Indexes::of)
                .filter(index -> index != null && index.unique())
                .map(RowMapping::plainColumns)
                .filter(names -> !names.isEmpty()
                        && names.stream()
                                .allMatch(name -> table.oldRoot()
                                        .column(name)
                                        .filter(Column::notNull)
                                        .isPresent()))
                .map(names -> names.stream()
                        .map(name -> table.oldRoot().column(name).orElseThrow())
                        .toList());
    }

    /** A key will do if the new table keeps it in a form that built-in operators compare with the old one. */
    private List<RowMapping.KeyPart> key(List<RowMapping.Value> values) {
        Set<String> carried =
                values.stream().map(value -> value.column().name()).collect(toSet());
        return keys().filter(columns ->
                        columns.stream().allMatch(column -> carried.contains(column.name()) && staysEqual(column)))
                .findFirst()
                .map(columns -> columns.stream()
                        .map(column -> new RowMapping.KeyPart(
                                column.name(), column.name(), draft.current.baseType(column.type())))
                        .toList())
                .orElse(RowMapping.ADDRESS);
    }

    private boolean staysEqual(Column old) {
        ColumnClause.ChangeType change = conversions.get(old.name());
        TypeRef type = draft.current.baseType(old.type());
        return type.name().schema().isEmpty()
                && (change == null
                        || (change.using() == null
                                && Conversion.isInteger(type)
                                && Conversion.isInteger(
                                        draft.future.baseType(change.column().type()))));
    }

    private List<String> label() {
        return keys().findFirst()
                .map(columns -> columns.stream().map(Column::name).toList())
                .orElse(List.of("ctid"));
    }

    /** The indexes, keys and checks. A parent's index comes after its copies, and takes them over. */
    private List<TableMember> members() {
        List<TableMember> members = new ArrayList<>();
        for (int i = table.after().size() - 1; i >= 0; i--) {
            draft.future.members(table.after().get(i).name()).stream()
                    .filter(RewrittenTable::isBuiltIn)
                    .map(this::asItWillBe)
                    .filter(Objects::nonNull)
                    .map(this::inCopy)
                    .forEach(members::add);
        }
        return members;
    }

    /** Null if the member goes, or is a copy that its parent's index makes anew. */
    private @Nullable TableMember asItWillBe(TableMember member) {
        ObjectId id = member.id();
        boolean declared = draft.declared.schema().has(id);
        if ((draft.changes.is(id, Difference.Change.DROP) && !staying.contains(id))
                || (!declared && draft.inputs.dependencies().needs(id).stream().anyMatch(this::isDroppedColumn))) {
            return null;
        }
        Index index = Indexes.of(member);
        if (index == null) {
            requireReadable(id);
            return draft.changes.get(id) == null && draft.current.get(id) instanceof Constraint old
                    ? ((Constraint) member).withValid(old.valid())
                    : member;
        } else if (!declared && index.parent() != null) {
            return undeclaredCopy(member, index);
        } else if (!index.valid()) {
            throw table.declined("its index " + index.name() + " is invalid. Drop it or build it first");
        }
        requireReadable(id);
        return Indexes.withShape(member, draft.equivalence.effective(index.shape(), index.shape()));
    }

    /** It keeps its name and its storage, and takes the rest from its original. */
    private @Nullable TableMember undeclaredCopy(TableMember copy, Index index) {
        TableMember original = Indexes.original(copy, draft.future)
                .filter(id -> !draft.changes.creates(id) || !draft.changes.isAsked(id))
                .map(id -> asItWillBe((TableMember) requireNonNull(draft.future.get(id))))
                .orElse(null);
        if (original == null || draft.isNew(copy.table())) {
            return null;
        }
        IndexShape shape = requireNonNull(Indexes.of(original))
                .shape()
                .withoutStatistics()
                .withStatisticsOf(index.shape())
                .withStorage(index.shape().parameters(), index.shape().tablespace());
        return Indexes.withShape(
                Indexes.placed(original, copy.table(), copy.id().name(), index.parent()), shape);
    }

    private boolean isDroppedColumn(ObjectId id) {
        return id.kind() == Kind.COLUMN
                && table.covers(id.parentName())
                && table.newRoot().column(id.name()).isEmpty();
    }

    private void requireReadable(ObjectId id) {
        RewriteDependents.requireCurrentText(draft, table, id);
        List<String> path = draft.declared.searchPath(id);
        if (Indexes.of(requireNonNull(draft.future.get(id))) == null && !path.isEmpty() && !path.equals(searchPath())) {
            throw table.declined(draft.describe(id)
                    + " is declared under another search_path than its table. Give the two the same one");
        }
    }

    private List<String> searchPath() {
        return draft.references.searchPath(table.oldRoot().id());
    }
}
