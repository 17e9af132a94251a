package dev.pista.engine.plan.action;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.ddl.Clauses;
import dev.pista.engine.schema.ddl.ColumnDdl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clauses about one column. */
public sealed interface ColumnClause extends TableClause {
    /** The column. Only what the clause itself changes is sure to be as it will stand afterwards. */
    Column column();

    @Override
    default Name table() {
        return column().table();
    }

    @Override
    default ObjectId subject() {
        return column().id();
    }

    private static String alter(Column column, String change) {
        return "ALTER COLUMN " + quote(column.name()) + " " + change;
    }

    record AddColumn(@Override Column column, boolean serial) implements ColumnClause {
        @Override
        public String clause() {
            return "ADD COLUMN " + ColumnDdl.definition(column, serial);
        }
    }

    record DropColumn(@Override Column column, @Override boolean only) implements ColumnClause {
        @Override
        public String clause() {
            return "DROP COLUMN " + quote(column.name());
        }
    }

    /**
     * Gives the column its type and collation.
     *
     * @param from the old type, as it is named by then
     * @param casts the types that {@code using} casts the column to in turn; null if it computes anything
     * @param changesValue the condition, on a row called {@link #ROW}, for which the step's guard searches first; null if it reads no rows
     */
    record ChangeType(
            @Override Column column,
            TypeRef from,
            @Nullable Expression using,
            @Nullable List<TypeRef> casts,
            @Nullable String changesValue)
            implements ColumnClause {
        public static final String ROW = "t";

        @Override
        public String clause() {
            return alter(
                    column,
                    "SET DATA TYPE " + column.type() + Clauses.collate(column.collation())
                            + (using == null ? "" : " USING " + using));
        }
    }

    record SetDefault(@Override Column column, @Nullable Expression value) implements ColumnClause {
        @Override
        public String clause() {
            return alter(column, value == null ? "DROP DEFAULT" : "SET DEFAULT " + value);
        }
    }

    record SetNotNull(@Override Column column) implements ColumnClause {
        @Override
        public String clause() {
            return alter(column, "SET NOT NULL");
        }
    }

    /** PostgreSQL 18's way to set {@code NOT NULL} under a chosen name. */
    record AddNamedNotNull(@Override Column column, String name) implements ColumnClause {
        @Override
        public String clause() {
            return "ADD CONSTRAINT " + quote(name) + " NOT NULL " + quote(column.name());
        }
    }

    /** Checks the rows against a {@code NOT NULL} that was added {@code NOT VALID}, which PostgreSQL 18 allows. */
    record ValidateNotNull(@Override Column column, String name) implements ColumnClause {
        @Override
        public String clause() {
            return "VALIDATE CONSTRAINT " + quote(name);
        }
    }

    record DropNotNull(@Override Column column) implements ColumnClause {
        @Override
        public String clause() {
            return alter(column, "DROP NOT NULL");
        }
    }

    record AddIdentity(@Override Column column, ColumnValue.Identity identity) implements ColumnClause {
        @Override
        public String clause() {
            return alter(column, "ADD " + ColumnDdl.identity(column, identity));
        }
    }

    /** The changes are clauses such as {@code SET INCREMENT BY 5}. */
    record AlterIdentity(@Override Column column, List<String> changes) implements ColumnClause {
        @Override
        public String clause() {
            return alter(column, String.join(" ", changes));
        }
    }

    record DropIdentity(@Override Column column) implements ColumnClause {
        @Override
        public String clause() {
            return alter(column, "DROP IDENTITY IF EXISTS");
        }
    }

    record SetExpression(@Override Column column, ColumnValue.Generated generated) implements ColumnClause {
        @Override
        public String clause() {
            return alter(column, "SET EXPRESSION AS (" + generated.expression() + ")");
        }
    }

    record DropExpression(@Override Column column) implements ColumnClause {
        @Override
        public String clause() {
            return alter(column, "DROP EXPRESSION");
        }
    }

    /** Changes one setting of {@link Column.Tuning}, with a clause such as {@code SET STORAGE MAIN}. */
    record Tune(@Override Column column, Setting setting, String change) implements ColumnClause {
        public enum Setting {
            STORAGE,
            COMPRESSION,
            STATISTICS,
            OPTIONS,
            FOREIGN_OPTIONS
        }

        @Override
        public String clause() {
            return alter(column, change);
        }
    }
}
