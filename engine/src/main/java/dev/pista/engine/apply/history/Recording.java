package dev.pista.engine.apply.history;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.PlanScript;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one apply down as its events arrive. A failure to write does not stop the apply halfway: the record ends
 * there, its file is named as incomplete, and {@link #problem} says why.
 */
public final class Recording implements Consumer<ApplyEvent>, AutoCloseable {
    private final RecordWriter writer;

    private Duration exclusiveWait = Duration.ZERO;
    private boolean inTransaction;

    Recording(RecordWriter writer) {
        this.writer = writer;
    }

    /** Give it before the first step, like the reverse plan. */
    public void before(Baseline baseline) {
        writer.write(new Entry.Before(ModelJson.write(baseline)), false);
    }

    /** The same objects as the run has left them. */
    public void after(Definitions definitions) {
        writer.write(new Entry.After(ModelJson.write(definitions)), false);
    }

    /** Give it before the first step, so that a crash leaves the way back on record. */
    public synchronized void reverse(Plan plan, Timeouts timeouts) {
        writer.write(new Entry.Reverse(script(plan, timeouts)), false);
    }

    /** The plan that undoes just what has run, or null if there is none. It takes the place of the first. */
    public void reverseOfRun(@Nullable Plan plan, Timeouts timeouts) {
        writer.write(new Entry.ReverseOfRun(plan == null || plan.isEmpty() ? "" : script(plan, timeouts)), false);
    }

    @Override
    public synchronized void accept(ApplyEvent event) {
        if (event instanceof ApplyEvent.WaitingForExclusiveLock waiting) {
            exclusiveWait = waiting.waited();
        } else if (event instanceof ApplyEvent.Planned planned) {
            List<Entry.Statement> statements = planned.plan().steps().stream()
                    .map(step -> new Entry.Statement(
                            Secrets.hideInSql(step.sql()),
                            Secrets.hideInSql(step.reason()),
                            step.position() == null
                                    ? ""
                                    : step.position().file() + ":"
                                            + step.position().line(),
                            step.guards().stream().map(Secrets::hideInSql).toList(),
                            step.impact().effects().stream()
                                    .map(Recording::tableWork)
                                    .toList()))
                    .toList();
            writer.write(new Entry.Planned(statements, exclusiveWait.toMillis()), false);
        } else if (event instanceof ApplyEvent.SetupStarted setup) {
            writer.write(new Entry.Setup(Secrets.hideInSql(setup.sql())), false);
        } else if (event instanceof ApplyEvent.StepStarted step) {
            // It must be on disk before the step can commit, but no wait for the disk should prolong a held lock.
            writer.write(
                    new Entry.Progress(step.index(), StepResult.Status.UNKNOWN, 0, 0, step.attempt()), !inTransaction);
            inTransaction = true;
        } else if (event instanceof ApplyEvent.StepSettled settled) {
            StepResult result = settled.result();
            writer.write(
                    new Entry.Progress(
                            settled.index(),
                            result.status(),
                            result.took().toNanos() / 1000,
                            result.waited().toMillis(),
                            result.attempts()),
                    false);
            inTransaction &= result.status() == StepResult.Status.SKIPPED;
        }
    }

    public synchronized void finish(ApplyOutcome outcome) {
        String error = outcome.error() == null
                ? ""
                : Secrets.hideInMessage(String.valueOf(outcome.error().getMessage()));
        writer.end(ApplyRecord.Status.valueOf(outcome.status().name()), error, outcome.leftBehind());
    }

    /** Why the record is incomplete, if it is. */
    public synchronized Optional<PistaException> problem() {
        return writer.problem();
    }

    /** A run that was not finished is recorded as cut off. */
    @Override
    public synchronized void close() {
        writer.end(ApplyRecord.Status.CUT_OFF, "", List.of());
    }

    private static String script(Plan plan, Timeouts timeouts) {
        return PlanScript.lines(PlanText.of(plan, PlanText.Detail.PLAIN), timeouts).stream()
                .map(Secrets::hideInSql)
                .collect(joining("\n"));
    }

    private static Entry.TableWork tableWork(Effect effect) {
        TableSize size = effect.size();
        return new Entry.TableWork(
                effect.table().schema(),
                effect.table().name(),
                effect.work(),
                size == null ? -1 : size.rows(),
                size == null ? -1 : size.bytes(),
                effect.indexesRebuilt());
    }
}
