package dev.pista.engine.apply.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.PlanScript;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    private final Path file;
    /** Not a channel, which an interrupt of the applying thread would close. */
    private final FileOutputStream out;

    private final long startNanos = System.nanoTime();
    private Duration exclusiveWait = Duration.ZERO;
    private boolean inTransaction;
    private boolean ended;
    private @Nullable PistaException problem;

    Recording(Path file, Entry.Started started) throws IOException {
        this.file = file;
        out = new FileOutputStream(file.toFile(), true);
        write(started, true);
    }

    /** Give it before the first step, so that a crash leaves the way back on record. */
    public synchronized void reverse(Plan plan, Timeouts timeouts) {
        List<String> script = PlanScript.lines(PlanText.of(plan, PlanText.Detail.PLAIN), timeouts);
        write(new Entry.Reverse(script.stream().map(Secrets::hideInSql).collect(joining("\n"))), false);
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
                            step.guards().stream().map(Secrets::hideInSql).toList()))
                    .toList();
            write(new Entry.Planned(statements, exclusiveWait.toMillis()), false);
        } else if (event instanceof ApplyEvent.SetupStarted setup) {
            write(new Entry.Setup(Secrets.hideInSql(setup.sql())), false);
        } else if (event instanceof ApplyEvent.StepStarted step) {
            // It must be on disk before the step can commit, but no wait for the disk should prolong a held lock.
            write(new Entry.Progress(step.index(), StepResult.Status.UNKNOWN, 0, 0, step.attempt()), !inTransaction);
            inTransaction = true;
        } else if (event instanceof ApplyEvent.StepSettled settled) {
            StepResult result = settled.result();
            write(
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
        end(ApplyRecord.Status.valueOf(outcome.status().name()), error, outcome.leftBehind());
    }

    /** Why the record is incomplete, if it is. */
    public synchronized Optional<PistaException> problem() {
        return Optional.ofNullable(problem);
    }

    /** A run that was not finished is recorded as cut off. */
    @Override
    public synchronized void close() {
        end(ApplyRecord.Status.CUT_OFF, "", List.of());
    }

    private void end(ApplyRecord.Status status, String error, List<String> leftBehind) {
        if (ended) {
            return;
        }
        try (out) {
            write(new Entry.Ended(status, (System.nanoTime() - startNanos) / 1_000_000, error, leftBehind), true);
        } catch (IOException failure) {
            problem = FileErrors.of("write", file, failure);
        }
        ended = true;
    }

    private void write(Entry entry, boolean toDisk) {
        if (problem != null || ended) {
            return;
        }
        try {
            out.write((RecordFile.JSON.writeValueAsString(entry) + "\n").getBytes(UTF_8));
            if (toDisk) {
                out.getFD().sync();
            }
        } catch (IOException failure) {
            problem = FileErrors.of("write", file, failure);
            giveUp(entry instanceof Entry.Started);
        }
    }

    /** A full disk still allows a new name. Without one, the steps that follow would be read as not run. */
    private void giveUp(boolean empty) {
        try {
            out.close();
            if (empty) {
                Files.delete(file);
            } else {
                Files.move(file, RecordFile.asIncomplete(file));
            }
        } catch (IOException beyondHelp) {
            // The caller still learns of the problem.
        }
    }
}
