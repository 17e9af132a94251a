package dev.pista.engine.apply;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyEvent.RewriteWaits;
import dev.pista.engine.apply.ApplyEvent.RewriteWaits.Reason;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.rewrite.Helpers;
import dev.pista.engine.text.Durations;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs the batches of online rewrites one by one, where a script leaves them to a loop on the server. Between two
 * batches it holds no lock, so that is where it reports progress and waits for the user or a standby.
 */
final class RewriteRunner {
    private static final Duration POLL = Duration.ofMillis(100);

    /** A wait for older snapshots is no news until it has lasted this long. */
    private static final Duration QUIET = Duration.ofMillis(500);

    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);
    private static final Duration SLOW_CATCH_UP = Duration.ofMinutes(1);

    /** A standby that has caught up keeps its last lag for a while. */
    private static final String LAGGING = """
            SELECT application_name, ceil(extract(epoch FROM replay_lag)) FROM pg_catalog.pg_stat_replication
            WHERE replay_lsn < pg_catalog.pg_current_wal_flush_lsn() AND extract(epoch FROM replay_lag) * 1000 >\s""";

    private static final String HIDDEN_STANDBYS =
            "SELECT EXISTS (SELECT FROM pg_catalog.pg_stat_replication WHERE state IS NULL)";

    private final WorkingSession session;
    private final LockReferee referee;
    private final ApplyOptions options;
    private final Ledger ledger;
    private final Cancellation cancellation;
    private final RewriteControl control;
    private boolean lookedAtStandbys;
    private boolean progressed;
    private @Nullable RewriteWaits waiting;

    RewriteRunner(
            WorkingSession session,
            LockReferee referee,
            ApplyOptions options,
            Ledger ledger,
            Cancellation cancellation) {
        this.session = session;
        this.referee = referee;
        this.options = options;
        this.ledger = ledger;
        this.cancellation = cancellation;
        control = requireNonNullElseGet(options.pacing().control(), RewriteControl::new);
    }

    /** Waits for as long as the transaction that starts with this step may not start. */
    void awaitTurn(int index, Rewrite.Part part) throws SQLException {
        if (part.phase() == Rewrite.Phase.SWAP) {
            while (!control.maySwap()) {
                rest(new RewriteWaits(index, Reason.HELD_BEFORE_SWAP, "the copy is ready, and the swap is held"));
            }
        }
        pace(index, part.phase().compareTo(Rewrite.Phase.SWAP) < 0);
    }

    void runBatches(int index, Rewrite.Part part) throws SQLException {
        Rewrite.Copy copy = requireNonNull(part.copy());
        if (part.phase() == Rewrite.Phase.COPY) {
            copy(index, new Helpers(copy.schema()), requireNonNull(part.batch()));
        } else {
            catchUp(index, copy);
        }
    }

    /** Before each attempt at a swap, since clients have gone on writing while it was held or waited for its locks. */
    void catchUp(int index, Rewrite rewrite) throws SQLException {
        for (Rewrite.Copy copy : rewrite.copies()) {
            catchUp(index, copy);
        }
    }

    /** Whether rows were copied since this was last asked. */
    boolean hasProgressed() {
        boolean answer = progressed;
        progressed = false;
        return answer;
    }

    private void copy(int index, Helpers helpers, String batch) throws SQLException {
        CopyMeter meter = new CopyMeter(position(helpers));
        while (true) {
            Stopwatch clock = Stopwatch.start();
            if (isLast(batch)) {
                return;
            }
            progressed = true;
            ledger.announce(meter.after(index, position(helpers), clock.elapsed()));
            pace(index, true);
        }
    }

    private CopyMeter.Position position(Helpers helpers) throws SQLException {
        List<String> row = Rows.of(session.connection(), helpers.progress()).get(0);
        return new CopyMeter.Position(
                Long.parseLong(row.get(0)), Long.parseLong(row.get(1)), Long.parseLong(row.get(2)));
    }

    private void catchUp(int index, Rewrite.Copy copy) throws SQLException {
        Helpers helpers = new Helpers(copy.schema());
        Stopwatch working = Stopwatch.start();
        Stopwatch blocked = Stopwatch.start();
        while (!isLast("SELECT " + helpers.catchUp())) {
            List<Backend> older = Backends.find(session.connection(), helpers.oldSnapshots());
            if (older.isEmpty()) {
                blocked = Stopwatch.start();
                pace(index, false);
            } else if (blocked.elapsed().compareTo(QUIET) > 0) {
                awaitSnapshots(index, copy, older, blocked.elapsed());
                working = Stopwatch.start();
            }
            if (working.elapsed().compareTo(SLOW_CATCH_UP) > 0) {
                ledger.announce(new ApplyEvent.Warning("clients change " + copy.table()
                        + " about as fast as the copy can follow; the swap comes once they write less"));
                working = Stopwatch.start();
            }
        }
        endWait(index);
    }

    /** It waits as long as it would, with all its retries, for a lock. */
    private void awaitSnapshots(int index, Rewrite.Copy copy, List<Backend> older, Duration waited)
            throws SQLException {
        Duration timeout = session.lockTimeout();
        ApplyOptions.Retries retries = options.retries();
        Duration patience =
                timeout.plus(retries.delay()).multipliedBy(retries.count()).plus(timeout);
        if (!timeout.isZero() && waited.compareTo(patience) > 0 && waited.compareTo(LEAST_PATIENCE) > 0) {
            throw new PistaException(
                    "the swap of " + copy.table() + " must wait for transactions that are older than the copy,"
                            + " and has waited as long as it would for a lock: "
                            + older.stream().map(Backend::describe).collect(joining("; ")));
        }
        String pids = older.stream().map(backend -> "pid " + backend.pid()).collect(joining(", "));
        announce(new RewriteWaits(
                index, Reason.OLD_SNAPSHOTS, "waiting for transactions that are older than the copy (" + pids + ")"));
    }

    private boolean isLast(String batch) throws SQLException {
        cancellation.throwIfRequested();
        session.requireSameBackend();
        return referee.isTrue(batch);
    }

    private void pace(int index, boolean writesWal) throws SQLException {
        while (true) {
            Optional<RewriteWaits> reason = control.isPaused()
                    ? Optional.of(new RewriteWaits(index, Reason.PAUSED, "paused"))
                    : writesWal ? lag(index) : Optional.empty();
            if (reason.isEmpty()) {
                endWait(index);
                return;
            }
            rest(reason.get());
        }
    }

    private Optional<RewriteWaits> lag(int index) throws SQLException {
        Duration limit = options.pacing().standbyLag();
        if (limit.isZero()) {
            return Optional.empty();
        }
        if (!lookedAtStandbys && session.isTrue(HIDDEN_STANDBYS)) {
            ledger.announce(
                    new ApplyEvent.Warning(
                            "the copy cannot slow down for a standby, since this role may not see its lag; grant it pg_read_all_stats"));
        }
        lookedAtStandbys = true;
        return Rows.of(session.connection(), LAGGING + limit.toMillis() + " ORDER BY replay_lag DESC").stream()
                .findFirst()
                .map(row -> new RewriteWaits(
                        index,
                        Reason.STANDBY_LAG,
                        "standby " + Quoting.quote(row.get(0)) + " is "
                                + Durations.format(Duration.ofSeconds(Long.parseLong(row.get(1)))) + " behind"));
    }

    /** The query keeps an idle timeout from ending the session. */
    private void rest(RewriteWaits reason) throws SQLException {
        announce(reason);
        cancellation.await(POLL);
        cancellation.throwIfRequested();
        session.execute("SELECT");
    }

    private void announce(RewriteWaits reason) {
        if (!reason.equals(waiting)) {
            waiting = reason;
            ledger.announce(reason);
        }
    }

    private void endWait(int index) {
        if (waiting != null) {
            waiting = null;
            ledger.announce(new ApplyEvent.RewriteContinues(index));
        }
    }
}
