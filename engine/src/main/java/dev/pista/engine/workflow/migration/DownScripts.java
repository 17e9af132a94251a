package dev.pista.engine.workflow.migration;

import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.plan.steps.PlanStages;
import dev.pista.engine.plan.steps.Reversal;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The way back from each migration of an export. Where one change spans several of them, such as a constraint that is
 * added in one and validated in the next, the first of them undoes it and the others only say so.
 */
final class DownScripts {
    private final PlanningSession session;
    private final ScriptWriter writer;
    private final PlanOptions options;
    private final PreSql preSql;
    private final Consumer<String> warnings;

    DownScripts(
            PlanningSession session,
            ScriptWriter writer,
            PlanOptions options,
            PreSql preSql,
            Consumer<String> warnings) {
        this.session = session;
        this.writer = writer;
        this.options = options;
        this.preSql = preSql;
        this.warnings = warnings;
    }

    /** One for each part. */
    List<MigrationScript> of(Blueprint forward, List<MigrationSteps> parts, List<Version> versions) {
        PlanStages stages = new PlanStages(session.snapshot(), forward, options.scope());
        List<MigrationScript> scripts = new ArrayList<>();
        for (int first = 0, last = 0; first < parts.size(); first = ++last) {
            while (!stages.endsAt(parts.get(last).end())) {
                last++;
            }
            String version = versions.get(first).text();
            scripts.add(undo(stages, parts.get(first), parts.get(last), version));
            if (last > first) {
                warnings.accept("versions " + version + " to "
                        + versions.get(last).text() + " can only be rolled back together: the down script of " + version
                        + " undoes all of them");
            }
            for (int later = first; later < last; later++) {
                scripts.add(MigrationScript.raising(
                        "WARNING",
                        "Nothing was undone yet. Roll back to before version " + version
                                + ", which undoes this migration too."));
            }
        }
        return scripts;
    }

    private MigrationScript undo(PlanStages stages, MigrationSteps first, MigrationSteps last, String version) {
        try {
            Reversal reversal = stages.reversal(first.start(), last.end());
            Plan back = explained(reversal, Set.of());
            if (!first.transactional() && back.steps().size() == 1) {
                // An index that came or went without blocking writes should do so again.
                Plan concurrent = explained(reversal, Set.of(PlanOptions.Switch.FORCE_INDEX_CONCURRENTLY));
                if (concurrent.steps().size() == 1) {
                    return writer.write(
                            concurrent, MigrationSteps.of(concurrent).get(0), preSql);
                }
            }
            Optional<String> obstacle = MigrationSteps.obstacle(back);
            if (obstacle.isPresent()) {
                throw new PistaException("the way back contains " + obstacle.get());
            }
            List<String> remarks =
                    back.warnings().stream().map(Diagnostic::message).distinct().toList();
            remarks.forEach(remark -> warnings.accept("version " + version + ": " + remark));
            if (back.isEmpty()) {
                return MigrationScript.raising(
                        "WARNING", "Version " + version + " has no change to the schema to undo.");
            }
            return writer.write(back, MigrationSteps.whole(back), preSql);
        } catch (PistaException failure) {
            if (failure instanceof CancelledException || failure.getCause() instanceof SQLException) {
                throw failure;
            }
            warnings.accept(
                    "the down script of version " + version + " only raises an error, because " + failure.getMessage());
            return MigrationScript.raising(
                    "EXCEPTION", "Version " + version + " cannot be rolled back: " + failure.getMessage());
        }
    }

    private Plan explained(Reversal reversal, Set<PlanOptions.Switch> switches) {
        return LockAnalyzer.explain(
                reversal.blueprint(session.facts(), options, switches).plan(), reversal.start(), session.facts());
    }
}
