package dev.pista.engine.workflow.compare;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Status;
import java.util.List;

/** An object that hangs on no other, with the differences in it and in all that hangs on it. */
public record ComparedObject(ObjectId id, String noun, List<Delta> deltas) {
    public ComparedObject {
        deltas = List.copyOf(deltas);
    }

    public Status status() {
        return deltas.stream()
                .filter(delta -> delta.id().equals(id))
                .map(Delta::status)
                .findFirst()
                .orElse(deltas.isEmpty() ? Status.IDENTICAL : Status.CHANGED);
    }
}
