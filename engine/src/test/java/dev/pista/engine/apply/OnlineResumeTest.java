package dev.pista.engine.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An online plan that is stopped after any of its steps is finished by the next apply, with nothing left over. */
class OnlineResumeTest {
    private static final String TABLES = """
            CREATE TABLE users (id int PRIMARY KEY);
            CREATE TABLE events (id int, kind text) PARTITION BY RANGE (id);
            CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (10);
            CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (10) TO (20);
            """;
    private static final String BEFORE = TABLES + """
            CREATE TABLE orders (id int, user_id int, code text, total int);
            CREATE INDEX orders_total_idx ON orders (total);
            INSERT INTO users VALUES (1);
            INSERT INTO orders SELECT n, 1, n, n FROM generate_series(1, 50) n;
            """;
    private static final String AFTER = TABLES + """
            CREATE TABLE orders (id int PRIMARY KEY, user_id int NOT NULL REFERENCES users, code text UNIQUE, total int CHECK (total > 0));
            CREATE INDEX orders_total_idx ON orders (total, id);
            CREATE INDEX events_kind_idx ON events (kind);
            """;
    private static final String CATALOG = """
            SELECT pg_get_indexdef(indexrelid) || indisvalid FROM pg_index JOIN pg_class c ON c.oid = indrelid WHERE relnamespace = 'public'::regnamespace
            UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace
            UNION ALL SELECT attname || attnotnull FROM pg_attribute WHERE attrelid = 'orders'::regclass
            ORDER BY 1""";
    private static final Function<Connection, Plan> PLANNER = TestPlans.toReach(AFTER, PlanOptions.Switch.ONLINE);

    private static List<String> expected;

    @BeforeAll
    static void buildDirectly() {
        try (TestDatabase direct = TestPostgres.create(AFTER)) {
            expected = direct.query(CATALOG);
        }
    }

    static IntStream steps() throws SQLException {
        try (TestDatabase database = TestPostgres.create(BEFORE);
                Connection connection = database.connect()) {
            return IntStream.range(0, PLANNER.apply(connection).steps().size() - 1);
        }
    }

    @ParameterizedTest
    @MethodSource("steps")
    void stoppedAfter(int index) {
        try (TestDatabase database = TestPostgres.create(BEFORE)) {
            Applier applier = new Applier(database.target(), ApplyOptions.DEFAULTS);
            Cancellation stop = new Cancellation();
            ApplyOutcome stopped = applier.apply(PLANNER, stop, event -> {
                if (event instanceof ApplyEvent.StepDone done && done.index() == index) {
                    stop.request();
                }
            });
            assertThat(stopped.status()).isEqualTo(ApplyOutcome.Status.CANCELLED);

            ApplyOutcome rest = applier.apply(PLANNER, new Cancellation(), event -> {});
            assertThat(rest.error()).isNull();
            assertThat(database.query(CATALOG))
                    .as("after %s", stopped.plan().steps().get(index).sql())
                    .isEqualTo(expected);
            assertThat(applier.apply(PLANNER, new Cancellation(), event -> {}).status())
                    .isEqualTo(ApplyOutcome.Status.NO_CHANGES);
        }
    }
}
