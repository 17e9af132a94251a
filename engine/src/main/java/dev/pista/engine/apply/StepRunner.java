package dev.pista.engine.apply;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.LockReferee.Ruling;
import dev.pista.engine.apply.StepResult.Status;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.rewrite.Helpers;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends a plan's statements. However it ends, every step that was sent is settled and no transaction is open. */
final class StepRunner {
    private final WorkingSession session;
    private final LockReferee referee;
    private final Plan plan;
    private final ApplyOptions options;
    private final Ledger ledger;
    private final Cancellation cancellation;

    private final KeptSettings settings;
    private final RewriteRunner rewrites;
    private boolean transactionOpen;
    /** Whether what is under way commits if it succeeds, so that without an answer nobody knows. */
    private boolean mayCommit;

    /** Whether SQL that the planner did not write has run since the exclusive lock was last seen to be held. */
    private boolean lockInDoubt;

    private String activity = "prepare the session";
    /** The step whose own statements are being sent; null in between, and for the setup. */
    private @Nullable Step sending;

    private int current;
    private @Nullable UpfrontLocks locks;

    StepRunner(
            WorkingSession session,
            LockReferee referee,
            Plan plan,
            ApplyOptions options,
            Ledger ledger,
            Cancellation cancellation) {
        this.session = session;
        this.referee = referee;
        this.plan = plan;
        this.options = options;
        this.ledger = ledger;
        this.cancellation = cancellation;
        settings = new KeptSettings(session);
        rewrites = new RewriteRunner(session, referee, options, ledger, cancellation);
    }

    void run() {
        boolean whole = options.transaction() != ApplyOptions.Transaction.PER_STATEMENT
                && plan.obstacles().isEmpty();
        try {
            if (plan.hasGuards()) {
                session.execute(Step.ISOLATION_FOR_GUARDS);
            }
            if (hasUserSql()) {
                settings.refresh();
            }
            if (whole) {
                runWithRetries(0, plan.steps().size(), true);
            } else {
                runStepByStep();
            }
        } catch (SQLException failure) {
            boolean unknown = mayCommit && !session.survived(failure);
            abandon(unknown ? Status.UNKNOWN : Status.ROLLED_BACK, whole);
            throw explain(failure, unknown);
        } catch (RuntimeException failure) {
            abandon(mayCommit ? Status.UNKNOWN : Status.ROLLED_BACK, whole);
            throw failure;
        }
    }

    private boolean hasUserSql() {
        return !options.preSql().before(plan).isEmpty()
                || plan.steps().stream().anyMatch(step -> step.role().isExecute());
    }

    private void runStepByStep() throws SQLException {
        if (options.transaction() == ApplyOptions.Transaction.IF_POSSIBLE) {
            ledger.announce(new ApplyEvent.TransactionSkipped(plan.obstacles().get(0)));
        }
        setUp();
        int from = 0;
        for (List<Step> transaction : plan.transactions()) {
            Rewrite.Part part = transaction.get(0).rewrite();
            if (part != null) {
                activity = "go on with the online rewrite";
                rewrites.awaitTurn(from, part);
            }
            runWithRetries(from, from + transaction.size(), false);
            from += transaction.size();
        }
    }

    private void setUp() throws SQLException {
        runSetup(options.timeouts().setLockTimeout().orElse(""), "set the lock timeout");
        runSetup(options.timeouts().setStatementTimeout().orElse(""), "set the statement timeout");
        if (hasUserSql()) {
            settings.note("lock_timeout");
            settings.note("statement_timeout");
        }
        runSetup(options.preSql().always(), "execute pre-SQL");
        if (plan.steps().stream().anyMatch(step -> step.role() == Step.Role.CONCURRENT_INDEX)) {
            runSetup(options.preSql().concurrently(), "execute concurrently-pre-SQL");
        }
        lockInDoubt = !options.preSql().before(plan).isEmpty();
        if (lockInDoubt) {
            activity = "restore the session's settings";
            settings.refresh();
        }
    }

    private void runSetup(String text, String what) throws SQLException {
        if (text.isBlank()) {
            return;
        }
        String sql = text.stripTrailing();
        prepareTo(what);
        ledger.announce(new ApplyEvent.SetupStarted(sql));
        Stopwatch clock = Stopwatch.start();
        session.execute(sql);
        session.forgetSettings();
        requireTransactionUntouched();
        ledger.announce(new ApplyEvent.SetupDone(sql, clock.elapsed()));
    }

    private void runWithRetries(int from, int to, boolean whole) throws SQLException {
        boolean retriable = whole || isRetriable(plan.steps().get(from));
        Attempts attempts = new Attempts(retriable ? options.retries() : ApplyOptions.Retries.NONE);
        referee.resetClock();
        rewrites.hasProgressed();
        while (true) {
            Stopwatch clock = Stopwatch.start();
            Duration waitedBefore = referee.spent();
            try {
                runTogether(from, to, whole, attempts);
                return;
            } catch (SQLException failure) {
                Duration worked = clock.elapsed().minus(referee.spent()).plus(waitedBefore);
                if (rewrites.hasProgressed()) {
                    // A copy may run for hours, and each of its waits is a new one.
                    attempts = new Attempts(options.retries());
                }
                prepareRetry(failure, whole, attempts, worked);
            }
        }
    }

    private static boolean isRetriable(@Nullable Step step) {
        return step != null && (step.role() == Step.Role.DDL || step.role() == Step.Role.BATCHES);
    }

    /** Rolls back and pauses, or throws the failure if it is final. */
    private void prepareRetry(SQLException failure, boolean whole, Attempts attempts, Duration worked)
            throws SQLException {
        Ruling ruling = referee.rulingOn(failure).orElseThrow(() -> failure);
        boolean ours = isRetriable(sending);
        // The user's own statement can be sent again only if a transaction of ours undoes all that it did.
        boolean undone = sending != null && transactionOpen;
        if (ruling == Ruling.GAVE_WAY && (ours || undone) && !referee.isOutOfTime()) {
            Duration pause =
                    attempts.afterGivingWay(referee.contested(), worked).orElseThrow(() -> failure);
            rest(new ApplyEvent.GaveWay(current, pause), pause, whole);
            referee.charge(pause);
        } else if (ours) {
            Duration pause = attempts.afterTimeout().orElseThrow(() -> failure);
            rest(new ApplyEvent.Retrying(current, attempts.number() - 1, attempts.allowed() - 1, pause), pause, whole);
            referee.resetClock();
        } else {
            throw failure;
        }
    }

    private void rest(ApplyEvent why, Duration pause, boolean whole) {
        abandon(Status.ROLLED_BACK, whole);
        ledger.announce(why);
        Stopwatch clock = Stopwatch.start();
        cancellation.await(pause);
        ledger.addWait(current, clock.elapsed());
    }

    /**
     * A lone statement commits by itself if it can: with a separate COMMIT it would keep its lock for a round trip, or
     * for as long as the network is down.
     */
    private void runTogether(int from, int to, boolean whole, Attempts attempts) throws SQLException {
        sending = null;
        locks = null;
        referee.forgetRuling();
        if (whole) {
            ledger.announce(new ApplyEvent.TransactionStarted(begin()));
            setUp();
        }
        List<Step> steps = plan.steps().subList(from, to);
        Rewrite.Part part = whole ? null : steps.get(0).rewrite();
        if (part != null && part.phase() == Rewrite.Phase.SWAP) {
            current = from;
            prepareTo("catch up before the swap");
            sending = steps.get(0);
            rewrites.catchUp(from, part.rewrite());
            sending = null;
        }
        prepareTo("look up the locks that the next statement needs");
        UpfrontLocks upfront = new UpfrontLocks(session, referee, steps, attempts.contested(), attempts.number() > 1);
        locks = upfront;
        if (!whole && (steps.size() > 1 || !steps.get(0).guards().isEmpty() || upfront.areNeeded())) {
            begin();
        }
        for (int index = from; index < to; index++) {
            runStep(index, attempts, upfront, index - from);
        }
        if (whole) {
            ledger.announce(new ApplyEvent.TransactionCommitted(commit()));
        } else if (transactionOpen) {
            commit();
        }
    }

    private void runStep(int index, Attempts attempts, UpfrontLocks upfront, int place) throws SQLException {
        Step step = plan.steps().get(index);
        current = index;
        prepareTo("prepare the session");
        session.useSearchPath(plan.searchPathOf(step));
        if (step.check() != null && !passes(step.check())) {
            ledger.skip(index);
            return;
        }
        Duration lockTimeout = step.role() == Step.Role.DDL ? session.lockTimeout() : Duration.ZERO;
        Optional<String> lifted = liftLockTimeout(step);
        prepareTo(activityOf(step));
        ledger.start(new ApplyEvent.StepStarted(index, step, attempts.number(), attempts.allowed()));
        cancellation.throwIfRequested();
        sending = step;
        if (transactionOpen && step.role() == Step.Role.DDL) {
            upfront.takeBefore(place);
        }
        send(step, lockTimeout);
        sending = null;
        if (step.role().isExecute()) {
            activity = "restore the session's settings";
            settings.refresh();
        }
        if (lifted.isPresent()) {
            activity = "restore the lock timeout";
            session.execute("SET lock_timeout = " + literal(lifted.get()));
        }
    }

    /** The SQL of a rewrite's own steps is long, and says less than their reasons do. */
    private static String activityOf(Step step) {
        return step.rewrite() != null && step.rewrite().copy() != null
                ? Character.toLowerCase(step.reason().charAt(0)) + step.reason().substring(1)
                : "execute SQL: " + Secrets.hideInSql(step.sql());
    }

    private void send(Step step, Duration lockTimeout) throws SQLException {
        for (String guard : step.guards()) {
            runGuard(guard, lockTimeout);
        }
        mayCommit = !transactionOpen && step.role() != Step.Role.BATCHES;
        if (step.role() == Step.Role.BATCHES) {
            rewrites.runBatches(current, requireNonNull(step.rewrite()));
        } else if (step.role() == Step.Role.DDL || transactionOpen) {
            referee.execute(step.sql(), lockTimeout);
        } else {
            session.execute(step.sql());
        }
        if (step.role().isExecute()) {
            lockInDoubt = true;
            session.forgetSettings();
            requireTransactionUntouched();
        }
        ledger.done();
        if (!transactionOpen) {
            mayCommit = false;
            ledger.settle(Status.COMMITTED);
        }
    }

    /** What a guard raises is a full message. Any other failure, such as a lock timeout, counts as the step's. */
    private void runGuard(String guard, Duration lockTimeout) throws SQLException {
        try {
            referee.execute(guard, lockTimeout);
        } catch (SQLException failure) {
            throw new PistaException(ServerErrors.raised(failure).orElseThrow(() -> failure), failure);
        }
        cancellation.throwIfRequested();
    }

    /** Gives the value to restore, which the pre-SQL may have set. */
    private Optional<String> liftLockTimeout(Step step) throws SQLException {
        if (step.role() != Step.Role.CONCURRENT_INDEX || !options.timeouts().liftedForConcurrentIndexes()) {
            return Optional.empty();
        }
        String value = Connections.value(session.connection(), "SHOW lock_timeout");
        session.execute("SET lock_timeout = 0");
        return Optional.of(value);
    }

    private boolean passes(String check) throws SQLException {
        activity = "evaluate check SQL: " + Secrets.hideInSql(check);
        return Connections.check(session.connection(), check);
    }

    private Duration begin() throws SQLException {
        prepareTo("begin transaction");
        Stopwatch clock = Stopwatch.start();
        session.execute("BEGIN");
        transactionOpen = true;
        return clock.elapsed();
    }

    private Duration commit() throws SQLException {
        prepareTo("commit transaction");
        Stopwatch clock = Stopwatch.start();
        mayCommit = true;
        session.execute("COMMIT");
        Duration took = clock.elapsed();
        mayCommit = false;
        transactionOpen = false;
        ledger.settle(Status.COMMITTED);
        return took;
    }

    private void prepareTo(String what) throws SQLException {
        activity = what;
        cancellation.throwIfRequested();
        session.requireSameBackend();
        if (lockInDoubt && options.exclusion().wanted()) {
            ExclusiveLock.requireHeld(session);
        }
        lockInDoubt = false;
    }

    /** The user's own BEGIN or COMMIT would make the report untrue. */
    private void requireTransactionUntouched() throws SQLException {
        if (session.inTransaction() != transactionOpen) {
            mayCommit = transactionOpen;
            throw new PistaException("failed to " + activity + ": it "
                    + (transactionOpen ? "ends the run's transaction" : "leaves a transaction open")
                    + " (use --with-tx or --try-tx to run the apply in a transaction)");
        }
    }

    private void abandon(Status fate, boolean wholeRun) {
        boolean wasOpen = transactionOpen;
        session.rollBack();
        transactionOpen = false;
        mayCommit = false;
        ledger.settle(fate);
        if (wholeRun && wasOpen && fate == Status.ROLLED_BACK) {
            ledger.announce(new ApplyEvent.TransactionRolledBack());
        }
    }

    private PistaException explain(SQLException failure, boolean unknown) {
        if (unknown) {
            return new PistaException(
                    "the connection was lost, so it is not known whether the server was able to " + activity + ": "
                            + ServerErrors.describe(failure) + "\nThe next plan shows what remains to be done.",
                    failure);
        }
        if (ServerErrors.is(failure, Helpers.FAILED)) {
            return new PistaException(ServerErrors.raised(failure).orElseGet(() -> describe(failure)), failure);
        }
        return cancellation.isRequested()
                        && (ServerErrors.is(failure, ServerErrors.QUERY_CANCELED) || !session.isOpen())
                ? new CancelledException()
                : new PistaException("failed to " + activity + ": " + describe(failure), failure);
    }

    /** The server knows a cancel by the referee only as a request of the user's. */
    private String describe(SQLException failure) {
        Optional<Ruling> ruling = referee.rulingOn(failure);
        String awaited = Optional.ofNullable(locks)
                .flatMap(UpfrontLocks::awaited)
                .map(lock -> "\nIt was waiting for " + lock + ".")
                .orElse("");
        if (ruling.isEmpty()
                || ServerErrors.is(failure, ServerErrors.LOCK_NOT_AVAILABLE)
                || ServerErrors.is(failure, Helpers.BEHIND)) {
            return ServerErrors.describeFully(failure) + awaited;
        } else if (ruling.get() == Ruling.TIMED_OUT || referee.isOutOfTime()) {
            return "its waits for locks together reached the lock timeout (SQLSTATE 55P03)" + awaited;
        }
        return isRetriable(sending)
                ? "each attempt had to give way to avoid a deadlock with other sessions (SQLSTATE 40P01). Apply again when the database is quieter."
                : ServerErrors.describeFully(failure);
    }
}
