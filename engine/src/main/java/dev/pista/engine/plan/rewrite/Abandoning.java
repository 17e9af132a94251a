package dev.pista.engine.plan.rewrite;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.diff.Selection;
import dev.pista.engine.plan.Census;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import java.util.List;

/** The steps that take the helpers of unfinished rewrites away, and leave their tables as they were. */
public final class Abandoning {
    private Abandoning() {}

    public static Step step(UnfinishedRewrite rewrite) {
        Name table = rewrite.table();
        Action action = table == null
                ? new RewriteAction.Discard(rewrite.schema())
                : new RewriteAction.Abandon(table, rewrite.schema());
        return new Step(
                action,
                action.sql(),
                table == null
                        ? "Drop the helpers that an online rewrite has left"
                        : "Abandon the unfinished online rewrite of " + table,
                action.subject(),
                null,
                Step.Role.DDL,
                0,
                List.of(),
                null,
                List.of(),
                Impact.NONE,
                List.of(),
                null,
                null);
    }

    /** A plan that does nothing else, for all unfinished rewrites in the scope's schemas. */
    public static Plan plan(Snapshot snapshot, Scope scope) {
        return new Plan(
                scope.schemas(),
                scope.searchPath(),
                Census.of(new Selection(Declarations.of(Schema.EMPTY), scope).visible(snapshot.schema()), scope),
                snapshot.unfinishedRewrites(scope.schemas()).stream()
                        .map(Abandoning::step)
                        .toList(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }
}
