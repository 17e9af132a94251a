package dev.pista.engine.apply;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to run a plan.
 *
 * @param allowBlocking whether an online plan may have steps that read rows under a blocking lock
 */
public record ApplyOptions(
        Transaction transaction,
        Exclusion exclusion,
        Timeouts timeouts,
        Retries retries,
        PreSql preSql,
        Pacing pacing,
        boolean allowBlocking) {
    /** What the command line does without flags. */
    public static final ApplyOptions DEFAULTS = new ApplyOptions(
            Transaction.PER_STATEMENT, Exclusion.NONE, Timeouts.NONE, Retries.NONE, PreSql.NONE, Pacing.DEFAULT, false);

    /** What an online plan runs under when no lock timeout is given. */
    public static final Duration ONLINE_LOCK_TIMEOUT = Duration.ofMillis(250);

    public enum Transaction {
        PER_STATEMENT,
        /** {@code --with-tx} */
        REQUIRED,
        /** {@code --try-tx} */
        IF_POSSIBLE
    }

    /**
     * Whether to take the advisory lock that keeps applies apart.
     *
     * @param patience how long to wait for it: null for not at all, zero for ever
     * @param held the lock, if it has been taken already for several applies
     */
    public record Exclusion(
            boolean wanted,
            @Nullable Duration patience,
            @Nullable SharedLock held) {
        public static final Exclusion NONE = new Exclusion(false, null, null);
        public static final Exclusion AT_ONCE = new Exclusion(true, null, null);

        public static Exclusion waiting(Duration patience) {
            return new Exclusion(true, patience, null);
        }

        public static Exclusion under(SharedLock held) {
            return new Exclusion(false, null, held);
        }
    }

    /**
     * How often a transaction is tried again after a lock timeout.
     *
     * @param within null, or the time from its first attempt after which no retry starts
     */
    public record Retries(
            int count, Duration delay, @Nullable Duration within) {
        public static final Retries NONE = new Retries(0, Duration.ofSeconds(1), null);

        /** Those that go with {@link #ONLINE_LOCK_TIMEOUT}. */
        public static Retries online(Duration delay) {
            return filling(Duration.ofMinutes(5), ONLINE_LOCK_TIMEOUT, delay);
        }

        /** As many as fit into the time, if each attempt waits for the whole lock timeout. */
        public static Retries filling(Duration time, Duration lockTimeout, Duration delay) {
            return new Retries((int) Math.max(1, time.dividedBy(lockTimeout.plus(delay))), delay, time);
        }
    }

    /**
     * What holds an online rewrite up.
     *
     * @param standbyLag the copy waits while a standby is further behind than this; zero for no limit
     * @param control null if nobody can pause the run or hold it before the swap
     */
    public record Pacing(Duration standbyLag, @Nullable RewriteControl control) {
        public static final Pacing DEFAULT = new Pacing(Duration.ofSeconds(10), null);
    }

    public ApplyOptions allowingBlocking() {
        return new ApplyOptions(transaction, exclusion, timeouts, retries, preSql, pacing, true);
    }

    /** A rewrite that a directive asks for keeps its promise to clients only under a lock timeout. */
    ApplyOptions forPlan(Plan plan) {
        return timeouts.lock() != null || plan.rewrites().isEmpty()
                ? this
                : with(new Timeouts(ONLINE_LOCK_TIMEOUT, timeouts.statement(), true))
                        .with(retries.count() > 0 ? retries : Retries.online(retries.delay()));
    }

    public ApplyOptions with(Pacing other) {
        return new ApplyOptions(transaction, exclusion, timeouts, retries, preSql, other, allowBlocking);
    }

    public ApplyOptions with(RewriteControl control) {
        return with(new Pacing(pacing.standbyLag(), control));
    }

    public ApplyOptions with(Transaction other) {
        return new ApplyOptions(other, exclusion, timeouts, retries, preSql, pacing, allowBlocking);
    }

    public ApplyOptions with(Exclusion other) {
        return new ApplyOptions(transaction, other, timeouts, retries, preSql, pacing, allowBlocking);
    }

    public ApplyOptions with(Timeouts other) {
        return new ApplyOptions(transaction, exclusion, other, retries, preSql, pacing, allowBlocking);
    }

    public ApplyOptions with(Retries other) {
        return new ApplyOptions(transaction, exclusion, timeouts, other, preSql, pacing, allowBlocking);
    }

    public ApplyOptions with(PreSql other) {
        return new ApplyOptions(transaction, exclusion, timeouts, retries, other, pacing, allowBlocking);
    }
}
