package dev.pista.app.ui.apply;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.Backend;
import dev.pista.engine.plan.Step;
import dev.pista.engine.report.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run is doing, worked out from its events.
 *
 * @param progress from 0 to 1, or negative if there is no measure
 * @param inTheWay the sessions that it waits for
 * @param step the last step that was started
 * @param retryAt when the next attempt is due, between two attempts
 */
record RunStatus(
        Phase phase,
        String headline,
        String detail,
        double progress,
        List<Backend> inTheWay,
        ApplyEvent.@Nullable StepStarted step,
        @Nullable Instant retryAt) {

    static final RunStatus CONNECTING = working("Connecting", "", null);
    private static final double UNMEASURED = -1;

    enum Phase {
        WORKING,
        WAITING_FOR_APPLY,
        WAITING_FOR_LOCK
    }

    RunStatus after(ApplyEvent event, int steps, Instant now) {
        if (event instanceof ApplyEvent.WaitingForExclusiveLock wait) {
            return waitingForApply(wait);
        } else if (event instanceof ApplyEvent.Planning) {
            return working("Checking that the plan still holds", "", null);
        } else if (event instanceof ApplyEvent.SetupStarted setup) {
            return working("Preparing", setup.sql().lines().findFirst().orElse(""), null);
        } else if (event instanceof ApplyEvent.StepStarted started) {
            // The blocker stays in sight through a retry, until the step is seen to have its lock.
            return phase == Phase.WAITING_FOR_LOCK && started.attempt() > 1
                    ? waitingForLock(started, steps, inTheWay, List.of(), null)
                    : running(started, steps);
        }
        return step == null ? this : duringStep(event, step, steps, now);
    }

    /** The detail, with the countdown to the next attempt. */
    String detail(Instant now) {
        if (retryAt == null) {
            return detail;
        }
        long seconds = Math.max(1, (Duration.between(now, retryAt).toMillis() + 999) / 1000);
        return detail + " · next in " + seconds + " s";
    }

    private RunStatus duringStep(ApplyEvent event, ApplyEvent.StepStarted started, int steps, Instant now) {
        if (event instanceof ApplyEvent.Blocked blocked) {
            List<String> facts = List.of("waited " + Words.clock(blocked.waited()), queue(blocked.queued()));
            return waitingForLock(started, steps, blocked.blockers(), facts, null);
        } else if (event instanceof ApplyEvent.Retrying retrying) {
            return waitingForLock(
                    started, steps, inTheWay, List.of("timed out, and holds no lock"), now.plus(retrying.delay()));
        } else if (event instanceof ApplyEvent.IndexProgress index) {
            Integer percent = index.percent();
            return new RunStatus(
                    Phase.WORKING,
                    running(started, steps).headline(),
                    percent == null ? index.phase() : index.phase() + " · " + percent + "%",
                    percent == null ? UNMEASURED : percent / 100.0,
                    List.of(),
                    started,
                    null);
        }
        return event instanceof ApplyEvent.Unblocked || event instanceof ApplyEvent.StepDone
                ? running(started, steps)
                : this;
    }

    private static RunStatus waitingForApply(ApplyEvent.WaitingForExclusiveLock wait) {
        boolean limited = !wait.limit().isZero();
        return new RunStatus(
                Phase.WAITING_FOR_APPLY,
                "Waiting for another apply",
                Words.clock(wait.waited()) + (limited ? " of " + Words.clock(wait.limit()) : ", with no limit"),
                limited ? (double) wait.waited().toNanos() / wait.limit().toNanos() : UNMEASURED,
                Stream.ofNullable(wait.holder()).toList(),
                null,
                null);
    }

    private static RunStatus waitingForLock(
            ApplyEvent.StepStarted step,
            int steps,
            List<Backend> blockers,
            List<String> facts,
            @Nullable Instant retryAt) {
        Stream<String> attempt = step.attempts() > 1
                ? Stream.of("attempt " + step.attempt() + " of " + step.attempts())
                : Stream.empty();
        String tables = step.step().impact().effects().stream()
                .limit(2)
                .map(effect -> effect.table().sql())
                .collect(joining(", "));
        String awaited = step.step().role() == Step.Role.CONCURRENT_INDEX
                ? "other transactions"
                : tables.isEmpty() ? "a lock" : "a lock on " + tables;
        return new RunStatus(
                Phase.WAITING_FOR_LOCK,
                position(step, steps) + " is waiting for " + awaited,
                Stream.concat(attempt, facts.stream()).collect(joining(" · ")),
                step.attempts() > 1 ? (double) step.attempt() / step.attempts() : UNMEASURED,
                blockers,
                step,
                retryAt);
    }

    private static String queue(int queued) {
        return (queued == 0 ? "no query waits" : queued == 1 ? "1 query waits" : queued + " queries wait")
                + " behind us";
    }

    private static RunStatus running(ApplyEvent.StepStarted step, int steps) {
        return working(position(step, steps) + ": " + step.step().reason(), "", step);
    }

    private static String position(ApplyEvent.StepStarted step, int steps) {
        return "Step " + (step.index() + 1) + " of " + steps;
    }

    private static RunStatus working(String headline, String detail, ApplyEvent.@Nullable StepStarted step) {
        return new RunStatus(Phase.WORKING, headline, detail, UNMEASURED, List.of(), step, null);
    }
}
