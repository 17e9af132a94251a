package dev.pista.engine.workflow.compare;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Masks;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Deltas;
import dev.pista.engine.workflow.sync.State;
import dev.pista.engine.workflow.sync.Status;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that one listed difference says about both sides, so that it can be told from another about the same object. */
record DeltaContent(Delta delta, Map<ObjectId, Part> source, Map<ObjectId, Part> target) {
    /** What is hidden is left out. */
    record Part(
            @Nullable SchemaObject object,
            @Nullable String comment,
            @Nullable String owner,
            List<Grant> grants,
            List<Directive> hints) {}

    static DeltaContent of(Listing listing, Delta delta) {
        Deltas deltas = listing.comparison().deltas;
        Set<ObjectId> ids = new LinkedHashSet<>(deltas.parts(delta));
        if (delta.status() != Status.CHANGED) {
            (delta.status() == Status.ADDED ? deltas.source : deltas.target)
                    .parts(delta.id())
                    .forEach(ids::add);
        }
        return new DeltaContent(delta, parts(listing, ids, deltas.source), parts(listing, ids, deltas.target));
    }

    private static Map<ObjectId, Part> parts(Listing listing, Set<ObjectId> ids, State side) {
        Schema schema = side.schema();
        Map<ObjectId, Part> parts = new HashMap<>();
        for (ObjectId id : ids) {
            SchemaObject object = schema.get(id);
            // Columns that come, go or change on their own are differences of their own.
            SchemaObject own = object instanceof Table table ? table.withColumns(List.of()) : object;
            parts.put(
                    id,
                    new Part(
                            own == null ? null : Masks.apply(listing.shown.hiddenAspects(id), own, null),
                            listing.shown.hides(Aspect.COMMENT, id)
                                    ? null
                                    : schema.comments().get(id),
                            listing.shown.hides(Aspect.OWNER, id)
                                    ? null
                                    : schema.owners().get(id),
                            listing.shown.hides(Aspect.GRANTS, id) ? List.of() : schema.grantsOn(id),
                            side.declarations().hints(id)));
        }
        return parts;
    }
}
