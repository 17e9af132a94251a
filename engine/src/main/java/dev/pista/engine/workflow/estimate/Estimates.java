package dev.pista.engine.workflow.estimate;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.database.connect.Endpoint;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Estimate;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.PistaException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scales a step's time from what the same step took on another target, or else from its server's rate for that kind of
 * work. With neither, the step gets no estimate. Any thread may use it.
 */
public final class Estimates {
    private static final int MOST_RECORDS = 500;
    private static final int SAMPLES_IN_A_RATE = 20;
    /** Below this, a step's time is mostly that of any statement, and says little about a much larger table. */
    private static final long TELLING_ROWS = 10_000;

    private static final int MOST_SCALING_OF_FEW_ROWS = 10;

    private record Sample(StepKey step, StepWork work, Duration took, String target, String server) {
        boolean speaksFor(StepWork other) {
            return work.rows() >= TELLING_ROWS || other.rows() <= Math.max(1, work.rows()) * MOST_SCALING_OF_FEW_ROWS;
        }

        double distanceTo(StepWork other) {
            return Math.abs(Math.log((work.amount() + 1) / (other.amount() + 1)));
        }
    }

    private final Supplier<List<ApplyRecord>> records;
    /** Newest first. */
    private @Nullable List<Sample> samples;

    private Estimates(Supplier<List<ApplyRecord>> records) {
        this.records = records;
    }

    /** History is read once, when the first step needs it. One that cannot be read gives no estimates. */
    public static Estimates from(History history) {
        return new Estimates(() -> {
            try {
                return history.recent(MOST_RECORDS);
            } catch (PistaException unreadable) {
                return List.of();
            }
        });
    }

    /** It knows only what it {@link #learn}s. */
    public static Estimates none() {
        return new Estimates(List::of);
    }

    /** Whether a plan goes through enough rows for its time to matter. */
    public static boolean mayTakeLong(Plan plan) {
        return plan.steps().stream()
                .flatMap(step -> step.impact().effects().stream())
                .anyMatch(effect -> effect.work() != Work.NONE
                        && effect.size() != null
                        && effect.size().rows() >= TELLING_ROWS);
    }

    /** The sum of the steps' estimates; empty if none has one. */
    public static Optional<Duration> sum(List<Step> steps) {
        return steps.stream()
                .map(step -> step.impact().estimate())
                .filter(Objects::nonNull)
                .map(Estimate::time)
                .reduce(Duration::plus);
    }

    /** That sum in words, which say so if a scan or rewrite has no part in it. */
    public static Optional<String> total(List<Step> steps) {
        long unknown = steps.stream()
                .filter(step -> step.impact().heaviestWork() != Work.NONE
                        && step.impact().estimate() == null)
                .count();
        return sum(steps)
                .map(sum -> Estimate.about(sum)
                        + (unknown > 0 ? " (" + Words.count(unknown, "step") + " not counted)" : ""));
    }

    /** The plan, with an estimate on each step for which there is something to go on. */
    public Plan addTo(Plan plan, Target target) {
        String server = server(target);
        return plan.withSteps(plan.steps().stream()
                .map(step -> StepWork.of(step)
                        .or(() -> StepWork.ofShadowIndex(step, plan))
                        .flatMap(work -> estimate(StepKey.of(step.sql()), work, server))
                        .map(estimate -> step.withImpact(step.impact().withEstimate(estimate)))
                        .orElse(step))
                .toList());
    }

    /** Takes note of a run that History did not have when it was read. */
    public synchronized void learn(String name, Target target, ApplyOutcome outcome) {
        List<Step> steps = outcome.plan() == null ? List.of() : outcome.plan().steps();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (step.impact().heaviestWork() != Work.MAY_REWRITE) {
                sample(step.sql(), StepWork.of(step), outcome.steps().get(i), name, target)
                        .ifPresent(sample -> samples().add(0, sample));
            }
        }
    }

    private synchronized Optional<Estimate> estimate(StepKey step, StepWork work, String server) {
        List<Sample> usable =
                samples().stream().filter(sample -> sample.speaksFor(work)).toList();
        return usable.stream()
                .filter(sample -> sample.step().equals(step) && sample.work().kind() == work.kind())
                .min(Comparator.comparingDouble(sample -> sample.distanceTo(work)))
                .map(sample -> new Estimate(scaled(List.of(sample), work), Estimate.Basis.SAME_STEP, sample.target()))
                .or(() -> fromRate(usable, work.kind(), work, server))
                .or(() -> fromRate(usable, work.kind().nearest(), work, server));
    }

    private static Optional<Estimate> fromRate(List<Sample> samples, StepWork.Kind kind, StepWork work, String server) {
        List<Sample> alike = samples.stream()
                .filter(sample ->
                        sample.work().kind() == kind && sample.server().equals(server))
                .limit(SAMPLES_IN_A_RATE)
                .toList();
        return alike.isEmpty()
                ? Optional.empty()
                : Optional.of(new Estimate(scaled(alike, work), Estimate.Basis.SERVER_RATE, server));
    }

    /** The sums let the large tables count most, whose times are the most telling. */
    private static Duration scaled(List<Sample> samples, StepWork work) {
        double nanos =
                samples.stream().mapToDouble(sample -> sample.took().toNanos()).sum();
        double amount =
                samples.stream().mapToDouble(sample -> sample.work().amount()).sum();
        return Duration.ofNanos((long) (amount == 0 ? nanos / samples.size() : nanos * work.amount() / amount));
    }

    private List<Sample> samples() {
        if (samples == null) {
            samples = records.get().stream().flatMap(Estimates::samplesOf).collect(toCollection(ArrayList::new));
        }
        return samples;
    }

    private static Stream<Sample> samplesOf(ApplyRecord run) {
        Target target;
        try {
            target = Target.parse(run.target(), Map.of());
        } catch (PistaException damaged) {
            return Stream.empty();
        }
        String name = run.part() == null ? target.database() : run.part().target();
        return run.steps().stream()
                // Nobody knows whether such a step did rewrite its table.
                .filter(step -> step.tables().stream().noneMatch(table -> table.work() == Work.MAY_REWRITE))
                .flatMap(step ->
                        sample(step.sql(), StepWork.of(step.sql(), step.tables()), step.result(), name, target)
                                .stream());
    }

    /** Waits are seen only a few times a second and summed over all attempts, so a step that mostly waited is left out. */
    private static Optional<Sample> sample(
            String sql, Optional<StepWork> work, StepResult result, String name, Target target) {
        boolean telling = result.status() == StepResult.Status.COMMITTED
                && result.waited().multipliedBy(2).compareTo(result.took()) <= 0;
        Duration took = result.attempts() == 1 ? result.took().minus(result.waited()) : result.took();
        return work.filter(known -> telling)
                .map(known -> new Sample(StepKey.of(sql), known, took, name, server(target)));
    }

    private static String server(Target target) {
        return target.endpoints().stream().map(Endpoint::toString).collect(joining(","));
    }
}
