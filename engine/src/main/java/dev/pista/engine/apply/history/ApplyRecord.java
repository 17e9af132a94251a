package dev.pista.engine.apply.history;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepError;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.text.Secrets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One apply, as far as it was recorded.
 *
 * @param label the name by which the user knows the connection
 * @param tunnel the SSH host that the target was reached through; empty if there was none
 * @param part null unless it belongs to a rollout
 * @param setup the timeouts and pre-SQL that were sent
 * @param reverseScript empty if there is none
 * @param reverseFits whether the script undoes just what ran. If not, it is for the whole plan, and would fail
 * @param error empty if there was none
 * @param version of the record's format
 * @param hasBaseline whether {@link History#definitions} has what a revert needs
 */
public record ApplyRecord(
        @Override Path file,
        @Override Instant started,
        @Override String label,
        String target,
        String tunnel,
        String role,
        @Override Provenance provenance,
        @Nullable Part part,
        @Override Status status,
        @Override Duration took,
        Duration exclusiveWait,
        List<String> setup,
        List<RecordedStep> steps,
        String reverseScript,
        boolean reverseFits,
        String error,
        List<String> leftBehind,
        int version,
        boolean hasBaseline)
        implements HistoryItem {
    public ApplyRecord {
        setup = List.copyOf(setup);
        steps = List.copyOf(steps);
        leftBehind = List.copyOf(leftBehind);
    }

    /** Those of {@link ApplyOutcome.Status}, and three for a run without an outcome. */
    public enum Status {
        APPLIED,
        NO_CHANGES,
        PLAN_CHANGED,
        CANCELLED,
        FAILED,
        UNKNOWN,
        RUNNING,
        /** Its process died. The step that was under way is unknown. */
        CUT_OFF,
        /** A target that its rollout has not reached. */
        NOT_STARTED;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** A rollout, by its id, and the name of one of its targets. */
    public record Part(String rollout, String target) {}

    /**
     * One statement and what became of it.
     *
     * @param reason says in plain words what it does
     * @param place the file and line that it came from; empty if that is not known
     * @param tables those that it locks, reads or rewrites; none in a record older than version 3
     */
    public record RecordedStep(
            String sql, String reason, String place, List<String> guards, List<TableWork> tables, StepResult result) {
        RecordedStep with(StepResult other) {
            return new RecordedStep(sql, reason, place, guards, tables, other);
        }
    }

    /** The size is the catalog's estimate before the run, and null if the table was never analyzed. */
    public record TableWork(Name table, Work work, @Nullable TableSize size, int indexesRebuilt) {}

    /** Such as {@code 2 of 5 steps committed}. */
    public String progress() {
        long committed = steps.stream()
                .filter(step -> step.result().status() == StepResult.Status.COMMITTED)
                .count();
        return steps.isEmpty()
                ? "Nothing was run"
                : committed + " of " + Words.count(steps.size(), "step") + " committed";
    }

    /** The error, if a step caused it. */
    public Optional<StepError> stepError() {
        return StepError.in(
                error,
                steps.stream().map(step -> Secrets.hideInMessage(step.sql())).toList(),
                steps.stream().map(RecordedStep::result).toList());
    }

    @Override
    public boolean matches(String search) {
        return holdsAll(words(), search);
    }

    Stream<String> words() {
        return Stream.of(
                        Stream.of(started.toString(), label, target, role, status.label(), error),
                        provenance.words(),
                        setup.stream(),
                        steps.stream().map(RecordedStep::sql),
                        steps.stream().map(RecordedStep::reason))
                .flatMap(parts -> parts);
    }

    static boolean holdsAll(Stream<String> words, String search) {
        String text = words.collect(joining("\n")).toLowerCase(Locale.ROOT);
        return Stream.of(search.toLowerCase(Locale.ROOT).split("\\s+")).allMatch(text::contains);
    }
}
