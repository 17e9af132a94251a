package dev.pista.engine.explain;

import java.util.List;

/**
 * The rules for one kind of action. Each notes what the statement does in the footprint, then changes the picture as
 * the statement changes the schema.
 */
abstract class Rules {
    /** One statement being explained. */
    record Context(Picture picture, Footprint footprint, List<String> searchPath) {}

    final Context context;
    final Picture picture;
    final Footprint footprint;

    Rules(Context context) {
        this.context = context;
        picture = context.picture();
        footprint = context.footprint();
    }
}
