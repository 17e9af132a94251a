package dev.pista.app.ui.connections;

import dev.pista.app.ui.services.Services;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.ConnectionTest;
import dev.pista.engine.database.connect.ServiceFiles;
import dev.pista.engine.text.PistaException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** One connection while it is edited and tested. */
final class ConnectionEditorViewModel {
    final ConnectionForm form;
    final StringProperty connectionString = new SimpleStringProperty("");
    final ObservableList<String> serviceNames = FXCollections.observableArrayList();
    /** What is wrong with the fields; empty if nothing is known to be. */
    final StringProperty problem = new SimpleStringProperty("");

    final BooleanProperty testing = new SimpleBooleanProperty();
    final ObservableList<ConnectionTest.Finding> findings = FXCollections.observableArrayList();

    private final Services services;
    private final Logins logins;
    private final ConnectionsViewModel connections;
    private Cancellation test = new Cancellation();

    ConnectionEditorViewModel(ConnectionForm form, Services services, Logins logins, ConnectionsViewModel connections) {
        this.form = form;
        this.services = services;
        this.logins = logins;
        this.connections = connections;
        // A test says nothing about what was typed after it.
        form.onRouteChange(this::forgetTest);
        form.environment.addListener((property, before, now) -> problem.set(""));
        services.background().run(() -> ServiceFiles.names(services.environment()), serviceNames::setAll, this::show);
    }

    /** Moves the connection string, if there is one, into the fields, and says whether that went well. */
    boolean spreadConnectionString() {
        try {
            if (!connectionString.get().isBlank()) {
                form.fill(connectionString.get());
                connectionString.set("");
                problem.set("");
            }
            return true;
        } catch (PistaException invalid) {
            show(invalid);
            return false;
        }
    }

    void test() {
        Optional<SavedConnection> checked = checked(form::toTrialConnection);
        forgetTest();
        Cancellation mine = new Cancellation();
        test = mine;
        Consumer<Throwable> failed = failure -> {
            if (!mine.isRequested()) {
                testing.set(false);
                if (!(failure instanceof CancelledException)) {
                    show(failure);
                }
            }
        };
        Consumer<List<ConnectionTest.Finding>> done = found -> {
            if (!mine.isRequested()) {
                testing.set(false);
                findings.setAll(found);
            }
        };
        checked.ifPresent(connection -> {
            testing.set(true);
            logins.resolve(
                    connection,
                    form.typedPassword(),
                    answer -> {},
                    ready -> services.background().run(() -> ConnectionTest.run(ready.target(), mine), done, failed),
                    failed);
        });
    }

    /** Stops the test if it is running, and drops its findings. */
    void forgetTest() {
        test.request();
        testing.set(false);
        findings.clear();
    }

    /** Says whether the fields were fit to be saved. */
    boolean save(boolean connect) {
        Optional<SavedConnection> connection = checked(form::toConnection);
        connection.ifPresent(valid -> Platform.runLater(() -> connections.save(valid, form.typedPassword(), connect)));
        return connection.isPresent();
    }

    private Optional<SavedConnection> checked(Supplier<SavedConnection> fields) {
        if (!spreadConnectionString()) {
            return Optional.empty();
        }
        try {
            problem.set("");
            return Optional.of(fields.get());
        } catch (PistaException invalid) {
            show(invalid);
            return Optional.empty();
        }
    }

    private void show(Throwable failure) {
        problem.set(services.errors().explain("Could not check the connection", failure));
    }
}
