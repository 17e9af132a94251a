package dev.pista.engine.apply;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.StepResult.Status;
import dev.pista.engine.plan.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps each step's state and announces it. The working thread and the watcher both report here. */
final class Ledger {
    /** One try at a step; each is a different value. */
    record Attempt(int index, Stopwatch clock) {}

    private final Consumer<ApplyEvent> listener;
    private final List<StepResult> results = new ArrayList<>();
    /** Steps that were sent and are not settled. */
    private final List<Integer> open = new ArrayList<>();

    private @Nullable Attempt running;
    /** How long the running attempt has been seen to wait, and when it was last looked at. */
    private Duration blockedFor = Duration.ZERO;

    private Duration lastSeen = Duration.ZERO;
    private boolean blocked;

    Ledger(Consumer<ApplyEvent> listener) {
        this.listener = listener;
    }

    synchronized void announce(ApplyEvent event) {
        listener.accept(event);
    }

    synchronized void expect(Plan plan) {
        results.addAll(Collections.nCopies(plan.steps().size(), StepResult.NOT_RUN));
    }

    synchronized List<StepResult> results() {
        return List.copyOf(results);
    }

    synchronized Optional<Attempt> running() {
        return Optional.ofNullable(running);
    }

    synchronized void start(ApplyEvent.StepStarted event) {
        announce(event);
        int index = event.index();
        results.set(
                index,
                new StepResult(Status.UNKNOWN, Duration.ZERO, results.get(index).waited(), event.attempt()));
        open.add(index);
        running = new Attempt(index, Stopwatch.start());
        blockedFor = Duration.ZERO;
        lastSeen = Duration.ZERO;
        // A retry follows a wait, so it is news if it has its lock.
        blocked = event.attempt() > 1;
    }

    synchronized void done() {
        Attempt attempt = requireNonNull(running);
        stopClock();
        announce(new ApplyEvent.StepDone(
                attempt.index(), results.get(attempt.index()).took()));
    }

    synchronized void skip(int index) {
        setStatus(index, Status.SKIPPED);
    }

    /** Gives every open step its fate. */
    synchronized void settle(Status status) {
        stopClock();
        open.forEach(index -> setStatus(index, status));
        open.clear();
    }

    synchronized void addWait(int index, Duration wait) {
        StepResult old = results.get(index);
        results.set(index, new StepResult(old.status(), old.took(), old.waited().plus(wait), old.attempts()));
    }

    /** What the watcher saw counts only if the attempt is still running. */
    synchronized void observe(Attempt attempt, List<Backend> blockers, int queued, Optional<ApplyEvent> progress) {
        if (!attempt.equals(running)) {
            return;
        }
        Duration now = attempt.clock().elapsed();
        if (!blockers.isEmpty()) {
            blockedFor = blockedFor.plus(now.minus(lastSeen));
            announce(new ApplyEvent.Blocked(attempt.index(), blockers, queued, blockedFor));
        } else {
            if (blocked) {
                announce(new ApplyEvent.Unblocked(attempt.index()));
            }
            progress.ifPresent(this::announce);
        }
        blocked = !blockers.isEmpty();
        lastSeen = now;
    }

    private void stopClock() {
        if (running != null) {
            StepResult old = results.get(running.index());
            results.set(
                    running.index(),
                    new StepResult(
                            old.status(),
                            running.clock().elapsed(),
                            old.waited().plus(blockedFor),
                            old.attempts()));
            running = null;
        }
    }

    private void setStatus(int index, Status status) {
        StepResult old = results.get(index);
        results.set(index, new StepResult(status, old.took(), old.waited(), old.attempts()));
        announce(new ApplyEvent.StepSettled(index, results.get(index)));
    }
}
