package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Proves a plan on an empty copy of the target's schema. The target is only read. */
public final class Rehearser {
    private final Target target;
    private final @Nullable Target scratchServer;

    private record Subject(Declarations declarations, Plan plan, TargetCopy copy) {}

    /** Without a server for the scratch database, an embedded one is started. */
    public Rehearser(Target target, @Nullable Target scratchServer) {
        this.target = target;
        this.scratchServer = scratchServer;
    }

    public Rehearsal rehearse(
            ParsedFiles files, PlanOptions options, Cancellation cancellation, Consumer<String> progress) {
        return rehearse(new DesiredSchema(files, SchemaMap.NONE), options, cancellation, progress);
    }

    /** A step that fails is part of the result. Anything that keeps the plan from being tried is a {@link PistaException}. */
    public Rehearsal rehearse(
            DesiredSchema desired, PlanOptions options, Cancellation cancellation, Consumer<String> progress) {
        try {
            progress.accept("Reading the target");
            Subject subject = read(desired, options, cancellation);
            if (subject.plan().isEmpty()) {
                return new Rehearsal(subject.plan(), List.of(), subject.plan(), List.of());
            }
            progress.accept("Creating a scratch database");
            try (ScratchDatabase scratch = ScratchDatabase.create(scratchServer, cancellation)) {
                progress.accept("Copying the schema");
                TargetCopy.Built copy =
                        subject.copy().build(scratch, subject.declarations().schema(), subject.plan(), cancellation);
                List<String> warnings = copy.warnings();
                List<Rehearsal.RehearsedStep> steps;
                try (Connection connection = Connections.open(copy.database(), false, cancellation)) {
                    steps = new PlanTrial(connection, copy.database(), scratch.isEmbedded(), cancellation)
                            .run(subject.plan(), progress);
                }
                if (steps.stream().anyMatch(step -> step.error() != null)) {
                    return new Rehearsal(subject.plan(), steps, null, warnings);
                }
                progress.accept("Planning again");
                return new Rehearsal(subject.plan(), steps, planAgain(copy, desired, options, cancellation), warnings);
            }
        } catch (SQLException e) {
            cancellation.throwIfRequested();
            throw new PistaException("failed to rehearse: " + ServerErrors.describe(e), e);
        }
    }

    private Subject read(DesiredSchema desired, PlanOptions options, Cancellation cancellation) throws SQLException {
        try (PlanningSession session = PlanningSession.open(target, options.scope(), cancellation)) {
            Declarations declarations = desired.declarations(session);
            Plan plan = session.planForApply(declarations, options);
            return new Subject(declarations, plan, new TargetCopy(session.connection(), options.scope()));
        }
    }

    /** An {@code execute} statement without a check is in every plan, so such statements do not count as left to do. */
    private static Plan planAgain(
            TargetCopy.Built copy, DesiredSchema desired, PlanOptions options, Cancellation cancellation) {
        try (PlanningSession session = PlanningSession.open(copy.database(), options.scope(), cancellation)) {
            Plan plan = session.planForApply(copy.leftOut().from(desired.declarations(session)), options);
            return plan.withSteps(plan.steps().stream()
                    .filter(step -> !step.role().isExecute())
                    .toList());
        }
    }
}
