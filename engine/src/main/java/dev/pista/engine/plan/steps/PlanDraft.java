package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Equivalence;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.GeneratedNames;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at writing the steps for all changes. */
final class PlanDraft {
    final PlanInputs inputs;
    final Changes changes;
    final Schema current;
    final Schema future;
    final Declarations declared;
    final Equivalence equivalence;
    final References references;
    final PlanOptions options;
    final DeclaredAccess access;

    /** Null unless tables are rewritten online. */
    final @Nullable Rewrites rewrites;

    final Repartitions repartitions = new Repartitions(this);
    final RoutineBodies bodies = new RoutineBodies(this);

    private final List<PendingStep> steps = new ArrayList<>();
    private final Set<Diagnostic> errors = new LinkedHashSet<>();
    private final Set<Diagnostic> warnings = new LinkedHashSet<>();
    private final Set<ObjectId> handled = new HashSet<>();
    private final Map<ObjectId, ObjectId> helpers = new HashMap<>();
    private int written;
    private boolean outdated;

    PlanDraft(PlanInputs inputs, Changes changes) {
        this.inputs = inputs;
        this.changes = changes;
        current = inputs.alignment().current();
        future = inputs.alignment().future();
        declared = inputs.alignment().declared();
        equivalence = inputs.alignment().equivalence();
        references = inputs.references();
        options = inputs.options();
        access = new DeclaredAccess(inputs);
        rewrites = changes.rewritten().isEmpty() ? null : new Rewrites(this);
    }

    List<PendingStep> steps() {
        return steps;
    }

    List<Diagnostic> errors() {
        return List.copyOf(errors);
    }

    /** Notes that the changes have grown since this draft was begun. */
    void outdate() {
        outdated = true;
    }

    boolean isOutdated() {
        return outdated;
    }

    List<Diagnostic> warnings() {
        return List.copyOf(warnings);
    }

    void warn(ObjectId id, String message) {
        warnings.add(Diagnostic.warning(message, position(id)));
    }

    PendingStep add(Action action, Phase phase, String reason) {
        ObjectId subject = action.subject();
        Name holder = holder(subject);
        boolean inWrittenOrder = phase.section() <= Phase.EXTENSION.section();
        PendingStep step = new PendingStep(action, reason, phase, inWrittenOrder ? Name.bare("") : holder, written++);
        step.searchPath = declared.searchPath(subject);
        step.unit = unitOf(subject);
        steps.add(step);
        return step;
    }

    /** Runs what writes the steps for one change, and notes the helper objects that they make on the way. */
    void serve(ObjectId change, Runnable writer) {
        int first = steps.size();
        writer.run();
        for (PendingStep step : steps.subList(first, steps.size())) {
            ObjectId subject = step.action.subject();
            if (!future.has(subject) && !current.has(subject)) {
                helpers.putIfAbsent(subject, change);
            }
        }
    }

    Map<ObjectId, ObjectId> helpers() {
        return Collections.unmodifiableMap(helpers);
    }

    Map<ObjectId, Blueprint.Rebuild> rebuilds() {
        Map<ObjectId, Blueprint.Rebuild> rebuilds = new HashMap<>();
        for (Difference change : changes.all()) {
            ObjectId id = change.id();
            if (changes.rebuilds(id)) {
                List<ObjectId> causes = List.copyOf(changes.stale().getOrDefault(id, changes.causes(id)));
                String because = obstacle(id)
                        .orElse(isInvalid(id) ? "it is invalid" : "PostgreSQL cannot make this change in place");
                rebuilds.put(id, new Blueprint.Rebuild(because, causes));
            }
        }
        return Collections.unmodifiableMap(rebuilds);
    }

    /** Adds the step that creates an object, once what it uses is there and what it made way for is done. */
    PendingStep create(Action action, SchemaObject object, Phase phase) {
        ObjectId id = object.id();
        PendingStep step = add(
                        action,
                        phase,
                        (current.has(id) ? "Create " + describe(object) + " again" : "Create " + describe(object)))
                .creates(id)
                .uses(references.of(object));
        if (!declared.schema().has(id)) {
            inputs.dependencies().needs(id).forEach(needed -> step.needs(Fact.ready(needed)));
        }
        if (object instanceof TableMember member) {
            // A child that leaves afterwards would take a copy with it, and one that is dropped may not even allow one.
            for (Table child :
                    repartitions.covers(member.table()) ? List.<Table>of() : current.descendants(member.table())) {
                step.follows(Fact.about(Fact.Type.DETACHED, child.name()));
                if (object instanceof Constraint && changes.is(child.id(), Difference.Change.DROP)) {
                    step.follows(Fact.released(child.id()));
                }
            }
        }
        return afterCauses(step, id);
    }

    /** Adds the step that drops an object, under the gate that its kind and the reason call for. */
    PendingStep drop(Action action, SchemaObject object, Phase phase) {
        ObjectId id = object.id();
        PendingStep step =
                add(action, phase, "Drop " + describe(object) + whyDropped(id)).removes(id);
        step.unit = unitOf(id);
        DropConsent.kind(object, changes.rebuilds(id))
                .filter(kind -> !goesWithColumn(object))
                .ifPresent(kind -> step.gatedBy(kind, id));
        return step;
    }

    /** PostgreSQL drops these with a column of their table, so the consent for the column covers them. */
    private boolean goesWithColumn(SchemaObject object) {
        return (object instanceof Index || object instanceof Constraint || object instanceof Statistics)
                && inputs.dependencies().needs(object.id()).stream()
                        .anyMatch(id -> id.kind() == Kind.COLUMN
                                && id.parentName().equals(((TableMember) object).table())
                                && changes.drops(id)
                                && options.allows(DropKind.COLUMN, id));
    }

    PendingStep afterCauses(PendingStep step, ObjectId id) {
        changes.causes(id).forEach(cause -> step.needs(new Fact(Fact.Type.DISTURBED, cause)));
        return step;
    }

    /** Takes a change over from the class that would write it, and says whether it was still open. */
    boolean claim(ObjectId id) {
        return handled.add(id);
    }

    boolean isClaimed(ObjectId id) {
        return handled.contains(id);
    }

    void refuse(ObjectId id, String message) {
        errors.add(Diagnostic.error(message, position(id)));
    }

    /** Refuses with the directive that would settle the matter. */
    void refuse(ObjectId id, String message, String directive) {
        errors.add(Diagnostic.error(message, position(id)).withFix(directive));
    }

    /** Where the files declare the object or, failing that, what it belongs to. */
    @Nullable
    Position position(ObjectId id) {
        Position own = declared.position(id);
        return own != null ? own : declared.position(future.relationId(holder(id)));
    }

    boolean hints(ObjectId id, Directive.Flag flag) {
        return declared.hints(id).contains(flag);
    }

    /** Whether the low-lock way to an object of an existing table is wanted. */
    boolean isOnline(ObjectId id) {
        if (changes.isValidatedAfterSwap(id)) {
            return true;
        }
        return (options.has(PlanOptions.Switch.ONLINE) || hints(id, Directive.Flag.ONLINE))
                && !isNew(holder(id))
                && !isRebuiltAtOnce(id);
    }

    /** Whether the object is stale, and no later plan could tell that a stopped run had yet to make it again. */
    boolean isRebuiltAtOnce(ObjectId id) {
        return changes.isStale(id)
                && (!declared.schema().has(id)
                        || (future.get(id) instanceof Constraint constraint
                                && constraint.body() instanceof Constraint.Indexed));
    }

    /** Whether a statement of the user's own runs ahead of the plan, and so may change what the database holds. */
    boolean executesFirst() {
        return declared.executes().stream().anyMatch(ExecuteStatement::first);
    }

    /** Where a new extension puts its members, unless its control file names a schema. */
    String schemaOf(Extension extension) {
        return extension.schema() != null
                ? extension.schema()
                : references.searchPath(extension.id()).get(0);
    }

    /** A name for something that lives only while a plan runs, and is known again if the plan is cut short. */
    static Name temporary(Name name, String suffix) {
        String whole = GeneratedNames.of(name.name(), "", "pista_" + suffix);
        // Long names that differ only at their ends must not become one when they are cut.
        return name.sibling(
                whole.startsWith(name.name() + "_pista_")
                        ? whole
                        : GeneratedNames.of(
                                name.name(), "", Integer.toHexString(name.name().hashCode()) + "_pista_" + suffix));
    }

    static boolean isTemporary(String name) {
        return name.endsWith("_pista_new") || name.endsWith("_pista_old");
    }

    /** Whether the table or view is made by this plan, so that nobody waits for it and it has no rows to lose. */
    boolean isNew(Name relation) {
        return changes.creates(future.relationId(relation));
    }

    /** Whether the table hides rows from its owner, before the plan or after it. */
    boolean forcesRowSecurity(Name table) {
        return Stream.of(current.table(table), future.table(table))
                .anyMatch(state -> state != null && state.rowSecurity().forced());
    }

    /** Whether an object's omission will really lead to its drop. */
    boolean mayDrop(SchemaObject object) {
        return DropConsent.mayDrop(object, options);
    }

    /** Offers the directive that gives the step a low-lock form or, if no file declares the object, says that there is one. */
    void offer(PendingStep step, ObjectId id, String directive) {
        Position position = declared.position(id);
        if (position != null && declared.schema().has(id)) {
            step.onlineEdit = new Step.OnlineEdit(directive, position);
        } else if (!options.has(PlanOptions.Switch.ONLINE)) {
            step.caution(
                    Caution.Type.HAS_ONLINE_FORM,
                    "This step has an online form, which does not block clients for long. Plan with --online, or turn Online on.");
        }
    }

    /** The unit of the rebuild that an object is part of, if any. */
    @Nullable
    ObjectId unitOf(ObjectId id) {
        Repartition repartition = repartitionOf(id);
        if (repartition != null) {
            return repartition.unit();
        }
        ObjectId whole = id.isMember() || id.kind() == Kind.INDEX || id.kind() == Kind.STATISTICS
                ? future.relationId(holder(id))
                : id;
        return changes.rebuilds(whole) ? whole : changes.rebuilds(id) ? id : null;
    }

    /** The change of a partition key that rebuilds the object, or the table that it belongs to. */
    @Nullable
    Repartition repartitionOf(ObjectId id) {
        boolean ofTable =
                id.isMember() || id.kind() == Kind.TABLE || id.kind() == Kind.INDEX || id.kind() == Kind.STATISTICS;
        return ofTable && !repartitions.all().isEmpty() ? repartitions.of(holder(id)) : null;
    }

    /** The table, view or type that an object belongs to, or else its own name. */
    Name holder(ObjectId id) {
        if (id.isMember()) {
            return id.parentName();
        }
        SchemaObject object = future.has(id) ? future.get(id) : current.get(id);
        return object instanceof TableMember member ? member.table() : id.qualifiedName();
    }

    /** Such as {@code materialized view public.totals}. */
    static String describe(SchemaObject object) {
        ObjectId id = object.id();
        String kind = Designations.noun(object);
        return id.isMember() && id.kind() != Kind.COLUMN && id.kind() != Kind.DEFAULT
                ? kind + " " + quote(id.name()) + " on " + id.parentName()
                : kind + " " + id.label();
    }

    String describe(ObjectId id) {
        SchemaObject object = current.has(id) ? current.get(id) : future.get(id);
        return object == null ? id.toString() : describe(object);
    }

    private String whyDropped(ObjectId id) {
        Optional<String> obstacle = obstacle(id);
        if (obstacle.isPresent()) {
            return " for now: " + obstacle.get();
        } else if (!changes.rebuilds(id)) {
            return ", which the desired schema lacks";
        }
        return isInvalid(id) ? ", which is invalid, to build it again" : ", since this change cannot be made in place";
    }

    /** Why the object is in the way of another change, if it is. */
    private Optional<String> obstacle(ObjectId id) {
        Set<ObjectId> changed = changes.stale().get(id);
        return changed != null
                ? Optional.of("it rests on the results of "
                        + describe(changed.iterator().next()))
                : changes.causes(id).stream().findFirst().map(cause -> "it depends on " + describe(cause));
    }

    private boolean isInvalid(ObjectId id) {
        Difference change = changes.get(id);
        return change != null && change.before() instanceof Index index && !index.valid();
    }
}
