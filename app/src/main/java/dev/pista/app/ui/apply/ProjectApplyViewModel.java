package dev.pista.app.ui.apply;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.workflow.preflight.KnownFailure;
import java.util.List;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.StringBinding;
import javafx.beans.value.ObservableBooleanValue;
import javafx.beans.value.ObservableValue;

/** Whether the project's live plan can be applied now, and applying it. */
final class ProjectApplyViewModel {
    /** Why the plan may never be applied to this target, though there is one; empty otherwise. */
    final StringBinding refusal;
    /** Why Apply is off; empty while it is on. */
    final StringBinding whyNot;

    /** The first step that is known to fail, in words; empty if there is none. */
    final StringBinding knownFailure;

    final ObservableValue<String> label;

    private final Workspace workspace;
    private final ConnectionsViewModel connections;
    private final ApplyViewModel apply;

    ProjectApplyViewModel(
            Workspace workspace,
            ConnectionsViewModel connections,
            ApplyViewModel apply,
            ObservableBooleanValue inSight) {
        this.workspace = workspace;
        this.connections = connections;
        this.apply = apply;
        label = connections
                .activeProperty()
                .map(active -> "Apply to " + active.environment().label())
                .orElse("Apply");
        refusal = Bindings.createStringBinding(
                () -> request()
                        .flatMap(request -> apply.refusal(
                                request.connection(),
                                request.reviewed(),
                                request.origin().declarations()))
                        .orElse(""),
                workspace.reviewedPlanProperty(),
                workspace.serverProperty(),
                connections.activeProperty(),
                apply.settingsProperty());
        knownFailure = Bindings.createStringBinding(
                this::firstFailure,
                workspace.reviewedPlanProperty(),
                connections.activeProperty(),
                apply.checks().changes());
        whyNot = Bindings.createStringBinding(
                () -> whyNot(inSight.get()), refusal, workspace.whyNoPlanProperty(), apply.busyProperty(), inSight);
    }

    void apply() {
        request().ifPresent(apply::start);
    }

    private String whyNot(boolean inSight) {
        String refused = refusal.get();
        ReviewedPlan reviewed = workspace.reviewedPlanProperty().get();
        if (apply.busyProperty().get()) {
            return "An apply is running";
        } else if (reviewed == null) {
            return workspace.whyNoPlanProperty().get().isEmpty()
                    ? "There is no plan"
                    : workspace.whyNoPlanProperty().get();
        } else if (reviewed.plan().isEmpty()) {
            return reviewed.leftOut().isEmpty() ? "The database matches the files" : "Every change is left out";
        } else if (request().isEmpty()) {
            return "Choose a saved connection";
        } else if (!inSight) {
            return "Open the Plan tab before you apply.";
        }
        return refused;
    }

    private String firstFailure() {
        List<KnownFailure> failures = request().map(apply::knownFailures).orElse(List.of());
        return failures.isEmpty()
                ? ""
                : failures.get(0).message()
                        + (failures.size() > 1 ? " There are " + failures.size() + " known failures in all." : "");
    }

    /** Only a plan that was made for the connection in the toolbar. */
    private Optional<ApplyRequest> request() {
        ReviewedPlan reviewed = workspace.reviewedPlanProperty().get();
        ActiveConnection active = connections.activeProperty().get();
        OpenProject project = workspace.projectProperty().get();
        if (reviewed == null
                || active == null
                || project == null
                || reviewed.plan().isEmpty()
                || !reviewed.target().target().equals(active.target())) {
            return Optional.empty();
        }
        return Optional.of(new ApplyRequest(
                reviewed.title(project.name()),
                active,
                reviewed.plan(),
                reviewed.source(),
                PlanOrigin.of(reviewed, workspace),
                () -> {}));
    }
}
