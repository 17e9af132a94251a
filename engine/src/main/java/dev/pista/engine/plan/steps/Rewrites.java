package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The online rewrites of one draft, from before its steps are written until they are in order. */
final class Rewrites {
    private final PlanDraft draft;
    private final Map<RewrittenTable, RewriteDependents> tables = new LinkedHashMap<>();
    private final List<RewriteSteps> swaps = new ArrayList<>();

    Rewrites(PlanDraft draft) {
        this.draft = draft;
    }

    /** To be called before any step is written. */
    void settle() {
        for (Name root : draft.changes.rewritten()) {
            RewrittenTable table = RewrittenTable.of(root, draft);
            new RewriteLimits(draft, table).check();
            new EarlyEnums(draft).convertColumns(root);
            RewriteDependents dependents = new RewriteDependents(draft, table);
            dependents.force();
            tables.put(table, dependents);
        }
    }

    /** To be called once all other steps are written. */
    void write() {
        Map<ObjectId, PendingStep> replacements = new HashMap<>();
        tables.forEach((table, dependents) -> {
            RewriteSteps swap = new RewriteSteps(draft, table);
            swap.write();
            dependents.order(swap, replacements);
            swaps.add(swap);
        });
        // What the plain plan leaves standing comes back as it was, so its drop asks for no consent.
        for (PendingStep step : draft.steps()) {
            if (step.action instanceof ObjectAction.Drop
                    && draft.changes.isRebuiltOnlyForRewrite(step.action.subject())) {
                step.gate = null;
            }
        }
    }

    /** Declines a rewrite that keeps the plan from being made, since the plain plan could be made. */
    void declineForErrors() {
        if (!swaps.isEmpty()) {
            throw swaps.get(swaps.size() - 1)
                    .table()
                    .declined(draft.errors().get(0).message());
        }
    }

    void declineForCycle(List<StepGraph.Edge> cycle) {
        Set<PendingStep> steps = cycle.stream().map(StepGraph.Edge::to).collect(toSet());
        swaps.stream()
                .min(Comparator.comparing(swap -> !steps.contains(swap.exchange())))
                .ifPresent(swap -> {
                    throw entangled(
                            swap, cycle.stream().map(StepGraph.Edge::from).toList());
                });
    }

    private OnlineRewrites.Declined entangled(RewriteSteps swap, List<PendingStep> others) {
        Set<Fact> needed = swap.prepare().needs.stream().map(Need::fact).collect(toSet());
        String other = others.stream()
                .filter(step -> !(step.action instanceof RewriteAction))
                .min(Comparator.comparing(step -> Collections.disjoint(step.provides, needed)))
                .map(step -> draft.describe(step.action.subject()))
                .orElse("another table");
        return swap.table()
                .declined("the change to " + other + " would have to come both before the copy and after it. "
                        + RewriteLimits.TWO_APPLIES);
    }

    /** Puts the phases of each rewrite ahead of its swap. The blocks are those of all steps, held back or not. */
    List<List<PendingStep>> spellOut(List<List<PendingStep>> blocks, DropConsent consent) {
        Set<PendingStep> prepares = swaps.stream().map(RewriteSteps::prepare).collect(toSet());
        List<List<PendingStep>> result = new ArrayList<>();
        List<RewritePhases> begun = new ArrayList<>();
        for (List<PendingStep> block : blocks) {
            List<RewriteSteps> here = swaps.stream()
                    .filter(swap -> block.contains(swap.exchange()))
                    .toList();
            if (!here.isEmpty()) {
                here.forEach(swap -> requireShort(swap, block, prepares, consent));
                RewritePhases phases = new RewritePhases(draft, here);
                result.addAll(phases.around(block));
                begun.add(phases);
            } else if (block.size() > 1 || !prepares.contains(block.get(0))) {
                begun.forEach(phases -> block.forEach(phases::adoptIfValidation));
                result.add(block);
            }
        }
        return result;
    }

    /** The swap must be one transaction that reads no table. */
    private void requireShort(
            RewriteSteps swap, List<PendingStep> block, Set<PendingStep> prepares, DropConsent consent) {
        if (block.stream().anyMatch(prepares::contains)) {
            throw entangled(swap, block);
        }
        consent.missing(swap.exchange()).ifPresent(gate -> {
            throw swap.table()
                    .declined("its copy would also make a change that needs " + draft.describe(gate.subject())
                            + " dropped. Pass --allow-drop=" + gate.kind().label());
        });
        for (PendingStep step : block) {
            if (step.commitsAlone() && !PrebuiltViews.buildsIndexOfView(step, draft)) {
                throw swap.table()
                        .declined("the change to " + draft.describe(step.action.subject())
                                + " would have to commit in the middle of the swap. " + RewriteLimits.TWO_APPLIES);
            }
        }
    }
}
