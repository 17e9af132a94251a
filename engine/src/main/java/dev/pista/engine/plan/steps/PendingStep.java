package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement on its way to becoming a step: an action with what it needs, provides and disturbs. */
final class PendingStep {
    static final Comparator<PendingStep> PREFERRED_ORDER = Comparator.comparingInt(
                    (PendingStep step) -> step.phase.section())
            .thenComparing(step -> step.sortName)
            .thenComparing(step -> step.phase)
            .thenComparingInt(step -> step.number);

    /** What cannot share a transaction goes to the ends of its block, so that the rest stays in one piece. */
    static final Comparator<PendingStep> ORDER_IN_BLOCK = Comparator.comparingInt((PendingStep step) ->
                    !step.commitsAlone() ? 0 : step.action instanceof IndexAction.DropIndex ? -1 : 1)
            .thenComparing(PREFERRED_ORDER);

    /** What an expression can use under a name that several objects share, or under none. */
    private static final Set<Kind> CODE = EnumSet.of(
            Kind.ROUTINE,
            Kind.OPERATOR,
            Kind.CAST,
            Kind.COLLATION,
            Kind.TEXT_SEARCH_CONFIGURATION,
            Kind.TEXT_SEARCH_DICTIONARY);

    /** The consent that a step needs, and the statement to list when it is missing. */
    record Gate(DropKind kind, ObjectId subject, String sql) {}

    /** What a step does to an object that others may depend on. */
    record Disturbance(ObjectId target, Type type) {
        enum Type {
            DROP,
            /** A column changes type by a cast that PostgreSQL also applies to its indexes and constraints. */
            RETYPE,
            /** A column changes type through {@code USING}. */
            CONVERT,
            /** A generated column gets a new expression, and PostgreSQL makes its indexes and statistics again. */
            RECOMPUTE,
            /** A partition leaves its parent and comes back. */
            DETACH,
            /** A type makes way for its replacement, and keeps only the columns and types that are built on it. */
            SET_ASIDE
        }
    }

    final Action action;
    final String reason;
    final Phase phase;
    /** Its place among all steps, in the order of writing. */
    final int number;

    final List<Fact> provides = new ArrayList<>();
    final List<Need> needs = new ArrayList<>();
    final List<PendingStep> predecessors = new ArrayList<>();
    /** Steps that share its transaction, as those of its unit do. */
    final List<PendingStep> companions = new ArrayList<>();
    /** Steps that take over what it takes away; see {@link Need.Strength#REPLACEMENT}. */
    final List<PendingStep> replacements = new ArrayList<>();

    final List<Disturbance> disturbances = new ArrayList<>();
    final List<Caution> cautions = new ArrayList<>();
    final List<String> guards = new ArrayList<>();
    Name sortName;
    List<String> searchPath = List.of();
    /** Steps with the same unit, and whatever must run between them, share a transaction. */
    @Nullable
    ObjectId unit;

    @Nullable
    Gate gate;
    /** The object that this step changes in place, and that is rebuilt instead if the step ends up in a cycle. */
    @Nullable
    ObjectId fallback;

    /** The object that this step drops once its successor stands beside it, and that goes first if that makes a cycle. */
    @Nullable
    ObjectId swapped;

    Step.@Nullable OnlineEdit onlineEdit;

    @Nullable
    TransactionObstacle obstacle;

    Rewrite.@Nullable Part rewrite;

    /** Whether it must stay a statement of its own under {@code --bulk-alter}. */
    boolean alone;

    PendingStep(Action action, String reason, Phase phase, Name sortName, int number) {
        this.action = action;
        this.reason = reason;
        this.phase = phase;
        this.sortName = sortName;
        this.number = number;
    }

    PendingStep provides(Fact fact) {
        provides.add(fact);
        return this;
    }

    PendingStep needs(Fact fact) {
        needs.add(new Need(fact, Need.Strength.FIRM, null));
        return this;
    }

    PendingStep follows(Fact fact) {
        needs.add(new Need(fact, Need.Strength.ORDER, null));
        return this;
    }

    PendingStep mayNeed(Fact fact) {
        needs.add(guess(fact, null));
        return this;
    }

    PendingStep after(@Nullable PendingStep earlier) {
        if (earlier != null) {
            predecessors.add(earlier);
        }
        return this;
    }

    PendingStep alongWith(@Nullable PendingStep other) {
        if (other != null) {
            companions.add(other);
        }
        return this;
    }

    PendingStep uses(Uses uses) {
        return uses(uses, null);
    }

    PendingStep uses(Uses uses, @Nullable ObjectId part) {
        uses.certain().forEach(id -> needs.add(new Need(Fact.ready(id), Need.Strength.FIRM, part)));
        uses.possible().forEach(id -> needs.add(guess(Fact.ready(id), part)));
        Stream.concat(uses.wholeRows().stream(), uses.wholeValues().stream())
                .forEach(table -> needs.add(new Need(Fact.about(Fact.Type.SHAPED, table), Need.Strength.ORDER, part)));
        uses.absent().forEach(id -> needs.add(new Need(Fact.free(id), Need.Strength.ORDER, part)));
        uses.called()
                .forEach(name -> needs.add(new Need(Fact.about(Fact.Type.OVERLOADS, name), Need.Strength.ORDER, part)));
        return this;
    }

    /** A body that is a string is not looked into when its routine is made, so that need not wait. */
    private Need guess(Fact fact, @Nullable ObjectId part) {
        SchemaObject made = action instanceof ObjectAction.Create create
                ? create.object()
                : action instanceof ObjectAction.Replace replace ? replace.object() : null;
        boolean likely = fact.type() == Fact.Type.READY
                && CODE.contains(fact.id().kind())
                && !(made instanceof Routine routine && routine.body() instanceof Routine.Source);
        return new Need(fact, likely ? Need.Strength.LIKELY : Need.Strength.GUESS, part);
    }

    /** Marks it as bringing the object into being. */
    PendingStep creates(ObjectId id) {
        return provides(Fact.ready(id)).needs(Fact.free(id));
    }

    /** Marks it as taking the object away. */
    PendingStep removes(ObjectId id) {
        return provides(Fact.released(id)).provides(Fact.free(id)).disturbs(id, Disturbance.Type.DROP);
    }

    /** Marks it as giving the object a new definition in place. */
    PendingStep redefines(ObjectId id) {
        fallback = id;
        return provides(Fact.ready(id)).provides(Fact.released(id));
    }

    PendingStep disturbs(ObjectId target, Disturbance.Type type) {
        disturbances.add(new Disturbance(target, type));
        return provides(new Fact(Fact.Type.DISTURBED, target));
    }

    PendingStep inUnit(@Nullable ObjectId other) {
        unit = other;
        return this;
    }

    PendingStep gatedBy(DropKind kind, ObjectId subject) {
        gate = new Gate(kind, subject, action.sql());
        return this;
    }

    PendingStep caution(Caution.Type type, String message) {
        cautions.add(new Caution(type, message));
        return this;
    }

    PendingStep standingAlone() {
        alone = true;
        return this;
    }

    /** Marks it as worthless in a transaction that still holds the lock of the step before. */
    PendingStep outsideTransactions(TransactionObstacle why) {
        obstacle = why;
        return inUnit(null).standingAlone();
    }

    boolean isConcurrent() {
        return (action instanceof IndexAction.CreateIndex create && create.concurrently())
                || (action instanceof TableSetting.DetachPartition detach
                        && detach.how() == TableSetting.DetachPartition.How.CONCURRENTLY)
                || (action instanceof IndexAction.DropIndex drop && drop.concurrently())
                || (action instanceof IndexAction.Reindex reindex && reindex.concurrently());
    }

    boolean commitsAlone() {
        return isConcurrent()
                || action instanceof TypeAction.AddEnumValue
                || (obstacle != null && action instanceof ConstraintClause.ValidateConstraint);
    }
}
