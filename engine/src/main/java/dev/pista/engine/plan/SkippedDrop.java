package dev.pista.engine.plan;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Position;
import org.jspecify.annotations.Nullable;

/**
 * A drop that the plan leaves out, together with whatever needs it.
 *
 * @param subject with {@code kind}, what to allow for it to be planned
 * @param holdsBackChange whether a declared change, and not only an omission, is left out for want of it
 */
public record SkippedDrop(
        String sql,
        String reason,
        ObjectId subject,
        DropKind kind,
        boolean discardsData,
        boolean holdsBackChange,
        @Nullable Position position) {}
