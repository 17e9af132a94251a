package dev.pista.app.ui.demo;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Shoppers who keep reading and placing orders, and a measure of how long they wait. Any thread may take a sample. */
final class Traffic {
    static final int SHOPPERS = 3;

    private static final Duration PAUSE = Duration.ofMillis(40);
    private static final int ORDERS = 800_000;
    private static final List<String> REQUESTS = List.of(
            "SELECT o.total_cents, i.quantity FROM orders o JOIN order_items i ON i.order_id = o.id WHERE o.id = %d",
            "UPDATE orders SET status = 'shipped' WHERE id = %d", """
            WITH placed AS (INSERT INTO orders (customer_id, total_cents) VALUES (1 + %d %% 20000, 1999) RETURNING id)
            INSERT INTO order_items (order_id, product_id, quantity) SELECT id, 1, 1 FROM placed""");

    /**
     * What happened since the sample before.
     *
     * @param slowest counts the requests that are still waiting too, so that a stall shows while it lasts
     */
    record Sample(Duration slowest, int failed) {}

    /** When each shopper that waits for an answer asked, by {@link System#nanoTime}. */
    private final Map<Thread, Long> waiting = new HashMap<>();

    private long slowest;
    private int failed;

    /** Runs one shopper until it is stopped. A request that fails is counted, unless the connection is gone. */
    void shop(Target target, Cancellation stop) throws SQLException {
        try (Connection connection =
                Connections.open(target.with(Keyword.APPLICATION_NAME, "storefront"), false, stop)) {
            while (!stop.await(PAUSE)) {
                ThreadLocalRandom chance = ThreadLocalRandom.current();
                String request = REQUESTS.get(chance.nextInt(REQUESTS.size())).formatted(1 + chance.nextInt(ORDERS));
                asked();
                try {
                    Connections.execute(connection, request);
                    answered(0);
                } catch (SQLException failure) {
                    answered(1);
                    if (connection.isClosed()) {
                        throw failure;
                    }
                }
            }
        }
    }

    synchronized Sample sample() {
        long now = System.nanoTime();
        long longest = waiting.values().stream().map(since -> now - since).reduce(slowest, Math::max);
        Sample sample = new Sample(Duration.ofNanos(longest), failed);
        slowest = 0;
        failed = 0;
        return sample;
    }

    private synchronized void asked() {
        waiting.put(Thread.currentThread(), System.nanoTime());
    }

    private synchronized void answered(int failures) {
        slowest = Math.max(slowest, System.nanoTime() - requireNonNull(waiting.remove(Thread.currentThread())));
        failed += failures;
    }
}
