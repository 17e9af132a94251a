package dev.pista.engine.plan;

import dev.pista.engine.model.ObjectId;
import dev.pista.engine.text.Position;
import org.jspecify.annotations.Nullable;

/**
 * A drop that the plan leaves out, together with whatever needs it.
 *
 * @param subject with {@code kind}, what to allow for it to be planned
 */
public record SkippedDrop(
        String sql,
        String reason,
        ObjectId subject,
        DropKind kind,
        boolean discardsData,
        @Nullable Position position) {}
