package dev.pista.app.ui.preflight;

import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.jobs.PlanJobViewModel;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.text.Durations;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** Runs preflights of the plan under review. */
final class PreflightViewModel {
    final PlanJobViewModel<PreflightResult> job;
    /** How long each search for failing rows may take. */
    final StringProperty rowTimeout = new SimpleStringProperty("30s");

    PreflightViewModel(Services services, Workspace workspace, PlanChecks checks) {
        job = new PlanJobViewModel<>(
                services,
                workspace,
                (reviewed, found) -> checks.update(
                        found.target(),
                        known -> known.after(
                                found.report(), found.rowsChecked(), found.plan(), reviewed.declarations())));
    }

    void check() {
        job.plan()
                .ifPresent(reviewed -> job.start(
                        reviewed,
                        "Looking for blockers…",
                        (cancellation, progress) -> PreflightResult.of(reviewed, null, cancellation)));
    }

    void checkRows() {
        String timeout = rowTimeout.get().strip();
        job.plan()
                .ifPresent(reviewed -> job.start(
                        reviewed,
                        "Looking for rows that would fail…",
                        (cancellation, progress) ->
                                PreflightResult.of(reviewed, Durations.parse(timeout), cancellation)));
    }
}
