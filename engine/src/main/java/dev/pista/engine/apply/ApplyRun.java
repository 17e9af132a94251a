package dev.pista.engine.apply;

import dev.pista.engine.apply.ApplyOutcome.Status;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One apply, from connecting to its outcome. */
final class ApplyRun {
    private static final Duration PLANNING_LOCK_TIMEOUT = Duration.ofSeconds(5);

    private final Target target;
    private final ApplyOptions options;
    private final Cancellation cancellation;
    private final Ledger ledger;

    private @Nullable Plan plan;
    private List<String> leftBehind = List.of();
    private Duration took = Duration.ZERO;

    ApplyRun(Target target, ApplyOptions options, Cancellation cancellation, Ledger ledger) {
        this.target = target;
        this.options = options;
        this.cancellation = cancellation;
        this.ledger = ledger;
    }

    ApplyOutcome run(Function<Connection, Plan> planner) {
        if (target.readOnly()) {
            return outcome(
                    new PistaException("this connection is marked read-only, so nothing can be applied through it"));
        }
        try (WorkingSession session =
                new WorkingSession(target, cancellation, text -> ledger.announce(new ApplyEvent.Warning(text)))) {
            session.prepare(target);
            runExclusively(session, planner);
            return outcome(null);
        } catch (SQLException failure) {
            return outcome(unlessCancelled(new PistaException(
                    "failed to prepare the apply: " + ServerErrors.describeFully(failure), failure)));
        } catch (PlanChangedException changed) {
            plan = changed.plan();
            ledger.expect(plan);
            return outcome(changed);
        } catch (PistaException failure) {
            return outcome(plan == null ? unlessCancelled(failure) : failure);
        }
    }

    private void runExclusively(WorkingSession session, Function<Connection, Plan> planner) throws SQLException {
        if (options.exclusion().wanted()) {
            ExclusiveLock.acquire(session, options.exclusion().patience(), cancellation, ledger::announce);
        } else if (options.exclusion().held() != null) {
            options.exclusion().held().requireHeld();
        }
        try {
            Plan made = plan(session, planner);
            requireRunnable(made, session);
            ledger.announce(new ApplyEvent.Planned(made));
            if (!made.isEmpty()) {
                try {
                    execute(made, session);
                } finally {
                    ledger.announce(new ApplyEvent.StepsEnded());
                }
            }
        } finally {
            if (options.exclusion().wanted()) {
                ExclusiveLock.release(session);
            }
        }
    }

    /** Planning writes nothing, and waits for a locked table no longer than the user would let the DDL wait. */
    private Plan plan(WorkingSession session, Function<Connection, Plan> planner) throws SQLException {
        ledger.announce(new ApplyEvent.Planning());
        Duration asked = Objects.requireNonNullElse(options.timeouts().lock(), Duration.ZERO);
        long patience = Math.min(Math.max(asked.toMillis(), PLANNING_LOCK_TIMEOUT.toMillis()), Integer.MAX_VALUE);
        session.execute("SET default_transaction_read_only = on; SET lock_timeout = " + patience);
        Plan made = planner.apply(session.connection());
        session.execute("RESET default_transaction_read_only; RESET lock_timeout");
        cancellation.throwIfRequested();
        plan = made;
        ledger.expect(made);
        return made;
    }

    private void requireRunnable(Plan made, WorkingSession session) throws SQLException {
        if (made.isEmpty()) {
            return;
        }
        if (options.transaction() == ApplyOptions.Transaction.REQUIRED
                && !made.obstacles().isEmpty()) {
            throw new PistaException(made.obstacles().get(0).refusal());
        }
        // Pre-SQL may be there to turn the setting off.
        if (options.preSql().before(made).isEmpty()
                && session.isTrue("SELECT pg_catalog.current_setting('transaction_read_only')::boolean")) {
            throw new PistaException(target.describe() + " is read-only: default_transaction_read_only is on");
        }
    }

    private void execute(Plan made, WorkingSession session) throws SQLException {
        Leftovers before = Leftovers.read(session.connection(), session.pid());
        LockReferee referee = new LockReferee(session);
        Watcher watcher =
                Watcher.start(target, options.exclusion().held(), session.pid(), ledger, referee, cancellation);
        Stopwatch clock = Stopwatch.start();
        try (watcher) {
            new StepRunner(session, referee, made, options.forPlan(made), ledger, cancellation).run();
            took = clock.elapsed();
        } catch (PistaException failure) {
            took = clock.elapsed();
            session.stopCancelling();
            if (mayHaveLeftSomething(made)) {
                // Under a shared lock, the other schemas are those of applies that may still be running.
                leftBehind = before.addedSince(
                        session,
                        target,
                        schema -> options.exclusion().held() == null
                                || made.schemas().contains(schema));
            }
            if (!made.rewrites().isEmpty()) {
                List<String> rewrites = new StoppedRewrites(session, options.forPlan(made), cancellation)
                        .settle(made, ledger.results(), failure);
                leftBehind =
                        Stream.concat(leftBehind.stream(), rewrites.stream()).toList();
            }
            throw failure;
        }
    }

    /** Only what has committed can, and a concurrent index step commits as it goes. */
    private boolean mayHaveLeftSomething(Plan made) {
        List<StepResult> results = ledger.results();
        return IntStream.range(0, results.size())
                .anyMatch(index -> switch (results.get(index).status()) {
                    case COMMITTED, UNKNOWN -> true;
                    case ROLLED_BACK -> made.steps().get(index).role() == Step.Role.CONCURRENT_INDEX;
                    case NOT_RUN, SKIPPED -> false;
                });
    }

    /** Before the first step, whatever a cancel breaks is just the cancel. */
    private PistaException unlessCancelled(PistaException failure) {
        return cancellation.isRequested() ? new CancelledException() : failure;
    }

    private ApplyOutcome outcome(@Nullable PistaException error) {
        return new ApplyOutcome(status(error), plan, ledger.results(), error, leftBehind, took);
    }

    private Status status(@Nullable PistaException error) {
        List<StepResult.Status> steps =
                ledger.results().stream().map(StepResult::status).toList();
        if (error == null) {
            return steps.contains(StepResult.Status.COMMITTED) ? Status.APPLIED : Status.NO_CHANGES;
        }
        if (steps.contains(StepResult.Status.UNKNOWN)) {
            return Status.UNKNOWN;
        }
        return error instanceof PlanChangedException
                ? Status.PLAN_CHANGED
                : error instanceof CancelledException ? Status.CANCELLED : Status.FAILED;
    }
}
