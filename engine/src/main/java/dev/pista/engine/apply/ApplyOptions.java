package dev.pista.engine.apply;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.report.PreSql;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to run a plan.
 *
 * @param reviewed if the plan made under the lock does not do just what this one does, nothing runs
 */
public record ApplyOptions(
        Transaction transaction,
        Exclusion exclusion,
        Timeouts timeouts,
        Retries retries,
        PreSql preSql,
        @Nullable Plan reviewed) {
    /** What the command line does without flags. */
    public static final ApplyOptions DEFAULTS =
            new ApplyOptions(Transaction.PER_STATEMENT, Exclusion.NONE, Timeouts.NONE, Retries.NONE, PreSql.NONE, null);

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
     */
    public record Exclusion(boolean wanted, @Nullable Duration patience) {
        public static final Exclusion NONE = new Exclusion(false, null);
        public static final Exclusion AT_ONCE = new Exclusion(true, null);

        public static Exclusion waiting(Duration patience) {
            return new Exclusion(true, patience);
        }
    }

    /**
     * Null keeps the server's setting, and zero turns it off.
     *
     * @param liftedForConcurrentIndexes whether concurrent index steps, which wait for old transactions but block no
     *     queries, run without the lock timeout
     */
    public record Timeouts(
            @Nullable Duration lock, @Nullable Duration statement, boolean liftedForConcurrentIndexes) {
        public static final Timeouts NONE = new Timeouts(null, null, false);
    }

    /** How often a statement or a group is tried again after a lock timeout. A run in one transaction never is. */
    public record Retries(int count, Duration delay) {
        public static final Retries NONE = new Retries(0, Duration.ofSeconds(1));
    }

    public ApplyOptions with(Transaction other) {
        return new ApplyOptions(other, exclusion, timeouts, retries, preSql, reviewed);
    }

    public ApplyOptions with(Exclusion other) {
        return new ApplyOptions(transaction, other, timeouts, retries, preSql, reviewed);
    }

    public ApplyOptions with(Timeouts other) {
        return new ApplyOptions(transaction, exclusion, other, retries, preSql, reviewed);
    }

    public ApplyOptions with(Retries other) {
        return new ApplyOptions(transaction, exclusion, timeouts, other, preSql, reviewed);
    }

    public ApplyOptions with(PreSql other) {
        return new ApplyOptions(transaction, exclusion, timeouts, retries, other, reviewed);
    }

    public ApplyOptions withReviewed(Plan plan) {
        return new ApplyOptions(transaction, exclusion, timeouts, retries, preSql, plan);
    }
}
