package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, changes and drops tables as a whole. */
final class TableSteps {
    private static final String WAY_OUT =
            "PostgreSQL cannot alter it. Declare the new table under another name, copy the rows with -- pista:execute,"
                    + " then drop the old one and take its name with -- pista:renamed-from";

    private final PlanDraft draft;
    private final ColumnSteps columns;
    private final SequenceSteps sequences;
    private final IndexCopies copies;
    private final ParentSteps parents;

    TableSteps(PlanDraft draft, ColumnSteps columns, SequenceSteps sequences, IndexCopies copies, OnlineAttach online) {
        this.draft = draft;
        this.columns = columns;
        this.sequences = sequences;
        this.copies = copies;
        parents = new ParentSteps(draft, copies, online);
    }

    void write(Difference change) {
        if (change.creates()) {
            create(change.after(Table.class));
        } else if (change.drops()) {
            drop(change.before(Table.class));
        } else {
            alter(change.before(Table.class), change.after(Table.class));
        }
    }

    void create(Table table) {
        List<Constraint> constraints = draft.future.members(table.name(), Constraint.class).stream()
                // A partition that is made again must not bring back its copy of a key that its parent loses.
                .filter(constraint -> draft.changes.creates(constraint.id()) && copies.isInline(constraint))
                .toList();
        List<Column> written = table.columns().stream()
                .filter(column -> !(isSeparate(column) && column.value() instanceof ColumnValue.Generated))
                .map(column -> isSeparate(column) ? column.withValue(ColumnValue.NONE) : column)
                .toList();
        Map<String, Sequence> serials = new LinkedHashMap<>();
        written.stream()
                .filter(column -> isWritten(table, column))
                .forEach(column ->
                        sequences.claimSerial(column).ifPresent(sequence -> serials.put(column.name(), sequence)));
        Storage storage = table.storage();
        String passedDown = unwantedTablespace(table);
        // A partitioned table refuses the name of the default tablespace, so it is moved there afterwards.
        Storage created = passedDown == null
                ? storage
                : storage.withTablespace(
                        table.isPartitioned() ? null : draft.inputs.types().defaultTablespace());
        List<Constraint> valid = constraints.stream()
                .map(constraint -> constraint.withValid(true))
                .toList();
        PendingStep step = draft.create(
                new ObjectAction.CreateTable(table.withColumns(written).withStorage(created), valid, serials.keySet()),
                table,
                Phase.TABLE);
        serials.values().forEach(sequence -> step.creates(sequence.id()));
        for (Constraint constraint : constraints) {
            draft.claim(constraint.id());
            step.creates(constraint.id()).uses(draft.references.of(constraint), constraint.id());
            if (constraint.body() instanceof Constraint.Indexed) {
                step.creates(Indexes.indexId(constraint));
            }
        }
        parents.prepare(step, table);
        copies.nameOnNewPartition(table, step);
        for (Column column : table.columns()) {
            if (isSeparate(column) && column.value() instanceof ColumnValue.Generated) {
                columns.add(column).after(step);
            } else {
                Column made = isWritten(table, column)
                        ? (isSeparate(column) ? column.withValue(ColumnValue.NONE) : column)
                        : inherited(table, column);
                columns.madeBy(step, made, isWritten(table, column));
                columns.complete(made.withTuning(inheritedTuning(table, column)), column, step);
            }
        }
        boolean steps = passedDown != null && table.isPartitioned();
        Table bare = new Table(
                table.name(),
                List.of(),
                null,
                null,
                List.of(),
                null,
                new Storage(
                        storage.unlogged(),
                        storage.parameters(),
                        steps ? passedDown : storage.tablespace(),
                        storage.accessMethod(),
                        null),
                Table.RowSecurity.OFF,
                Table.ReplicaIdentity.DEFAULT,
                table.foreign());
        settings(bare, table, steps ? storage.withTablespace(null) : storage);
    }

    /** The tablespace that a new partition could take from an ancestor, although it belongs in the default one. */
    private @Nullable String unwantedTablespace(Table table) {
        Storage storage = table.storage();
        if (table.partition() == null
                || table.foreign() != null
                || draft.equivalence.effective(storage, storage, false).tablespace() != null) {
            return null;
        }
        return Departures.ancestors(draft.future, table.name()).stream()
                .flatMap(name -> Stream.of(draft.current.table(name), draft.future.table(name)))
                .filter(Objects::nonNull)
                .map(ancestor -> draft.equivalence
                        .effective(ancestor.storage(), ancestor.storage(), false)
                        .tablespace())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static boolean isWritten(Table table, Column column) {
        return column.local() && table.partition() == null && table.ofType() == null;
    }

    /** Whether the column's expression needs a statement of its own: to break a cycle, or for its own search path. */
    private boolean isSeparate(Column column) {
        ObjectId value = column.id().withKind(Kind.DEFAULT);
        boolean inherited = column.value() instanceof ColumnValue.Generated && !column.local();
        return (draft.changes.isSeparate(value) && !inherited)
                || (column.defaultValue() != null
                        && !draft.declared.searchPath(value).isEmpty()
                        && !draft.declared
                                .searchPath(value)
                                .equals(draft.declared.searchPath(ObjectId.of(Kind.TABLE, column.table()))));
    }

    /** The column as a new table gets it from its parents or its row type. */
    private Column inherited(Table table, Column column) {
        List<Column> sources = draft.future.inParents(table, column.name());
        if (sources.isEmpty() && table.ofType() == null) {
            return column;
        }
        ColumnValue value = sources.stream()
                .map(Column::value)
                .filter(source -> source instanceof ColumnValue.Default || source instanceof ColumnValue.Generated)
                .findFirst()
                .orElse(ColumnValue.NONE);
        boolean keyed = draft.future.members(table.name(), Constraint.class).stream()
                .anyMatch(constraint -> constraint.body() instanceof Constraint.Key key
                        && key.primary()
                        && key.columns().contains(column.name()));
        return column.withValue(value).withNotNull(keyed || sources.stream().anyMatch(Column::notNull));
    }

    private Column.Tuning inheritedTuning(Table table, Column column) {
        Column.Tuning source = draft.future.inParents(table, column.name()).stream()
                .map(Column::tuning)
                .findFirst()
                .orElse(Column.Tuning.DEFAULT);
        return new Column.Tuning(
                source.storage(),
                source.compression(),
                null,
                Options.NONE,
                isWritten(table, column) ? column.tuning().foreignOptions() : Options.NONE);
    }

    private void drop(Table table) {
        PendingStep step = draft.drop(new ObjectAction.Drop(table), table, Phase.DROP)
                .caution(Caution.Type.DISCARDS_DATA, "Discards all rows of " + table.name() + ".");
        Departures.ancestors(draft.current, table.name())
                .forEach(ancestor -> step.provides(Fact.about(Fact.Type.ROOM, ancestor)));
        takeAlong(step, table);
        if (draft.options.scope().skipPartitions()) {
            draft.current.descendants(table.name()).stream()
                    .filter(child -> child.partition() != null)
                    .forEach(child -> takeAlong(step.removes(child.id()), child));
        }
        draft.current.children(table.name()).forEach(child -> step.needs(Fact.released(child.id())));
    }

    private void takeAlong(PendingStep drop, Table table) {
        ObjectId subject = drop.action.subject();
        for (TableMember member : draft.current.members(table.name())) {
            boolean foreignKey =
                    member instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey;
            if (foreignKey || draft.changes.isSeparate(member.id())) {
                drop.after(draft.add(
                                dropOf(member),
                                Phase.DROP_FOREIGN_KEY,
                                "Drop " + PlanDraft.describe(member) + ", whose table goes")
                        .removes(member.id())
                        .gatedBy(DropKind.TABLE, subject));
            } else {
                drop.provides(Fact.released(member.id())).provides(Fact.free(member.id()));
                if (member instanceof Constraint constraint) {
                    drop.provides(Fact.free(Indexes.indexId(constraint)));
                }
            }
        }
        for (Column column : table.columns()) {
            ObjectId value = column.id().withKind(Kind.DEFAULT);
            if (draft.changes.isSeparate(value)) {
                drop.after(draft.add(
                                dropOfValue(column),
                                Phase.DROP,
                                "Drop the expression of " + column.id().label() + ", whose table goes")
                        .provides(Fact.released(value))
                        .gatedBy(DropKind.TABLE, subject));
            } else {
                drop.provides(Fact.released(value));
            }
            sequences.goWith(drop.provides(Fact.released(column.id())), column);
        }
    }

    static Action dropOf(TableMember member) {
        return member instanceof Constraint constraint
                ? new ConstraintClause.DropConstraint(constraint)
                : member instanceof Index index
                        ? new IndexAction.DropIndex(index, false)
                        : new ObjectAction.Drop(member);
    }

    static Action dropOfValue(Column column) {
        return column.defaultValue() != null
                ? new ColumnClause.SetDefault(column, null)
                : new ColumnClause.DropExpression(column);
    }

    private void alter(Table before, Table after) {
        if (!Objects.equals(
                before.foreign() == null ? null : before.foreign().server(),
                after.foreign() == null ? null : after.foreign().server())) {
            String what = before.foreign() == null || after.foreign() == null
                    ? "whether table " + after.name() + " is foreign"
                    : "the foreign server of table " + after.name();
            draft.refuse(after.id(), "cannot change " + what + ": " + WAY_OUT);
        } else {
            parents.alter(before, after);
            settings(before, after, draft.equivalence.effective(before.storage(), after.storage(), false));
        }
    }

    private void settings(Table before, Table after, Storage storage) {
        Name name = after.name();
        StorageClauses.changes(name, before.storage(), storage, draft)
                .forEach(clause -> setting(clause, "Change how " + name + " is stored"));
        if (before.storage().unlogged() != storage.unlogged()) {
            logging(after, !storage.unlogged());
        }
        if (before.rowSecurity().enabled() != after.rowSecurity().enabled()) {
            rowSecurity(
                    new TableSetting.EnableRowSecurity(name, after.rowSecurity().enabled()),
                    after.rowSecurity().enabled(),
                    "Turn row security " + (after.rowSecurity().enabled() ? "on" : "off") + " for " + name);
        }
        if (before.rowSecurity().forced() != after.rowSecurity().forced()) {
            rowSecurity(
                    new TableSetting.ForceRowSecurity(name, after.rowSecurity().forced()),
                    after.rowSecurity().forced(),
                    (after.rowSecurity().forced() ? "Subject" : "No longer subject") + " the owner of " + name
                            + " to row security");
        }
        String index = after.replicaIdentity().index();
        if (!before.replicaIdentity().equals(after.replicaIdentity())
                && (index == null || !StorageClauses.isBuilt(name, index, draft))) {
            StorageClauses.setReplicaIdentity(after, draft).needs(Fact.ready(after.id()));
        }
        if (before.foreign() != null
                && after.foreign() != null
                && !before.foreign().equals(after.foreign())) {
            setting(
                    new TableSetting.SetForeignOptions(
                            name, before.foreign().options(), after.foreign().options()),
                    "Change the options of " + name);
        }
    }

    private void rowSecurity(TableClause clause, boolean tightens, String reason) {
        PendingStep step = setting(clause, reason);
        if (!tightens) {
            step.gatedBy(DropKind.POLICY, clause.subject());
        }
    }

    private PendingStep setting(TableClause clause, String reason) {
        return draft.add(clause, Phase.TABLE_SETTING, reason).needs(Fact.ready(clause.subject()));
    }

    /** A logged table may reference only logged ones. */
    private void logging(Table table, boolean logged) {
        PendingStep step = draft.add(
                        new TableSetting.SetLogged(table.name(), logged),
                        Phase.LOGGING,
                        "Make " + table.name() + (logged ? " logged" : " unlogged"))
                .provides(Fact.about(Fact.Type.LOGGED, table.name()));
        if (!logged) {
            step.needs(Fact.about(Fact.Type.UNPUBLISHED, table.name()))
                    .caution(
                            Caution.Type.SIDE_EFFECT,
                            "PostgreSQL empties the unlogged table " + table.name()
                                    + " after a crash, and standbys and physical backups do not get its rows.");
        }
        sequences.keepLogging(table, step);
        Stream<? extends SchemaObject> keys = logged
                ? draft.current.members(table.name()).stream()
                : draft.inputs.dependents(table.id()).stream().map(draft.current::get);
        for (SchemaObject object : keys.toList()) {
            if (object instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.ForeignKey key
                    && table.name().equals(logged ? constraint.table() : key.target())) {
                step.follows(
                        draft.changes.drops(constraint.id())
                                ? Fact.released(constraint.id())
                                : Fact.about(Fact.Type.LOGGED, logged ? key.target() : constraint.table()));
            }
        }
    }
}
