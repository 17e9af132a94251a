package dev.pista.engine.plan.action;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.LockedBlock;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import dev.pista.engine.schema.ddl.TableDdl;
import dev.pista.engine.text.Quoting;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Statements that treat an object as a whole. */
public sealed interface ObjectAction extends Action {
    /** Creates anything but a table, domain, column, constraint or index, which have actions of their own. */
    record Create(SchemaObject object) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return object.id();
        }

        @Override
        public String sql() {
            return Ddl.create(object);
        }
    }

    /** Creates a table with some of its constraints, never a foreign key, and the sequences of its serial columns. */
    record CreateTable(Table table, List<Constraint> constraints, Set<String> serials) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return table.id();
        }

        @Override
        public String sql() {
            return TableDdl.create(table, constraints, serials);
        }
    }

    /** {@code CREATE OR REPLACE} of an existing plain view, routine, trigger or rule. */
    record Replace(SchemaObject object) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return object.id();
        }

        @Override
        public String sql() {
            return Ddl.replace(object);
        }
    }

    /**
     * An {@code ALTER} of a sequence, policy, publication, statistics object, extension, default privileges or
     * {@link Definition}. The two states say what this one statement changes.
     */
    record Alter(
            SchemaObject before,
            SchemaObject after,
            @Override String sql) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return after.id();
        }
    }

    /** Drops anything but a column, constraint or index. What hangs on it goes with it. */
    record Drop(SchemaObject object) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return object.id();
        }

        @Override
        public String sql() {
            return Ddl.drop(object);
        }
    }

    /**
     * Gives an object another name, or another schema, but not both.
     *
     * @param designation how {@code ALTER} names the object or, for a column or constraint, its parent
     */
    record Rename(ObjectId from, ObjectId to, String designation) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return to;
        }

        @Override
        public String sql() {
            if (!from.schema().equals(to.schema())) {
                return "ALTER " + designation + " SET SCHEMA " + quote(to.schema()) + ";";
            }
            String part = switch (from.kind()) {
                case COLUMN -> (designation.startsWith("TYPE ") ? "ATTRIBUTE " : "COLUMN ") + quote(from.name()) + " ";
                case CONSTRAINT, DOMAIN_CONSTRAINT -> "CONSTRAINT " + quote(from.name()) + " ";
                default -> "";
            };
            return "ALTER " + designation + " RENAME " + part + "TO " + quote(to.name()) + ";";
        }
    }

    record Comment(
            @Override ObjectId subject,
            String designation,
            @Nullable String text) implements ObjectAction {
        @Override
        public String sql() {
            return Ddl.comment(designation, text);
        }
    }

    record SetOwner(@Override ObjectId subject, String designation, String role) implements ObjectAction {
        @Override
        public String sql() {
            return PrivilegeDdl.owner(designation, role);
        }
    }

    /** A {@code GRANT} or {@code REVOKE}. The result is what others hold once all such statements on the object have run. */
    record Privileges(@Override ObjectId subject, @Override String sql, List<Grant> result) implements ObjectAction {}

    /** Fills a materialized view, with the rights of its owner. */
    record Refresh(View view) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return view.id();
        }

        @Override
        public String sql() {
            return "REFRESH MATERIALIZED VIEW " + view.name() + ";";
        }
    }

    /** Sets a routine's cost or security to what it is, which makes every session compile its body again. */
    record Recompile(Routine routine) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return routine.id();
        }

        @Override
        public String sql() {
            Routine.Traits traits = routine.traits();
            return "ALTER " + Designations.of(routine)
                    + (routine.isProcedure()
                            ? " SECURITY " + (traits.securityDefiner() ? "DEFINER" : "INVOKER")
                            : " COST "
                                    + new BigDecimal(Float.toString(traits.cost()))
                                            .stripTrailingZeros()
                                            .toPlainString())
                    + ";";
        }
    }

    /** Makes a sequence carry on where another has stopped. */
    record CarryCounter(Name from, Name to) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return ObjectId.of(Kind.SEQUENCE, to);
        }

        @Override
        public String sql() {
            return "SELECT setval(" + literal(to.sql()) + ", last_value, is_called) FROM " + from + ";";
        }
    }

    /**
     * Copies all rows of a table, and of its partitions, into a new table that takes its place.
     *
     * @param kept the columns whose values stay as they are
     * @param added the columns that have no old values, each with a default or an expression for its first ones
     * @param backfilled those of the added columns whose default is only for these rows
     */
    record MoveRows(
            Name from,
            Name to,
            List<String> kept,
            List<ColumnClause.ChangeType> converted,
            List<ColumnClause.AddColumn> added,
            Set<String> backfilled)
            implements ObjectAction {
        @Override
        public ObjectId subject() {
            return ObjectId.of(Kind.TABLE, to);
        }

        /** The columns that the statement fills, each with its value over an old row. */
        public Map<String, Expression> values() {
            Map<String, Expression> values = new LinkedHashMap<>();
            kept.forEach(name -> values.put(name, Expression.column(name)));
            for (ColumnClause.ChangeType change : converted) {
                String name = change.column().name();
                values.put(name, change.using() == null ? Expression.column(name) : change.using());
            }
            added.stream()
                    .map(ColumnClause.AddColumn::column)
                    .filter(column -> backfilled.contains(column.name()))
                    .forEach(column -> values.put(column.name(), requireNonNull(column.defaultValue())));
            return values;
        }

        @Override
        public String sql() {
            Map<String, Expression> values = values();
            String columns = values.isEmpty()
                    ? ""
                    : " (" + Quoting.quoteAll(List.copyOf(values.keySet())) + ") OVERRIDING SYSTEM VALUE";
            return "INSERT INTO " + to + columns + "\nSELECT "
                    + values.values().stream().map(Expression::sql).collect(joining(", ")) + " FROM " + from + ";";
        }
    }

    /**
     * Drops the check that {@code DETACH PARTITION ... CONCURRENTLY} adds. The server chooses its name, and adds none if
     * another check implies the bound.
     *
     * @param kept the names of the table's constraints before the detach
     */
    record DropBoundCheck(Name table, List<String> kept) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return ObjectId.of(Kind.TABLE, table);
        }

        @Override
        public String sql() {
            String names = kept.stream().map(Quoting::literal).collect(joining(", "));
            return new LockedBlock(table)
                    .declare("pista_check name")
                    .readingAllRows(
                            false,
                            "SELECT conname INTO pista_check FROM pg_constraint WHERE conrelid = "
                                    + literal(table.sql())
                                    + "::regclass\n    AND contype = 'c' AND conname ~ '_check[0-9]*$' AND conname <> ALL (ARRAY["
                                    + names
                                    + "]::name[])\n    ORDER BY oid DESC LIMIT 1;\n  IF FOUND THEN EXECUTE "
                                    + literal("ALTER TABLE " + table + " DROP CONSTRAINT ")
                                    + " || quote_ident(pista_check); END IF;")
                    .sql();
        }
    }

    record Analyze(Name table) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return ObjectId.of(Kind.TABLE, table);
        }

        @Override
        public String sql() {
            return "ANALYZE " + table + ";";
        }
    }

    /** Makes a new sequence carry on after the furthest value that a column holds within its range, in rows that forced row security hides too. */
    record CountPastRows(Column column, Name sequence, SequenceOptions options, boolean forcedRowSecurity)
            implements ObjectAction {
        @Override
        public ObjectId subject() {
            return column.id();
        }

        @Override
        public String sql() {
            String name = quote(column.name());
            boolean rising = options.increment() > 0;
            String query = "setval(" + literal(sequence.sql()) + ", " + (rising ? "max(" : "min(") + name + ")) FROM "
                    + column.table() + " WHERE " + name + " BETWEEN " + (rising ? options.start() : options.min())
                    + " AND "
                    + (rising ? options.max() : options.start()) + ";";
            return forcedRowSecurity
                    ? new LockedBlock(column.table())
                            .readingAllRows(true, "PERFORM " + query)
                            .sql()
                    : "SELECT " + query;
        }
    }

    /** Changes how a view, plain or materialized, is stored or checked; the clause is that of a table. */
    record AlterView(View view, TableClause change) implements ObjectAction {
        @Override
        public ObjectId subject() {
            return view.id();
        }

        @Override
        public String sql() {
            return "ALTER " + Designations.of(view) + " " + change.clause() + ";";
        }
    }
}
