package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.PublicationDdl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Moves all that rests on a table over to the copy that replaces it. Views and routines are replaced in place where that
 * is possible, so that they need no consent and what rests on them can stay. The rest is dropped and made again.
 */
final class RewriteDependents {
    private final PlanDraft draft;
    private final RewrittenTable table;

    /** The old table's members that are not built into the new one, and the objects elsewhere that need a part of it. */
    private final Set<ObjectId> dependents = new LinkedHashSet<>();

    RewriteDependents(PlanDraft draft, RewrittenTable table) {
        this.draft = draft;
        this.table = table;
        Set<ObjectId> parts = RewrittenTable.parts(table.before(), draft.current);
        table.before().forEach(old -> draft.current.members(old.name()).forEach(member -> dependents.add(member.id())));
        parts.forEach(part -> dependents.addAll(draft.inputs.dependents(part)));
        dependents.removeAll(parts);
        // A partition that leaves has left before the copy starts.
        Set<Name> leaving = draft.current.descendants(table.name()).stream()
                .map(Table::name)
                .filter(name -> !table.covers(name))
                .collect(toSet());
        dependents.removeIf(id -> leaving.contains(draft.holder(id)));
    }

    /** A text from the catalog has the names from before the plan's renames. */
    static void requireCurrentText(PlanDraft draft, RewrittenTable table, ObjectId id) {
        Renames back = draft.inputs.alignment().renames().inverse();
        if (!draft.declared.schema().has(id)
                && draft.inputs.dependencies().needs(id).stream()
                        .anyMatch(needed -> !back.apply(needed).equals(needed))) {
            throw table.declined("the files do not declare " + draft.describe(id)
                    + ", and the plan renames what it uses. Apply the rename first");
        }
    }

    /** To be called before any step is written. */
    void force() {
        for (ObjectId id : dependents) {
            if (id.kind() != Kind.PUBLICATION && !goes(id) && !isReplaceable(id)) {
                rebuild(id);
            }
        }
        for (Constraint constraint : draft.future.all(Constraint.class)) {
            if (constraint.body() instanceof Constraint.ForeignKey key
                    && (table.covers(constraint.table()) || table.covers(key.target()))
                    && draft.changes.creates(constraint.id())) {
                draft.changes.validateAfterSwap(constraint.id());
            }
        }
    }

    private boolean goes(ObjectId id) {
        return !draft.future.has(
                id.kind() == Kind.DEFAULT && draft.current.table(id.parentName()) != null
                        ? id.withKind(Kind.COLUMN)
                        : id);
    }

    /** Whether {@code CREATE OR REPLACE} can tie it to the new table, which it cannot if it shows the old one's row type. */
    private boolean isReplaceable(ObjectId id) {
        SchemaObject object = draft.current.get(id);
        if (draft.changes.creates(id)) {
            return false;
        } else if (object instanceof View view) {
            return !view.materialized()
                    && view.columns().stream()
                            .noneMatch(column -> table.covers(column.type().name()));
        }
        return object instanceof Routine routine
                && routine.body() instanceof Routine.Standard
                && Stream.concat(
                                routine.parameters().stream().map(Parameter::type),
                                Stream.ofNullable(routine.returns()))
                        .noneMatch(type -> table.covers(type.name()));
    }

    private void rebuild(ObjectId id) {
        SchemaObject old = draft.current.get(id);
        if (old instanceof UserType
                || old instanceof Table
                || old instanceof Column
                || old instanceof Extension
                || RewrittenTable.isBuiltIn(old)) {
            throw table.declined(
                    draft.describe(id) + " depends on it or on its row type. Remove that dependency first");
        }
        if (old instanceof TableMember member && table.covers(member.table()) && draft.isNew(member.table())) {
            return;
        }
        requireCurrentText(draft, table, id);
        if (old instanceof Constraint key
                && draft.changes.get(id) == null
                && draft.future.get(id) instanceof Constraint wanted) {
            draft.changes.put(new Difference(id, Difference.Change.RECREATE, key, wanted.withValid(key.valid())));
        } else if (old != null && draft.changes.is(id, Difference.Change.DROP)) {
            // It has no consent to go.
            draft.changes.put(new Difference(id, Difference.Change.RECREATE, old, old));
        } else if (new DependentRebuilds(draft).rebuild(id) && old instanceof View) {
            // Its indexes, triggers and rules go with it, which is settled before the rewrites are.
            draft.outdate();
        }
        draft.changes.addCause(id, table.oldRoot().id());
    }

    /** To be called once all steps are written. */
    void order(RewriteSteps swap, Map<ObjectId, PendingStep> replacements) {
        Map<ObjectId, List<PendingStep>> releasing = new HashMap<>();
        for (PendingStep step : draft.steps()) {
            step.provides.stream()
                    .filter(fact -> fact.type() == Fact.Type.RELEASED && dependents.contains(fact.id()))
                    .forEach(fact -> releasing
                            .computeIfAbsent(fact.id(), id -> new ArrayList<>())
                            .add(step));
        }
        for (ObjectId id : dependents) {
            List<PendingStep> steps = releasing.getOrDefault(id, List.of());
            if (draft.future.get(id) instanceof Publication publication) {
                publish(publication, swap);
            } else if (goes(id) || !isReplaceable(id)) {
                steps.stream()
                        .filter(step -> !swap.isOwn(step) && !DropConsent.isClosed(step, draft.options))
                        .forEach(swap::runBefore);
            } else {
                PendingStep replace = replacements.computeIfAbsent(
                        id,
                        key -> steps.stream()
                                .filter(step -> step.action instanceof ObjectAction.Replace)
                                .findFirst()
                                .orElseGet(() -> replace(id)));
                swap.runBetween(replace);
            }
        }
        recompileRoutines(swap);
    }

    /** A view keeps the options that it has, since other steps change those. */
    private PendingStep replace(ObjectId id) {
        requireCurrentText(draft, table, id);
        SchemaObject object = requireNonNull(draft.future.get(id));
        if (object instanceof View view && draft.current.get(id) instanceof View old) {
            object = new View(
                    view.name(),
                    false,
                    view.columnNames(),
                    view.query(),
                    view.columns(),
                    old.storage(),
                    view.populated(),
                    view.columnSettings());
        }
        List<PendingStep> later = draft.steps().stream()
                .filter(step -> step.action instanceof ObjectAction.AlterView
                        && step.action.subject().equals(id))
                .toList();
        PendingStep step = draft.add(
                        new ObjectAction.Replace(object),
                        object instanceof View ? Phase.VIEW : Phase.ROUTINE,
                        "Have " + PlanDraft.describe(object) + " read the new table")
                .uses(draft.references.of(object));
        later.forEach(other -> other.after(step));
        return step;
    }

    /** The new table joins in the transaction in which the old one goes, so that subscribers miss no change. */
    private void publish(Publication publication, RewriteSteps swap) {
        Set<Name> added = new HashSet<>();
        for (PendingStep step : List.copyOf(draft.steps())) {
            SchemaObject after = step.action instanceof ObjectAction.Alter alter
                    ? alter.after()
                    : step.action instanceof ObjectAction.Create create ? create.object() : null;
            if (!step.action.subject().equals(publication.id()) || DropConsent.isClosed(step, draft.options)) {
                continue;
            }
            if (after instanceof Publication listing
                    && listed(listing).findAny().isPresent()) {
                listed(listing).forEach(published -> added.add(published.table()));
                swap.runAfter(step);
            } else if (table.names().stream()
                    .anyMatch(name -> step.provides.contains(Fact.about(Fact.Type.UNPUBLISHED, name)))) {
                swap.runBefore(step);
            }
        }
        for (Publication.Published published :
                listed(publication).filter(one -> !added.contains(one.table())).toList()) {
            if (published.filter() != null) {
                requireCurrentText(draft, table, publication.id());
            }
            swap.runAfter(draft.add(
                    new ObjectAction.Alter(
                            DatabaseSteps.withTables(publication),
                            DatabaseSteps.withTables(publication, published),
                            "ALTER " + Designations.of(publication) + " ADD TABLE " + PublicationDdl.table(published)
                                    + ";"),
                    Phase.PUBLICATION,
                    "Add the new " + published.table() + " to " + PlanDraft.describe(publication)));
        }
    }

    private Stream<Publication.Published> listed(Publication publication) {
        return publication.tables().stream().filter(published -> table.covers(published.table()));
    }

    /** A session that has run a routine remembers the row types of its variables, and the old table's goes. */
    private void recompileRoutines(RewriteSteps swap) {
        RoutineBodies bodies = new RoutineBodies(draft);
        Set<ObjectId> done = draft.steps().stream()
                .filter(step -> step.action instanceof ObjectAction.Recompile
                        && step.companions.stream().anyMatch(swap::isOwn))
                .map(step -> step.action.subject())
                .collect(toSet());
        for (Routine routine : draft.current.all(Routine.class)) {
            if (routine.language().equals("plpgsql")
                    && draft.future.has(routine.id())
                    && !draft.changes.drops(routine.id())
                    && !done.contains(routine.id())
                    && bodies.words(routine).contains("declare")
                    && table.names().stream()
                            .anyMatch(name -> bodies.words(routine).contains(name.name()))) {
                new RecompileSteps(draft).recompile(routine, swap.exchange());
            }
        }
    }
}
