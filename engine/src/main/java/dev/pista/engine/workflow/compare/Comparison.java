package dev.pista.engine.workflow.compare;

import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.sync.Deltas;
import dev.pista.engine.workflow.sync.Hiding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that differs between two sides. Hiding some of it needs no server. */
public final class Comparison {
    final Deltas deltas;

    private final Sides sides;
    private final List<Diagnostic> warnings;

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
