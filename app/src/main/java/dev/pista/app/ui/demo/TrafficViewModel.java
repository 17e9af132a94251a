package dev.pista.app.ui.demo;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Services;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.Words;
import java.time.Duration;
import java.util.Comparator;
import java.util.Locale;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** Starts and stops the demo's client traffic, and keeps its latest samples. For the FX thread. */
final class TrafficViewModel {
    static final Duration INTERVAL = Duration.ofMillis(500);
    /** One minute's worth. */
    static final int SAMPLES = 120;

    /** The database that the shoppers use; null while there are none. */
    final ObjectProperty<@Nullable ActiveConnection> database = new SimpleObjectProperty<>();
    /** Oldest first. */
    final ObservableList<Traffic.Sample> samples = FXCollections.observableArrayList();

    private final Services services;
    private Cancellation stop = new Cancellation();

    TrafficViewModel(Services services) {
        this.services = services;
    }

    /** Traffic that is running moves to that database, and keeps its samples for comparison. */
    void start(ActiveConnection connection) {
        stop.request();
        Cancellation own = new Cancellation();
        stop = own;
        database.set(connection);
        Traffic traffic = new Traffic();
        for (int i = 0; i < Traffic.SHOPPERS; i++) {
            services.background()
                    .run(
                            () -> {
                                traffic.shop(connection.target(), own);
                                return traffic;
                            },
                            ended -> {},
                            failure -> {
                                if (!own.isRequested()) {
                                    stop();
                                    services.errors()
                                            .report(
                                                    "The demo's client traffic has stopped",
                                                    String.valueOf(failure.getMessage()));
                                }
                            });
        }
        services.background().executor().execute(() -> {
            while (!own.await(INTERVAL)) {
                Traffic.Sample sample = traffic.sample();
                Background.onFx(() -> {
                    if (!own.isRequested()) {
                        add(sample);
                    }
                });
            }
        });
    }

    void stop() {
        stop.request();
        database.set(null);
        samples.clear();
    }

    /** Such as {@code now 3 ms · slowest in the last minute 1.9 s · no errors}. */
    String summary() {
        if (samples.isEmpty()) {
            return "starting";
        }
        Duration worst = samples.stream()
                .map(Traffic.Sample::slowest)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        int failed = samples.stream().mapToInt(Traffic.Sample::failed).sum();
        return "now " + time(samples.get(samples.size() - 1).slowest()) + " · slowest in the last minute " + time(worst)
                + " · " + (failed == 0 ? "no errors" : Words.count(failed, "error"));
    }

    private void add(Traffic.Sample sample) {
        if (samples.size() == SAMPLES) {
            samples.remove(0);
        }
        samples.add(sample);
    }

    private static String time(Duration wait) {
        long millis = Math.max(1, wait.toMillis());
        return millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }
}
