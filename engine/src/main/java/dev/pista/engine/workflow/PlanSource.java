package dev.pista.engine.workflow;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.workflow.preflight.Preflight;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.saved.SavedPlan;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where an apply gets its plan from, once it holds the exclusive lock. */
public sealed interface PlanSource {
    /** Declarations may depend on the database, as those of files and of a sync do. */
    record Declared(Function<PlanningSession, Declarations> declarations, PlanOptions options) implements PlanSource {
        @Override
        public Optional<PreflightReport> preflight(Target target, Cancellation cancellation) {
            try (PlanningSession session = PlanningSession.open(target, options.scope(), cancellation)) {
                return Optional.of(Preflight.check(session, declarations.apply(session), options, null, cancellation));
            }
        }
    }

    /**
     * A plan from a file, which runs with its own pre-SQL.
     *
     * @param twin declarations that gave the same plan. Only they allow a preflight, an ownership check and a reverse plan
     */
    record Saved(
            SavedPlan saved,
            String file,
            OnDrift onDrift,
            @Nullable Declared twin) implements PlanSource {
        @Override
        public Optional<PreflightReport> preflight(Target target, Cancellation cancellation) {
            return twin == null ? Optional.empty() : twin.preflight(target, cancellation);
        }
    }

    /** Takes away the helpers of the unfinished online rewrites in the scope's schemas. */
    record AbandonRewrites(Scope scope) implements PlanSource {
        @Override
        public Optional<PreflightReport> preflight(Target target, Cancellation cancellation) {
            return Optional.empty();
        }
    }

    /** What to do with a saved plan whose database has changed. */
    enum OnDrift {
        REFUSE,
        /** The refusal names {@code --force}. */
        OFFER_FORCE,
        APPLY
    }

    /** Whether the plan is made with {@code --online}. */
    default boolean isOnline() {
        return this instanceof Saved file
                ? file.saved().online()
                : this instanceof Declared declared && declared.options().has(PlanOptions.Switch.ONLINE);
    }

    /** What stands in the plan's way now, if this source can tell. It waits for the database. */
    Optional<PreflightReport> preflight(Target target, Cancellation cancellation);
}
