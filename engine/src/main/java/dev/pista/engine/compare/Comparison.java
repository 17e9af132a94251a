package dev.pista.engine.compare;

import dev.pista.engine.catalog.ServerInfo;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Scope;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.text.Diagnostic;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that differs between two sides. Hiding some of it needs no server. */
public final class Comparison {
    final Deltas deltas;

    /** The target as it is, before any rename. */
    final State target;

    private final Sides sides;
    private final Scope scope;
    private final List<Diagnostic> warnings;
    private @Nullable Needs needs;

    Comparison(Sides sides, Scope scope, Deltas deltas, State target, List<Diagnostic> warnings) {
        this.sides = sides;
        this.scope = scope;
        this.deltas = deltas;
        this.target = target;
        this.warnings = List.copyOf(warnings);
    }

    public Sides sides() {
        return sides;
    }

    /** With the schemas that were compared. */
    public Scope scope() {
        return scope;
    }

    /** Null for files. */
    public @Nullable ServerInfo server(boolean ofSource) {
        return (ofSource ? deltas.source : target).server();
    }

    /** What was not looked at, and what the files were warned of. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    /** The differences that are left to show. It takes time in proportion to the size of the sides. */
    public Listing list(Hiding hiding) {
        return new Listing(this, hiding);
    }

    /** Whether the scope has plans look at this aspect of an object that both sides have. */
    boolean manages(Aspect aspect, ObjectId id) {
        return switch (aspect) {
            case OWNER, GRANTS -> scope.manages(Scope.Managed.GRANTS);
            case STORAGE ->
                scope.manages(Scope.Managed.STORAGE_PARAMETERS) || (id.kind() != Kind.TABLE && id.kind() != Kind.VIEW);
            case DEFINITION, NAME, COMMENT, TABLESPACE, COLUMN_ORDER -> true;
        };
    }

    synchronized Needs needs() {
        if (needs == null) {
            needs = new Needs(deltas);
        }
        return needs;
    }

    /** Options under which a plan looks at every kind of object, and may drop any. */
    static PlanOptions everything(Scope scope, Set<PlanOptions.Switch> switches) {
        Scope all = new Scope(
                scope.schemas(),
                EnumSet.allOf(Scope.Managed.class),
                scope.include(),
                scope.exclude(),
                scope.enable(),
                scope.disable(),
                scope.skipPartitions());
        return new PlanOptions(all, EnumSet.allOf(DropKind.class), Set.of(), switches);
    }
}
