package dev.pista.app.ui.rehearsal;

import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.jobs.PlanJobViewModel;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.rehearse.Rehearsal;
import dev.pista.engine.workflow.rehearse.Rehearser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ListChangeListener;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** Rehearses the plan under review on the chosen scratch server. */
final class RehearsalViewModel {
    static final Scratch EMBEDDED = new Scratch("The embedded PostgreSQL", null, null);

    /** A server on which to make the scratch database: a saved connection, a connection string, or neither. */
    record Scratch(
            String label,
            @Nullable SavedConnection saved,
            @Nullable String connectionString) {}

    final PlanJobViewModel<Rehearsal> job;
    final ObservableList<Scratch> servers = FXCollections.observableArrayList();
    final ObjectProperty<Scratch> server = new SimpleObjectProperty<>(EMBEDDED);

    private final Services services;
    private final Workspace workspace;
    private final ConnectionsViewModel connections;

    RehearsalViewModel(Services services, Workspace workspace, ConnectionsViewModel connections, PlanChecks checks) {
        this.services = services;
        this.workspace = workspace;
        this.connections = connections;
        job = new PlanJobViewModel<>(
                services,
                workspace,
                (reviewed, rehearsal) -> checks.update(
                        reviewed.target().target(), known -> known.after(rehearsal, reviewed.declarations())));
        connections.saved().addListener((ListChangeListener<SavedConnection>) change -> listServers());
        workspace.projectProperty().addListener((property, before, now) -> listServers());
        listServers();
    }

    void rehearse() {
        Scratch chosen = server.get();
        String text = chosen.connectionString();
        if (chosen.saved() != null) {
            connections.resolve(chosen.saved(), resolved -> rehearseOn(() -> Optional.of(resolved.target())));
        } else {
            rehearseOn(() -> Optional.ofNullable(text).map(given -> Target.parse(given, services.environment())));
        }
    }

    private void rehearseOn(Supplier<Optional<Target>> scratch) {
        job.plan()
                .ifPresent(reviewed -> job.start(
                        reviewed,
                        "Starting…",
                        (cancellation, progress) -> new Rehearser(
                                        reviewed.target().target(),
                                        scratch.get().orElse(null),
                                        true)
                                .rehearse(
                                        reviewed.source().declarations(), reviewed.options(), cancellation, progress)));
    }

    /** A rehearsal creates a database, which production and read-only connections are not for, and a pooler cannot reach. */
    private void listServers() {
        List<Scratch> all = new ArrayList<>();
        Optional.ofNullable(workspace.projectProperty().get())
                .flatMap(project -> project.config().text(ConfigKey.SCRATCH))
                .ifPresent(text -> all.add(new Scratch("The scratch server of pista.yml", null, text)));
        all.add(EMBEDDED);
        connections.saved().stream()
                .filter(saved -> saved.environment() != Environment.PRODUCTION && !saved.readOnly() && !saved.pooler())
                .forEach(saved -> all.add(new Scratch("The server of " + saved.name(), saved, null)));
        if (!all.equals(servers)) {
            Scratch chosen = server.get();
            servers.setAll(all);
            server.set(chosen.saved() != null && all.contains(chosen) ? chosen : all.get(0));
        }
    }
}
