package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps what protects a table in force until its successor is, so that a failure leaves the old protection in place. */
final class Protections {
    /** Which new protections can stand in for an old one, whatever they are called. */
    private enum Family {
        UNIQUENESS,
        FOREIGN_KEY,
        CHECK,
        TRIGGER,
        ROW_SECURITY
    }

    /** The name is that of a table, a view or a domain. */
    private record Protected(Name table, Family family) {}

    private final PlanDraft draft;

    Protections(PlanDraft draft) {
        this.draft = draft;
    }

    void keep() {
        Map<Protected, List<PendingStep>> successors = new HashMap<>();
        Map<Name, PendingStep> rowSecurity = new HashMap<>();
        List<PendingStep> open = draft.steps().stream()
                .filter(step -> !DropConsent.isClosed(step, draft.options))
                .toList();
        for (PendingStep step : open) {
            for (Protected given : gives(step.action)) {
                successors.computeIfAbsent(given, key -> new ArrayList<>()).add(step);
                if (given.family() == Family.ROW_SECURITY) {
                    step.provides(Fact.usable(ObjectId.of(Kind.TABLE, given.table())))
                            .alongWith(rowSecurity.put(given.table(), step));
                }
            }
        }
        for (PendingStep step : open) {
            Protected taken = takes(step.action);
            if (taken != null && stays(taken.table())) {
                // A constraint can move between a parent and its partitions.
                List<PendingStep> next = Stream.of(
                                List.of(taken.table()),
                                Departures.ancestors(draft.future, taken.table()),
                                draft.future.descendants(taken.table()).stream()
                                        .map(Table::name)
                                        .toList())
                        .flatMap(Collection::stream)
                        .flatMap(table ->
                                successors.getOrDefault(new Protected(table, taken.family()), List.of()).stream())
                        .toList();
                if (taken.family() == Family.TRIGGER) {
                    // A row must meet neither none of the two nor both.
                    next.stream()
                            .filter(other -> !draft.changes.rebuilds(step.action.subject())
                                    && !draft.changes.rebuilds(other.action.subject()))
                            .forEach(step::alongWith);
                } else if (!draft.changes.rebuilds(step.action.subject())) {
                    step.replacements.addAll(next);
                } else {
                    next.stream()
                            .filter(other -> other.action instanceof TableSetting)
                            .forEach(step.replacements::add);
                }
            } else if (step.action instanceof ObjectAction.Privileges change) {
                RevokeGuard.of(change, draft).ifPresent(step.guards::add);
            } else if (step.action instanceof ObjectAction.CreateTable create) {
                // Default privileges can open a new table at once.
                step.alongWith(rowSecurity.get(create.table().name()));
            } else if (step.action instanceof TableSetting.SetReplicaIdentity setting
                    && setting.identity().equals(Table.ReplicaIdentity.DEFAULT)) {
                // A published table takes no update until the key that this stands for is there.
                Stream.concat(Stream.of(setting.table()), Departures.ancestors(draft.future, setting.table()).stream())
                        .flatMap(table -> ConstraintSteps.primaryKey(draft.future, table).stream())
                        .forEach(key -> step.needs(Fact.ready(key.id())));
            }
        }
    }

    private boolean stays(Name name) {
        return draft.future.table(name) != null
                || Stream.of(Kind.VIEW, Kind.TYPE)
                        .map(kind -> ObjectId.of(kind, name))
                        .anyMatch(id -> draft.future.has(id) && !draft.changes.rebuilds(id));
    }

    /**
     * A concurrent build commits what came before it in its block, and with it the drop of the old protection. Has such
     * a build made plainly, and returns true if that calls for a new draft.
     */
    static boolean closeGaps(List<List<PendingStep>> blocks, PlanDraft draft) {
        boolean changed = false;
        for (List<PendingStep> block : blocks) {
            boolean exposed = false;
            for (PendingStep step : block) {
                if (exposed
                        && step.action instanceof IndexAction.CreateIndex create
                        && create.concurrently()
                        && create.index().unique()
                        && draft.future.table(create.index().table()) != null) {
                    changed |= draft.changes.keyPlainly(create.index().table());
                    Departures.ancestors(draft.future, create.index().table()).forEach(draft.changes::keyPlainly);
                }
                exposed |= takes(step.action) != null && !(step.action instanceof ObjectAction.Drop);
            }
        }
        return changed;
    }

    private static @Nullable Protected takes(Action action) {
        if (action instanceof IndexAction.DropIndex drop) {
            return drop.index().unique() && drop.index().valid()
                    ? new Protected(drop.index().table(), Family.UNIQUENESS)
                    : null;
        }
        if (action instanceof ObjectAction.Drop drop) {
            return of(drop.object());
        }
        return action instanceof ConstraintClause.DropConstraint drop
                        && !PlanDraft.isTemporary(drop.constraint().name())
                ? of(drop.constraint())
                : null;
    }

    private static List<Protected> gives(Action action) {
        if (action instanceof IndexAction.CreateIndex create && create.index().unique()) {
            return List.of(new Protected(create.index().table(), Family.UNIQUENESS));
        } else if (action instanceof IndexAction.AttachIndex attach
                && attach.parent().unique()) {
            return List.of(new Protected(attach.parent().table(), Family.UNIQUENESS));
        } else if (action instanceof TableSetting.SetReplicaIdentity setting) {
            return List.of(new Protected(setting.table(), Family.UNIQUENESS));
        } else if (action instanceof ObjectAction.Create create && !(create.object() instanceof Policy)) {
            return Stream.ofNullable(of(create.object())).toList();
        } else if (action instanceof ColumnClause.ChangeType change
                && !change.column().type().name().schema().isEmpty()) {
            // An enum or a domain often takes over from a check.
            return List.of(new Protected(change.table(), Family.CHECK));
        } else if (action instanceof ColumnClause.SetNotNull
                || action instanceof ColumnClause.AddNamedNotNull
                || action instanceof ColumnClause.ValidateNotNull) {
            return List.of(new Protected(((ColumnClause) action).table(), Family.CHECK));
        } else if (action instanceof ConstraintClause clause && !(action instanceof ConstraintClause.DropConstraint)) {
            // A foreign key to a list of values is the usual successor of a check.
            return clause.constraint().body() instanceof Constraint.ForeignKey
                    ? List.of(of(clause.constraint()), new Protected(clause.table(), Family.CHECK))
                    : List.of(of(clause.constraint()));
        } else if (action instanceof TableSetting.EnableRowSecurity
                || action instanceof TableSetting.ForceRowSecurity) {
            return List.of(new Protected(((TableSetting) action).table(), Family.ROW_SECURITY));
        }
        boolean changesPolicy = action.subject().kind() == Kind.POLICY
                && !(action instanceof ObjectAction.Comment || action instanceof ObjectAction.Rename);
        return changesPolicy ? List.of(new Protected(action.subject().parentName(), Family.ROW_SECURITY)) : List.of();
    }

    private static Protected of(Constraint constraint) {
        return new Protected(
                constraint.table(),
                constraint.body() instanceof Constraint.Indexed
                        ? Family.UNIQUENESS
                        : constraint.body() instanceof Constraint.ForeignKey ? Family.FOREIGN_KEY : Family.CHECK);
    }

    private static @Nullable Protected of(SchemaObject object) {
        if (object instanceof Trigger trigger) {
            return new Protected(trigger.table(), Family.TRIGGER);
        }
        return object instanceof DomainConstraint check ? new Protected(check.domain(), Family.CHECK) : null;
    }
}
