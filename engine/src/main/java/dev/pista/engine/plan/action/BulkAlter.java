package dev.pista.engine.plan.action;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import java.util.List;

/** Several clauses on one table in one statement. */
public record BulkAlter(Name table, List<TableClause> clauses) implements Action {
    public BulkAlter {
        clauses = List.copyOf(clauses);
    }

    @Override
    public ObjectId subject() {
        return ObjectId.of(Kind.TABLE, table);
    }

    @Override
    public String sql() {
        return clauses.stream()
                .map(TableClause::clause)
                .collect(joining(",\n  ", "ALTER TABLE " + table + "\n  ", ";"));
    }

    @Override
    public List<TableClause> parts() {
        return clauses;
    }
}
