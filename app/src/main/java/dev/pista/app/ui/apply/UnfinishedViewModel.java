package dev.pista.app.ui.apply;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.plan.PlanFeed;
import dev.pista.app.ui.plan.Planned;
import dev.pista.app.ui.services.Dialogs;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.PlanSource;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.StringBinding;

/** What can be done about the online rewrites that an earlier apply has left unfinished. For the FX thread. */
final class UnfinishedViewModel {
    /** Empty if there are none, and while an apply runs. */
    final StringBinding notice;

    private final PlanFeed feed;
    private final ConnectionsViewModel connections;
    private final ApplyViewModel apply;
    private final ProjectApplyViewModel project;
    private final Dialogs dialogs;

    UnfinishedViewModel(
            PlanFeed feed,
            ConnectionsViewModel connections,
            ApplyViewModel apply,
            ProjectApplyViewModel project,
            Dialogs dialogs) {
        this.feed = feed;
        this.connections = connections;
        this.apply = apply;
        this.project = project;
        this.dialogs = dialogs;
        notice = Bindings.createStringBinding(this::describe, feed.plannedProperty(), apply.busyProperty());
    }

    private String describe() {
        Planned planned = feed.plannedProperty().get();
        if (planned == null
                || planned.unfinished() == null
                || apply.busyProperty().get()) {
            return "";
        }
        return "The copy of " + tables(planned.unfinished()) + " has stopped before its swap. "
                + (resumes(planned)
                        ? "The plan goes on with it."
                        : feed.onlineProperty().get()
                                ? "The files no longer ask for that copy."
                                : "This plan is not online, and would not go on with it.");
    }

    /** Whether {@link #resume} can lead anywhere. */
    boolean canResume() {
        Planned planned = feed.plannedProperty().get();
        return planned != null && (resumes(planned) || !feed.onlineProperty().get());
    }

    /**
     * Applies the plan if that goes on with the copy. Otherwise the plan becomes online first, and is not run unseen.
     *
     * @return what the user must do next; empty if the apply has started
     */
    String resume() {
        if (!resumes(requireNonNull(feed.plannedProperty().get()))) {
            feed.onlineProperty().set(true);
            return "The plan is online now. Read it, and press Resume again.";
        }
        String whyNot = project.whyNot.get();
        if (whyNot.isEmpty()) {
            project.apply();
        }
        return whyNot.isEmpty() || !project.refusal.get().isEmpty() ? whyNot : "Read the plan, and press Resume again.";
    }

    void abandon() {
        Planned planned = feed.plannedProperty().get();
        ActiveConnection active = connections.activeProperty().get();
        if (planned == null
                || planned.unfinished() == null
                || active == null
                || !planned.reviewed().target().target().equals(active.target())) {
            return;
        }
        String tables = tables(planned.unfinished());
        if (dialogs.confirm(
                "Abandon the rewrite of " + tables + "?",
                "The rows that were copied so far are discarded, along with the triggers that keep them up to date."
                        + " The table itself stays as it is, and a later apply starts the copy again.",
                "Abandon")) {
            apply.start(new ApplyRequest(
                    "the abandoned rewrite of " + tables,
                    active,
                    planned.unfinished().abandon(),
                    new PlanSource.AbandonRewrites(planned.reviewed().options().scope()),
                    PlanOrigin.UNKNOWN,
                    () -> {}));
        }
    }

    private static boolean resumes(Planned planned) {
        return planned.shown().rewrites().stream()
                .flatMap(rewrite -> rewrite.copies().stream())
                .anyMatch(Rewrite.Copy::resumed);
    }

    private static String tables(Planned.Unfinished unfinished) {
        return Words.list(
                unfinished.rewrites().stream()
                        .map(rewrite -> rewrite.table() == null
                                ? "a table that is gone"
                                : rewrite.table().sql())
                        .distinct()
                        .toList(),
                3);
    }
}
