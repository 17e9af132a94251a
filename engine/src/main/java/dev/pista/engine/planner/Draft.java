package dev.pista.engine.planner;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.action.Action;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Equivalence;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Declarations;
import dev.pista.engine.model.ExecuteStatement;
import dev.pista.engine.model.Extension;
import dev.pista.engine.model.GeneratedNames;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Index;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Statistics;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.sql.Designations;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at writing the moves for all changes. */
final class Draft {
    final Situation situation;
    final Changes changes;
    final Schema current;
    final Schema future;
    final Declarations declared;
    final Equivalence equivalence;
    final References references;
    final PlanOptions options;
    final DeclaredAccess access;

    private final List<Move> moves = new ArrayList<>();
    private final Set<Diagnostic> errors = new LinkedHashSet<>();
    private final Set<Diagnostic> warnings = new LinkedHashSet<>();
    private final Set<ObjectId> handled = new HashSet<>();
    private boolean outdated;

    Draft(Situation situation, Changes changes) {
        this.situation = situation;
        this.changes = changes;
        current = situation.alignment().current();
        future = situation.alignment().future();
        declared = situation.alignment().declared();
        equivalence = situation.alignment().equivalence();
        references = situation.references();
        options = situation.options();
        access = new DeclaredAccess(situation);
    }

    List<Move> moves() {
        return moves;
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

    Move add(Action action, Phase phase, String reason) {
        ObjectId subject = action.subject();
        Name holder = holder(subject);
        boolean inWrittenOrder = phase.section() <= Phase.EXTENSION.section();
        Move move = new Move(action, reason, phase, inWrittenOrder ? Name.bare("") : holder, moves.size());
        move.searchPath = declared.searchPath(subject);
        move.unit = unitOf(subject);
        moves.add(move);
        return move;
    }

    /** Adds the move that creates an object, once what it uses is there and what it made way for is done. */
    Move create(Action action, SchemaObject object, Phase phase) {
        ObjectId id = object.id();
        Move move = add(
                        action,
                        phase,
                        (current.has(id) ? "Create " + describe(object) + " again" : "Create " + describe(object)))
                .creates(id)
                .uses(references.of(object));
        if (!declared.schema().has(id)) {
            situation.dependencies().needs(id).forEach(needed -> move.needs(Fact.ready(needed)));
        }
        if (object instanceof TableMember member) {
            // A child that leaves afterwards would take a copy with it, and one that is dropped may not even allow one.
            for (Table child : current.descendants(member.table())) {
                move.follows(Fact.about(Fact.Type.DETACHED, child.name()));
                if (object instanceof Constraint && changes.is(child.id(), Difference.Change.DROP)) {
                    move.follows(Fact.released(child.id()));
                }
            }
        }
        return afterCauses(move, id);
    }

    /** Adds the move that drops an object, under the gate that its kind and the reason call for. */
    Move drop(Action action, SchemaObject object, Phase phase) {
        ObjectId id = object.id();
        Move move =
                add(action, phase, "Drop " + describe(object) + whyDropped(id)).removes(id);
        move.unit = unitOf(id);
        Gates.kind(object, changes.rebuilds(id))
                .filter(kind -> !goesWithColumn(object))
                .ifPresent(kind -> move.gatedBy(kind, id));
        return move;
    }

    /** PostgreSQL drops these with a column of their table, so the consent for the column covers them. */
    private boolean goesWithColumn(SchemaObject object) {
        return (object instanceof Index || object instanceof Constraint || object instanceof Statistics)
                && situation.dependencies().needs(object.id()).stream()
                        .anyMatch(id -> id.kind() == Kind.COLUMN
                                && id.parentName().equals(((TableMember) object).table())
                                && changes.drops(id)
                                && options.allows(DropKind.COLUMN, id));
    }

    Move afterCauses(Move move, ObjectId id) {
        changes.causes(id).forEach(cause -> move.needs(new Fact(Fact.Type.DISTURBED, cause)));
        return move;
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

    boolean hints(ObjectId id, Hint.Flag flag) {
        return declared.hints(id).contains(flag);
    }

    /** Whether the low-lock way to an object of an existing table is wanted. */
    boolean isOnline(ObjectId id) {
        return (options.has(PlanOptions.Switch.ONLINE) || hints(id, Hint.Flag.ONLINE))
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
        return Gates.mayDrop(object, options);
    }

    /** Offers the directive that gives the move a low-lock form, if the files declare the object. */
    void offer(Move move, ObjectId id, String directive) {
        Position position = declared.position(id);
        if (position != null && declared.schema().has(id)) {
            move.onlineEdit = new Step.OnlineEdit(directive, position);
        }
    }

    /** The unit of the rebuild that an object is part of, if any. */
    @Nullable
    ObjectId unitOf(ObjectId id) {
        ObjectId whole = id.isMember() || id.kind() == Kind.INDEX || id.kind() == Kind.STATISTICS
                ? future.relationId(holder(id))
                : id;
        return changes.rebuilds(whole) ? whole : changes.rebuilds(id) ? id : null;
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
        Set<ObjectId> changed = changes.stale().get(id);
        if (changed != null) {
            return " for now: it rests on the results of "
                    + describe(changed.iterator().next());
        }
        if (!changes.causes(id).isEmpty()) {
            return " for now: it depends on "
                    + describe(changes.causes(id).iterator().next());
        }
        if (changes.get(id) != null
                && requireNonNull(changes.get(id)).before() instanceof Index index
                && !index.valid()
                && changes.rebuilds(id)) {
            return ", which is invalid, to build it again";
        }
        return changes.rebuilds(id)
                ? ", since this change cannot be made in place"
                : ", which the desired schema lacks";
    }
}
