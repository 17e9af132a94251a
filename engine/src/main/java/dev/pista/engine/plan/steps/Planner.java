package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Equivalence;
import dev.pista.engine.diff.Selection;
import dev.pista.engine.diff.spelling.Speller;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Makes the plan that takes a database to its declarations. */
public final class Planner {
    private final Speller speller;
    private final ServerFacts facts;

    public Planner(Speller speller, ServerFacts facts) {
        this.speller = speller;
        this.facts = facts;
    }

    /** A stand-in for a database that holds what some files declare. */
    public static Snapshot snapshotOf(Declarations declared, Scope scope) {
        Dependencies dependencies = references(declared.schema(), declared, scope)
                .dependencies(new Dependencies(Map.of()), id -> false, object -> Set.of());
        return new Snapshot(declared.schema(), dependencies, Map.of(), Set.of(), List.of(), null);
    }

    /** The plan, with every {@code execute} statement and no impacts yet. */
    public Blueprint plan(Snapshot snapshot, Declarations declarations, PlanOptions options) {
        if (!declarations.errors().isEmpty()) {
            throw new PistaException(declarations.errors()).withWarnings(declarations.diagnostics());
        }
        // Each stage adds to the warnings of the one before, and any of them may explain a failure.
        List<Diagnostic> warnings = declarations.diagnostics();
        try {
            Selection selection = new Selection(declarations, options.scope());
            warnings = selection.declarations().diagnostics();
            Alignment alignment = align(snapshot, selection, options);
            warnings = alignment.declared().diagnostics();
            return plan(snapshot, selection, alignment, options);
        } catch (PistaException failure) {
            throw failure.withWarnings(warnings);
        }
    }

    private Blueprint plan(Snapshot snapshot, Selection selection, Alignment alignment, PlanOptions options) {
        PlanInputs inputs = new PlanInputs(
                snapshot,
                alignment,
                options,
                facts,
                snapshot.dependencies().renamed(alignment.renames()),
                references(alignment.future(), alignment.declared(), options.scope()));
        Changes changes = new Changes(alignment);
        Blueprint plain = plan(inputs, selection, changes);
        boolean mayBeOnline = options.has(PlanOptions.Switch.ONLINE)
                || !alignment.declared().hinted().isEmpty();
        return (mayBeOnline && !plain.plan().isEmpty())
                        || !snapshot.unfinishedRewrites().isEmpty()
                ? new OnlineRewrites(inputs, others -> plan(inputs, selection, others)).plan(plain, changes)
                : plain;
    }

    private static Blueprint plan(PlanInputs inputs, Selection selection, Changes changes) {
        new DeclaredAccess(inputs).defaultPrivileges().forEach(changes::put);
        new StoredResults(inputs, changes).markStale();
        while (true) {
            PlanDraft draft = write(inputs, changes);
            DependentRebuilds rebuilds = new DependentRebuilds(draft);
            if (draft.isOutdated() || rebuilds.clear()) {
                continue;
            }
            if (!draft.errors().isEmpty()) {
                if (draft.rewrites != null) {
                    draft.rewrites.declineForErrors();
                }
                throw new PistaException(draft.errors()).withWarnings(draft.warnings());
            }
            StepGraph graph = new StepGraph(draft.steps());
            if (isOrderable(graph, draft, rebuilds)) {
                List<List<PendingStep>> blocks = graph.blocks();
                if (!Protections.closeGaps(blocks, draft)) {
                    return RoutineImpact.addTo(
                            new PlanAssembler(draft, graph, blocks, selection).blueprint(),
                            inputs.snapshot().schema());
                }
            }
        }
    }

    /** The first stage of a plan alone. It also lines up what no plan could change. */
    public Alignment align(Snapshot snapshot, Selection selection, PlanOptions options) {
        Equivalence.Rules rules = new Equivalence.Rules(
                snapshot.majorVersion(),
                options.scope().manages(Scope.Managed.STORAGE_PARAMETERS),
                options.has(PlanOptions.Switch.ASSUME_VALIDATED),
                facts.types(),
                facts::lacksToast);
        return Alignment.of(
                snapshot.schema(),
                selection,
                speller,
                rules,
                object -> DropConsent.mayDrop(object, options),
                facts::isOlder,
                facts::memberIds);
    }

    static References references(Schema schema, Declarations declared, Scope scope) {
        return new References(
                schema, id -> declared.searchPath(id).isEmpty() ? scope.searchPath() : declared.searchPath(id));
    }

    private static PlanDraft write(PlanInputs inputs, Changes changes) {
        PlanDraft draft = new PlanDraft(inputs, changes);
        new ImpliedChanges(draft).settle();
        if (draft.rewrites != null) {
            draft.rewrites.settle();
        }
        new ChangeSteps(draft).write();
        if (draft.rewrites != null) {
            draft.rewrites.write();
        }
        return draft;
    }

    /** Breaks the graph's cycles. Returns false if that has changed what must be done, which calls for a new draft. */
    private static boolean isOrderable(StepGraph graph, PlanDraft draft, DependentRebuilds rebuilds) {
        List<StepGraph.Edge> cyclic = graph.loosen(Need.Strength.GUESS);
        if (cyclic.isEmpty()) {
            return true;
        }
        if (anyOf(
                        cyclic,
                        edge -> separablePart(edge)
                                .filter(draft.changes::separate)
                                .isPresent())
                || anyOf(
                        cyclic,
                        edge -> edge.from().fallback != null
                                && edge.need() != null
                                && edge.need().fact().type() == Fact.Type.RELEASED
                                && rebuilds.rebuild(edge.from().fallback))
                || anyOf(cyclic, edge -> edge.to().swapped != null && draft.changes.dropFirst(edge.to().swapped))) {
            return false;
        }
        if (draft.rewrites != null && cyclic.stream().anyMatch(edge -> givesCodeToRewrite(edge, draft))) {
            draft.rewrites.declineForCycle(cyclic);
        }
        graph.loosen(Need.Strength.LIKELY);
        cyclic = graph.loosen(Need.Strength.ORDER);
        if (cyclic.isEmpty()) {
            return true;
        }
        if (draft.rewrites != null) {
            draft.rewrites.declineForCycle(cyclic);
        }
        List<ObjectId> objects = cyclic.stream()
                .map(edge -> edge.to().action.subject())
                .distinct()
                .toList();
        throw new PistaException(List.of(Diagnostic.error(
                "cannot order the changes to "
                        + objects.stream().map(draft::describe).collect(joining(", "))
                        + ": each needs another first; make them in two applies",
                draft.position(objects.get(0)))));
    }

    /**
     * A copy that began with the old code would keep that from being dropped, would find two overloads, or would store a
     * domain where its new check can no longer be tried.
     */
    private static boolean givesCodeToRewrite(StepGraph.Edge edge, PlanDraft draft) {
        Need need = edge.need();
        return edge.to().action instanceof RewriteAction
                && need != null
                && (need.strength() == Need.Strength.LIKELY
                        || need.fact().type() == Fact.Type.OVERLOADS
                        || (need.fact().type() == Fact.Type.SHAPED
                                && draft.future.type(need.fact().id().qualifiedName()) instanceof Domain));
    }

    /** The default or member that puts its table on a cycle, as the table is created or dropped. */
    private static Optional<ObjectId> separablePart(StepGraph.Edge edge) {
        Need need = edge.need();
        if (need == null) {
            return Optional.empty();
        }
        ObjectId id = need.fact().id();
        boolean goesWithTable = need.fact().type() == Fact.Type.RELEASED
                && edge.from().action instanceof ObjectAction.Drop
                && id.kind() != Kind.COLUMN
                && id.kind() != Kind.SEQUENCE
                && !id.equals(edge.from().action.subject());
        return goesWithTable ? Optional.of(id) : Optional.ofNullable(need.part());
    }

    /** Tries a remedy on every edge, not only until the first one helps. */
    private static boolean anyOf(List<StepGraph.Edge> edges, Predicate<StepGraph.Edge> remedy) {
        boolean helped = false;
        for (StepGraph.Edge edge : edges) {
            helped |= remedy.test(edge);
        }
        return helped;
    }
}
