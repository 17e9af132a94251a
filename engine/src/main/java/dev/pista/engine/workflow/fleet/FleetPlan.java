package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.RefusedException;
import dev.pista.engine.workflow.estimate.Estimates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;

/**
 * What each target of an environment needs.
 *
 * @param errors a sentence for each pattern that matches nothing
 */
public record FleetPlan(List<TargetPlan> targets, List<PlanGroup> groups, List<String> errors, List<String> notes) {
    public FleetPlan {
        targets = List.copyOf(targets);
        groups = List.copyOf(groups);
        errors = List.copyOf(errors);
        notes = List.copyOf(notes);
    }

    /** Only reads. A target that cannot be planned has a failure in place of its plan. */
    public static FleetPlan of(Fleet fleet, TargetFilter filter, Estimates estimates, Cancellation cancellation) {
        return new FleetPlanner(fleet, null, estimates, cancellation).plan(filter);
    }

    public long targetsWithSteps() {
        return targets.stream().filter(TargetPlan::hasSteps).count();
    }

    /** How long the scans, rewrites and index builds of a rollout may take in all; empty if none has an estimate. */
    public Optional<Duration> estimate(int jobs) {
        List<Optional<Duration>> times = targets.stream()
                .filter(TargetPlan::hasSteps)
                .map(each -> Estimates.sum(requireNonNull(each.plan()).steps()))
                .toList();
        if (times.stream().allMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        // The first target goes alone. Each of the others takes the first job that is free.
        PriorityQueue<Duration> busyUntil = new PriorityQueue<>(
                Collections.nCopies(Math.min(jobs, times.size()), times.get(0).orElse(Duration.ZERO)));
        times.stream().skip(1).forEach(time -> busyUntil.add(busyUntil.remove().plus(time.orElse(Duration.ZERO))));
        return busyUntil.stream().max(Comparator.naturalOrder());
    }

    /** Each once, however many targets have it. */
    public List<Diagnostic> warnings() {
        return groups.stream()
                .flatMap(group -> group.plan().warnings().stream())
                .distinct()
                .toList();
    }

    /** Why none of this may run, with each reason once and the targets that it holds for. A hazard is a {@link RefusedException}. */
    public Optional<PistaException> obstacle() {
        List<Diagnostic> problems = new ArrayList<>(
                errors.stream().map(error -> Diagnostic.error(error, null)).toList());
        Map<Diagnostic, List<String>> failures = new LinkedHashMap<>();
        Map<String, List<String>> refusals = new LinkedHashMap<>();
        for (TargetPlan each : targets) {
            if (each.failure() instanceof RefusedException blocking) {
                refusals.computeIfAbsent(String.valueOf(blocking.getMessage()), first -> new ArrayList<>())
                        .add(each.target().label());
            } else if (each.failure() != null) {
                each.failure().diagnostics().stream()
                        .filter(Diagnostic::isError)
                        .forEach(error -> failures.computeIfAbsent(error, first -> new ArrayList<>())
                                .add(each.target().label()));
            } else if (each.refusal() != null) {
                refusals.computeIfAbsent(each.refusal().message(), first -> new ArrayList<>())
                        .add(each.target().label());
            }
        }
        failures.forEach((error, names) ->
                problems.add(Diagnostic.error(Words.list(names, 10) + ": " + error.message(), error.position())));
        List<String> refused = refusals.entrySet().stream()
                .map(each -> Words.list(each.getValue(), 10) + ": " + each.getKey())
                .toList();
        if (problems.isEmpty()) {
            return refused.isEmpty() ? Optional.empty() : Optional.of(new RefusedException(String.join("\n", refused)));
        }
        refused.forEach(message -> problems.add(Diagnostic.error(message, null)));
        return Optional.of(new PistaException(problems));
    }
}
