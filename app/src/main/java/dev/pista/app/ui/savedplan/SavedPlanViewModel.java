package dev.pista.app.ui.savedplan;

import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.apply.ApplyRequest;
import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.workflow.estimate.Estimates;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.beans.value.WeakChangeListener;
import org.jspecify.annotations.Nullable;

/** An opened plan file, checked against whichever database the window is connected to. */
final class SavedPlanViewModel {
    private static final int MOST_DIFFERENCES = 5;

    enum Fit {
        UNKNOWN,
        FITS,
        REFUSED
    }

    record Verdict(Fit fit, String text) {}

    final ObjectProperty<Verdict> verdict = new SimpleObjectProperty<>();
    final SavedPlanSource source;

    private final Services services;
    private final ConnectionsViewModel connections;
    private final ApplyViewModel apply;
    private final ChangeListener<@Nullable ActiveConnection> onNewTarget = (property, before, now) -> check();
    private final ObjectProperty<Plan> estimated;
    private int checks;

    SavedPlanViewModel(
            SavedPlanSource source, Services services, ConnectionsViewModel connections, ApplyViewModel apply) {
        this.source = source;
        this.services = services;
        this.connections = connections;
        this.apply = apply;
        estimated = new SimpleObjectProperty<>(source.saved().plan());
        connections.activeProperty().addListener(new WeakChangeListener<>(onNewTarget));
        check();
    }

    ObservableValue<Plan> shown() {
        return estimated.flatMap(apply::asItWouldRun);
    }

    ObservableValue<Environment> environment() {
        return connections.activeProperty().map(ActiveConnection::environment);
    }

    ObservableValue<String> applyLabel() {
        return environment().map(where -> "Apply this plan to " + where.label()).orElse("Apply this plan");
    }

    BooleanBinding cannotApply() {
        return apply.busyProperty()
                .or(Bindings.createBooleanBinding(() -> verdict.get().fit() != Fit.FITS, verdict));
    }

    /** Runs the saved plan. The project's own plan, if it is the same, lends it a preflight and a reverse. */
    void apply(@Nullable ReviewedPlan ofProject) {
        ActiveConnection active = connections.activeProperty().get();
        if (active != null) {
            apply.start(new ApplyRequest(
                    source.file(),
                    active,
                    source.saved().plan(),
                    source.beside(ofProject),
                    apply.originOf(source.saved().plan()),
                    this::check));
        }
    }

    void check() {
        int mine = ++checks;
        ActiveConnection active = connections.activeProperty().get();
        if (active == null) {
            verdict.set(new Verdict(Fit.UNKNOWN, "Connect to a database to see whether this plan still holds there."));
            return;
        }
        services.background()
                .run(() -> Estimates.from(apply.history()).addTo(source.saved().plan(), active.target()), plan -> {
                    if (mine == checks) {
                        estimated.set(plan);
                    }
                });
        Consumer<Verdict> show = result -> {
            if (mine == checks) {
                verdict.set(result);
            }
        };
        show.accept(new Verdict(Fit.UNKNOWN, "Checking " + active.saved().name() + "…"));
        services.background()
                .run(
                        () -> source.drift(active.target()),
                        drift -> show.accept(judge(active, drift)),
                        failure -> show.accept(new Verdict(
                                Fit.REFUSED, services.errors().explain("Could not check the plan", failure))));
    }

    private Verdict judge(ActiveConnection active, List<String> drift) {
        String name = active.saved().name();
        if (!drift.isEmpty()) {
            int more = drift.size() - MOST_DIFFERENCES;
            return new Verdict(
                    Fit.REFUSED,
                    name + " is not in the state that this plan was made for: "
                            + drift.stream().limit(MOST_DIFFERENCES).collect(joining(", "))
                            + (more > 0 ? " and " + more + " more." : "."));
        } else if (source.saved().plan().isEmpty()) {
            return new Verdict(Fit.UNKNOWN, "This plan changes nothing.");
        }
        Plan plan = source.saved().plan();
        return apply.refusal(active, plan, apply.originOf(plan).declarations())
                .map(reason -> new Verdict(Fit.REFUSED, reason))
                .orElse(new Verdict(Fit.FITS, name + " is in the state that this plan was made for."));
    }
}
