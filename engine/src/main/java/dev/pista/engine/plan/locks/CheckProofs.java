package dev.pista.engine.plan.locks;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;

/** What follows from the valid checks of a table, by the rules of the server's own prover. */
public final class CheckProofs {
    private CheckProofs() {}

    public static boolean proves(Snapshot snapshot, ServerFacts server, Name table, Expression condition) {
        SimulatedSchema simulated = new SimulatedSchema(snapshot, server);
        SimulatedRelation relation = simulated.relation(table);
        return new Prover(simulated, relation).proves(Conditions.parse(condition, relation::hasTimeZone));
    }
}
