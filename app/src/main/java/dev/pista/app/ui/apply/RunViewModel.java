package dev.pista.app.ui.apply;

import dev.pista.app.ui.services.Services;
import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.ApplyWorkflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import javafx.application.Platform;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.ObservableMap;
import javafx.concurrent.Service;
import javafx.concurrent.Task;
import org.jspecify.annotations.Nullable;

/** One run, from the click to its outcome. For the FX thread. */
public final class RunViewModel {
    /** Cancelling lasts until the server has answered. */
    enum State {
        RUNNING,
        CANCELLING,
        ENDED
    }

    private final ApplyRequest request;
    private final RewriteViewModel rewrites;
    private final UnaryOperator<Plan> labelling;
    private final ReadOnlyObjectWrapper<Plan> shown = new ReadOnlyObjectWrapper<>();
    private final Instant started = Instant.now();
    private final Cancellation cancellation = new Cancellation();
    private final Queue<ApplyEvent> arrived = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean drainIsDue = new AtomicBoolean();
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(State.RUNNING);
    private final ReadOnlyObjectWrapper<RunStatus> status = new ReadOnlyObjectWrapper<>(RunStatus.CONNECTING);
    private final ReadOnlyObjectWrapper<@Nullable ApplyOutcome> outcome = new ReadOnlyObjectWrapper<>();
    /** The steps that have been sent. One that is not settled yet has no result. */
    private final ObservableMap<Integer, Optional<StepResult>> steps = FXCollections.observableHashMap();

    private final ObservableList<String> warnings = FXCollections.observableArrayList();
    private final Service<ApplyOutcome> service;

    RunViewModel(
            ApplyRequest request,
            UnaryOperator<Plan> labelling,
            Supplier<ApplyWorkflow> workflow,
            RewriteViewModel rewrites,
            Services services) {
        this.rewrites = rewrites;
        this.request = request;
        this.labelling = labelling;
        shown.set(labelling.apply(request.reviewed()));
        service = new Service<>() {
            @Override
            protected Task<ApplyOutcome> createTask() {
                return new Task<>() {
                    @Override
                    protected ApplyOutcome call() {
                        return workflow.get().run(cancellation, RunViewModel.this::receive);
                    }
                };
            }
        };
        service.setExecutor(services.background().executor());
        service.setOnSucceeded(event -> end(service.getValue()));
        service.setOnFailed(event ->
                end(crashed(services.errors().explain("The apply stopped unexpectedly", service.getException()))));
    }

    void start() {
        service.start();
    }

    /** Not {@link Service#cancel}, which would say cancelled while the server carries on with the DDL. */
    void cancel() {
        if (state.get() == State.RUNNING) {
            state.set(State.CANCELLING);
            cancellation.request();
        }
    }

    ApplyRequest request() {
        return request;
    }

    /** The plan, labelled for the transaction that it runs in. It gains the execute statements that the review left out. */
    ReadOnlyObjectProperty<Plan> shownProperty() {
        return shown.getReadOnlyProperty();
    }

    RewriteViewModel rewrites() {
        return rewrites;
    }

    Duration elapsed() {
        return Duration.between(started, Instant.now());
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<RunStatus> statusProperty() {
        return status.getReadOnlyProperty();
    }

    /** Null until the run has ended. */
    public ReadOnlyObjectProperty<@Nullable ApplyOutcome> outcomeProperty() {
        return outcome.getReadOnlyProperty();
    }

    ObservableMap<Integer, Optional<StepResult>> steps() {
        return steps;
    }

    ObservableList<String> warnings() {
        return warnings;
    }

    /** The error and who caused it, what was left behind, and the warnings, in that order. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        ApplyOutcome ended = outcome.get();
        if (ended != null) {
            Outcomes.error(ended).ifPresent(notes::add);
            if (ended.status() == ApplyOutcome.Status.FAILED
                    && status.get().phase() == RunStatus.Phase.WAITING_FOR_LOCK) {
                status.get().inTheWay().stream()
                        .findFirst()
                        .ifPresent(oldest -> notes.add("It last waited for " + oldest.describe()));
            }
            ended.leftBehind().forEach(text -> notes.add("Left behind: " + text));
        }
        notes.addAll(warnings);
        return notes;
    }

    /** Events are taken in batches, so that a plan of thousands of quick steps does not flood the FX thread. */
    private void receive(ApplyEvent event) {
        arrived.add(event);
        if (drainIsDue.compareAndSet(false, true)) {
            Platform.runLater(this::drain);
        }
    }

    private void drain() {
        drainIsDue.set(false);
        RunStatus latest = status.get();
        for (ApplyEvent event = arrived.poll(); event != null; event = arrived.poll()) {
            latest = latest.after(event, shown.get().steps().size(), Instant.now());
            note(event);
        }
        status.set(latest);
    }

    private void note(ApplyEvent event) {
        if (event instanceof ApplyEvent.Planned planned
                && planned.plan().steps().size() != shown.get().steps().size()) {
            shown.set(labelling.apply(planned.plan()));
        } else if (event instanceof ApplyEvent.StepStarted sent) {
            steps.put(sent.index(), Optional.empty());
        } else if (event instanceof ApplyEvent.StepSettled settled) {
            steps.put(settled.index(), Optional.of(settled.result()));
        } else if (event instanceof ApplyEvent.Warning warning) {
            warnings.add(warning.message());
        } else if (event instanceof ApplyEvent.TransactionSkipped skipped) {
            warnings.add("The plan does not run as one transaction, because it contains "
                    + skipped.obstacle().reason());
        }
    }

    private void end(ApplyOutcome result) {
        drain();
        // A plan that was not the reviewed one has results for steps that are not shown, and none of them ran.
        boolean ran = !steps.isEmpty();
        for (int index = 0; index < shown.get().steps().size(); index++) {
            steps.put(index, Optional.of(ran ? result.steps().get(index) : StepResult.NOT_RUN));
        }
        outcome.set(result);
        state.set(State.ENDED);
    }

    /** The outcome of a run that threw: what was sent and not settled is unknown. */
    private ApplyOutcome crashed(String message) {
        drain();
        StepResult unknown = new StepResult(StepResult.Status.UNKNOWN, Duration.ZERO, Duration.ZERO, 1);
        List<StepResult> results = IntStream.range(0, shown.get().steps().size())
                .mapToObj(index -> steps.getOrDefault(index, Optional.of(StepResult.NOT_RUN))
                        .orElse(unknown))
                .toList();
        ApplyOutcome.Status fate = results.contains(unknown) ? ApplyOutcome.Status.UNKNOWN : ApplyOutcome.Status.FAILED;
        return new ApplyOutcome(fate, shown.get(), results, new PistaException(message), List.of(), Duration.ZERO);
    }
}
