package dev.pista.app.ui.history;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.review.ReviewRequest;
import dev.pista.app.ui.services.Services;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.revert.Revert;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the connection that a recorded run went through, and has its revert reviewed there. For the FX thread. */
record Reverts(Services services, ConnectionsViewModel connections, Consumer<ReviewRequest> review) {
    void start(ApplyRecord run) {
        connections.find(
                target -> Revert.ranOn(run, target),
                found -> choose(run, found)
                        .ifPresent(saved -> connections.resolve(
                                saved,
                                connection -> services.background()
                                        .run(
                                                () -> request(run, connection),
                                                review,
                                                failure -> services.errors()
                                                        .report("Could not read the record", failure)))));
    }

    private Optional<SavedConnection> choose(ApplyRecord run, List<SavedConnection> found) {
        if (found.isEmpty()) {
            services.dialogs()
                    .inform(
                            "No connection leads to this database",
                            "The run went to " + run.target()
                                    + (run.tunnel().isEmpty() ? "" : " through " + run.tunnel())
                                    + ". Add a connection with that host, port and database, and try again.");
            return Optional.empty();
        }
        return found.size() == 1
                ? Optional.of(found.get(0))
                : services.dialogs()
                        .choose(
                                "Revert through which connection?",
                                "Several lead to " + run.target() + ".",
                                found.stream()
                                        .map(SavedConnection::name)
                                        .distinct()
                                        .toList())
                        .flatMap(name -> found.stream()
                                .filter(saved -> saved.name().equals(name))
                                .findFirst());
    }

    private static ReviewRequest request(ApplyRecord run, ActiveConnection connection) {
        Revert revert = Revert.of(run);
        PlanOptions options = revert.options(Config.EMPTY.planOptions());
        return new ReviewRequest(
                "Revert of the run of " + RecordMarks.time(run),
                connection,
                new PlanSource.Declared(revert::declarations, options),
                (session, blueprint) -> revert.mark(blueprint.plan(), session),
                run.id(),
                () -> {});
    }
}
