package dev.pista.engine.plan.print;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The timeouts that an apply or a script sets ahead of a plan. Null keeps the server's setting, and zero turns it off.
 *
 * @param liftedForConcurrentIndexes whether concurrent index steps, which wait for old transactions but block no
 *     queries, run without the lock timeout
 */
public record Timeouts(@Nullable Duration lock, @Nullable Duration statement, boolean liftedForConcurrentIndexes) {
    public static final Timeouts NONE = new Timeouts(null, null, false);

    public Optional<String> setLockTimeout() {
        return set("lock_timeout", lock);
    }

    public Optional<String> setStatementTimeout() {
        return set("statement_timeout", statement);
    }

    /** In whole milliseconds, rounded up, since 0 would turn it off. */
    private static Optional<String> set(String name, @Nullable Duration value) {
        return Optional.ofNullable(value)
                .map(time -> "SET " + name + " = '" + time.plusNanos(999_999).toMillis() + "ms';");
    }
}
