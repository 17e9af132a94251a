package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.ColumnEquivalence;
import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Difference.Change;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Graph;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Settles what comes and goes along with something else, so that it gets no drop of its own or is made again. */
final class ImpliedChanges {
    private final PlanDraft draft;
    private final Changes changes;

    ImpliedChanges(PlanDraft draft) {
        this.draft = draft;
        changes = draft.changes;
    }

    void settle() {
        Detaches.unfinished(draft).stream()
                .filter(draft.declared.schema()::has)
                .forEach(id -> changes.force(id, Change.ALTER));
        changes.all().forEach(this::escalate);
        draft.repartitions.settle();
        untieRingsThatChangeLogging();
        rebuildViewsOnGrowingResults();
        changes.all().stream()
                .filter(change -> change.after() instanceof View view && readsRetypedResult(view))
                .forEach(change -> changes.force(change.id(), Change.RECREATE));
        for (Difference difference : changes.all()) {
            if (isRepartitioned(difference)) {
                continue;
            }
            if (difference.drops()) {
                dropped(difference);
            } else if (difference.before() instanceof Table before && difference.after() instanceof Table after) {
                ParentSteps.lostByDetaching(before, after, draft).forEach(key -> goesAlong(key, false));
            }
            if (difference.before() instanceof CompositeType && difference.after() != null) {
                draft.inputs.dependents(difference.id()).stream()
                        .filter(id -> id.kind() == Kind.TABLE)
                        .forEach(id -> changes.force(id, Change.ALTER));
            }
        }
    }

    private boolean isRepartitioned(Difference difference) {
        ObjectId id = difference.before() instanceof Sequence sequence && sequence.owner() != null
                ? sequence.owner()
                : difference.id();
        return draft.repartitionOf(id) != null;
    }

    /** Some changes can be made in place only while nothing is stored. */
    private void escalate(Difference difference) {
        validatedDomain(difference)
                .filter(domain -> isStoredInside(domain, false))
                .ifPresent(domain -> changes.force(domain, Change.RECREATE));
        if (difference.change() != Change.ALTER) {
            return;
        }
        if (difference.before() instanceof CompositeType before
                && TypeSteps.retypesAttribute(before, difference.after(CompositeType.class))
                && draft.inputs.isStored(before.id())) {
            changes.force(before.id(), Change.RECREATE);
        } else if (difference.after() instanceof Column after
                && after.value() instanceof ColumnValue.Generated
                && (new Conversion(draft, difference.before(Column.class), after).using() != null
                        || cannotRetype(difference.before(Column.class), after)
                        || cannotSetExpression(difference.before(Column.class), after))) {
            changes.force(after.id(), Change.RECREATE);
        }
    }

    /** PostgreSQL 14 fails at the type change of a column whose expression uses anything but other columns. */
    private boolean cannotRetype(Column before, Column after) {
        return draft.inputs.majorVersion() == 14
                && new Conversion(draft, before, after).isNeeded()
                && draft.inputs.dependencies().needs(before.id().withKind(Kind.DEFAULT)).stream()
                        .anyMatch(id -> id.kind() != Kind.COLUMN);
    }

    /** PostgreSQL gives a virtual column no new expression while its table has a check or is published. */
    private boolean cannotSetExpression(Column before, Column after) {
        if (!(after.value() instanceof ColumnValue.Generated generated)
                || generated.stored()
                || !before.local()
                || draft.equivalence.columns().sameValue(before, after)) {
            return false;
        }
        return Stream.of(draft.current, draft.future).anyMatch(schema -> {
            Set<Name> tables = new HashSet<>(Departures.ancestors(schema, after.table()));
            tables.add(after.table());
            schema.descendants(after.table()).forEach(child -> tables.add(child.name()));
            return tables.stream()
                            .flatMap(table -> schema.members(table, Constraint.class).stream())
                            .anyMatch(constraint -> constraint.body() instanceof Constraint.Check)
                    || schema.all(Publication.class).stream()
                            .flatMap(publication -> publication.tables().stream())
                            .anyMatch(published -> tables.contains(published.table()));
        });
    }

    /** The domain whose stored values the change has PostgreSQL check. */
    private Optional<ObjectId> validatedDomain(Difference change) {
        if (change.after() instanceof DomainConstraint constraint && constraint.valid()) {
            return Optional.of(ObjectId.of(Kind.TYPE, constraint.domain()));
        }
        return change.before() instanceof Domain before
                        && change.after() instanceof Domain after
                        && after.notNull()
                        && !before.notNull()
                ? Optional.of(change.id())
                : Optional.empty();
    }

    /** PostgreSQL cannot check the values of a domain that a column holds inside an array, a composite or a range. */
    private boolean isStoredInside(ObjectId type, boolean inside) {
        return draft.inputs.dependents(type).stream().anyMatch(id -> {
            SchemaObject user = draft.current.get(id);
            if (user instanceof Column column) {
                return inside || column.type().array();
            }
            return user instanceof Domain domain
                    ? domain.base().name().equals(type.qualifiedName())
                            && isStoredInside(id, inside || domain.base().array())
                    : user instanceof UserType && isStoredInside(id, true);
        });
    }

    /** {@code SELECT * FROM f()} keeps its text when the rows of {@code f} gain a column, and yet means more. */
    private void rebuildViewsOnGrowingResults() {
        for (Difference change : changes.all()) {
            Name grown = change.after() instanceof Column column && change.before() == null
                    ? column.table()
                    : change.before() instanceof CompositeType ? change.id().qualifiedName() : null;
            if (grown != null) {
                draft.inputs.dependencies().dependents(draft.current.relationId(grown)).stream()
                        .filter(id -> id.kind() == Kind.ROUTINE)
                        .flatMap(routine -> draft.inputs.dependents(routine).stream())
                        .filter(id -> draft.declared.schema().get(id) instanceof View view
                                && draft.references.of(view).wholeValues().contains(grown))
                        .forEach(view -> changes.force(view, Change.RECREATE));
            }
        }
    }

    /** The server has judged the view's columns by the rows that its functions return today. */
    private boolean readsRetypedResult(View view) {
        Set<ObjectId> uses = draft.references.of(view).certain();
        return uses.stream()
                .flatMap(id -> draft.future.get(id) instanceof Routine routine && routine.returns() != null
                        ? draft.references.attributesOf(routine.returns().name())
                        : Stream.empty())
                .anyMatch(id -> uses.contains(id)
                        && draft.current.get(id) instanceof Column before
                        && draft.future.get(id) instanceof Column after
                        && !ColumnEquivalence.sameType(before, after));
    }

    /** Tables change logging one by one in the order of their foreign keys, and a ring has no such order. */
    private void untieRingsThatChangeLogging() {
        List<Name> tables = changes.all().stream()
                .filter(change -> change.before() instanceof Table before
                        && change.after() instanceof Table after
                        && before.storage().unlogged() != after.storage().unlogged())
                .map(change -> change.id().qualifiedName())
                .toList();
        Map<Constraint, Name> targets = new LinkedHashMap<>();
        for (Name table : tables) {
            for (Constraint constraint : draft.current.members(table, Constraint.class)) {
                if (constraint.body() instanceof Constraint.ForeignKey key
                        && !key.target().equals(table)
                        && tables.contains(key.target())) {
                    targets.put(constraint, key.target());
                }
            }
        }
        Graph<Name> references = new Graph<>();
        targets.forEach((key, target) -> references.add(target, key.table()));
        UnaryOperator<Name> ring = references.components();
        targets.forEach((key, target) -> {
            if (ring.apply(target).equals(ring.apply(key.table()))) {
                changes.force(key.id(), Change.RECREATE);
            }
        });
    }

    private void dropped(Difference difference) {
        SchemaObject object = difference.before(SchemaObject.class);
        ObjectId id = object.id();
        if (object instanceof Table || object instanceof View) {
            draft.current.members(id.qualifiedName()).forEach(member -> goesAlong(member, difference.creates()));
        } else if (object instanceof Domain domain) {
            draft.inputs.dependents(id).stream()
                    .filter(part -> part.kind() == Kind.DOMAIN_CONSTRAINT
                            && part.parentName().equals(domain.name()))
                    .map(draft.current::get)
                    .filter(Objects::nonNull)
                    .forEach(constraint -> goesAlong(constraint, difference.creates()));
        } else if (object instanceof Sequence sequence && sequence.owner() != null) {
            ObjectId owner = sequence.owner();
            if (changes.drops(owner) || changes.drops(ObjectId.of(Kind.TABLE, owner.parentName()))) {
                changes.remove(id);
            }
        } else if (object instanceof Extension
                && draft.inputs.dependents(id).stream()
                        .anyMatch(other -> other.kind() == Kind.EXTENSION && !changes.drops(other))) {
            changes.remove(id);
        } else if (object instanceof Index index
                && !index.valid()
                && draft.inputs.snapshot().indexesBeingBuilt().contains(index.name())) {
            changes.remove(id);
        } else if (difference.creates() || draft.mayDrop(object)) {
            IndexCopies.all(object, draft.current).forEach(copy -> goesAlong(copy, false));
        }
    }

    private void goesAlong(SchemaObject part, boolean wholeComesBack) {
        SchemaObject wanted = draft.future.get(part.id());
        if (wanted != null && (wholeComesBack || draft.declared.schema().has(part.id()))) {
            changes.put(Difference.create(wanted));
        } else {
            changes.remove(part.id());
        }
    }
}
