package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Predicts the database that a plan will leave, without running it. It lays the differences that the plan carries out
 * over the snapshot, and does not replay the steps as the lock analysis does: a reverse plan needs whole definitions,
 * which differences hold and most actions do not.
 */
final class SchemaAfterPlan {
    private final Snapshot before;
    private final Blueprint forward;
    private final Alignment alignment;
    private final Map<ObjectId, Difference> made = new LinkedHashMap<>();
    private final Snapshot after;

    SchemaAfterPlan(Snapshot before, Blueprint forward, Scope scope) {
        this.before = before;
        this.forward = forward;
        alignment = forward.alignment();
        Set<ObjectId> carriedOut =
                forward.carriedOut().stream().map(Difference::id).collect(toSet());
        alignment.differences().stream()
                .filter(change -> carriedOut.contains(change.id()))
                .forEach(change -> made.put(change.id(), change));
        forward.carriedOut().stream()
                .filter(change -> comesBackAsDeclared(change) || change.id().kind() == Kind.DEFAULT_PRIVILEGES)
                .forEach(change -> made.putIfAbsent(change.id(), change));
        Schema schema = annotated(objects());
        Dependencies known = before.dependencies().renamed(alignment.renames());
        References references = Planner.references(schema, alignment.declared(), scope);
        Dependencies dependencies = references.dependencies(
                known,
                id -> !carriedOut.contains(id)
                        && !(id.kind() == Kind.DEFAULT && carriedOut.contains(id.withKind(Kind.COLUMN)))
                        && isOld(id),
                object -> presumedNeeds(object, references, known));
        Map<Name, TableSize> sizes = new HashMap<>();
        before.sizes().forEach((name, size) -> sizes.put(alignment.renames().relationOrType(name), size));
        after = new Snapshot(
                schema,
                dependencies,
                sizes,
                Set.of(),
                List.of(),
                before.server() == null ? null : before.server().withoutUnfinishedRewrites());
    }

    /** A rebuilt view's {@code *} may mean more than before, and a partition's copy of an index can outlive its parent. */
    private boolean comesBackAsDeclared(Difference change) {
        SchemaObject old = alignment.current().get(change.id());
        return old != null
                && change.creates()
                && (old instanceof View || (change.before() == null && Indexes.parent(old) != null));
    }

    /** No catalog says yet what a changed object rests on, so it is taken to keep its needs and add all that it mentions. */
    private Set<ObjectId> presumedNeeds(SchemaObject object, References references, Dependencies known) {
        Set<ObjectId> needs = new LinkedHashSet<>();
        if (object instanceof View
                || object instanceof Domain
                || object instanceof Policy
                || object instanceof Rule
                || object instanceof Trigger
                || (object instanceof Routine routine && routine.body() instanceof Routine.Standard)
                || (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Check)
                || (object instanceof Index && !made.containsKey(object.id()))) {
            // A new text shows by itself which relations it reads.
            known.needs(object.id()).stream()
                    .filter(id -> !made.containsKey(object.id())
                            || !EnumSet.of(Kind.TABLE, Kind.VIEW, Kind.COLUMN).contains(id.kind()))
                    .forEach(needs::add);
            needs.addAll(references.mayUse(object));
            needs.remove(object.id());
        } else if (!(object instanceof Routine)) {
            // A text does not show which of the operators with a name it means.
            (object instanceof Column column ? references.ofValue(column) : references.of(object))
                    .possible().stream()
                            .filter(id -> id.kind() == Kind.OPERATOR)
                            .forEach(needs::add);
        }
        return needs;
    }

    Snapshot snapshot() {
        return after;
    }

    private boolean isOld(ObjectId id) {
        return alignment.current().has(id)
                || (id.kind() == Kind.DEFAULT && alignment.current().has(id.withKind(Kind.COLUMN)));
    }

    private Collection<SchemaObject> objects() {
        Map<ObjectId, SchemaObject> objects = new LinkedHashMap<>();
        alignment.current().objects().forEach(object -> objects.put(object.id(), object));
        made.values().stream()
                .filter(change -> change.id().kind() != Kind.COLUMN)
                .forEach(change -> objects.compute(change.id(), (id, old) -> change.after()));
        objects.replaceAll((id, object) ->
                object instanceof Table table && alignment.current().has(id) ? withColumnsAsLeft(table) : object);
        Schema whole = Schema.EMPTY.withObjects(objects.values());
        return PredictedCopies.addedTo(
                objects.values().stream()
                        .filter(object -> !isOrphan(object, whole))
                        .toList(),
                alignment);
    }

    private Table withColumnsAsLeft(Table table) {
        Table old = requireNonNull(alignment.current().table(table.name()));
        Table wanted = requireNonNullElse(alignment.future().table(table.name()), old);
        Stream<Column> kept = old.columns().stream()
                .map(column -> made.containsKey(column.id())
                        ? (Column) requireNonNull(made.get(column.id())).after()
                        : column);
        Stream<Column> added = wanted.columns().stream()
                .filter(column -> made.containsKey(column.id())
                        && old.column(column.name()).isEmpty());
        Storage storage = alignment.equivalence().effective(old.storage(), table.storage(), false);
        return table.withStorage(storage)
                .withColumns(Stream.concat(kept, added).filter(Objects::nonNull).toList());
    }

    /** Whether the object goes because what it hangs on goes. */
    private boolean isOrphan(SchemaObject object, Schema schema) {
        Name parentIndex = Indexes.parent(object);
        if (parentIndex != null
                && !made.containsKey(object.id())
                && made.values().stream()
                        .anyMatch(change -> change.drops()
                                && Indexes.of(change.object()) != null
                                && requireNonNull(Indexes.of(change.object()))
                                        .name()
                                        .equals(parentIndex))) {
            return true;
        }
        if (object instanceof Constraint check
                && check.body() instanceof Constraint.Check
                && isMergedWithParents(check, schema)) {
            return true;
        }
        ObjectId holder = object instanceof TableMember member
                ? schema.relationId(member.table())
                : object instanceof DomainConstraint constraint
                        ? ObjectId.of(Kind.TYPE, constraint.domain())
                        : object instanceof Sequence sequence ? sequence.owner() : null;
        if (holder != null && !schema.has(holder)) {
            return true;
        }
        return object instanceof TableMember
                && !made.containsKey(object.id())
                && before.dependencies().needs(object.id()).stream()
                        .anyMatch(needed ->
                                needed.kind() == Kind.COLUMN && made.containsKey(needed) && !schema.has(needed));
    }

    private static boolean isMergedWithParents(Constraint check, Schema schema) {
        Table table = schema.table(check.table());
        return table != null
                && table.partition() != null
                && schema.has(ObjectId.member(Kind.CONSTRAINT, table.partition().parent(), check.name()));
    }

    private Schema annotated(Collection<SchemaObject> objects) {
        Schema current = alignment.current();
        Map<ObjectId, String> comments = new LinkedHashMap<>(current.comments());
        Map<ObjectId, String> owners = new LinkedHashMap<>(current.owners());
        Map<ObjectId, List<Grant>> grants = new LinkedHashMap<>(current.grants());
        made.values().stream().filter(Difference::drops).forEach(change -> comments.remove(change.id()));
        for (Action action : forward.plan().actions()) {
            ObjectId id = action.subject();
            if (action instanceof ObjectAction.Comment comment) {
                comments.compute(id, (key, old) -> comment.text());
            } else if (action instanceof ObjectAction.SetOwner owner) {
                owners.put(id, owner.role());
            } else if (action instanceof ObjectAction.Privileges privileges) {
                grants.put(id, privileges.result());
            }
        }
        return new Schema(objects, comments, owners, grants);
    }
}
