package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.AnnotationEquivalence;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a table into its {@link KeptPartition}: a check and indexes beforehand, and then nothing but catalog changes. */
final class KeptPartitionSteps {
    private final PlanDraft draft;
    private final IndexCopies copies;
    private final IndexSteps indexes;
    private final OnlineAttach online;
    private final Repartition repartition;
    private final KeptPartition plan;
    private final Table old;
    private final Name aside;
    private final Name name;
    /** The index that is built for each key or index of the parent that the table lacks. */
    private final Map<TableMember, Index> built = new LinkedHashMap<>();

    private @Nullable Constraint check;
    private @Nullable PendingStep last;

    KeptPartitionSteps(PlanDraft draft, OnlineAttach online, Repartition repartition, KeptPartition plan) {
        this.draft = draft;
        this.online = online;
        this.repartition = repartition;
        this.plan = plan;
        copies = online.copies;
        indexes = online.indexes;
        old = repartition.oldRoot();
        aside = repartition.aside(old.name());
        name = plan.partition().name();
    }

    Table partition() {
        return plan.partition();
    }

    boolean keeps(TableMember member) {
        return plan.kept().containsKey(member);
    }

    /** Writes what reads the rows, on the table as it is, and returns those steps. */
    List<PendingStep> prepare() {
        int first = draft.steps().size();
        if (plan.bound() != null) {
            check = OnlineAttach.check(old.name(), name, "bound", plan.bound());
            online.validated(check, name, null);
        }
        for (TableMember original : draft.future.members(old.name())) {
            Index index = Indexes.of(original);
            if (index != null
                    && !plan.kept().containsValue(original)
                    && !draft.changes.is(original.id(), Difference.Change.DROP)) {
                Index spare = (Index) Indexes.placed(
                        index,
                        old.name(),
                        PlanDraft.temporary(index.name(), "new").name(),
                        null);
                built.put(original, spare);
                indexes.buildOrResume(spare, original, true);
            }
        }
        List<PendingStep> steps =
                List.copyOf(draft.steps().subList(first, draft.steps().size()));
        // They use the old table, so they do not wait for the new one of the same name.
        steps.forEach(step -> step.inUnit(null)
                .needs
                .removeIf(need -> need.fact().type() != Fact.Type.FREE
                        && draft.repartitionOf(need.fact().id()) != null));
        return steps;
    }

    /** Strips the table that was set aside of what its parent now has, and attaches it. Returns the last step. */
    PendingStep attach(PendingStep previous, Fact filled) {
        last = previous;
        Renamer renamer = new Renamer(new Renames(Map.of(old.id(), ObjectId.of(Kind.TABLE, aside)), Map.of()));
        for (TableMember member : draft.current.members(old.name())) {
            if (!keeps(member) && !isHelper(member) && !isDroppedEarlier(member)) {
                TableMember moved = member instanceof Index
                        ? Indexes.placed(member, aside, member.id().name(), null)
                        : (TableMember) renamer.rename(member);
                add(TableSteps.dropOf(moved), "Drop " + PlanDraft.describe(member) + " from the old table");
            }
        }
        stripSettings();
        nameIndexes();
        ObjectId renamed = ObjectId.of(Kind.TABLE, aside.sibling(name.name()));
        if (!renamed.qualifiedName().equals(aside)) {
            add(
                    new ObjectAction.Rename(ObjectId.of(Kind.TABLE, aside), renamed, "TABLE " + aside),
                    "Give the old " + old.name() + " the name of its partition");
        }
        add(new ObjectAction.Rename(renamed, partition().id(), "TABLE " + renamed.label()), "Bring " + name + " back")
                .needs(Fact.free(partition().id()));
        PendingStep attach = add(
                        new TableSetting.AttachPartition(
                                name, requireNonNull(partition().partition())),
                        "Attach the old " + old.name() + " as " + name + ", with its rows in place")
                .uses(draft.references.of(partition()))
                .provides(filled)
                .provides(Fact.ready(partition().id()));
        partition().columns().forEach(column -> attach.provides(Fact.ready(column.id())));
        draft.future.members(name).stream()
                .filter(own -> draft.claim(own.id()))
                .forEach(own -> attach.provides(Fact.ready(own.id())));
        repartition.after().stream()
                .filter(table -> !table.name().equals(name))
                .forEach(table -> attach.needs(Fact.ready(table.id())));
        if (check != null) {
            add(
                    new ConstraintClause.DropConstraint((Constraint) Indexes.placed(check, name, check.name(), null)),
                    "Drop the check that proved the bound of " + name);
        }
        stripAnnotations();
        return requireNonNull(last);
    }

    private boolean isHelper(TableMember member) {
        return (check != null && member.id().equals(check.id()))
                || built.values().stream().anyMatch(spare -> spare.id().equals(member.id()));
    }

    private boolean isDroppedEarlier(TableMember member) {
        return RepartitionSteps.staysBehind(member, draft);
    }

    private void stripSettings() {
        for (Column column : old.columns()) {
            if (column.value() instanceof ColumnValue.Identity) {
                add(
                        new ColumnClause.DropIdentity(column.placed(aside, true)),
                        "Drop the old identity of " + column.id().label());
            }
        }
        if (old.rowSecurity().enabled()) {
            add(new TableSetting.EnableRowSecurity(aside, false), "Leave row security to the new " + old.name());
        }
        if (old.rowSecurity().forced()) {
            add(new TableSetting.ForceRowSecurity(aside, false), "Leave forced row security to the new " + old.name());
        }
    }

    /** Each gets the name that PostgreSQL would give to the partition's copy. */
    private void nameIndexes() {
        Map<TableMember, String> present = new LinkedHashMap<>();
        plan.kept().forEach((own, original) -> present.put(original, own.id().name()));
        for (TableMember original : draft.future.members(old.name())) {
            Index spare = built.get(original);
            String from = spare == null ? present.get(original) : spare.name().name();
            if (from == null || Indexes.of(original) == null) {
                continue;
            }
            String to = copies.freeName(original, name);
            if (spare != null && original instanceof Constraint) {
                add(
                        new ConstraintClause.AddKeyUsingIndex(
                                (Constraint) Indexes.placed(original, aside, to, null), aside.sibling(from)),
                        "Make index " + spare.name() + " the partition's copy of " + PlanDraft.describe(original));
            } else if (!from.equals(to)) {
                ObjectId id = ObjectId.of(Kind.INDEX, aside.sibling(from));
                add(
                        new ObjectAction.Rename(id, id.withName(to), "INDEX " + id.label()),
                        "Name the partition's copy of " + PlanDraft.describe(original));
            }
            present.put(original, to);
        }
        plan.kept().forEach((own, original) -> {
            Index index = Indexes.of(own);
            String now = requireNonNull(present.get(original));
            if (own instanceof Constraint && draft.current.comments().containsKey(own.id())) {
                add(
                        new ObjectAction.Comment(
                                ObjectId.member(Kind.CONSTRAINT, aside, now),
                                "CONSTRAINT " + quote(now) + " ON " + aside,
                                null),
                        "Leave a comment to the new " + old.name());
            }
            if (index != null && draft.current.comments().containsKey(index.id())) {
                add(
                        new ObjectAction.Comment(
                                ObjectId.of(Kind.INDEX, aside.sibling(now)), "INDEX " + aside.sibling(now), null),
                        "Leave a comment to the new " + old.name());
            }
        });
    }

    /** Leaves it with the comments and privileges of a new table. The steps that give it its own come afterwards. */
    private void stripAnnotations() {
        Map<ObjectId, ObjectId> successors =
                new LinkedHashMap<>(Map.of(old.id(), partition().id()));
        old.columns().forEach(column -> successors.put(column.id(), ObjectId.member(Kind.COLUMN, name, column.name())));
        String owner = draft.current.owners().get(old.id());
        String user = draft.inputs.user();
        successors.forEach((from, to) -> {
            if (draft.current.comments().containsKey(from)) {
                add(
                                new ObjectAction.Comment(to, Designations.of(to, draft.future), null),
                                "Leave a comment to the new " + old.name())
                        .provides(Fact.ready(to));
            }
            List<Grant> initial = user == null || to.kind() == Kind.COLUMN
                    ? List.of()
                    : DefaultPrivileges.grantsOnNew(to, user, draft.current);
            for (String sql : PrivilegeDdl.changes(
                    to,
                    draft.future,
                    AnnotationEquivalence.others(draft.current.grantsOn(from), owner),
                    AnnotationEquivalence.others(initial, owner))) {
                add(new ObjectAction.Privileges(to, sql, initial), "Leave the privileges to the new " + old.name())
                        .provides(Fact.ready(to));
            }
        });
    }

    private PendingStep add(Action action, String reason) {
        PendingStep step = draft.add(action, Phase.TABLE_SETTING, reason)
                .inUnit(repartition.unit())
                .standingAlone()
                .after(last);
        step.sortName = old.name();
        last = step;
        return step;
    }
}
