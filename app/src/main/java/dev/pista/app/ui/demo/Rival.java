package dev.pista.app.ui.demo;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.Backends;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Census;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Something in the demo that gets in an apply's way until it is cancelled, or its session is ended. */
enum Rival {
    /** A real exclusive apply, whose one statement is slow. */
    APPLY("Rival Apply", "A rival apply holds the lock") {
        @Override
        void run(Target target, Cancellation stop, Runnable inPlace) {
            Step slow = new Step(
                    null,
                    "SELECT pg_sleep(3600) AS slow_migration;",
                    "Take a long time",
                    null,
                    null,
                    Step.Role.EXECUTE,
                    0,
                    List.of(),
                    null,
                    List.of(),
                    Impact.NONE,
                    List.of(),
                    null,
                    null);
            List<String> schemas = List.of("public");
            Plan plan = new Plan(
                    schemas,
                    schemas,
                    new Census(0, 0, 0, 0, 0, 0, null),
                    List.of(slow),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of());
            ApplyOptions options = ApplyOptions.DEFAULTS.with(ApplyOptions.Exclusion.waiting(Duration.ZERO));
            new Applier(target.with(Keyword.APPLICATION_NAME, "ci-deploy"), options)
                    .apply(connection -> plan, stop, event -> {
                        if (event instanceof ApplyEvent.StepStarted) {
                            inPlace.run();
                        }
                    });
        }
    },

    /** A report that has read two tables and never commits, while shoppers keep reading them. */
    TRANSACTION("Long Transaction", "A long transaction holds orders and customers") {
        @Override
        void run(Target target, Cancellation stop, Runnable inPlace) throws SQLException {
            try (Connection report =
                            Connections.open(target.with(Keyword.APPLICATION_NAME, "monthly-report"), true, stop);
                    Connection shopper =
                            Connections.open(target.with(Keyword.APPLICATION_NAME, "storefront"), true, stop)) {
                Connections.execute(report, "BEGIN");
                Connections.execute(
                        report,
                        "SELECT c.country, count(*) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1");
                inPlace.run();
                String reportPid = "SELECT " + Connections.announcedPid(report);
                while (!stop.await(SHOPPER_PAUSE)
                        && !Backends.find(shopper, reportPid).isEmpty()) {
                    Connections.execute(
                            shopper,
                            "SELECT c.email FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = 42");
                }
            }
        }
    };

    private static final Duration SHOPPER_PAUSE = Duration.ofMillis(100);

    final String title;
    final String status;

    Rival(String title, String status) {
        this.title = title;
        this.status = status;
    }

    /** Blocks for as long as it is in the way, and calls {@code inPlace} once it is. */
    abstract void run(Target target, Cancellation stop, Runnable inPlace) throws SQLException;
}
