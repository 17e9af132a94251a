package dev.pista.engine.workflow.compare;

import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.mapping.SchemaMap;
import java.util.EnumSet;
import java.util.List;

/**
 * What to compare. The target is what would change to match the source, and everything is called by its names.
 *
 * @param scope without schemas, it takes all that either side has
 * @param pairs from a schema of the source to the one of the target that it is compared with
 */
public record Sides(Side source, Side target, Scope scope, SchemaMap pairs) {
    /** Everything in two databases. Where files take part, what their project manages, so that its plans agree. */
    public static Sides of(Side source, Side target, SchemaMap pairs) {
        Scope scope = Scope.of(List.of(), EnumSet.allOf(Scope.Managed.class));
        if (target instanceof Side.Files files) {
            scope = files.config().scope();
        } else if (source instanceof Side.Files files) {
            scope = pairs.applyTo(files.config().scope());
        }
        return new Sides(source, target, scope, pairs);
    }
}
