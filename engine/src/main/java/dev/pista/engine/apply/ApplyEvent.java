package dev.pista.engine.apply;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.TransactionObstacle;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happens during an apply. Events come one at a time and in order, though not all on one thread. An {@code index}
 * counts the plan's steps from 0.
 */
public sealed interface ApplyEvent {
    /** Once a second while another apply holds the lock. A limit of zero is none. */
    record WaitingForExclusiveLock(@Nullable Backend holder, Duration waited, Duration limit) implements ApplyEvent {}

    /** The lock, if wanted, is held, and the catalog is being read. */
    record Planning() implements ApplyEvent {}

    /** The plan is made and has yet to pass the checks. Only a saved plan that is forced can have drifted. */
    record PlanMade(Plan plan, boolean drifted) implements ApplyEvent {}

    /** This plan, which may be empty, has passed every check and is what will run. */
    record Planned(Plan plan) implements ApplyEvent {}

    /** This and the next three are about the transaction around the whole run, not about groups. */
    record TransactionStarted(Duration took) implements ApplyEvent {}

    record TransactionSkipped(TransactionObstacle obstacle) implements ApplyEvent {}

    record TransactionCommitted(Duration took) implements ApplyEvent {}

    record TransactionRolledBack() implements ApplyEvent {}

    /** The {@code SET} of a timeout, or pre-SQL. */
    record SetupStarted(String sql) implements ApplyEvent {}

    record SetupDone(String sql, Duration took) implements ApplyEvent {}

    /** Comes before the statement is sent. Attempts count from 1. */
    record StepStarted(int index, Step step, int attempt, int attempts) implements ApplyEvent {}

    /** The statement succeeded; {@link StepSettled} says whether it lasts. */
    record StepDone(int index, Duration took) implements ApplyEvent {}

    /** The step was committed, rolled back, skipped or lost sight of. After a retry it is settled again. */
    record StepSettled(int index, StepResult result) implements ApplyEvent {}

    /** Repeated while the step waits for a lock. {@code queued} counts the sessions that wait behind it. */
    record Blocked(int index, List<Backend> blockers, int queued, Duration waited) implements ApplyEvent {}

    /** The step has its lock and is still running. */
    record Unblocked(int index) implements ApplyEvent {}

    /** The phase is the server's. The per cent is of that phase, and null if it has no measure. */
    record IndexProgress(int index, String phase, @Nullable Integer percent) implements ApplyEvent {}

    /**
     * How far the copy of one table has got, about ten times a second. The rows include those of earlier applies.
     *
     * @param percent of the table's pages
     * @param left null until there is something to go on
     */
    record CopyProgress(
            int index,
            long rows,
            int percent,
            long rowsPerSecond,
            @Nullable Duration left) implements ApplyEvent {}

    /**
     * An online rewrite stands still, and blocks nobody meanwhile. {@link RewriteContinues} ends the wait.
     *
     * @param detail a phrase that says what it waits for, such as {@code standby s1 is 14s behind}
     */
    record RewriteWaits(int index, Reason reason, String detail) implements ApplyEvent {
        public enum Reason {
            PAUSED,
            /** Until {@link RewriteControl#go}. The index is that of the swap's first step, which has not started. */
            HELD_BEFORE_SWAP,
            STANDBY_LAG,
            /** For transactions whose snapshots are older than some of the copied rows. */
            OLD_SNAPSHOTS
        }
    }

    record RewriteContinues(int index) implements ApplyEvent {}

    /** The step hit the lock timeout. Retries count from 1. */
    record Retrying(int index, int retry, int retries, Duration delay) implements ApplyEvent {}

    /** The step was rolled back to spare a client a deadlock or a long wait, and starts again after the delay. */
    record GaveWay(int index, Duration delay) implements ApplyEvent {}

    /** No further step will be sent, and the exclusive lock is still held. It comes only if steps were to run. */
    record StepsEnded() implements ApplyEvent {}

    /** From the server, or about the run itself. */
    record Warning(String message) implements ApplyEvent {}
}
