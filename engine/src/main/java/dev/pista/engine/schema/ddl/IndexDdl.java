package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code CREATE INDEX} and its keys. */
public final class IndexDdl {
    private IndexDdl() {}

    public static String create(Index index, boolean concurrently, boolean only) {
        IndexShape shape = index.shape();
        return "CREATE " + (index.unique() ? "UNIQUE " : "") + "INDEX " + (concurrently ? "CONCURRENTLY " : "")
                + quote(index.name().name())
                + " ON " + (only ? "ONLY " : "") + index.table() + " USING " + quote(shape.method()) + " "
                + keys(shape.keys())
                + Clauses.names(" INCLUDE ", shape.include()) + (shape.nullsNotDistinct() ? " NULLS NOT DISTINCT" : "")
                + Clauses.with(" ", shape.parameters()) + Clauses.named(" TABLESPACE", shape.tablespace())
                + (shape.predicate() == null ? "" : " WHERE " + shape.predicate()) + ";";
    }

    /** For a key counted from 0. On a partitioned index it reaches the copies. */
    public static String statisticsTarget(Name index, int key, @Nullable Integer target) {
        return "ALTER INDEX " + index + " ALTER COLUMN " + (key + 1) + " SET STATISTICS "
                + (target == null ? -1 : target) + ";";
    }

    public static String keys(List<IndexKey> keys) {
        return keys.stream().map(IndexDdl::key).collect(joining(", ", "(", ")"));
    }

    public static String key(IndexKey key) {
        StringBuilder sql = new StringBuilder(element(key.expression()));
        if (key.collation().explicit()) {
            sql.append(Clauses.collate(key.collation().name()));
        }
        if (key.operatorClass().explicit() || !key.operatorClassOptions().isEmpty()) {
            sql.append(' ').append(key.operatorClass().name());
        }
        if (!key.operatorClassOptions().isEmpty()) {
            sql.append(" (")
                    .append(Clauses.parameters(key.operatorClassOptions()))
                    .append(')');
        }
        if (key.descending()) {
            sql.append(" DESC");
        }
        if (key.nullsFirst() != key.descending()) {
            sql.append(key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
        }
        return sql.toString();
    }

    /** Only a column or a function call may stand without parentheses. */
    static String element(Expression expression) {
        if (expression.asColumn().isPresent()) {
            return expression.sql();
        }
        List<Token> tokens = Tokens.of(expression.sql());
        int open = tokens.size() > 3 && tokens.get(1).is(".") ? 3 : 1;
        boolean call = tokens.get(0).isName()
                && !Keywords.isReserved(tokens.get(0).value())
                && !tokens.get(0).is("row")
                && Tokens.isEnclosed(tokens, open);
        return call ? expression.sql() : "(" + expression + ")";
    }
}
