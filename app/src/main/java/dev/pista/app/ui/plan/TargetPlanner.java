package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.review.PartialPlan;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.suggest.RenameSuggestions;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plans against one database, on a thread and a read-only connection of its own. */
final class TargetPlanner {
    private static final int PING_SECONDS = 3;

    private final ActiveTarget target;
    private final Scope scope;
    private final History history;
    private final Cancellation cancellation = new Cancellation();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Background.daemons("pista-plan"));
    private @Nullable PlanningSession session;
    private Estimates estimates;
    private Instant readAt = Instant.EPOCH;

    TargetPlanner(ActiveTarget target, Scope scope, History history) {
        this.history = history;
        estimates = Estimates.from(history);
        this.target = target;
        this.scope = scope;
    }

    boolean serves(@Nullable ActiveTarget otherTarget, Scope otherScope) {
        return target.equals(otherTarget) && scope.equals(otherScope);
    }

    /** The only thread on which the methods below, but for {@link #close}, may be called. */
    Executor thread() {
        return thread;
    }

    /** Connects if need be, and reads the catalog. */
    ServerInfo read() {
        readAt = Instant.now();
        estimates = Estimates.from(history);
        if (session != null && isAlive(session)) {
            session.refresh();
        } else {
            disconnect();
            session = PlanningSession.open(target.target(), scope, cancellation);
        }
        return requireNonNull(session.snapshot().server());
    }

    /** Throws only for a fault of the connection. What is wrong with the files is in the result. */
    PlanResult plan(PlanRequest request, DesiredSchema desired) {
        return reconnecting(open -> plan(open, request, desired));
    }

    /** Throws whatever keeps the source from being planned. */
    Planned plan(Function<PlanningSession, Declarations> source, Wishes wishes, Annotator annotator) {
        return reconnecting(open -> plan(open, source, source.apply(open), wishes, annotator));
    }

    Plan reverse(ReviewedPlan reviewed) {
        return reconnecting(
                open -> open.reverse(reviewed.source().declarations().apply(open), reviewed.options()));
    }

    /** Cancels what is running, and closes the connection soon after. */
    void close() {
        cancellation.request();
        thread.execute(this::disconnect);
        thread.shutdown();
    }

    private PlanResult plan(PlanningSession open, PlanRequest request, DesiredSchema desired) {
        Declarations declarations = desired.declarations(open);
        if (!declarations.errors().isEmpty() || !request.problems().isEmpty()) {
            return PlanResult.withoutPlan(request, declarations, List.of())
                    .withRenamesBehindErrors(open.snapshot().schema(), desired);
        }
        Planned planned;
        try {
            planned = plan(open, desired::declarations, declarations, request.wishes(), Annotator.NONE);
        } catch (PistaException refused) {
            if (refused.getCause() instanceof SQLException) {
                throw refused;
            }
            if (!request.wishes().leftOut().isEmpty()) {
                PlanResult whole = plan(
                        open,
                        new PlanRequest(
                                request.files(),
                                request.problems(),
                                request.config(),
                                request.wishes().leavingNothingOut()),
                        desired);
                if (whole.planned() == null) {
                    return whole;
                }
                // The files are not at fault.
                throw refused;
            }
            return PlanResult.withoutPlan(request, declarations, refused.diagnostics())
                    .withRenamesBehindErrors(open.snapshot().schema(), desired);
        }
        return new PlanResult(
                new Analysis(request.files(), declarations, planned.shown().warnings(), planned.shown()),
                planned,
                List.of());
    }

    private Planned plan(
            PlanningSession open,
            Function<PlanningSession, Declarations> source,
            Declarations whole,
            Wishes wishes,
            Annotator annotator) {
        PlanOptions options = wishes.allowing(consent -> true);
        PlanReview review = PlanReview.of(open, whole, options, wishes.leftOut());
        Alignment first = review.blueprint().alignment();
        PlanOptions still = wishes.allowing(consent -> consent.holdsFor(first));
        if (!still.equals(options)) {
            options = still;
            review = PlanReview.of(open, whole, options, wishes.leftOut());
        }
        Alignment alignment = review.blueprint().alignment();
        Declarations declarations = review.leftOut().isEmpty() ? whole : alignment.declared();
        Plan plan = estimates.addTo(annotator.annotate(open, review.blueprint()), target.target());
        Schema current = open.snapshot().schema();
        List<UnfinishedRewrite> unfinished =
                open.snapshot().unfinishedRewrites(options.scope().schemas());
        return new Planned(
                new ReviewedPlan(
                        target,
                        PartialPlan.source(new PlanSource.Declared(source, options), wishes.leftOut()),
                        plan,
                        declarations,
                        RenameSuggestions.find(current, declarations, plan),
                        review.leftOut()),
                review.showing(
                        wishes.oneTransaction() && plan.obstacles().isEmpty()
                                ? LockAnalyzer.asOneTransaction(plan)
                                : plan),
                Hazards.refused(plan, wishes.refusedHazards(), declarations, current)
                        .orElse(null),
                SpentDirective.find(alignment),
                unfinished.isEmpty() ? null : new Planned.Unfinished(unfinished, open.abandonRewrites(options.scope())),
                readAt);
    }

    /** A window stays open for longer than servers and firewalls keep an idle connection. */
    private <T> T reconnecting(Function<PlanningSession, T> work) {
        try {
            if (session != null) {
                return work.apply(session);
            }
        } catch (PistaException failure) {
            if (cancellation.isRequested() || isAlive(requireNonNull(session))) {
                throw failure;
            }
        }
        read();
        return work.apply(requireNonNull(session));
    }

    private static boolean isAlive(PlanningSession session) {
        try {
            return session.connection().isValid(PING_SECONDS);
        } catch (SQLException unusable) {
            return false;
        }
    }

    private void disconnect() {
        if (session != null) {
            session.close();
            session = null;
        }
    }
}
