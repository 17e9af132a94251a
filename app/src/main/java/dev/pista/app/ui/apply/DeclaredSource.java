package dev.pista.app.ui.apply;

import dev.pista.engine.connect.Cancellation;
import dev.pista.engine.connect.Target;
import dev.pista.engine.model.Declarations;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.planner.Blueprint;
import dev.pista.engine.preflight.Preflight;
import dev.pista.engine.preflight.PreflightReport;
import dev.pista.engine.session.PlanningSession;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plans toward declarations. An {@code execute} statement whose check is false now stays out, as it did in the review:
 * if the run makes its check true, the next plan shows it.
 */
record DeclaredSource(Function<PlanningSession, Declarations> declarations, PlanOptions options) implements PlanSource {

    @Override
    public Fresh plan(Connection connection, Cancellation cancellation) {
        try (PlanningSession session = PlanningSession.on(connection, options.scope())) {
            Declarations declared = declarations.apply(session);
            Blueprint blueprint = session.blueprint(declared, options);
            PreflightReport report = Preflight.check(session, blueprint, null, cancellation);
            return new Fresh(blueprint.plan(), reverse(session, declared), report.notOwned());
        }
    }

    @Override
    public Optional<PreflightReport> preflight(Target target, Cancellation cancellation) {
        try (PlanningSession session = PlanningSession.open(target, options.scope(), cancellation)) {
            return Optional.of(Preflight.check(session, declarations.apply(session), options, null, cancellation));
        }
    }

    /** A change that cannot be undone may still be made; History then says that it has no reverse. */
    private @Nullable Plan reverse(PlanningSession session, Declarations declared) {
        try {
            return session.reverse(declared, options);
        } catch (PistaException irreversible) {
            return null;
        }
    }
}
