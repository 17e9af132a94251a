package dev.pista.engine.planner;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.action.Action;
import dev.pista.engine.action.ColumnClause;
import dev.pista.engine.action.ObjectAction;
import dev.pista.engine.action.ScheduledAction;
import dev.pista.engine.action.TypeAction;
import dev.pista.engine.catalog.Snapshot;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.ColumnValue;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Declarations;
import dev.pista.engine.model.Dependencies;
import dev.pista.engine.model.Domain;
import dev.pista.engine.model.DomainConstraint;
import dev.pista.engine.model.Grant;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Index;
import dev.pista.engine.model.Indexes;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.Namespace;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Origin;
import dev.pista.engine.model.Policy;
import dev.pista.engine.model.Renames;
import dev.pista.engine.model.Routine;
import dev.pista.engine.model.Rule;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Scope;
import dev.pista.engine.model.Sequence;
import dev.pista.engine.model.Storage;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.model.TableSize;
import dev.pista.engine.model.Trigger;
import dev.pista.engine.model.View;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.spelling.Answer;
import dev.pista.engine.spelling.Question;
import dev.pista.engine.spelling.Speller;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The plan that undoes another: from the database as that one will leave it, back to the database as it is. */
public final class Reversal {
    private final Snapshot before;
    private final Blueprint forward;
    private final Alignment alignment;
    private final Map<ObjectId, Difference> made = new LinkedHashMap<>();
    private final Snapshot after;

    public Reversal(Snapshot before, Blueprint forward, Scope scope) {
        this.before = before;
        this.forward = forward;
        alignment = forward.alignment();
        Set<ObjectId> carriedOut =
                forward.carriedOut().stream().map(Difference::id).collect(toSet());
        alignment.differences().stream()
                .filter(change -> carriedOut.contains(change.id()))
                .forEach(change -> made.put(change.id(), change));
        forward.carriedOut().stream()
                .filter(this::comesBackAsDeclared)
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
        after = new Snapshot(schema, dependencies, sizes, Set.of(), List.of(), before.server());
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
        }
        return needs;
    }

    /** The database that the way back starts from. */
    public Snapshot start() {
        return after;
    }

    public Blueprint blueprint(ServerFacts facts) {
        Plan plan = forward.plan();
        List<String> schemas = Stream.concat(
                        plan.schemas().stream(),
                        Stream.of(before.schema(), after.schema())
                                .flatMap(schema -> schema.all(Namespace.class).stream())
                                .map(Namespace::name))
                .distinct()
                .toList();
        PlanOptions options = new PlanOptions(
                Scope.of(schemas, EnumSet.allOf(Scope.Managed.class)),
                EnumSet.allOf(DropKind.class),
                Set.of(),
                Set.of());
        Blueprint back;
        try {
            back = new Planner(Reversal::compareTexts, facts)
                    .plan(after, new Declarations(before.schema(), renameDirectives(), List.of(), List.of()), options);
        } catch (PistaException e) {
            throw new PistaException("no single plan undoes this one: " + e.getMessage(), e);
        }
        return noteLosses(back);
    }

    private Blueprint noteLosses(Blueprint back) {
        Plan plan = forward.plan();
        List<Step> steps = IntStream.range(0, back.actions().size())
                .mapToObj(i -> noteLoss(
                        back.plan().steps().get(i), back.actions().get(i).action()))
                .toList();
        List<Diagnostic> warnings = plan.steps().stream()
                .filter(step -> step.role().isExecute())
                .map(step ->
                        Diagnostic.warning("the reverse plan does not undo this execute statement", step.position()))
                .toList();
        Plan reverse = new Plan(
                plan.schemas(),
                plan.searchPath(),
                plan.census(),
                steps,
                List.of(),
                plan.ignored(),
                List.of(),
                warnings,
                back.plan().obstacles());
        return new Blueprint(reverse, back.actions(), back.alignment(), back.carriedOut());
    }

    /** What the plan left alone has the same text on both sides, and what it changed is known to differ. */
    private static Map<Question, Answer> compareTexts(Collection<Question> questions, Speller.Context context) {
        return questions.stream().distinct().collect(toMap(Function.identity(), Reversal::compareTexts));
    }

    private static Answer compareTexts(Question question) {
        if (question instanceof Question.ViewQuery view) {
            return view.current().query().equals(view.declared().query())
                            && view.current()
                                    .columnNames()
                                    .equals(view.declared().columnNames())
                    ? Answer.SAME
                    : Answer.RESHAPED;
        }
        if (question instanceof Question.RoutineBody routine) {
            return routine.current().body().equals(routine.declared().body()) ? Answer.SAME : Answer.DIFFERENT;
        }
        return Objects.equals(question.current(), question.declared()) ? Answer.SAME : Answer.DIFFERENT;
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
        return Stream.concat(
                        objects.values().stream().filter(object -> !isOrphan(object, whole)),
                        whole.all(Table.class).stream().flatMap(table -> copiesFromAttaching(table, whole)))
                .toList();
    }

    /** A table that has become a partition has its parent's indexes, and keeps them when it is detached again. */
    private Stream<TableMember> copiesFromAttaching(Table table, Schema schema) {
        Table old = alignment.current().table(table.name());
        if (old == null || table.partition() == null || old.parents().equals(table.parents())) {
            return Stream.empty();
        }
        return schema.members(table.partition().parent()).stream()
                .filter(member -> Indexes.of(member) != null)
                .map(original -> Indexes.placed(
                        original,
                        table.name(),
                        Indexes.generatedName(original, table.name(), name -> false),
                        requireNonNull(Indexes.of(original)).name()))
                .filter(copy -> schema.members(table.name()).stream()
                        .noneMatch(own -> own.id().equals(copy.id())
                                || Objects.equals(Indexes.parent(own), Indexes.parent(copy))));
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
        for (ScheduledAction scheduled : forward.actions()) {
            ObjectId id = scheduled.action().subject();
            if (scheduled.action() instanceof ObjectAction.Comment comment) {
                comments.compute(id, (key, old) -> comment.text());
            } else if (scheduled.action() instanceof ObjectAction.SetOwner owner) {
                owners.put(id, owner.role());
            } else if (scheduled.action() instanceof ObjectAction.Privileges
                    && (alignment.declared().schema().grants().containsKey(id)
                            || forward.carriedOut().stream()
                                    .noneMatch(change -> change.id().equals(id) && change.creates()))) {
                grants.put(id, alignment.declared().schema().grantsOn(id));
            }
        }
        return new Schema(objects, comments, owners, grants);
    }

    private Map<ObjectId, Origin> renameDirectives() {
        Map<ObjectId, List<Hint>> hints = new LinkedHashMap<>();
        Renames renames = alignment.renames();
        renames.objects().forEach((old, renamed) -> {
            if (!(before.schema().get(old) instanceof Column column) || column.local()) {
                hints.computeIfAbsent(old, id -> new ArrayList<>()).add(new Hint.RenamedFrom(renamed.qualifiedName()));
            }
        });
        renames.inverse()
                .enumValues()
                .forEach((type, values) -> values.forEach(
                        (from, to) -> hints.computeIfAbsent(ObjectId.of(Kind.TYPE, type), id -> new ArrayList<>())
                                .add(new Hint.ValueRenamedFrom(from, to))));
        Map<ObjectId, Origin> origins = new LinkedHashMap<>();
        hints.forEach((id, list) ->
                origins.put(id, new Origin(new Position("the database", 1, 1, 0, 0), List.of(), false, list)));
        return origins;
    }

    private Step noteLoss(Step step, Action action) {
        ObjectId subject = action.subject();
        Step placed = new Step(
                step.sql(),
                step.reason(),
                subject,
                null,
                step.role(),
                step.group(),
                List.of(),
                null,
                step.impact(),
                step.cautions(),
                null);
        return loss(action)
                .map(message -> placed.withCaution(new Caution(Caution.Type.DATA_NOT_RESTORED, message)))
                .orElse(placed);
    }

    private Optional<String> loss(Action action) {
        String name = action.subject().label();
        if (action instanceof ObjectAction.CreateTable create
                && !create.table().isPartitioned()
                && create.table().foreign() == null) {
            return Optional.of("The rows of " + name + " do not come back.");
        }
        if (action instanceof ColumnClause.AddColumn add && !(add.column().value() instanceof ColumnValue.Generated)) {
            boolean fails = add.column().notNull() && add.column().value() instanceof ColumnValue.None;
            return Optional.of("The values of " + name + " do not come back."
                    + (fails ? " It is NOT NULL, so the step fails if the table has rows." : ""));
        }
        if (action instanceof ObjectAction.Create create && create.object() instanceof Sequence) {
            return Optional.of("The counter of " + name + " does not come back.");
        }
        if (action instanceof TypeAction.ChangeAttribute change && change.before() == null && change.after() != null) {
            return Optional.of(
                    "The values of " + name + "." + quote(change.after().name()) + " do not come back.");
        }
        ObjectId column = alignment.renames().apply(action.subject());
        boolean lossy = action instanceof ColumnClause.ChangeType
                && (alignment.declared().hint(column, Hint.RetypeUsing.class).isPresent()
                        || forward.plan().steps().stream()
                                .anyMatch(step -> column.equals(step.subject())
                                        && step.cautions().stream()
                                                .anyMatch(caution -> caution.type() == Caution.Type.LOSES_PRECISION)));
        return lossy
                ? Optional.of("What the conversion took from the values of " + name + " does not come back.")
                : Optional.empty();
    }
}
