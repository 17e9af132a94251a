package dev.pista.engine.apply;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Counts the attempts at one transaction, and decides whether and when it is tried again. */
final class Attempts {
    /** How long a transaction goes on giving way to deadlocks, once it has done so a few times. */
    private static final Duration DEADLOCK_PATIENCE = Duration.ofMinutes(5);

    private static final int FEWEST_GIVE_WAYS = 3;
    private static final long LONGEST_REST_MILLIS = 5000;

    private final ApplyOptions.Retries retries;
    private final Stopwatch sinceFirst = Stopwatch.start();
    private final List<Long> contested = new ArrayList<>();
    private int timeouts;
    private int giveWays;

    Attempts(ApplyOptions.Retries retries) {
        this.retries = retries;
    }

    /** From 1. Giving way does not use one up. */
    int number() {
        return timeouts + 1;
    }

    int allowed() {
        return retries.count() + 1;
    }

    /** The OIDs of the relations that it has given way over, the latest first. */
    List<Long> contested() {
        return List.copyOf(contested);
    }

    /** The pause before the next attempt; empty if there is none left. */
    Optional<Duration> afterTimeout() {
        boolean late = retries.within() != null && sinceFirst.elapsed().compareTo(retries.within()) >= 0;
        if (late || timeouts == retries.count()) {
            return Optional.empty();
        }
        timeouts++;
        return Optional.of(retries.delay());
    }

    /** As {@link #afterTimeout}. Clients get about as long as the attempt has worked, and chance parts two applies. */
    Optional<Duration> afterGivingWay(long relation, Duration worked) {
        if (++giveWays > FEWEST_GIVE_WAYS && sinceFirst.elapsed().compareTo(DEADLOCK_PATIENCE) >= 0) {
            return Optional.empty();
        }
        contested.remove(Long.valueOf(relation));
        contested.add(0, relation);
        long rest = Math.min(Math.max(0, worked.toMillis()), LONGEST_REST_MILLIS);
        return Optional.of(Duration.ofMillis(rest + ThreadLocalRandom.current().nextLong(10, 60)));
    }
}
