package dev.pista.engine.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Planning while other sessions lock and drop tables. */
class BusyDatabaseTest {
    private static final String SCHEMA = """
            CREATE TABLE items (id int PRIMARY KEY, size int DEFAULT 1 CHECK (size > 0));
            CREATE INDEX items_idx ON items ((size + 1));
            CREATE VIEW sizes AS SELECT size FROM items;
            """;
    private static final String A_PLAN_WAITS =
            "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

    @Test
    void theWaitForALockedTableIsBoundedAndNamesTheBlocker() throws SQLException {
        try (TestDatabase database = TestPostgres.create(SCHEMA);
                Connection holder = database.session("BEGIN; LOCK items")) {
            ApplyOutcome outcome =
                    new RunningApply(database.target(), ApplyOptions.DEFAULTS, TestPlans.toReach(SCHEMA)).outcome();
            assertThat(outcome.error())
                    .hasMessageContaining("items")
                    .hasMessageContaining("pid " + Connections.announcedPid(holder));
            assertThatThrownBy(() -> Plans.of(database, SCHEMA))
                    .isInstanceOf(PistaException.class)
                    .hasMessageContaining("items")
                    .hasMessageContaining("pid " + Connections.announcedPid(holder));
        }
    }

    @Test
    void aTableDroppedWhileTheCatalogIsReadIsSeenAsGone() throws SQLException {
        try (TestDatabase database = TestPostgres.create(SCHEMA);
                Connection dropper = database.session("BEGIN; DROP TABLE items CASCADE")) {
            RunningApply run = new RunningApply(database.target(), ApplyOptions.DEFAULTS, TestPlans.toReach(SCHEMA));
            database.await(A_PLAN_WAITS);
            TestDatabase.execute(dropper, "COMMIT");
            assertThat(run.outcome().error()).isNull();
            assertThat(run.outcome().plan().steps().get(0).sql()).startsWith("CREATE TABLE public.items");
        }
    }
}
