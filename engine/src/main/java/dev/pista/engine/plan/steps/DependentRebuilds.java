package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.ColumnEquivalence;
import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Difference.Change;
import dev.pista.engine.plan.steps.PendingStep.Disturbance;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Deals with whatever depends on an object that a step drops or retypes: it goes first, or is rebuilt, or the plan is refused. */
final class DependentRebuilds {
    private static final Set<Kind> FOLLOW_THEIR_COLUMN = EnumSet.of(Kind.INDEX, Kind.CONSTRAINT, Kind.STATISTICS);
    private static final Set<Kind> GIVE_TYPES_TO_VIEWS = EnumSet.of(Kind.VIEW, Kind.ROUTINE, Kind.OPERATOR, Kind.TYPE);

    private final PlanDraft draft;
    private final Changes changes;
    private final RemadeMembers remade;
    private final Map<Fact, List<PendingStep>> providers = new HashMap<>();
    private final Set<Fact> provided = providers.keySet();
    private final Map<ObjectId, Set<ObjectId>> immovable = new LinkedHashMap<>();
    private boolean changed;

    DependentRebuilds(PlanDraft draft) {
        this.draft = draft;
        changes = draft.changes;
        remade = new RemadeMembers(draft);
    }

    /** Makes steps wait for their obstacles. Returns true if some must be rebuilt, which calls for a new draft. */
    boolean clear() {
        draft.steps()
                .forEach(step -> step.provides.forEach(fact -> providers
                        .computeIfAbsent(fact, key -> new ArrayList<>())
                        .add(step)));
        for (PendingStep step : draft.steps()) {
            if (DropConsent.isClosed(step, draft.options)
                    && changes.is(requireNonNull(step.gate).subject(), Change.DROP)) {
                continue;
            }
            if (step.fallback != null) {
                // A text does not show all that it rests on, so its new version is taken to need what the old one did.
                draft.inputs.dependencies().needs(step.fallback).stream()
                        .filter(changes::rebuilds)
                        .forEach(id -> step.needs(Fact.ready(id)));
                rebuildIfItTakesUpWhatIsRebuilt(step.fallback);
            }
            Set<Fact> own = new HashSet<>(step.provides);
            for (Disturbance disturbance : step.disturbances) {
                draft.inputs.dependents(disturbance.target()).stream()
                        .filter(dependent -> !own.contains(Fact.released(dependent)))
                        .forEach(dependent -> clear(step, disturbance, dependent));
            }
        }
        changes.all().stream().map(Difference::after).filter(Objects::nonNull).forEach(this::checkWhatItReads);
        immovable.forEach(this::refuse);
        return changed;
    }

    /** Has an object step aside and come back. Returns false if it cannot, or already does. */
    boolean rebuild(ObjectId id) {
        SchemaObject object = draft.current.get(id);
        if (id.kind() == Kind.DEFAULT && draft.current.get(id.withKind(Kind.COLUMN)) instanceof Column column) {
            return column.value() instanceof ColumnValue.Generated
                    ? changes.force(column.id(), Change.RECREATE)
                    : changes.reset(column.id());
        }
        if (object instanceof Publication || object instanceof Domain) {
            return changes.reset(id);
        }
        boolean holdsData = object instanceof Table
                || object instanceof Column
                || object instanceof Sequence
                || object instanceof Extension
                || object instanceof Namespace;
        return !holdsData && changes.force(id, Change.RECREATE);
    }

    private void clear(PendingStep step, Disturbance disturbance, ObjectId dependent) {
        ObjectId target = disturbance.target();
        if (target.kind() != Kind.COLUMN && staysTiedToExpression(dependent)) {
            ObjectId column = dependent.withKind(Kind.COLUMN);
            draft.refuse(
                    column,
                    "cannot drop or replace " + draft.describe(target) + ": PostgreSQL 14 would drop "
                            + draft.describe(column)
                            + " with it, whose expression has used it. Keep it as it is, and declare a new one under another name");
        }
        if (isBuiltOn(dependent, target) && changes.rebuilds(target) && changes.force(dependent, Change.RECREATE)) {
            changes.addCause(dependent, target);
            changed = true;
        }
        boolean stores =
                dependent.kind() == Kind.COLUMN || (dependent.kind() == Kind.TYPE && draft.inputs.isStored(dependent));
        if (disturbance.type() == Disturbance.Type.SET_ASIDE && stores) {
            return;
        }
        Fact withoutDefault = Fact.released(TypeSteps.defaultOf(dependent.qualifiedName()));
        if (dependent.kind() == Kind.TYPE
                && TypeSteps.ONLY_IN_DEFAULTS.contains(target.kind())
                && provided.contains(withoutDefault)) {
            step.needs(withoutDefault);
            return;
        }
        boolean blocks = blocks(disturbance, dependent);
        if (provided.contains(Fact.released(dependent))) {
            if (blocks) {
                step.needs(Fact.released(dependent));
                comesBackAfter(dependent, disturbance);
            } else if (changes.drops(dependent)
                    || dependent.kind() == Kind.PUBLICATION
                    || changes.is(draft.current.relationId(draft.holder(dependent)), Change.DROP)) {
                step.follows(Fact.released(dependent));
            }
        } else if (blocks
                || (disturbance.type() == Disturbance.Type.DROP && comesBack(target) && isRestorable(dependent))) {
            moveAside(dependent, target);
        }
    }

    /** PostgreSQL 14 books what an expression uses on its column, and {@code DROP EXPRESSION} leaves that there. */
    private boolean staysTiedToExpression(ObjectId value) {
        ObjectId id = value.withKind(Kind.COLUMN);
        return draft.inputs.majorVersion() == 14
                && value.kind() == Kind.DEFAULT
                && draft.current.get(id) instanceof Column before
                && before.value() instanceof ColumnValue.Generated
                && (draft.repartitionOf(id) != null
                        || (draft.future.get(id) instanceof Column after
                                && !(after.value() instanceof ColumnValue.Generated)));
    }

    /** A partition's column goes and comes back with its parent's, without a change of its own. */
    private boolean comesBack(ObjectId target) {
        return changes.rebuilds(target) || (target.kind() == Kind.COLUMN && provided.contains(Fact.ready(target)));
    }

    /** What is rebuilt for one reason would be in the way again if it came back before the other changes to what it uses. */
    private void comesBackAfter(ObjectId dependent, Disturbance disturbance) {
        ObjectId target = disturbance.target();
        boolean mayBeBuiltOnline = FOLLOW_THEIR_COLUMN.contains(dependent.kind())
                && changes.isAsked(dependent)
                && disturbance.type() != Disturbance.Type.DETACH;
        if (changes.rebuilds(dependent) && !mayBeBuiltOnline && hasSuccessor(target, dependent)) {
            providers
                    .getOrDefault(Fact.ready(dependent), List.of())
                    .forEach(create -> create.follows(new Fact(Fact.Type.DISTURBED, target)));
        }
    }

    /** Whether PostgreSQL refuses the step while the dependent is there, rather than taking it along. */
    private boolean blocks(Disturbance disturbance, ObjectId dependent) {
        ObjectId target = disturbance.target();
        SchemaObject object = draft.current.get(dependent);
        if (disturbance.type() == Disturbance.Type.DETACH) {
            return object instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.ForeignKey key
                    && Departures.ancestors(draft.current, target.qualifiedName())
                            .contains(key.target());
        }
        if (disturbance.type() == Disturbance.Type.RECOMPUTE) {
            return object != null && remade.losesSettings(object);
        }
        if (dependent.kind() == Kind.DEFAULT
                && !changes.rebuilds(target)
                && draft.current.get(dependent.withKind(Kind.COLUMN)) instanceof Column column
                && target.kind() == Kind.TYPE
                && column.type().name().equals(target.qualifiedName())
                && !provided.contains(Fact.released(dependent))) {
            return false; // It holds only the cast to its column's type, which goes when that changes.
        }
        if (target.kind() != Kind.COLUMN) {
            return !(object instanceof Publication) || (target.kind() != Kind.TABLE && target.kind() != Kind.SCHEMA);
        }
        if (dependent.kind() == Kind.TABLE
                || dependent.kind() == Kind.SEQUENCE
                || dependent.equals(target.withKind(Kind.DEFAULT))) {
            return false;
        }
        if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey key) {
            return disturbance.type() == Disturbance.Type.CONVERT
                    || (changesFamily(constraint.table(), key.columns())
                            && changesFamily(key.target(), key.targetColumns()))
                    || (disturbance.type() == Disturbance.Type.DROP
                            && !constraint.table().equals(target.parentName()));
        }
        return !FOLLOW_THEIR_COLUMN.contains(dependent.kind())
                || (disturbance.type() != Disturbance.Type.DROP
                        && object != null
                        && (remade.losesSettings(object) || remade.getsOtherCasts(target, object)));
    }

    /** The two ends of a foreign key change one after the other, and in between they must still compare. */
    private boolean changesFamily(Name table, List<String> columns) {
        return columns.stream()
                .map(name -> changes.get(ObjectId.member(Kind.COLUMN, table, name)))
                .anyMatch(change -> change != null
                        && change.before() instanceof Column before
                        && change.after() instanceof Column after
                        && (!new Conversion(draft, before, after).staysComparable()
                                || changesOwnCollation(before, after)));
    }

    /** Both ends must have the same collation if either's is nondeterministic, which no built-in one is. */
    private boolean changesOwnCollation(Column before, Column after) {
        return !Objects.equals(ownCollation(before, draft.current), ownCollation(after, draft.future));
    }

    private static @Nullable Name ownCollation(Column column, Schema schema) {
        Name collation = column.collation() == null && schema.type(column.type().name()) instanceof Domain domain
                ? domain.collation()
                : column.collation();
        return collation == null || collation.schema().isEmpty() ? null : collation;
    }

    /** Whether one type holds values of another, rather than only naming it in a default. */
    private boolean isBuiltOn(ObjectId dependent, ObjectId target) {
        return target.kind() == Kind.TYPE
                && draft.current.get(dependent) instanceof UserType type
                && !(type instanceof Domain domain && !domain.base().name().equals(target.qualifiedName()));
    }

    /**
     * The server judged the columns of a view's new query by the views, routines and operators of today. One that is
     * rebuilt may give other types, also by way of a new view, and then the view cannot be replaced in place.
     */
    private void rebuildIfItTakesUpWhatIsRebuilt(ObjectId replaced) {
        Set<ObjectId> seen = new HashSet<>();
        Deque<ObjectId> open = new ArrayDeque<>(List.of(replaced));
        while (!open.isEmpty()) {
            if (draft.future.get(open.pop()) instanceof View view && seen.add(view.id())) {
                for (ObjectId used : draft.references.mayUse(view)) {
                    if (GIVE_TYPES_TO_VIEWS.contains(used.kind()) && changes.rebuilds(used) && rebuild(replaced)) {
                        changed = true;
                        changes.addCause(replaced, used);
                    } else if (changes.creates(used)) {
                        open.push(used);
                    }
                }
            }
        }
    }

    /** A new text is not in the catalog yet, so only its words show that it reads a relation that goes. */
    private void checkWhatItReads(SchemaObject object) {
        for (Name name : draft.references.of(object).unknown()) {
            ObjectId relation = draft.current.relationId(name);
            if (changes.is(relation, Change.DROP)) {
                immovable.computeIfAbsent(relation, id -> new LinkedHashSet<>()).add(object.id());
            }
        }
    }

    private boolean isRestorable(ObjectId id) {
        SchemaObject object = draft.current.get(id);
        return object != null && FOLLOW_THEIR_COLUMN.contains(id.kind()) && Indexes.parent(object) == null;
    }

    private void moveAside(ObjectId dependent, ObjectId target) {
        SchemaObject object = draft.current.get(dependent);
        if (object != null && Indexes.parent(object) != null) {
            return; // It goes with its parent's index, which is in the way too.
        }
        boolean replacedType = target.kind() == Kind.TYPE && changes.rebuilds(target);
        boolean moved;
        if (!hasSuccessor(target, dependent)) {
            moved = false;
        } else if (replacedType && dependent.kind() == Kind.COLUMN) {
            moved = changes.force(dependent, Change.ALTER);
        } else if (replacedType && isBuiltOn(dependent, target)) {
            return;
        } else {
            moved = rebuild(dependent);
        }
        if (moved) {
            changed = true;
            changes.addCause(dependent, target);
            if (object instanceof View) {
                rebuildViewsOn(dependent);
            }
        } else {
            immovable.computeIfAbsent(target, id -> new LinkedHashSet<>()).add(dependent);
        }
    }

    /** Takes a whole stack of views at once, where a draft for each level would be slow. */
    private void rebuildViewsOn(ObjectId view) {
        Deque<ObjectId> open = new ArrayDeque<>(List.of(view));
        while (!open.isEmpty()) {
            ObjectId lower = open.pop();
            for (ObjectId upper : draft.inputs.dependents(lower)) {
                if (upper.kind() == Kind.VIEW && changes.get(upper) == null && changes.force(upper, Change.RECREATE)) {
                    changes.addCause(upper, lower);
                    open.push(upper);
                }
            }
        }
    }

    /** Whether the dependent will find something else to rest on. */
    private boolean hasSuccessor(ObjectId target, ObjectId dependent) {
        if (draft.future.has(target)) {
            return true;
        }
        if (draft.future.get(dependent) instanceof Constraint constraint
                && constraint.body() instanceof Constraint.ForeignKey key) {
            return target.kind() != Kind.COLUMN
                    && !References.keysFor(key, draft.future).isEmpty();
        }
        if (target.kind() != Kind.COLUMN && isRestorable(dependent) && restsOnRetypedColumn(dependent)) {
            return true;
        }
        return switch (target.kind()) {
            case ROUTINE -> dependent.kind() != Kind.TRIGGER && isNameKept(target, EnumSet.of(Kind.ROUTINE));
            case OPERATOR -> isNameKept(target, EnumSet.of(Kind.OPERATOR));
            case TABLE, VIEW, TYPE -> isNameKept(target, EnumSet.of(Kind.TABLE, Kind.VIEW, Kind.TYPE));
            case COLUMN ->
                draft.future.relationId(target.parentName()).kind() == Kind.VIEW
                        || draft.references.attributesOf(target.parentName()).anyMatch(target::equals)
                        || (draft.declared.schema().get(dependent) instanceof Publication publication
                                && !draft.references.of(publication).certain().contains(target))
                        || (draft.declared.schema().get(dependent) instanceof View view
                                && !new Mentions(view.query()).has(target.name()));
            case CONSTRAINT ->
                groupsByMore(dependent)
                        || draft.future.members(target.parentName(), Constraint.class).stream()
                                .anyMatch(other -> other.body() instanceof Constraint.Key key && key.primary());
            default -> false;
        };
    }

    /** While the primary key is there, more columns in a GROUP BY give the same query plan, and so are no change. */
    private boolean groupsByMore(ObjectId id) {
        return draft.current.get(id) instanceof View before
                && draft.declared.schema().get(id) instanceof View after
                && groupingItems(after) > groupingItems(before);
    }

    private static int groupingItems(View view) {
        Node query = view.query().syntax().root();
        List<Token> tokens = query.tokens();
        Set<Integer> starts = IntStream.range(2, tokens.size())
                .filter(i -> tokens.get(i - 2).is("group") && tokens.get(i - 1).is("by"))
                .mapToObj(i -> tokens.get(i).start())
                .collect(toSet());
        return query.all(Node.Clause.class).stream()
                .filter(clause -> !clause.tokens().isEmpty() && starts.contains(clause.start()))
                .mapToInt(clause -> clause.children().size())
                .sum();
    }

    /** Its operator classes, operators and casts are chosen anew for the new type. */
    private boolean restsOnRetypedColumn(ObjectId dependent) {
        return draft.inputs.dependencies().needs(dependent).stream()
                .anyMatch(id -> draft.current.get(id) instanceof Column before
                        && draft.future.get(id) instanceof Column after
                        && (!ColumnEquivalence.sameType(before, after)
                                || changes.rebuilds(
                                        ObjectId.of(Kind.TYPE, before.type().name()))));
    }

    private boolean isNameKept(ObjectId target, Set<Kind> kinds) {
        return draft.references.named(target.qualifiedName()).stream().anyMatch(id -> kinds.contains(id.kind()));
    }

    private void refuse(ObjectId target, Set<ObjectId> dependents) {
        String names = dependents.stream().map(draft::describe).sorted().collect(joining(", "));
        String verb = dependents.size() == 1 ? " depends on it" : " depend on it";
        if (draft.future.has(target)) {
            draft.refuse(
                    target,
                    "cannot change " + draft.describe(target) + ": " + names + verb
                            + " and cannot be rebuilt; declare the new one under another name and move its users to it");
        } else {
            draft.refuse(
                    dependents.iterator().next(),
                    "cannot drop " + draft.describe(target) + ": " + names + verb
                            + "; declare it again, or remove or change what uses it");
        }
    }
}
