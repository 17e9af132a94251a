package dev.pista.engine.apply;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.apply.LockSurvey.Need;
import dev.pista.engine.apply.LockSurvey.Rival;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the locks of one attempt at a transaction before its statements do, in the modes of their labels. That way all
 * the waiting comes before the work, shares one lock timeout, and can be given up cheaply.
 *
 * <p>The locks are taken a stretch of steps at a time. A stretch ends with a step that reads or rewrites rows, so that
 * this work does not run under the locks of later steps. It also ends with a step that locks a view: queries lock a view
 * before its tables, and {@code LOCK TABLE} cannot take a view alone.
 */
final class UpfrontLocks {
    /** How long autovacuum has to let go once the server has asked it to. */
    private static final Duration VACUUM_GRACE = Duration.ofSeconds(2);

    private final WorkingSession session;
    private final LockReferee referee;
    private final List<Step> steps;
    private final List<Long> contested;
    private final boolean retry;
    private final Map<Long, LockMode> held = new HashMap<>();
    private final LockSurvey atStart;
    private final Set<Name> views;
    private int nextStretch;
    private @Nullable Need awaited;

    /** The contested relations are those that earlier attempts gave way over, the latest first. They are locked first. */
    UpfrontLocks(WorkingSession session, LockReferee referee, List<Step> steps, List<Long> contested, boolean retry)
            throws SQLException {
        this.session = session;
        this.referee = referee;
        this.steps = steps;
        this.contested = contested;
        this.retry = retry;
        atStart = LockSurvey.of(
                session.connection(),
                steps.stream().filter(step -> step.role() == Step.Role.DDL).toList(),
                List.of());
        views = atStart.needs().stream().filter(Need::view).map(Need::name).collect(toSet());
    }

    /** Whether there is something to do for a lone statement, which then needs a transaction around it. */
    boolean areNeeded() {
        return atStart.needs().stream()
                                .filter(need -> need.mode().blocksWrites())
                                .count()
                        > 1
                || atStart.needs().stream().anyMatch(need -> atStart.isVacuumed(need.oid()) || hasHiddenVacuum(need));
    }

    /** The lock that it was last waiting for, if it did not get it. */
    Optional<String> awaited() {
        return Optional.ofNullable(awaited).map(need -> need.mode().label() + " on " + need.name());
    }

    /** To be called in the transaction, before each of its DDL steps. */
    void takeBefore(int step) throws SQLException {
        if (step < nextStretch || atStart.needs().isEmpty()) {
            return;
        }
        boolean first = nextStretch == 0;
        if (first) {
            moveAutovacuum();
        }
        nextStretch = step + 1;
        while (nextStretch < steps.size()
                && !endsStretch(steps.get(nextStretch - 1))
                && steps.get(nextStretch).role() == Step.Role.DDL) {
            nextStretch++;
        }
        List<Need> early = first ? contestedNeeds() : List.of();
        boolean more = true;
        while (more) {
            // A wait may have changed who is in the way, and which partitions there are.
            LockSurvey now = LockSurvey.of(session.connection(), steps.subList(step, nextStretch), early);
            more = takeUpToAWait(now, step > 0 || !held.isEmpty());
        }
    }

    private boolean endsStretch(Step step) {
        return step.impact().heaviestWork() != Work.NONE
                || step.impact().otherLocks().stream().anyMatch(lock -> views.contains(lock.relation()))
                || step.impact().effects().stream().anyMatch(effect -> views.contains(effect.table()));
    }

    /** Each in the mode of the first step that blocks on it. */
    private List<Need> contestedNeeds() {
        return contested.stream()
                .flatMap(oid -> atStart.needs().stream()
                        .filter(need -> need.oid() == oid && need.mode().blocksWrites())
                        .limit(1))
                .toList();
    }

    /** Takes the locks that are free and the first that is not, and says whether it had to wait. */
    private boolean takeUpToAWait(LockSurvey now, boolean holding) throws SQLException {
        List<Need> open = stillToTake(now);
        for (Need need : open) {
            // That session's own deadlock check may be due at any moment, so we must not even start to wait for it.
            if (now.inTheWayOf(need).anyMatch(Rival::waitsForUs)) {
                throw referee.giveWay(need.oid());
            }
        }
        List<Need> free = new ArrayList<>();
        for (Need need : open) {
            if (!canTake(need)) {
                continue;
            } else if (now.inTheWayOf(need).findAny().isPresent()) {
                take(free);
                waitFor(need, holding || !free.isEmpty());
                return true;
            }
            free.add(need);
        }
        take(free);
        return false;
    }

    private List<Need> stillToTake(LockSurvey now) {
        Map<Long, Need> strongest = new LinkedHashMap<>();
        for (Need need : now.needs()) {
            if (need.mode().blocksWrites()
                    && need.mode().compareTo(held.getOrDefault(need.oid(), LockMode.ACCESS_SHARE)) > 0) {
                strongest.merge(need.oid(), need, BinaryOperator.maxBy(Comparator.comparing(Need::mode)));
            }
        }
        return List.copyOf(strongest.values());
    }

    /** A view is left to its statement unless that has led to a deadlock, since event triggers see how we lock it. */
    private boolean canTake(Need need) {
        return need.lockable()
                || (need.view() && need.owned() && need.mode().blocksReads() && contested.contains(need.oid()));
    }

    private void take(List<Need> needs) throws SQLException {
        if (!needs.isEmpty()) {
            referee.execute(needs.stream().map(UpfrontLocks::statement).collect(joining()), session.lockTimeout());
            needs.forEach(need -> held.put(need.oid(), need.mode()));
        }
    }

    private void waitFor(Need need, boolean holding) throws SQLException {
        Duration limit = referee.remaining();
        // With nobody to watch for a deadlock, we must let go before a client that waits for us looks for one.
        Duration safe = session.deadlockTimeout().dividedBy(2);
        boolean wary = holding && !referee.isWatched() && (limit.isZero() || limit.compareTo(safe) > 0);
        awaited = need;
        try {
            referee.await(withLockTimeout(wary ? safe : limit, statement(need)));
        } catch (SQLException failure) {
            throw wary && ServerErrors.is(failure, ServerErrors.LOCK_NOT_AVAILABLE)
                    ? referee.giveWay(need.oid())
                    : failure;
        }
        awaited = null;
        held.put(need.oid(), need.mode());
    }

    /**
     * Autovacuum yields only to a session that has waited for {@code deadlock_timeout}. No query queues behind a wait for
     * SHARE UPDATE EXCLUSIVE, so that wait may outlast the lock timeout. All the tables are locked, or the worker would
     * go on to the next of them.
     */
    private void moveAutovacuum() throws SQLException {
        Stream<String> tables = atStart.needs().stream().anyMatch(need -> atStart.isVacuumed(need.oid()))
                ? atStart.needs().stream()
                        .filter(Need::lockable)
                        .map(need -> lock(need.name(), LockMode.SHARE_UPDATE_EXCLUSIVE))
                : Stream.empty();
        // This locks what LOCK TABLE cannot, and its TOAST table, for as long as it takes to cancel the worker.
        Stream<String> hidden = atStart.needs().stream()
                .filter(this::hasHiddenVacuum)
                .map(need -> "SAVEPOINT pista; ALTER TABLE ONLY " + need.name()
                        + " RESET (toast.autovacuum_enabled); ROLLBACK TO pista; RELEASE pista;");
        String sql = Stream.concat(tables, hidden).distinct().collect(joining());
        if (!sql.isEmpty()) {
            Duration patience = session.deadlockTimeout().plus(VACUUM_GRACE);
            Duration usual = session.lockTimeout();
            referee.execute(
                    withLockTimeout(usual.isZero() || usual.compareTo(patience) > 0 ? usual : patience, sql),
                    Duration.ZERO);
        }
    }

    /** Most steps do not lock a TOAST table, so its vacuum is left alone until an attempt has failed. */
    private boolean hasHiddenVacuum(Need need) {
        return need.owned()
                && ((!need.lockable() && atStart.isVacuumed(need.oid()))
                        || (retry && atStart.isVacuumed(need.toast())));
    }

    private String withLockTimeout(Duration timeout, String sql) throws SQLException {
        return "SET LOCAL lock_timeout = " + timeout.toMillis() + ";" + sql + "SET LOCAL lock_timeout = "
                + session.lockTimeout().toMillis();
    }

    /** No view can have the first of these options and no materialized view the second, but resetting one takes the lock. */
    private static String statement(Need need) {
        return need.lockable()
                ? lock(need.name(), need.mode())
                : "ALTER TABLE " + need.name() + " RESET ("
                        + (need.kind() == LockSurvey.Kind.VIEW ? "user_catalog_table" : "check_option") + ");";
    }

    private static String lock(Name table, LockMode mode) {
        return "LOCK TABLE ONLY " + table + " IN " + mode.label() + " MODE;";
    }
}
