package dev.pista.engine.workflow.compare;

import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Deltas;
import dev.pista.engine.workflow.sync.Hiding;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that differs between two sides. Hiding some of it needs no server. */
public final class Comparison {
    final Deltas deltas;

    private final Sides sides;
    private final List<Diagnostic> warnings;
    private final Instant date = Instant.now();

    Comparison(Sides sides, Deltas deltas, List<Diagnostic> warnings) {
        this.sides = sides;
        this.deltas = deltas;
        this.warnings = List.copyOf(warnings);
    }

    public Sides sides() {
        return sides;
    }

    /** With the schemas that were compared. */
    public Scope scope() {
        return deltas.scope;
    }

    /** When the sides were compared. */
    public Instant date() {
        return date;
    }

    /** One side, under names that make the same object have the same id in both. */
    public Schema schema(boolean ofSource) {
        return (ofSource ? deltas.source : deltas.target).schema();
    }

    /** What comes, goes or changes along with a difference. */
    public Set<ObjectId> parts(Delta delta) {
        return deltas.parts(delta);
    }

    /** The ids that renamed objects have in the target. */
    public Map<ObjectId, ObjectId> formerNames() {
        return deltas.renames.inverse().objects();
    }

    /** Null for files. */
    public @Nullable ServerInfo server(boolean ofSource) {
        return (ofSource ? deltas.source : deltas.target).server();
    }

    /** What was not looked at, and what the files were warned of. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    /** The differences that are left to show. It takes time in proportion to the size of the sides. */
    public Listing list(Hiding hiding) {
        return new Listing(this, hiding);
    }
}
