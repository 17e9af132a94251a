package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.suggest.Consent;
import dev.pista.engine.workflow.suggest.RenameSuggestions;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Plans against one database, on a thread and a read-only connection of its own. */
final class TargetPlanner {
    private static final int PING_SECONDS = 3;

    private final ActiveTarget target;
    private final Scope scope;
    private final Cancellation cancellation = new Cancellation();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Background.daemons("pista-plan"));
    private @Nullable PlanningSession session;

    TargetPlanner(ActiveTarget target, Scope scope) {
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

    Plan reverse(ReviewedPlan reviewed) {
        return reconnecting(open -> open.reverse(reviewed.desired().declarations(open), reviewed.options()));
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
        PlanOptions options = allowing(request, consent -> true);
        Blueprint blueprint;
        try {
            blueprint = open.blueprint(declarations, options);
            Alignment alignment = blueprint.alignment();
            PlanOptions still = allowing(request, consent -> consent.holdsFor(alignment));
            if (!still.equals(options)) {
                options = still;
                blueprint = open.blueprint(declarations, options);
            }
        } catch (PistaException refused) {
            if (refused.getCause() instanceof SQLException) {
                throw refused;
            }
            return PlanResult.withoutPlan(request, declarations, refused.diagnostics())
                    .withRenamesBehindErrors(open.snapshot().schema(), desired);
        }
        Plan plan = blueprint.plan();
        Schema current = open.snapshot().schema();
        Plan shown =
                request.oneTransaction() && plan.obstacles().isEmpty() ? LockAnalyzer.asOneTransaction(plan) : plan;
        PlanResult.Review review = new PlanResult.Review(
                new ReviewedPlan(
                        target,
                        desired.parsed(),
                        request.config(),
                        options,
                        plan,
                        declarations,
                        RenameSuggestions.find(current, declarations, plan)),
                shown,
                Hazards.refused(plan, request.config().refusedHazards(), declarations, current)
                        .orElse(null),
                blueprint.alignment(),
                SpentDirective.find(blueprint.alignment()));
        return new PlanResult(new Analysis(request.files(), declarations, plan.warnings(), shown), review, List.of());
    }

    private static PlanOptions allowing(PlanRequest request, Predicate<Consent> holds) {
        PlanOptions options = request.options();
        Set<PlanOptions.Allowed> objects = request.consents().stream()
                .filter(holds)
                .map(consent -> new PlanOptions.Allowed(consent.kind(), consent.subject()))
                .collect(toSet());
        return new PlanOptions(options.scope(), options.allowedDrops(), objects, options.switches());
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
