package dev.pista.engine.apply.history;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import java.util.List;
import java.util.Optional;

/** Writes a rollout down. The apply to each target has a {@link Recording} of its own. Any thread may use it. */
public final class RolloutRecording implements AutoCloseable {
    private final RecordWriter writer;

    RolloutRecording(RecordWriter writer) {
        this.writer = writer;
    }

    /** What ties the record of a target's apply to this one. */
    public ApplyRecord.Part part(String target) {
        return new ApplyRecord.Part(writer.id(), target);
    }

    /** For a target that gets no apply, since it needs nothing or cannot be planned. The error may be empty. */
    public void settle(String target, ApplyRecord.Status status, String error) {
        writer.write(new Entry.TargetEnded(target, status, Secrets.hideInMessage(error)), false);
    }

    /** Targets that have neither an apply nor a status by now were not started. */
    public void finish(ApplyRecord.Status status, String error) {
        writer.end(status, Secrets.hideInMessage(error), List.of());
    }

    /** Why the record is incomplete, if it is. */
    public Optional<PistaException> problem() {
        return writer.problem();
    }

    /** A rollout that was not finished is recorded as cut off. */
    @Override
    public void close() {
        finish(ApplyRecord.Status.CUT_OFF, "");
    }
}
