package dev.pista.engine.apply;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.apply.StepResult.Status;
import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.CancelledException;
import dev.pista.engine.connect.Connections;
import dev.pista.engine.connect.ServerErrors;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.PistaException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends a plan's statements. However it ends, every step that was sent is settled and no transaction is open. */
final class StepRunner {
    private final WorkingSession session;
    private final Plan plan;
    private final ApplyOptions options;
    private final Ledger ledger;
    private final Cancellation cancellation;

    private boolean transactionOpen;
    /** Whether what is under way commits if it succeeds, so that without an answer nobody knows. */
    private boolean mayCommit;

    /** Whether SQL that the planner did not write has run since the exclusive lock was last seen to be held. */
    private boolean lockInDoubt;

    private String activity = "prepare the session";
    private int current;

    StepRunner(WorkingSession session, Plan plan, ApplyOptions options, Ledger ledger, Cancellation cancellation) {
        this.session = session;
        this.plan = plan;
        this.options = options;
        this.ledger = ledger;
        this.cancellation = cancellation;
    }

    void run() {
        boolean whole = options.transaction() != ApplyOptions.Transaction.PER_STATEMENT
                && plan.obstacles().isEmpty();
        try {
            if (plan.hasGuards()) {
                session.execute(Step.ISOLATION_FOR_GUARDS);
            }
            if (whole) {
                runAsOneTransaction();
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

    private void runAsOneTransaction() throws SQLException {
        ledger.announce(new ApplyEvent.TransactionStarted(begin()));
        setUp();
        for (int index = 0; index < plan.steps().size(); index++) {
            runStep(index, 1, 1);
        }
        ledger.announce(new ApplyEvent.TransactionCommitted(commit()));
    }

    private void runStepByStep() throws SQLException {
        if (options.transaction() == ApplyOptions.Transaction.IF_POSSIBLE) {
            ledger.announce(new ApplyEvent.TransactionSkipped(plan.obstacles().get(0)));
        }
        setUp();
        List<Step> steps = plan.steps();
        int from = 0;
        while (from < steps.size()) {
            int group = steps.get(from).group();
            int to = from + 1;
            while (group != 0 && to < steps.size() && steps.get(to).group() == group) {
                to++;
            }
            runWithRetries(from, to);
            from = to;
        }
    }

    private void setUp() throws SQLException {
        runSetup(options.timeouts().setLockTimeout().orElse(""), "set the lock timeout");
        runSetup(options.timeouts().setStatementTimeout().orElse(""), "set the statement timeout");
        runSetup(options.preSql().always(), "execute pre-SQL");
        if (plan.steps().stream().anyMatch(step -> step.role() == Step.Role.CONCURRENT_INDEX)) {
            runSetup(options.preSql().concurrently(), "execute concurrently-pre-SQL");
        }
        lockInDoubt = !options.preSql().before(plan).isEmpty();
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
        requireTransactionUntouched();
        ledger.announce(new ApplyEvent.SetupDone(sql, clock.elapsed()));
    }

    private void runWithRetries(int from, int to) throws SQLException {
        boolean retriable = plan.steps().subList(from, to).stream().allMatch(step -> step.role() == Step.Role.DDL);
        int retries = retriable ? options.retries().count() : 0;
        for (int attempt = 1; ; attempt++) {
            try {
                runTogether(from, to, attempt, retries + 1);
                return;
            } catch (SQLException failure) {
                if (attempt > retries || !ServerErrors.is(failure, ServerErrors.LOCK_NOT_AVAILABLE)) {
                    throw failure;
                }
                abandon(Status.ROLLED_BACK, false);
                pauseBefore(attempt, retries);
            }
        }
    }

    private void pauseBefore(int retry, int retries) {
        ledger.announce(new ApplyEvent.Retrying(
                current, retry, retries, options.retries().delay()));
        Stopwatch pause = Stopwatch.start();
        cancellation.await(options.retries().delay());
        ledger.addWait(current, pause.elapsed());
    }

    /**
     * A lone statement commits by itself: with a separate COMMIT it would keep its lock for a round trip, or for as long
     * as the network is down.
     */
    private void runTogether(int from, int to, int attempt, int attempts) throws SQLException {
        boolean block = to - from > 1 || !plan.steps().get(from).guards().isEmpty();
        if (block) {
            begin();
        }
        for (int index = from; index < to; index++) {
            runStep(index, attempt, attempts);
        }
        if (block) {
            commit();
        }
    }

    private void runStep(int index, int attempt, int attempts) throws SQLException {
        Step step = plan.steps().get(index);
        current = index;
        prepareTo("prepare the session");
        session.useSearchPath(step.searchPath().isEmpty() ? plan.searchPath() : step.searchPath());
        if (step.check() != null && !passes(step.check())) {
            ledger.skip(index);
            return;
        }
        Optional<String> lifted = liftLockTimeout(step);
        prepareTo("execute SQL: " + step.sql());
        ledger.start(new ApplyEvent.StepStarted(index, step, attempt, attempts));
        cancellation.throwIfRequested();
        send(step);
        if (lifted.isPresent()) {
            activity = "restore the lock timeout";
            session.execute("SET lock_timeout = " + literal(lifted.get()));
        }
    }

    private void send(Step step) throws SQLException {
        for (String guard : step.guards()) {
            runGuard(guard);
        }
        mayCommit = !transactionOpen;
        session.execute(step.sql());
        if (step.role().isExecute()) {
            lockInDoubt = true;
            session.forgetSearchPath();
            requireTransactionUntouched();
        }
        ledger.done();
        if (!transactionOpen) {
            mayCommit = false;
            ledger.settle(Status.COMMITTED);
        }
    }

    /** What a guard raises is a full message. Any other failure, such as a lock timeout, counts as the step's. */
    private void runGuard(String guard) throws SQLException {
        try {
            session.execute(guard);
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
        activity = "evaluate check SQL: " + check;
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
        return cancellation.isRequested()
                        && (ServerErrors.is(failure, ServerErrors.QUERY_CANCELED) || !session.isOpen())
                ? new CancelledException()
                : new PistaException("failed to " + activity + ": " + ServerErrors.describeFully(failure), failure);
    }
}
