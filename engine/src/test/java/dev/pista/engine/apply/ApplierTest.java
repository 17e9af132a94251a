package dev.pista.engine.apply;

import static dev.pista.engine.apply.ApplyOptions.DEFAULTS;
import static dev.pista.engine.apply.TestPlans.concurrent;
import static dev.pista.engine.apply.TestPlans.ddl;
import static dev.pista.engine.apply.TestPlans.execute;
import static dev.pista.engine.apply.TestPlans.grouped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.apply.ApplyOptions.Exclusion;
import dev.pista.engine.apply.ApplyOptions.Retries;
import dev.pista.engine.apply.ApplyOptions.Transaction;
import dev.pista.engine.apply.ApplyOutcome.Status;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ApplierTest {
    private static final Step ADD_EMAIL = ddl("ALTER TABLE users ADD COLUMN email text;");
    private static final Step CREATE_LOG = ddl("CREATE TABLE log (entry text);");
    private static final Step FAILS = ddl("CREATE UNIQUE INDEX users_name_key ON users (name);");
    private static final Step BUILD = concurrent("CREATE INDEX CONCURRENTLY users_idx ON users (id);");
    private static final String READER = "BEGIN; SELECT count(*) FROM users";
    private static final String RIVAL = "SELECT pg_advisory_lock(x'50697374'::int, hashtext(current_database()))";
    private static final ApplyOptions SHORT_LOCK_TIMEOUT =
            DEFAULTS.with(new Timeouts(Duration.ofMillis(50), null, false));

    private final TestDatabase database =
            TestPostgres.create("CREATE TABLE users (id int, name text); INSERT INTO users VALUES (1, 'a'), (2, 'a')");

    @AfterEach
    void drop() {
        database.close();
    }

    private RunningApply start(ApplyOptions options, Step... steps) {
        return new RunningApply(database.target(), options, connection -> TestPlans.of(steps));
    }

    private boolean hasLog() {
        return database.holds("SELECT to_regclass('log') IS NOT NULL");
    }

    @Test
    void statementsCommitAloneAndTheFirstFailureEndsTheRun() {
        RunningApply run = start(DEFAULTS, CREATE_LOG, FAILS, ADD_EMAIL);
        assertThat(run.fates()).containsExactly("committed", "rolled back", "not run");
        assertThat(run.outcome().status()).isEqualTo(Status.FAILED);
        assertThat(run.outcome().error())
                .hasMessageStartingWith(
                        "failed to execute SQL: " + FAILS.sql() + ": ERROR: could not create unique index")
                .hasMessageEndingWith("(SQLSTATE 23505)\nDETAIL: Key (name)=(a) is duplicated.");
        assertThat(hasLog()).isTrue();
    }

    @Test
    void aGuardThatRaisesStopsItsStepInItsOwnWords() {
        String refuse = "DO $$BEGIN RAISE 'row 2 would change' USING HINT = 'Allow it.'; END$$;";
        RunningApply run = start(DEFAULTS, ADD_EMAIL, Plans.guarded(CREATE_LOG, List.of("DELETE FROM users;", refuse)));
        assertThat(run.fates()).containsExactly("committed", "rolled back");
        assertThat(run.outcome().error()).hasMessage("row 2 would change\nHINT: Allow it.");
        assertThat(hasLog()).isFalse();
        assertThat(database.holds("SELECT count(*) = 2 FROM users")).isTrue();
    }

    @Test
    void aStepRunsUnderTheLockOfItsGuard() {
        Step step = ddl("CREATE TABLE log AS SELECT mode FROM pg_locks WHERE relation = 'users'::regclass;");
        RunningApply run = start(DEFAULTS, Plans.guarded(step, List.of("DO $$BEGIN LOCK users IN SHARE MODE; END$$;")));
        assertThat(run.fates()).containsExactly("committed");
        assertThat(database.holds("SELECT EXISTS (SELECT FROM log WHERE mode = 'ShareLock')"))
                .isTrue();
    }

    @Test
    void oneTransactionUndoesEverythingWithThePreSql() {
        RunningApply run = start(
                DEFAULTS.with(Transaction.REQUIRED).with(new PreSql("UPDATE users SET id = 9", "")), CREATE_LOG, FAILS);
        assertThat(run.fates()).containsExactly("rolled back", "rolled back");
        assertThat(run.events(ApplyEvent.TransactionRolledBack.class)).hasSize(1);
        assertThat(database.query("SELECT max(id) FROM users")).containsExactly("2");
        assertThat(hasLog()).isFalse();
    }

    @Test
    void aCommitThatFailsIsARollback() {
        database.execute("ALTER TABLE users ADD UNIQUE (id) INITIALLY DEFERRED");
        RunningApply run =
                start(DEFAULTS.with(Transaction.REQUIRED), CREATE_LOG, execute("UPDATE users SET id = 1;", null));
        assertThat(run.fates()).containsExactly("rolled back", "rolled back");
        assertThat(run.outcome().error()).hasMessageStartingWith("failed to commit transaction: ");
    }

    @Test
    void aConcurrentIndexRulesOutOneTransaction() {
        RunningApply refused = start(DEFAULTS.with(Transaction.REQUIRED), CREATE_LOG, BUILD);
        assertThat(refused.fates()).containsOnly("not run");
        assertThat(refused.outcome().error()).hasMessage("--with-tx cannot be used with CONCURRENTLY index operations");
        RunningApply tried = start(DEFAULTS.with(Transaction.IF_POSSIBLE), CREATE_LOG, BUILD);
        assertThat(tried.fates()).containsOnly("committed");
        assertThat(tried.events(ApplyEvent.TransactionSkipped.class)).hasSize(1);
    }

    @Test
    void theUsersOwnTransactionControlCannotFalsifyTheReport() {
        RunningApply opened = start(DEFAULTS.with(new PreSql("BEGIN", "")), CREATE_LOG);
        assertThat(opened.outcome().error()).hasMessageContaining("leaves a transaction open");
        assertThat(start(DEFAULTS, execute("BEGIN;", null), CREATE_LOG).fates())
                .containsExactly("rolled back", "not run");
        assertThat(start(DEFAULTS.with(Transaction.REQUIRED), CREATE_LOG, execute("COMMIT;", null), ADD_EMAIL)
                        .fates())
                .containsExactly("unknown", "unknown", "not run");
    }

    @Test
    void aGroupIsRetriedAsOneAndHoldsNothingInBetween() throws SQLException {
        try (Connection reader = database.session(READER)) {
            RunningApply run = start(
                    SHORT_LOCK_TIMEOUT.with(new Retries(10_000, Duration.ofMillis(20), null)),
                    grouped(1, CREATE_LOG.sql()),
                    grouped(1, ADD_EMAIL.sql()));
            run.await(ApplyEvent.Retrying.class, retry -> retry.retry() == 2 && retry.index() == 1);
            assertThat(hasLog()).isFalse();
            TestDatabase.execute(reader, "COMMIT");
            assertThat(run.fates()).containsOnly("committed");
            assertThat(run.outcome().steps()).allMatch(step -> step.attempts() >= 3);
        }
    }

    @Test
    void retriesRunOutAndAreOnlyForPlainDdl() {
        database.session("BEGIN; UPDATE users SET id = id");
        ApplyOptions options = SHORT_LOCK_TIMEOUT.with(new Retries(2, Duration.ZERO, null));
        assertThat(Stream.of(ADD_EMAIL, execute(ADD_EMAIL.sql(), null), BUILD)
                        .map(step -> start(options, step).outcome()))
                .allMatch(outcome -> outcome.error().getMessage().contains("55P03"))
                .extracting(outcome -> outcome.steps().get(0).attempts())
                .containsExactly(3, 1, 1);
    }

    @Test
    void theLockTimeoutIsLiftedForAConcurrentIndexAndComesBack() throws SQLException {
        try (Connection writer = database.session("BEGIN; UPDATE users SET id = id")) {
            ApplyOptions options = DEFAULTS.with(new Timeouts(Duration.ofNanos(1), null, true))
                    .with(new PreSql("SET lock_timeout = 7", ""));
            RunningApply run =
                    start(options, BUILD, ddl("CREATE TABLE log AS SELECT current_setting('lock_timeout');"));
            run.await(ApplyEvent.Blocked.class);
            TestDatabase.execute(writer, "COMMIT");
            assertThat(run.fates()).containsOnly("committed");
            assertThat(run.events(ApplyEvent.SetupStarted.class).get(0).sql()).isEqualTo("SET lock_timeout = '1ms';");
            assertThat(database.query("TABLE log")).containsExactly("7ms");
        }
    }

    @Test
    void checksAreEvaluatedAtTheirTurn() {
        RunningApply run = start(
                DEFAULTS,
                CREATE_LOG,
                execute("INSERT INTO log VALUES ('a');", "SELECT count(*) = 0 FROM log"),
                execute("INSERT INTO log VALUES ('b');", "SELECT '{}'::jsonb ? 'k'"),
                execute("SELECT 1;", "SELECT 1"));
        assertThat(run.fates()).containsExactly("committed", "committed", "skipped", "not run");
        assertThat(run.outcome().error()).hasMessageStartingWith("failed to evaluate check SQL: SELECT 1: ");
        assertThat(start(DEFAULTS, execute("SELECT 1;", "SELECT false"))
                        .outcome()
                        .status())
                .isEqualTo(Status.NO_CHANGES);
    }

    @Test
    void eachStepRunsUnderItsOwnPathAndUncheckedBodies() {
        database.execute("CREATE SCHEMA \"o'dd\"");
        RunningApply run = start(
                DEFAULTS.with(new PreSql("SET search_path = nowhere", "")),
                TestPlans.step("CREATE TABLE log ();", Step.Role.DDL, 0, List.of("o'dd"), null),
                CREATE_LOG,
                execute("SET search_path = nowhere;", null),
                ddl("CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT x FROM later';"));
        assertThat(run.fates()).containsOnly("committed");
        assertThat(database.query("SELECT schemaname FROM pg_tables WHERE tablename = 'log'"))
                .containsExactlyInAnyOrder("public", "o'dd");
    }

    @Test
    void theServersWarningsArePassedOn() {
        RunningApply run =
                start(DEFAULTS, execute("DO $$ BEGIN RAISE NOTICE 'chatter'; RAISE WARNING 'mind'; END $$;", null));
        assertThat(run.fates()).containsOnly("committed");
        assertThat(run.events(ApplyEvent.Warning.class)).containsExactly(new ApplyEvent.Warning("mind"));
    }

    @Test
    void aBlockerIsNamedWithTheQueueAndCanBeEnded() throws SQLException {
        int pid = Connections.announcedPid(database.session(READER));
        RunningApply run = start(DEFAULTS, ADD_EMAIL);
        run.await(ApplyEvent.Blocked.class);
        CompletableFuture<Void> queued = CompletableFuture.runAsync(() -> database.execute("TABLE users"));
        Backend blocker = run.await(ApplyEvent.Blocked.class, blocked -> blocked.queued() == 1)
                .blockers()
                .get(0);
        assertThat(blocker.describe())
                .startsWith("pid " + pid + ", postgres@pista, idle in transaction, transaction open for ")
                .endsWith(READER);

        Backend earlierOwnerOfThePid = new Backend(pid, blocker.user(), "", "", "", Instant.EPOCH, null);
        assertThat(Backends.terminate(database.target(), earlierOwnerOfThePid)).isFalse();
        assertThat(Backends.cancel(database.target(), blocker)).isTrue();
        assertThat(Backends.terminate(database.target(), blocker)).isTrue();
        assertThat(run.fates()).containsOnly("committed");
        assertThat(run.outcome().steps().get(0).waited()).isPositive();
        queued.join();
    }

    @Test
    void aBlockerThatTheRoleMayNotInspectIsStillNamed() {
        String owner = database.target().database() + "_owner";
        database.execute("CREATE ROLE " + owner + "; ALTER TABLE users OWNER TO " + owner);
        database.session(READER);
        Target target = database.targetAs(owner);
        RunningApply run = new RunningApply(target, DEFAULTS, connection -> TestPlans.of(ADD_EMAIL));
        Backend blocker = run.await(ApplyEvent.Blocked.class).blockers().get(0);
        assertThat(blocker.describe()).endsWith("postgres@pista (details need pg_read_all_stats)");
        assertThatThrownBy(() -> Backends.terminate(target, blocker)).hasMessageContaining("42501");
        assertThat(run.cancel().status()).isEqualTo(Status.CANCELLED);
    }

    @Test
    void aCancelledIndexBuildShowsProgressAndWhatItLeft() {
        database.execute(
                "CREATE FUNCTION slow(n int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT n FROM pg_sleep(120)';"
                        + "ALTER TABLE users ADD CONSTRAINT old CHECK (id > 0) NOT VALID");
        RunningApply run = start(
                DEFAULTS,
                ddl("ALTER TABLE users ADD CONSTRAINT small CHECK (id < 9) NOT VALID;"),
                concurrent("CREATE INDEX CONCURRENTLY slow_idx ON users (slow(id));"),
                CREATE_LOG);
        run.await(
                ApplyEvent.IndexProgress.class,
                progress -> progress.phase().contains("scanning table") && progress.percent() != null);
        ApplyOutcome outcome = run.cancel();
        assertThat(outcome.status()).isEqualTo(Status.CANCELLED);
        assertThat(outcome.summary()).isEqualTo("1 committed, 1 rolled back, 1 not run");
        assertThat(outcome.leftBehind())
                .containsExactly(
                        "constraint small on public.users is NOT VALID: it holds for new rows only",
                        "index public.slow_idx is invalid; the next apply mends it");
    }

    @Test
    void anIndexThatFailsAgainIsReportedAgain() {
        Step build = concurrent("CREATE UNIQUE INDEX CONCURRENTLY names ON users (name);");
        String invalid = "index public.names is invalid; the next apply mends it";
        assertThat(start(DEFAULTS, build).outcome().leftBehind()).containsExactly(invalid);
        assertThat(start(DEFAULTS, concurrent("DROP INDEX CONCURRENTLY names;"), build)
                        .outcome()
                        .leftBehind())
                .containsExactly(invalid);
    }

    @Test
    void aCancelEndsEveryOtherWaitToo() {
        database.session(RIVAL + "; " + READER);
        RunningApply forExclusive = start(DEFAULTS.with(Exclusion.waiting(Duration.ZERO)), CREATE_LOG);
        assertThat(forExclusive
                        .await(ApplyEvent.WaitingForExclusiveLock.class)
                        .holder()
                        .query())
                .contains("pg_advisory_lock");
        assertThat(forExclusive.cancel().status()).isEqualTo(Status.CANCELLED);

        RunningApply forRetry = start(SHORT_LOCK_TIMEOUT.with(new Retries(1, Duration.ofHours(1), null)), ADD_EMAIL);
        forRetry.await(ApplyEvent.Retrying.class);
        assertThat(forRetry.cancel().status()).isEqualTo(Status.CANCELLED);

        RunningApply forCatalog = new RunningApply(database.target(), DEFAULTS, connection -> {
            assertThatThrownBy(() -> Connections.execute(connection, "SELECT pg_sleep(120)"))
                    .hasMessageContaining("user request");
            throw new PistaException("failed to read the catalog");
        });
        forCatalog.await(ApplyEvent.Planning.class);
        assertThat(forCatalog.cancel().status()).isEqualTo(Status.CANCELLED);

        RunningApply forTable = start(DEFAULTS.with(Transaction.REQUIRED), CREATE_LOG, ADD_EMAIL);
        forTable.await(ApplyEvent.Blocked.class);
        assertThat(forTable.cancel().summary()).isEqualTo("2 rolled back");
        assertThat(
                        database.query(
                                "SELECT query FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"))
                .isEmpty();
    }

    @Test
    void theExclusiveLockFailsAtOnceOrAtItsDeadline() {
        database.session(RIVAL);
        assertThat(start(DEFAULTS.with(Exclusion.AT_ONCE), CREATE_LOG).outcome().error())
                .hasMessage("another exclusive apply is running (--exclusive-wait waits for it)");
        assertThat(start(DEFAULTS.with(Exclusion.waiting(Duration.ofMillis(100))), CREATE_LOG)
                        .outcome()
                        .error())
                .hasMessage("another exclusive apply did not finish within 100ms");
        assertThat(hasLog()).isFalse();
    }

    @Test
    void nothingRunsOnceTheUsersSqlHasReleasedTheExclusiveLock() {
        ApplyOptions exclusive = DEFAULTS.with(Exclusion.AT_ONCE);
        RunningApply discarded = start(exclusive.with(new PreSql("DISCARD ALL", "")), CREATE_LOG);
        assertThat(discarded.outcome().error()).hasMessageContaining("has released the exclusive lock");
        assertThat(discarded.fates()).containsExactly("not run");
        assertThat(start(
                                exclusive,
                                execute("SELECT 1;", null),
                                execute("SELECT pg_advisory_unlock_all();", null),
                                CREATE_LOG)
                        .fates())
                .containsExactly("committed", "committed", "not run");
    }

    @Test
    void readOnlyTargetsAreRefused() {
        assertThat(new RunningApply(
                                database.target().withReadOnly(true), DEFAULTS, connection -> TestPlans.of(CREATE_LOG))
                        .outcome()
                        .error())
                .hasMessageContaining("marked read-only");
        database.execute("ALTER DATABASE " + database.target().database() + " SET default_transaction_read_only = on");
        assertThat(start(DEFAULTS, CREATE_LOG).outcome().error())
                .hasMessageContaining("default_transaction_read_only is on");
        assertThat(hasLog()).isFalse();
    }
}
