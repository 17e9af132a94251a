package dev.pista.engine.plan.locks;

import java.util.List;

/**
 * The rules for one kind of action. Each notes what the statement does in the footprint, then changes the picture as
 * the statement changes the schema.
 */
abstract class Rules {
    /** One statement being explained. */
    record Context(SimulatedSchema simulated, StatementEffects footprint, List<String> searchPath) {}

    final Context context;
    final SimulatedSchema simulated;
    final StatementEffects footprint;

    Rules(Context context) {
        this.context = context;
        simulated = context.simulated();
        footprint = context.footprint();
    }
}
