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
import dev.pista.engine.workflow.workload.Workload;
import dev.pista.engine.workflow.workload.WorkloadReport;
import dev.pista.engine.workflow.workload.WorkloadTrial;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Proves a plan on an empty copy of the target's schema. The target is only read. */
public final class Rehearser {
    private final Target target;
    private final @Nullable Target scratchServer;
    private final boolean checksWorkload;

    private record Subject(
            Declarations declarations,
            Plan plan,
            TargetCopy copy,
            @Nullable Workload workload) {}

    /**
     * Without a server for the scratch database, an embedded one is started.
     *
     * @param checksWorkload whether to prepare the queries that the target has recorded, before and after the plan
     */
    public Rehearser(Target target, @Nullable Target scratchServer, boolean checksWorkload) {
        this.target = target;
        this.scratchServer = scratchServer;
        this.checksWorkload = checksWorkload;
    }

    public Rehearsal rehearse(
            ParsedFiles files, PlanOptions options, Cancellation cancellation, Consumer<String> progress) {
        return rehearse(new DesiredSchema(files, SchemaMap.NONE), options, cancellation, progress);
    }

    public Rehearsal rehearse(
            DesiredSchema desired, PlanOptions options, Cancellation cancellation, Consumer<String> progress) {
        return rehearse(desired::declarations, options, cancellation, progress);
    }

    /** A step that fails is part of the result. Anything that keeps the plan from being tried is a {@link PistaException}. */
    public Rehearsal rehearse(
            Function<PlanningSession, Declarations> desired,
            PlanOptions options,
            Cancellation cancellation,
            Consumer<String> progress) {
        try {
            progress.accept("Reading the target");
            Subject subject = read(desired, options, cancellation);
            Workload workload = subject.workload();
            if (subject.plan().isEmpty()) {
                return new Rehearsal(
                        subject.plan(),
                        List.of(),
                        subject.plan(),
                        List.of(),
                        workload == null ? null : WorkloadReport.untried(workload));
            }
            progress.accept("Creating a scratch database");
            try (ScratchDatabase scratch = ScratchDatabase.create(scratchServer, cancellation)) {
                progress.accept("Copying the schema");
                TargetCopy.Built copy =
                        subject.copy().build(scratch, subject.declarations().schema(), subject.plan(), cancellation);
                List<String> warnings = copy.warnings();
                List<Rehearsal.RehearsedStep> steps;
                WorkloadReport report;
                try (Connection connection = Connections.open(copy.database(), false, cancellation);
                        WorkloadTrial queries = workload == null
                                ? null
                                : WorkloadTrial.start(
                                        workload,
                                        copy.database(),
                                        options.scope().searchPath(),
                                        cancellation,
                                        progress)) {
                    steps = new PlanTrial(connection, copy.database(), scratch.isEmbedded(), cancellation)
                            .run(subject.plan(), queries, progress);
                    if (steps.stream().anyMatch(step -> step.error() != null)) {
                        return new Rehearsal(subject.plan(), steps, null, warnings, null);
                    }
                    report = queries == null ? null : queries.finish();
                }
                progress.accept("Planning again");
                return new Rehearsal(
                        subject.plan(), steps, planAgain(copy, desired, options, cancellation), warnings, report);
            }
        } catch (SQLException e) {
            cancellation.throwIfRequested();
            throw new PistaException("failed to rehearse: " + ServerErrors.describe(e), e);
        }
    }

    private Subject read(
            Function<PlanningSession, Declarations> desired, PlanOptions options, Cancellation cancellation)
            throws SQLException {
        try (PlanningSession session = PlanningSession.open(target, options.scope(), cancellation)) {
            // First, since the server records the queries of planning too.
            Workload workload = checksWorkload ? Workload.read(session.connection()) : null;
            Declarations declarations = desired.apply(session);
            Plan plan = session.planForApply(declarations, options);
            return new Subject(declarations, plan, new TargetCopy(session.connection(), options.scope()), workload);
        }
    }

    /** An {@code execute} statement without a check is in every plan, so such statements do not count as left to do. */
    private static Plan planAgain(
            TargetCopy.Built copy,
            Function<PlanningSession, Declarations> desired,
            PlanOptions options,
            Cancellation cancellation) {
        try (PlanningSession session = PlanningSession.open(copy.database(), options.scope(), cancellation)) {
            Plan plan = session.planForApply(copy.leftOut().from(desired.apply(session)), options);
            return plan.withSteps(plan.steps().stream()
                    .filter(step -> !step.role().isExecute())
                    .toList());
        }
    }
}
