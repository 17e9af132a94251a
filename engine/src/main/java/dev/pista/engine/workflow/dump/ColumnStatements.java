package dev.pista.engine.workflow.dump;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.Clauses;
import dev.pista.engine.schema.ddl.ColumnDdl;
import dev.pista.engine.schema.ddl.TableDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What {@code CREATE TABLE} does not say about a column: its tuning, and how it departs from what it inherits. */
final class ColumnStatements {
    private final Schema schema;
    private final Set<ObjectId> apart;

    /** The defaults that are set apart from their tables are left out. */
    ColumnStatements(Schema schema, Set<ObjectId> apart) {
        this.schema = schema;
        this.apart = apart;
    }

    static String setDefault(Column column) {
        return alter(column, true, "SET DEFAULT " + column.defaultValue());
    }

    boolean hasDefaultApart(Column column) {
        return !apart.isEmpty() && apart.contains(column.id().withKind(Kind.DEFAULT));
    }

    List<String> of(Table table, Column column) {
        List<Column> inherited = schema.inParents(table, column.name());
        boolean written = column.local() && table.ofType() == null;
        List<String> statements = new ArrayList<>();
        if (!written || !inherited.isEmpty()) {
            addNullability(statements, column, inherited, written);
            addValue(statements, column, inherited, written);
        }
        addStorage(
                statements,
                column,
                inherited.isEmpty() ? Column.Tuning.DEFAULT : inherited.get(0).tuning());
        Column.Tuning tuning = column.tuning();
        if (tuning.statistics() != null) {
            statements.add(alter(column, true, "SET STATISTICS " + tuning.statistics()));
        }
        if (!tuning.options().isEmpty()) {
            statements.add(alter(column, true, "SET (" + Clauses.parameters(tuning.options()) + ")"));
        }
        if (!written && !tuning.foreignOptions().isEmpty()) {
            statements.add(alter(column, true, Clauses.foreignOptions(Options.NONE, tuning.foreignOptions())));
        }
        return statements;
    }

    private static void addNullability(
            List<String> statements, Column column, List<Column> inherited, boolean written) {
        boolean inheritsNotNull = inherited.stream().anyMatch(Column::notNull);
        if (inheritsNotNull && !column.notNull()) {
            statements.add(alter(column, false, "DROP NOT NULL"));
        } else if (column.notNull() && !inheritsNotNull && !written) {
            String name = column.notNullName();
            statements.add(
                    name == null
                            ? alter(column, false, "SET NOT NULL")
                            : TableDdl.alter(
                                    column.table(),
                                    false,
                                    "ADD CONSTRAINT " + quote(name) + " NOT NULL " + quote(column.name())));
        }
    }

    private void addValue(List<String> statements, Column column, List<Column> inherited, boolean written) {
        Column giver = inherited.stream()
                .filter(parent -> parent.defaultValue() != null)
                .findFirst()
                .orElse(null);
        if (column.value() instanceof ColumnValue.None && giver != null) {
            statements.add(alter(column, true, "DROP DEFAULT"));
        }
        if (written) {
            return;
        }
        if (column.value() instanceof ColumnValue.Identity identity) {
            statements.add(alter(column, false, "ADD " + ColumnDdl.identity(column, identity)));
        } else if (column.value() instanceof ColumnValue.Generated generated) {
            if (inherited.stream().anyMatch(parent -> !parent.value().equals(generated))) {
                statements.add(alter(column, false, "SET EXPRESSION AS (" + generated.expression() + ")"));
            }
        } else if (column.defaultValue() != null
                && !hasDefaultApart(column)
                && (giver == null || hasDefaultApart(giver) || !giver.value().equals(column.value()))) {
            statements.add(setDefault(column));
        }
    }

    private void addStorage(List<String> statements, Column column, Column.Tuning inherited) {
        Column.Tuning tuning = column.tuning();
        if (!Objects.equals(tuning.storage(), inherited.storage())) {
            String storage = tuning.storage() != null
                    ? tuning.storage()
                    : ServerFacts.NONE.types().storage(schema.baseType(column.type()));
            statements.add(alter(column, false, "SET STORAGE " + storage));
        }
        if (!Objects.equals(tuning.compression(), inherited.compression())) {
            statements.add(alter(
                    column, false, "SET COMPRESSION " + Objects.requireNonNullElse(tuning.compression(), "default")));
        }
    }

    private static String alter(Column column, boolean only, String change) {
        return TableDdl.alter(column.table(), only, "ALTER COLUMN " + quote(column.name()) + " " + change);
    }
}
