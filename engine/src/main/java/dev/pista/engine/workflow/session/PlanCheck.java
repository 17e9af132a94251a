package dev.pista.engine.workflow.session;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.spelling.Speller;
import dev.pista.engine.diff.spelling.StatementCheck;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Refuses a plan that holds a declaration which cannot run. */
final class PlanCheck {
    private final StatementCheck check;
    private final Schema database;

    PlanCheck(Connection connection, Snapshot snapshot, Surroundings surroundings) {
        check = new StatementCheck(connection, surroundings);
        database = snapshot.schema();
    }

    void require(Blueprint blueprint, PlanOptions options) {
        Alignment alignment = blueprint.alignment();
        Declarations declared = alignment.declared();
        // A change that waits for consent counts too, or a broken view would show only as a drop that was skipped.
        Map<ObjectId, StatementCheck.Change> changes = new LinkedHashMap<>();
        for (List<Difference> differences : List.of(alignment.differences(), blueprint.carriedOut())) {
            for (Difference difference : differences) {
                SchemaObject after =
                        difference.after() == null ? null : declared.schema().get(difference.id());
                if (after != null) {
                    changes.putIfAbsent(difference.id(), new StatementCheck.Change(difference.before(), after));
                }
            }
        }
        if (declared.unread().stream().anyMatch(statement -> statement.form() == UnreadStatement.Form.GENERATOR)) {
            // What psql would generate may create anything.
            return;
        }
        List<Diagnostic> errors = check.errors(
                List.copyOf(changes.values()),
                declared,
                new Speller.Context(database, alignment.future(), alignment.renames()),
                options.scope().searchPath(),
                Stream.concat(
                                declared.executes().stream().map(ExecuteStatement::sql),
                                declared.unread().stream().map(UnreadStatement::text))
                        .toList());
        if (!errors.isEmpty()) {
            throw new PistaException(errors).withWarnings(blueprint.plan().warnings());
        }
    }
}
