package dev.pista.engine.apply.history;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rollout, as far as it was recorded.
 *
 * @param error empty if there was none
 */
public record RolloutRecord(
        @Override Path file,
        @Override Instant started,
        @Override String label,
        String environment,
        @Override Provenance provenance,
        @Override ApplyRecord.Status status,
        @Override Duration took,
        String error,
        List<Line> lines)
        implements HistoryItem {
    public RolloutRecord {
        lines = List.copyOf(lines);
    }

    /**
     * What became of one target.
     *
     * @param run null if no apply was started on it
     */
    public record Line(
            String target,
            ApplyRecord.Status status,
            String error,
            @Nullable ApplyRecord run) {}

    public List<ApplyRecord> runs() {
        return lines.stream().map(Line::run).filter(Objects::nonNull).toList();
    }

    @Override
    public boolean matches(String search) {
        return ApplyRecord.holdsAll(
                Stream.of(
                                Stream.of(started.toString(), label, environment, status.label(), error),
                                provenance.words(),
                                lines.stream().flatMap(line -> Stream.of(line.target(), line.error())),
                                runs().stream().flatMap(ApplyRecord::words))
                        .flatMap(parts -> parts),
                search);
    }

    /** With its own among these runs. A run that has a record says for itself how it ended. */
    RolloutRecord with(List<ApplyRecord> members) {
        List<Line> filled = lines.stream()
                .map(line -> members.stream()
                        .filter(run ->
                                Objects.requireNonNull(run.part()).target().equals(line.target()))
                        .findFirst()
                        .map(run -> new Line(line.target(), run.status(), run.error(), run))
                        .orElse(line))
                .toList();
        return new RolloutRecord(file, started, label, environment, provenance, status, took, error, filled);
    }
}
