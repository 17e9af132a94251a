package dev.pista.engine.workflow;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.PlanChangedException;
import dev.pista.engine.apply.Review;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.locks.BlockingSteps;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.preflight.Preflight;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.revert.WayBack;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the plan of an apply, and throws if it may not run: for drift, a changed plan, a hazard, a step that an online
 * plan should not have, or missing ownership. */
record Admission(
        Target target,
        ApplyOptions options,
        List<Hazard> refusedHazards,
        @Nullable Plan reviewed,
        Consumer<ApplyEvent> events,
        @Nullable WayBack wayBack) {
    private static final int MOST_DIFFERENCES_SHOWN = 10;

    Plan plan(PlanSource source, Connection connection) {
        if (source instanceof PlanSource.AbandonRewrites abandon) {
            try (PlanningSession session = PlanningSession.on(connection, abandon.scope())) {
                Plan plan = session.abandonRewrites(abandon.scope());
                events.accept(new ApplyEvent.PlanMade(plan, false));
                return plan;
            }
        }
        return source instanceof PlanSource.Saved saved
                ? fromFile(saved, connection)
                : fromDeclarations((PlanSource.Declared) source, connection);
    }

    private Plan fromDeclarations(PlanSource.Declared source, Connection connection) {
        try (PlanningSession session =
                PlanningSession.on(connection, source.options().scope())) {
            Declarations declared = source.declarations().apply(session);
            Blueprint shown = session.blueprint(declared, source.options());
            // A review leaves out an execute statement whose check is false, but earlier steps may make it true.
            Plan plan = declared.executes().stream().anyMatch(execute -> execute.check() != null)
                    ? session.planForApply(declared, source.options())
                    : shown.plan();
            events.accept(new ApplyEvent.PlanMade(plan, false));
            if (reviewed != null && !Review.same(reviewed, shown.plan())) {
                throw new PlanChangedException(shown.plan());
            }
            admit(plan, session, declared, source.options(), shown);
            return plan;
        }
    }

    private Plan fromFile(PlanSource.Saved source, Connection connection) {
        Plan plan = source.saved().plan();
        List<String> drift = source.saved().drift(connection, source.file());
        if (!drift.isEmpty() && source.onDrift() != PlanSource.OnDrift.APPLY) {
            throw drifted(source, drift);
        }
        events.accept(new ApplyEvent.PlanMade(plan, !drift.isEmpty()));
        PlanSource.Declared twin = source.twin();
        if (twin != null) {
            try (PlanningSession session =
                    PlanningSession.on(connection, twin.options().scope())) {
                Declarations declared = twin.declarations().apply(session);
                Blueprint blueprint = session.blueprint(declared, twin.options());
                if (Review.same(plan, blueprint.plan())) {
                    admit(plan, session, declared, twin.options(), blueprint);
                    return plan;
                }
            }
        }
        refuseHazards(plan, Declarations.of(Schema.EMPTY), Schema.EMPTY);
        if (source.isOnline()) {
            try (PlanningSession session =
                    PlanningSession.on(connection, source.saved().scope())) {
                refuseBlocking(plan, session);
            }
        }
        if (wayBack != null) {
            wayBack.prepare(plan, connection);
        }
        return plan;
    }

    void admit(Plan plan, PlanningSession session, Declarations declared, PlanOptions planning, Blueprint blueprint) {
        refuseHazards(plan, declared, session.snapshot().schema());
        if (planning.has(PlanOptions.Switch.ONLINE)) {
            refuseBlocking(plan, session);
        }
        if (blueprint.plan().actions().isEmpty()) {
            return;
        }
        // The user's own SQL may take on another role.
        if (options.preSql().before(plan).isEmpty() && plan.steps().get(0).role() != Step.Role.EXECUTE_FIRST) {
            requireOwnership(Preflight.notOwned(session, blueprint));
        }
        if (wayBack != null) {
            wayBack.prepare(plan, session, declared, planning);
        }
    }

    private void refuseHazards(Plan plan, Declarations declared, Schema current) {
        Hazards.refused(plan, refusedHazards, declared, current).ifPresent(refusal -> {
            throw RefusedException.listing(plan, refusal);
        });
    }

    /** Whoever asks for an online plan expects that clients keep working. An empty table is read at once. */
    private void refuseBlocking(Plan plan, PlanningSession session) {
        boolean whole = options.transaction() != ApplyOptions.Transaction.PER_STATEMENT
                && plan.obstacles().isEmpty();
        List<String> blocking = options.allowBlocking()
                ? List.of()
                : BlockingSteps.describe(whole ? LockAnalyzer.asOneTransaction(plan) : plan, session.facts());
        if (!blocking.isEmpty()) {
            throw new RefusedException(
                    "this plan cannot be applied online, so nothing was run:\n  " + String.join("\n  ", blocking)
                            + "\nTo run it anyway, pass --allow-blocking or tick that apply option. pista plan --online --explain says why a step blocks.");
        }
    }

    /** Stops a run that would fail halfway. */
    private void requireOwnership(List<PreflightReport.NotOwned> notOwned) {
        if (!notOwned.isEmpty()) {
            throw new PistaException(notOwned.stream()
                    .map(object -> object.object() + ", which belongs to " + object.owner())
                    .collect(joining(
                            "; ",
                            target.user() + " does not own ",
                            ". Connect as the owner, or put SET ROLE in the pre-SQL.")));
        }
    }

    private static PistaException drifted(PlanSource.Saved source, List<String> drift) {
        int more = drift.size() - MOST_DIFFERENCES_SHOWN;
        return new PistaException("the database has drifted since plan file " + source.file()
                + " was written: run plan again"
                + (source.onDrift() == PlanSource.OnDrift.OFFER_FORCE ? ", or pass --force to apply it as it is" : "")
                + drift.stream().limit(MOST_DIFFERENCES_SHOWN).collect(joining("\n  ", "\n  ", ""))
                + (more > 0 ? "\n  and " + more + " more" : ""));
    }
}
