package dev.pista.app.ui.environments;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.apply.ApplySettings;
import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.apply.PlanOrigin;
import dev.pista.app.ui.apply.RunStatus;
import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.fleet.AfterException;
import dev.pista.engine.workflow.fleet.EarlierRuns;
import dev.pista.engine.workflow.fleet.Fleet;
import dev.pista.engine.workflow.fleet.FleetPlan;
import dev.pista.engine.workflow.fleet.FleetTarget;
import dev.pista.engine.workflow.fleet.Rollout;
import dev.pista.engine.workflow.fleet.RolloutEvent;
import dev.pista.engine.workflow.fleet.RolloutOutcome;
import dev.pista.engine.workflow.fleet.TargetFilter;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.Environment;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.InvalidationListener;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableSet;
import org.jspecify.annotations.Nullable;

/** One promotion: the plans for an environment, and then their rollout. For the FX thread. */
final class PromoteViewModel {
    /** Cancelling lasts until every server has answered. */
    enum Phase {
        PLANNING,
        FAILED,
        READY,
        RUNNING,
        CANCELLING,
        ENDED
    }

    /**
     * What there is to review.
     *
     * @param notCurrent why the environment before holds this one back; empty if it does not
     */
    record Reviewed(
            Setup setup,
            Fleet fleet,
            @Nullable Fleet after,
            FleetPlan plan,
            EarlierRuns earlier,
            String notCurrent,
            List<String> unsavedFiles) {}

    /** What one target is doing. The outcome is null until it has ended. */
    record Progress(
            Plan plan,
            RunStatus status,
            Map<Integer, StepResult> settled,
            List<String> warnings,
            @Nullable ApplyOutcome outcome) {}

    final String environment;
    final ObjectProperty<Phase> phase = new SimpleObjectProperty<>(Phase.PLANNING);
    final ObjectProperty<@Nullable Reviewed> reviewed = new SimpleObjectProperty<>();
    final StringProperty failure = new SimpleStringProperty("");
    final BooleanProperty online = new SimpleBooleanProperty();
    final BooleanProperty allowBlocking = new SimpleBooleanProperty();
    final BooleanProperty keepGoing = new SimpleBooleanProperty();
    final BooleanProperty skipAfter = new SimpleBooleanProperty();
    /** The kinds of drop that the user allows beyond those of {@code pista.yml}. */
    final ObservableSet<DropKind> allowedDrops = FXCollections.observableSet(new TreeSet<>());

    final ObjectProperty<@Nullable RolloutOutcome> outcome = new SimpleObjectProperty<>();
    /** Grows whenever {@link #progress} has more to say. */
    final IntegerProperty ticks = new SimpleIntegerProperty();

    private final Services services;
    private final Workspace workspace;
    private final Setups setups;
    private final ApplyViewModel apply;
    private final Predicate<Reviewed> confirmation;
    private final Map<FleetTarget, Progress> progress = new LinkedHashMap<>();
    private final Queue<RolloutEvent> arrived = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean drainIsDue = new AtomicBoolean();
    private Cancellation cancellation = new Cancellation();

    /** The confirmation is asked for production only. */
    PromoteViewModel(
            Services services,
            Workspace workspace,
            Setups setups,
            ApplyViewModel apply,
            String environment,
            Config options,
            Predicate<Reviewed> confirmation) {
        this.services = services;
        this.workspace = workspace;
        this.setups = setups;
        this.apply = apply;
        this.environment = environment;
        this.confirmation = confirmation;
        online.set(options.isOn(ConfigKey.ONLINE));
        allowBlocking.set(options.isOn(ConfigKey.ALLOW_BLOCKING));
        keepGoing.set(options.isOn(ConfigKey.KEEP_GOING));
        Stream.of(online, allowBlocking).forEach(choice -> choice.addListener((property, before, now) -> plan()));
        allowedDrops.addListener((InvalidationListener) changed -> plan());
    }

    boolean isRunning() {
        return phase.get() == Phase.RUNNING || phase.get() == Phase.CANCELLING;
    }

    Optional<Progress> progress(FleetTarget target) {
        return Optional.ofNullable(progress.get(target));
    }

    Map<FleetTarget, Progress> progress() {
        return Collections.unmodifiableMap(progress);
    }

    /** After a rollout, it shows what is left. */
    void plan() {
        if (isRunning() || setups.folder().isEmpty()) {
            return;
        }
        cancellation.request();
        Cancellation planning = new Cancellation();
        cancellation = planning;
        progress.clear();
        outcome.set(null);
        phase.set(Phase.PLANNING);
        UnaryOperator<Config> choices = choices();
        List<String> unsaved = PlanOrigin.unsavedFiles(workspace);
        Consumer<Throwable> failed = cause -> {
            if (!planning.isRequested()) {
                fail(cause);
            }
        };
        setups.read(
                true,
                setup -> services.background()
                        .run(
                                () -> review(setup, choices, unsaved, planning),
                                found -> {
                                    if (!planning.isRequested()) {
                                        reviewed.set(found);
                                        phase.set(Phase.READY);
                                    }
                                },
                                failed),
                failed);
    }

    /** The outcome of a rollout stays in sight until the user asks for a new plan. */
    void filesChanged() {
        if (phase.get() != Phase.ENDED) {
            plan();
        }
    }

    private UnaryOperator<Config> choices() {
        boolean isOnline = online.get();
        boolean mayBlock = allowBlocking.get();
        List<String> drops = allowedDrops.stream().map(DropKind::label).toList();
        return config -> ApplySettings.withDefaults(config.with(ConfigKey.ONLINE, isOnline)
                .with(ConfigKey.ALLOW_BLOCKING, mayBlock)
                .with(
                        ConfigKey.ALLOW_DROP,
                        Stream.concat(config.list(ConfigKey.ALLOW_DROP).stream(), drops.stream())
                                .toList()));
    }

    private Reviewed review(Setup setup, UnaryOperator<Config> choices, List<String> unsaved, Cancellation planning) {
        Environment own = setup.environments().named(environment);
        List<Fleet> fleets = setup.fleets(
                Stream.concat(Stream.of(own), Stream.ofNullable(own.after()).map(setup.environments()::named))
                        .toList(),
                choices);
        Fleet after = fleets.size() > 1 ? fleets.get(1) : null;
        Rollout rollout = rollout(fleets.get(0), after);
        String notCurrent = "";
        try {
            rollout.requireAfter(planning);
        } catch (AfterException refusal) {
            notCurrent = String.valueOf(refusal.getMessage());
        }
        return new Reviewed(
                setup,
                fleets.get(0),
                after,
                rollout.plan(TargetFilter.ALL, planning),
                rollout.earlierRuns(apply.history()),
                notCurrent,
                unsaved);
    }

    private Rollout rollout(Fleet fleet, @Nullable Fleet after) {
        return new Rollout(
                fleet,
                after,
                ApplyOptions.DEFAULTS.with(new Timeouts(null, null, true)),
                Estimates.from(apply.history()));
    }

    boolean mayStart() {
        Reviewed shown = reviewed.get();
        return phase.get() == Phase.READY
                && shown != null
                && shown.plan().targetsWithSteps() > 0
                && shown.plan().obstacle().isEmpty()
                && (shown.notCurrent().isEmpty() || skipAfter.get());
    }

    void start() {
        Reviewed shown = reviewed.get();
        // The files may have changed while the question was open.
        if (shown == null
                || !mayStart()
                || (shown.setup().isProduction(shown.fleet().environment()) && !confirmation.test(shown))
                || !mayStart()
                || !shown.equals(reviewed.get())) {
            return;
        }
        Fleet planned = shown.fleet();
        Fleet fleet = new Fleet(
                planned.environment(),
                planned.config().with(ConfigKey.KEEP_GOING, keepGoing.get()),
                planned.files(),
                planned.preSql(),
                planned.access());
        Rollout rollout = rollout(fleet, skipAfter.get() ? null : shown.after());
        Cancellation running = new Cancellation();
        cancellation = running;
        phase.set(Phase.RUNNING);
        String note = apply.noteProperty().get();
        Path folder = shown.setup().project().folder();
        services.background()
                .run(
                        () -> {
                            Provenance provenance = Provenance.of(folder, List.of(folder))
                                    .withUnsaved(shown.unsavedFiles())
                                    .withNote(note);
                            return rollout.run(
                                    shown.plan(),
                                    new ApplyWorkflow.Log(
                                            apply.history(),
                                            environment + ", from " + folder.getFileName(),
                                            provenance),
                                    running,
                                    this::receive);
                        },
                        ended -> {
                            drain();
                            outcome.set(ended);
                            if (ended.succeeded()) {
                                apply.noteProperty().set("");
                            }
                            phase.set(Phase.ENDED);
                            // One of the targets may be the window's own.
                            workspace.refresh();
                        },
                        this::fail);
    }

    /** Stops the planning, or has every running target cancel its statement. */
    void cancel() {
        if (phase.get() == Phase.RUNNING) {
            phase.set(Phase.CANCELLING);
        }
        cancellation.request();
    }

    private void fail(Throwable cause) {
        failure.set(EnvironmentsViewModel.explain(services, cause));
        phase.set(Phase.FAILED);
    }

    /** Events are taken in batches, so that many quick targets do not flood the FX thread. */
    private void receive(RolloutEvent event) {
        arrived.add(event);
        if (drainIsDue.compareAndSet(false, true)) {
            Background.onFx(this::drain);
        }
    }

    private void drain() {
        drainIsDue.set(false);
        for (RolloutEvent event = arrived.poll(); event != null; event = arrived.poll()) {
            progress.put(event.target(), after(event));
        }
        ticks.set(ticks.get() + 1);
    }

    private Progress after(RolloutEvent event) {
        if (event instanceof RolloutEvent.Started started) {
            return new Progress(started.plan(), RunStatus.CONNECTING, new HashMap<>(), new ArrayList<>(), null);
        }
        Progress old = requireNonNull(progress.get(event.target()));
        if (event instanceof RolloutEvent.Ended ended) {
            return new Progress(old.plan(), old.status(), old.settled(), old.warnings(), ended.outcome());
        }
        ApplyEvent step = ((RolloutEvent.Progress) event).event();
        Plan plan = old.plan();
        if (step instanceof ApplyEvent.Planned planned
                && planned.plan().steps().size() != plan.steps().size()) {
            // It has gained the execute statements that the review left out.
            plan = planned.plan();
        } else if (step instanceof ApplyEvent.StepSettled settled) {
            old.settled().put(settled.index(), settled.result());
        } else if (step instanceof ApplyEvent.Warning warning) {
            old.warnings().add(warning.message());
        }
        return new Progress(
                plan,
                old.status().after(step, plan.steps().size(), Instant.now()),
                old.settled(),
                old.warnings(),
                null);
    }
}
