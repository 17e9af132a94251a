package dev.pista.app.ui.apply;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.Backend;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run is doing, worked out from its events.
 *
 * @param progress from 0 to 1, or negative if there is no measure
 * @param inTheWay the sessions that it waits for
 * @param step the last step that was started
 * @param queued how many queries were last seen behind this attempt; null if it was not seen to wait
 * @param retryAt when the next attempt is due, between two attempts
 */
public record RunStatus(
        Phase phase,
        String headline,
        String detail,
        double progress,
        List<Backend> inTheWay,
        ApplyEvent.@Nullable StepStarted step,
        @Nullable Integer queued,
        @Nullable Instant retryAt) {
    public static final RunStatus CONNECTING = working("Connecting", "", null);
    private static final double UNMEASURED = -1;

    public enum Phase {
        WORKING,
        WAITING_FOR_APPLY,
        WAITING_FOR_LOCK,
        /** An online rewrite stands still, at the user's word or for others to catch up. It blocks nobody. */
        PAUSED,
        /** An online rewrite waits for the word to swap. */
        HELD
    }

    /** Where the run is in an online rewrite, if it is in one. */
    Rewrite.@Nullable Part rewrite() {
        return step == null ? null : step.step().rewrite();
    }

    public RunStatus after(ApplyEvent event, int steps, Instant now) {
        if (event instanceof ApplyEvent.WaitingForExclusiveLock wait) {
            return waitingForApply(wait);
        } else if (event instanceof ApplyEvent.Planning) {
            return working("Checking that the plan is still up to date", "", null);
        } else if (event instanceof ApplyEvent.SetupStarted setup) {
            return working("Preparing", setup.sql().lines().findFirst().orElse(""), null);
        } else if (event instanceof ApplyEvent.StepStarted started) {
            // The blocker stays in sight through a retry, until the step is seen to have its lock.
            return phase == Phase.WAITING_FOR_LOCK && started.attempt() > 1
                    ? waitingForLock(started, steps, inTheWay, null, null)
                    : running(started, steps);
        }
        return step == null ? this : duringStep(event, step, steps, now);
    }

    /** The detail, with the countdown to the next attempt. */
    public String detail(Instant now) {
        if (retryAt == null) {
            return detail;
        }
        long seconds = Math.max(1, (Duration.between(now, retryAt).toMillis() + 999) / 1000);
        return detail + " · next in " + seconds + " s";
    }

    private RunStatus duringStep(ApplyEvent event, ApplyEvent.StepStarted started, int steps, Instant now) {
        if (event instanceof ApplyEvent.Blocked blocked) {
            return waitingForLock(started, steps, blocked.blockers(), blocked.queued(), null);
        } else if (event instanceof ApplyEvent.Retrying retrying) {
            return waitingForLock(started, steps, inTheWay, queued, now.plus(retrying.delay()));
        } else if (event instanceof ApplyEvent.CopyProgress copy) {
            return copying(copy, started, steps);
        } else if (event instanceof ApplyEvent.RewriteWaits wait) {
            return standingStill(wait, started);
        } else if (event instanceof ApplyEvent.IndexProgress index) {
            Integer percent = index.percent();
            return new RunStatus(
                    Phase.WORKING,
                    running(started, steps).headline(),
                    percent == null ? index.phase() : index.phase() + " · " + percent + "%",
                    percent == null ? UNMEASURED : percent / 100.0,
                    List.of(),
                    started,
                    null,
                    null);
        }
        return event instanceof ApplyEvent.Unblocked
                        || event instanceof ApplyEvent.RewriteContinues
                        || event instanceof ApplyEvent.StepDone
                ? running(started, steps)
                : this;
    }

    private static RunStatus copying(ApplyEvent.CopyProgress copy, ApplyEvent.StepStarted started, int steps) {
        StringJoiner facts = new StringJoiner(" · ").add(copy.percent() + "%").add(Words.count(copy.rows(), "row"));
        if (copy.rowsPerSecond() > 0) {
            facts.add(Words.number(copy.rowsPerSecond()) + " a second");
        }
        if (copy.left() != null) {
            facts.add(Words.clock(copy.left()) + " left");
        }
        return new RunStatus(
                Phase.WORKING,
                running(started, steps).headline(),
                facts.toString(),
                copy.percent() / 100.0,
                List.of(),
                started,
                null,
                null);
    }

    /** The progress bar stays where it was. */
    private RunStatus standingStill(ApplyEvent.RewriteWaits wait, ApplyEvent.StepStarted started) {
        boolean held = wait.reason() == ApplyEvent.RewriteWaits.Reason.HELD_BEFORE_SWAP;
        String title = switch (wait.reason()) {
            case PAUSED -> "Paused";
            case HELD_BEFORE_SWAP -> "Ready to swap";
            case STANDBY_LAG -> "Waiting for a standby";
            case OLD_SNAPSHOTS -> "Waiting for older transactions";
        };
        boolean byUser = held || wait.reason() == ApplyEvent.RewriteWaits.Reason.PAUSED;
        return new RunStatus(
                held ? Phase.HELD : Phase.PAUSED,
                title,
                (byUser ? "" : wait.detail() + " · ") + "no client is blocked",
                held ? 1 : Math.max(0, progress),
                List.of(),
                started,
                null,
                null);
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
                null,
                null);
    }

    private static RunStatus waitingForLock(
            ApplyEvent.StepStarted step,
            int steps,
            List<Backend> blockers,
            @Nullable Integer queued,
            @Nullable Instant retryAt) {
        StringJoiner facts = new StringJoiner(" · ");
        if (step.attempts() > 1) {
            facts.add("attempt " + step.attempt() + " of " + step.attempts() + (retryAt == null ? "" : " timed out"));
        }
        // An attempt is over too soon to be read, so its queue stays in sight through the pause.
        if (queued != null) {
            facts.add(queue(queued, retryAt == null));
        }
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
                facts.toString(),
                step.attempts() > 1 ? (double) step.attempt() / step.attempts() : UNMEASURED,
                blockers,
                step,
                queued,
                retryAt);
    }

    private static String queue(int queued, boolean stillWaiting) {
        String queries = queued == 0 ? "no query" : queued == 1 ? "1 query" : queued + " queries";
        return queries + (!stillWaiting ? " waited" : queued > 1 ? " wait" : " waits") + " behind us";
    }

    private static RunStatus running(ApplyEvent.StepStarted step, int steps) {
        return working(position(step, steps) + ": " + step.step().reason(), "", step);
    }

    private static String position(ApplyEvent.StepStarted step, int steps) {
        return "Step " + (step.index() + 1) + " of " + steps;
    }

    private static RunStatus working(String headline, String detail, ApplyEvent.@Nullable StepStarted step) {
        return new RunStatus(Phase.WORKING, headline, detail, UNMEASURED, List.of(), step, null, null);
    }
}
