package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;
import static dev.pista.engine.text.Quoting.quoteAll;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.IndexShape;
import java.util.List;
import java.util.stream.IntStream;

/** A table constraint, as {@code CREATE TABLE} and {@code ADD} take it. */
public final class ConstraintDdl {
    private ConstraintDdl() {}

    public static String definition(Constraint constraint) {
        return "CONSTRAINT " + quote(constraint.name()) + " " + body(constraint.body()) + attributes(constraint);
    }

    /** Without its name, and without {@code NOT VALID}. */
    public static String unnamed(Constraint constraint) {
        return body(constraint.body()) + attributes(constraint.withValid(true));
    }

    /** A key that takes over an existing index. */
    public static String usingIndex(Constraint key, String index) {
        return "CONSTRAINT " + quote(key.name()) + " " + keyword((Constraint.Key) key.body()) + " USING INDEX "
                + quote(index) + attributes(key);
    }

    private static String attributes(Constraint constraint) {
        return (constraint.deferral() == Deferral.NOT_DEFERRABLE
                        ? ""
                        : " " + constraint.deferral().sql())
                + (!constraint.enforced() ? " NOT ENFORCED" : constraint.valid() ? "" : " NOT VALID");
    }

    private static String body(Constraint.Body body) {
        if (body instanceof Constraint.Check check) {
            return "CHECK (" + check.expression() + ")" + (check.noInherit() ? " NO INHERIT" : "");
        }
        if (body instanceof Constraint.Key key) {
            return keyword(key) + (key.index().nullsNotDistinct() ? " NULLS NOT DISTINCT" : "") + " ("
                    + quoteAll(key.columns()) + (key.withoutOverlaps() ? " WITHOUT OVERLAPS)" : ")")
                    + indexClauses(key.index());
        }
        return body instanceof Constraint.Exclusion exclusion
                ? exclusion(exclusion)
                : foreignKey((Constraint.ForeignKey) body);
    }

    private static String keyword(Constraint.Key key) {
        return key.primary() ? "PRIMARY KEY" : "UNIQUE";
    }

    private static String exclusion(Constraint.Exclusion exclusion) {
        IndexShape index = exclusion.index();
        String elements = IntStream.range(0, index.keys().size())
                .mapToObj(i -> IndexDdl.key(index.keys().get(i)) + " WITH "
                        + exclusion.operators().get(i))
                .collect(joining(", "));
        return "EXCLUDE USING " + quote(index.method()) + " (" + elements + ")" + indexClauses(index)
                + (index.predicate() == null ? "" : " WHERE (" + index.predicate() + ")");
    }

    private static String indexClauses(IndexShape index) {
        return Clauses.names(" INCLUDE ", index.include())
                + Clauses.with(" ", index.parameters())
                + Clauses.named(" USING INDEX TABLESPACE", index.tablespace());
    }

    private static String foreignKey(Constraint.ForeignKey key) {
        return "FOREIGN KEY " + columns(key.columns(), key.period()) + " REFERENCES " + key.target()
                + columns(key.targetColumns(), key.period())
                + (key.matchFull() ? " MATCH FULL" : "") + reaction(" ON UPDATE ", key.onUpdate())
                + reaction(" ON DELETE ", key.onDelete())
                + Clauses.names(" ", key.deleteColumns());
    }

    private static String columns(List<String> columns, boolean period) {
        if (!period || columns.isEmpty()) {
            return Clauses.names("", columns);
        }
        int last = columns.size() - 1;
        return "(" + quoteAll(columns.subList(0, last)) + ", PERIOD " + quote(columns.get(last)) + ")";
    }

    private static String reaction(String event, Constraint.Reaction reaction) {
        return reaction == Constraint.Reaction.NO_ACTION ? "" : event + reaction.sql();
    }
}
