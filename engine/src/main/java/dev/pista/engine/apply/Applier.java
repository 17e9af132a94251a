package dev.pista.engine.apply;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import java.sql.Connection;
import java.util.function.Consumer;
import java.util.function.Function;

/** Brings a database to a plan's end state. */
public final class Applier {
    private final Target target;
    private final ApplyOptions options;

    public Applier(Target target, ApplyOptions options) {
        this.target = target;
        this.options = options;
    }

    /**
     * Connects, takes the exclusive lock, plans and runs. It blocks until the server has finished or confirmed a cancel.
     * Expected failures, the planner's included, are in the outcome and are not thrown.
     *
     * @param planner called once, on the working connection, when the lock is held
     */
    public ApplyOutcome apply(
            Function<Connection, Plan> planner, Cancellation cancellation, Consumer<ApplyEvent> events) {
        return new ApplyRun(target, options, cancellation, new Ledger(events)).run(planner);
    }
}
