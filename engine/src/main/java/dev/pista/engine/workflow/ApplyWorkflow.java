package dev.pista.engine.workflow;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.apply.history.Recording;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.revert.WayBack;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One apply to one database, the same from the command line, the library and the window. It plans under the exclusive
 * lock, lets {@link Admission} decide whether that plan may run, runs it, and keeps the record.
 *
 * @param reviewed what the user has seen; if the database now gives another plan, nothing runs
 * @param log null to keep no record
 */
public record ApplyWorkflow(
        Target target,
        PlanSource source,
        ApplyOptions options,
        List<Hazard> refusedHazards,
        @Nullable Plan reviewed,
        @Nullable Log log) {
    /**
     * Where and how the apply is recorded.
     *
     * @param label says in History where the apply went and where it came from
     * @param part null unless it belongs to a rollout
     */
    public record Log(History history, String label, Provenance provenance, ApplyRecord.@Nullable Part part) {
        public Log(History history, String label, Provenance provenance) {
            this(history, label, provenance, null);
        }
    }

    public ApplyWorkflow {
        options = source instanceof PlanSource.Saved file
                ? options.with(file.saved().preSql())
                : options;
        refusedHazards = List.copyOf(refusedHazards);
    }

    /**
     * Blocks until the run has ended. Expected failures are in the outcome. A record that cannot be written is only a
     * warning, since a full disk here must not stand in the way of an urgent change.
     */
    public ApplyOutcome run(Cancellation cancellation, Consumer<ApplyEvent> events) {
        if (log == null) {
            return apply(cancellation, events, null);
        }
        Recording recording;
        try {
            recording = log.history().start(target, log.label(), log.provenance(), log.part());
        } catch (PistaException failure) {
            events.accept(new ApplyEvent.Warning("This run is not in History: " + failure.getMessage()));
            return apply(cancellation, events, null);
        }
        try (recording;
                WayBack wayBack =
                        new WayBack(target, recording, options, text -> events.accept(new ApplyEvent.Warning(text)))) {
            ApplyOutcome outcome = apply(cancellation, recording.andThen(events).andThen(wayBack), wayBack);
            wayBack.finish(outcome);
            recording.finish(outcome);
            recording
                    .problem()
                    .ifPresent(problem -> events.accept(
                            new ApplyEvent.Warning("History has only part of this run: " + problem.getMessage())));
            return outcome;
        }
    }

    /** Throws what would stop an apply of this plan before its first step, as far as a read-only session can tell. */
    public static void requireRunnable(
            Target target, ApplyOptions options, PlanningSession session, PlanOptions planning, Blueprint blueprint) {
        Plan plan = blueprint.plan();
        if (target.readOnly()) {
            throw new PistaException("this connection is marked read-only, so nothing can be applied through it");
        } else if (requireNonNull(session.snapshot().server()).standby()) {
            throw new PistaException(target.describe() + " is a standby: apply to the primary");
        } else if (options.transaction() == ApplyOptions.Transaction.REQUIRED
                && !plan.obstacles().isEmpty()) {
            throw new PistaException(plan.obstacles().get(0).refusal());
        }
        new Admission(target, options, List.of(), null, event -> {}, null)
                .admit(plan, session, Declarations.of(Schema.EMPTY), planning, blueprint);
    }

    private ApplyOutcome apply(Cancellation cancellation, Consumer<ApplyEvent> events, @Nullable WayBack wayBack) {
        Admission admission = new Admission(target, options, refusedHazards, reviewed, events, wayBack);
        return new Applier(target, options)
                .apply(connection -> admission.plan(source, connection), cancellation, events);
    }
}
