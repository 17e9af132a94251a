package dev.pista.engine.plan;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Scope;
import java.util.Set;

/**
 * How to plan.
 *
 * @param allowedDrops kinds of object that may be dropped
 * @param allowedObjects single drops that are allowed too, each for one kind of loss
 * @param leftAlone owners or grants, to be treated as not managed even though the scope manages privileges
 */
public record PlanOptions(
        Scope scope,
        Set<DropKind> allowedDrops,
        Set<Allowed> allowedObjects,
        Set<Switch> switches,
        Set<Aspect> leftAlone) {
    /** The kind and subject of a {@link SkippedDrop}. Leave to rebuild a view is no leave to weaken it. */
    public record Allowed(DropKind kind, ObjectId subject) {}

    /** Each is the flag of the same name. */
    public enum Switch {
        FORCE_INDEX_CONCURRENTLY,
        DISABLE_INDEX_CONCURRENTLY,
        NOT_NULL_VIA_CHECK,
        ONLINE,
        BULK_ALTER,
        ASSUME_VALIDATED,
        IGNORE_PRIVILEGES
    }

    public PlanOptions {
        allowedDrops = Set.copyOf(allowedDrops);
        allowedObjects = Set.copyOf(allowedObjects);
        switches = Set.copyOf(switches);
        leftAlone = Set.copyOf(leftAlone);
    }

    public PlanOptions(Scope scope, Set<DropKind> allowedDrops, Set<Allowed> allowedObjects, Set<Switch> switches) {
        this(scope, allowedDrops, allowedObjects, switches, Set.of());
    }

    /** No drops and no switches. */
    public static PlanOptions of(Scope scope) {
        return new PlanOptions(scope, Set.of(), Set.of(), Set.of());
    }

    /** Whether all owners, or all grants, are made as declared. */
    public boolean manages(Aspect privileges) {
        return scope.manages(Scope.Managed.GRANTS) && !leftAlone.contains(privileges);
    }

    public boolean has(Switch wanted) {
        return switches.contains(wanted);
    }

    public boolean allows(DropKind kind, ObjectId subject) {
        return allowedDrops.contains(kind) || allowedObjects.contains(new Allowed(kind, subject));
    }
}
