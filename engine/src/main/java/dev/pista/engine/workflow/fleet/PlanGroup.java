package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Estimate;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.RefusedException;
import dev.pista.engine.workflow.estimate.StepKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Targets that need the same steps, with the same locks, the tenant's name aside.
 *
 * @param plan that of the first target, with each table's largest size in the group, and the skipped drops of all
 */
public record PlanGroup(List<TargetPlan> members, Plan plan) {
    private static final Comparator<TableSize> BY_BYTES =
            Comparator.comparingLong(TableSize::bytes).thenComparingLong(TableSize::rows);

    public PlanGroup {
        members = List.copyOf(members);
    }

    public List<FleetTarget> targets() {
        return members.stream().map(TargetPlan::target).toList();
    }

    /** The steps of {@link #plan} that are refused on any of the targets. */
    public Set<Step> refused() {
        Set<Step> refused = new LinkedHashSet<>();
        members.stream()
                .map(TargetPlan::refusal)
                .filter(Objects::nonNull)
                .forEach(refusal -> refused.addAll(RefusedException.steps(plan, refusal)));
        return refused;
    }

    /** In the order of their first targets. One that has no plan is in none. */
    static List<PlanGroup> of(List<TargetPlan> plans) {
        List<List<TargetPlan>> groups = new ArrayList<>();
        for (TargetPlan each : plans) {
            if (each.plan() != null) {
                groups.stream()
                        .filter(group -> areAlike(group.get(0), each))
                        .findFirst()
                        .ifPresentOrElse(group -> group.add(each), () -> groups.add(new ArrayList<>(List.of(each))));
            }
        }
        return groups.stream()
                .map(members -> new PlanGroup(members, atLargest(members)))
                .toList();
    }

    private static boolean areAlike(TargetPlan one, TargetPlan other) {
        TenantNames names =
                new TenantNames(one.target().schema(), other.target().schema());
        return pairwise(
                requireNonNull(one.plan()).steps(),
                requireNonNull(other.plan()).steps(),
                (ours, theirs) -> names.same(ours.sql(), theirs.sql())
                        && (ours.group() == 0) == (theirs.group() == 0)
                        && pairwise(ours.guards(), theirs.guards(), names::same)
                        && pairwise(
                                effects(ours, one),
                                effects(theirs, other),
                                (a, b) -> a.lock() == b.lock()
                                        && a.work() == b.work()
                                        && names.same(a.table().sql(), b.table().sql())));
    }

    /** In an order that the tenant's name has no part in. */
    private static List<Effect> effects(Step step, TargetPlan member) {
        return step.impact().effects().stream()
                .sorted(Comparator.comparing(effect -> own(effect.table(), member)))
                .toList();
    }

    private static Name own(Name table, TargetPlan member) {
        return table.schema().equals(member.target().schema()) ? Name.bare(table.name()) : table;
    }

    private static <T> boolean pairwise(List<T> ours, List<T> theirs, BiPredicate<T, T> same) {
        return ours.size() == theirs.size()
                && IntStream.range(0, ours.size()).allMatch(i -> same.test(ours.get(i), theirs.get(i)));
    }

    private static Plan atLargest(List<TargetPlan> members) {
        Plan first = requireNonNull(members.get(0).plan());
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < first.steps().size(); i++) {
            Map<Name, TableSize> largest = new HashMap<>();
            Estimate longest = null;
            for (TargetPlan member : members) {
                Impact impact = requireNonNull(member.plan()).steps().get(i).impact();
                impact.effects().stream()
                        .filter(effect -> effect.size() != null)
                        .forEach(effect -> largest.merge(
                                own(effect.table(), member), effect.size(), BinaryOperator.maxBy(BY_BYTES)));
                Estimate estimate = impact.estimate();
                if (estimate != null && (longest == null || estimate.time().compareTo(longest.time()) > 0)) {
                    longest = estimate;
                }
            }
            Impact impact = first.steps().get(i).impact();
            List<Effect> effects = impact.effects().stream()
                    .map(effect -> new Effect(
                            effect.table(),
                            effect.lock(),
                            effect.work(),
                            largest.get(own(effect.table(), members.get(0))),
                            effect.indexesRebuilt(),
                            effect.partitions(),
                            effect.children()))
                    .toList();
            steps.add(first.steps()
                    .get(i)
                    .withImpact(new Impact(effects, impact.otherLocks(), impact.heldLocks(), longest)));
        }
        // Targets that need the same steps may differ in what their plans leave alone, and none of that may go unsaid.
        List<Plan> plans =
                members.stream().map(member -> requireNonNull(member.plan())).toList();
        return new Plan(
                first.schemas(),
                first.searchPath(),
                first.census(),
                steps,
                once(plans, Plan::skipped, SkippedDrop::sql),
                first.ignored(),
                once(plans, Plan::invalidIndexes, name -> name),
                once(plans, Plan::warnings, Diagnostic::message),
                first.obstacles());
    }

    /** What every target has is named once, as a step is. */
    private static <T> List<T> once(List<Plan> plans, Function<Plan, List<T>> part, Function<T, String> text) {
        Map<StepKey, List<T>> alike = new LinkedHashMap<>();
        plans.forEach(plan -> part.apply(plan)
                .forEach(each -> alike.computeIfAbsent(StepKey.of(text.apply(each)), first -> new ArrayList<>())
                        .add(each)));
        return alike.values().stream()
                .flatMap(same -> same.size() == plans.size() ? same.stream().limit(1) : same.stream())
                .distinct()
                .toList();
    }
}
