package dev.pista.engine.compare;

import dev.pista.engine.catalog.ServerInfo;
import dev.pista.engine.model.Scope;
import dev.pista.engine.sync.Deltas;
import dev.pista.engine.sync.Hiding;
import dev.pista.engine.text.Diagnostic;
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
