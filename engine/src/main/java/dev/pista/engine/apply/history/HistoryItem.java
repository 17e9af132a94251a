package dev.pista.engine.apply.history;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** What History lists: an apply to one database, or a rollout over several. */
public sealed interface HistoryItem permits ApplyRecord, RolloutRecord {
    Path file();

    Instant started();

    String label();

    Provenance provenance();

    ApplyRecord.Status status();

    /** From the start to the end, waits included; zero if it has not ended. */
    Duration took();

    /** Whether each word occurs, in any case, in its time, names, source, status, error or statements. */
    boolean matches(String search);

    /** Names it in its folder, such as {@code 2026-01-05T100000.250Z-4471}. */
    default String id() {
        return RecordFile.id(file());
    }
}
