package dev.pista.app.ui.demo;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableMap;
import org.jspecify.annotations.Nullable;

/** Starts the demo once, and its rivals and its client traffic on request. For the FX thread. */
final class DemoViewModel {
    /** What the start is busy with; empty before and after. */
    final StringProperty progress = new SimpleStringProperty("");

    final ObjectProperty<@Nullable DemoShop> shop = new SimpleObjectProperty<>();
    /** The rivals that have been started and not ended. */
    final ObservableMap<Rival, Cancellation> started = FXCollections.observableHashMap();
    /** Those of them that are in the way by now, each with the name of its connection. */
    final ObservableMap<Rival, String> inPlace = FXCollections.observableHashMap();

    final TrafficViewModel traffic;

    private final Services services;
    private final Workspace workspace;
    private final ConnectionsViewModel connections;
    private final List<ActiveConnection> databases = new ArrayList<>();
    private boolean closed;

    DemoViewModel(Services services, Workspace workspace, ConnectionsViewModel connections) {
        this.services = services;
        this.workspace = workspace;
        this.connections = connections;
        traffic = new TrafficViewModel(services);
        connections.activeProperty().addListener((property, before, active) -> {
            if (traffic.database.get() != null && !database().equals(traffic.database.get())) {
                startTraffic();
            }
        });
        workspace.opened().listen(project -> {
            DemoShop running = shop.get();
            if (running != null && project.folder().equals(running.folder())) {
                connections.activate(databases.get(0).saved());
            }
        });
    }

    void start() {
        DemoShop running = shop.get();
        if (running != null) {
            workspace.open(running.firstFile());
        } else if (progress.get().isEmpty()) {
            progress.set("Starting");
            services.background()
                    .run(
                            () -> DemoShop.start(words -> Background.onFx(() -> progress.set(words))),
                            this::open,
                            failure -> {
                                progress.set("");
                                services.errors().report("Could not start the demo", failure);
                            });
        }
    }

    private void open(DemoShop ready) {
        progress.set("");
        if (closed) {
            ready.close();
            return;
        }
        databases.add(ready.connection("Demo staging", Environment.STAGING, DemoShop.STAGING));
        databases.add(ready.connection("Demo production", Environment.PRODUCTION, DemoShop.PRODUCTION));
        databases.forEach(connections::addTemporary);
        shop.set(ready);
        workspace.treatAsTemporary(ready.folder());
        workspace.open(ready.firstFile());
        Callable<DemoShop> tenants = () -> {
            DemoFleet.load(ready);
            return ready;
        };
        services.background().run(tenants, loaded -> workspace.refresh(), failure -> {
            if (!closed) {
                services.errors().report("Could not load the demo's tenants", failure);
            }
        });
    }

    /** Only ever the demo's own server: the window's target if that is there, or else its staging. */
    private ActiveConnection database() {
        ActiveConnection active = connections.activeProperty().get();
        return active != null && databases.contains(active) ? active : databases.get(0);
    }

    void startTraffic() {
        traffic.start(database());
    }

    void start(Rival rival) {
        ActiveConnection database = database();
        Cancellation stop = new Cancellation();
        started.put(rival, stop);
        Runnable gone = () -> {
            started.remove(rival);
            inPlace.remove(rival);
        };
        Callable<Rival> work = () -> {
            rival.run(
                    database.target(),
                    stop,
                    () -> Background.onFx(
                            () -> inPlace.put(rival, database.saved().name())));
            return rival;
        };
        services.background().run(work, ended -> gone.run(), failure -> {
            gone.run();
            if (!stop.isRequested()) {
                services.errors()
                        .report(
                                "The demo's " + rival.title.toLowerCase(Locale.ROOT) + " has stopped",
                                String.valueOf(failure.getMessage()));
            }
        });
    }

    void end(Rival rival) {
        Optional.ofNullable(started.get(rival)).ifPresent(Cancellation::request);
    }

    void close() {
        closed = true;
        traffic.stop();
        started.values().forEach(Cancellation::request);
        DemoShop running = shop.get();
        if (running != null) {
            services.background().write("Could not stop the demo", running::close);
        }
    }
}
