package dev.pista.engine.workflow.review;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Selection;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Reduction;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Declarations that ask for less. The planner then starts afresh: steps are never filtered, since the order, the
 * rebuilds and the locks of the others depend on them.
 *
 * @param all the changes of the whole declarations
 */
public record PartialPlan(Declarations declarations, DeclaredChanges all, List<LeftOut> leftOut) {
    public PartialPlan {
        leftOut = List.copyOf(leftOut);
    }

    /** Without the asked changes and all that depends on them. */
    public static PartialPlan of(PlanningSession session, Declarations whole, PlanOptions options, Set<Change> asked) {
        if (!whole.errors().isEmpty()) {
            throw new PistaException(whole.errors());
        }
        Alignment alignment = session.align(whole, options);
        DeclaredChanges all = new DeclaredChanges(session.snapshot(), alignment, options);
        List<LeftOut> leftOut = all.leftOutWith(asked);
        if (leftOut.isEmpty()) {
            return new PartialPlan(whole, all, leftOut);
        }
        Set<Change> changes = leftOut.stream().map(LeftOut::change).collect(toSet());
        Set<ObjectId> ids = changes.stream()
                .flatMap(change -> change instanceof Change.OfObject own ? Stream.of(own.id()) : Stream.empty())
                .collect(toSet());
        List<ExecuteStatement> executes = whole.executes().stream()
                .filter(execute -> !changes.contains(new Change.Execute(execute.sql())))
                .toList();
        Declarations aligned = alignment.declared();
        Schema selected = new Selection(whole, options.scope()).declarations().schema();
        // What is ignored or out of scope must stay declared, or it would count as omitted.
        List<SchemaObject> objects = Stream.concat(
                        aligned.schema().objects().stream(),
                        whole.schema().objects().stream().filter(object -> !selected.has(object.id())))
                .toList();
        Declarations base = new Declarations(
                        aligned.schema().withObjects(objects), aligned.origins(), executes, whole.diagnostics())
                .withUnread(whole.unread());
        return new PartialPlan(new Reduction(all.deltas, ids).of(base), all, leftOut);
    }

    /** The source without the asked changes, for a preflight, a rehearsal or an apply. */
    public static PlanSource.Declared source(PlanSource.Declared whole, Set<Change> asked) {
        Set<Change> fixed = Set.copyOf(asked);
        return fixed.isEmpty()
                ? whole
                : new PlanSource.Declared(
                        session -> of(session, whole.declarations().apply(session), whole.options(), fixed)
                                .declarations(),
                        whole.options());
    }

    /** A plan that does what the user has declined must never be shown as one that does not. */
    void requireOnlyKept(DeclaredChanges planned) {
        Set<Change> declined = leftOut.stream().map(LeftOut::change).collect(toSet());
        for (Delta delta : planned.shown.all()) {
            if (all.about(delta.id())
                    .filter(own -> !declined.contains(new Change.OfObject(own.id())))
                    .isEmpty()) {
                throw new PistaException("cannot leave out " + leftOut.get(0).label() + ": the plan would still change "
                        + delta.label() + " (" + delta.summary() + "); put it back, and edit the files instead");
            }
        }
    }
}
