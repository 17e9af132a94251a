package dev.pista.engine.apply;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.rewrite.Abandoning;
import dev.pista.engine.plan.rewrite.Helpers;
import dev.pista.engine.text.PistaException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What becomes of the helpers when an apply stops during an online rewrite: they stay, unless the rewrite cannot succeed. */
final class StoppedRewrites {
    private final WorkingSession session;
    private final ApplyOptions options;
    private final Cancellation cancellation;

    StoppedRewrites(WorkingSession session, ApplyOptions options, Cancellation cancellation) {
        this.session = session;
        this.options = options;
        this.cancellation = cancellation;
    }

    /** Returns sentences about what is left. */
    List<String> settle(Plan plan, List<StepResult> results, PistaException failure) {
        int stopped = IntStream.range(0, results.size())
                .filter(index -> results.get(index).status() != StepResult.Status.COMMITTED
                        && results.get(index).status() != StepResult.Status.SKIPPED)
                .findFirst()
                .orElse(-1);
        Rewrite.Part part = stopped < 0 ? null : plan.steps().get(stopped).rewrite();
        if (part == null || part.phase() == Rewrite.Phase.VALIDATE) {
            return List.of();
        }
        List<String> sentences = new ArrayList<>();
        for (Rewrite.Copy copy : part.rewrite().copies()) {
            if (!mayExist(copy)) {
                continue;
            }
            sentences.add(
                    isHopeless(failure) && abandon(plan, copy)
                            ? "the online rewrite of " + copy.table() + " was abandoned, and the table is as it was"
                            : "the online rewrite of " + copy.table()
                                    + " is unfinished: apply again to go on with it, or apply the old schema to abandon it");
        }
        return sentences;
    }

    /** A row that does not fit the new table shows as a data exception or a violated constraint, as when an index is built. */
    private static boolean isHopeless(PistaException failure) {
        return failure.getCause() instanceof SQLException cause
                && String.valueOf(cause.getSQLState()).matches("22.*|23.*|" + Helpers.FAILED);
    }

    private boolean mayExist(Rewrite.Copy copy) {
        try {
            return session.isTrue("SELECT pg_catalog.to_regnamespace(" + literal(copy.schema()) + ") IS NOT NULL");
        } catch (SQLException lost) {
            return true;
        }
    }

    private boolean abandon(Plan plan, Rewrite.Copy copy) {
        Effect lock = new Effect(copy.table(), LockMode.ACCESS_EXCLUSIVE, Work.NONE, null, 0, 0, 0);
        Plan cleanUp = plan.withSteps(List.of(Abandoning.step(new UnfinishedRewrite(copy.schema(), copy.table(), false))
                .withImpact(new Impact(List.of(lock), List.of(), List.of()))));
        Ledger unheard = new Ledger(event -> {});
        unheard.expect(cleanUp);
        try {
            new StepRunner(session, new LockReferee(session), cleanUp, options.with(PreSql.NONE), unheard, cancellation)
                    .run();
            return true;
        } catch (PistaException stillLocked) {
            return false;
        }
    }
}
