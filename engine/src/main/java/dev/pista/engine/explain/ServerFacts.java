package dev.pista.engine.explain;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.catalog.TypeFacts;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.TableSize;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a snapshot does not say, asked of the server when first needed and then remembered. Nothing here takes a table lock. */
final class ServerFacts {
    /** A relation outside the snapshot, with what it reads if it is a view. */
    record Outsider(Relation.Form form, @Nullable TableSize size, List<Name> reads) {}

    /** Whether any function or operator of one name is volatile, and whether any is an aggregate or returns a set. */
    private record Callable(boolean isVolatile, boolean spansRows) {}

    /** Every function and operator by name. Built-in ones have no schema. */
    private static final String CALLABLES = """
            SELECT CASE WHEN nspname = 'pg_catalog' THEN '' ELSE nspname END, name, bool_or(provolatile = 'v'), bool_or(spans_rows)
            FROM (SELECT pronamespace AS schema, proname AS name, provolatile, prokind = 'a' OR proretset AS spans_rows FROM pg_proc
                  UNION ALL
                  SELECT oprnamespace, oprname, provolatile, false FROM pg_operator JOIN pg_proc p ON p.oid = oprcode) AS callable
            JOIN pg_namespace n ON n.oid = schema GROUP BY 1, 2""";

    private static final String OUTSIDER = """
            SELECT c.relkind, c.reltuples::int8,
                   (c.relpages::int8 + coalesce(t.relpages, 0)) * current_setting('block_size')::int8,
                   ARRAY(SELECT DISTINCT ARRAY[rn.nspname, r.relname]::text[]
                         FROM pg_rewrite w JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid
                         JOIN pg_class r ON d.refclassid = 'pg_class'::regclass AND r.oid = d.refobjid
                         JOIN pg_namespace rn ON rn.oid = r.relnamespace
                         WHERE w.ev_class = c.oid AND r.oid <> c.oid AND c.relkind = 'v')
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace LEFT JOIN pg_class t ON t.oid = c.reltoastrelid
            WHERE n.nspname = %s AND c.relname = %s AND c.relkind IN ('r', 'p', 'f', 'm', 'v')""";

    private interface Question<T> {
        T ask(Connection connection) throws SQLException;
    }

    private interface Reader<T> {
        T read(ResultSet rows) throws SQLException;
    }

    private final @Nullable Connection connection;
    private final Map<Name, Optional<Outsider>> outsiders = new HashMap<>();
    private final Map<String, Optional<String>> probes = new HashMap<>();
    private @Nullable ServerTypes types;
    private @Nullable ServerTypes rowTypes;
    private @Nullable Map<Name, Callable> callables;
    private final TypeFacts typeFacts;

    ServerFacts(@Nullable Connection connection) {
        this.connection = connection;
        typeFacts = connection == null ? TypeFacts.builtIn() : TypeFacts.of(connection);
    }

    boolean isOffline() {
        return connection == null;
    }

    ServerTypes types() {
        if (types == null) {
            types = query(ServerTypes.NONE, ServerTypes.WITHOUT_ROW_TYPES, ServerTypes::read);
        }
        return types;
    }

    ServerTypes.@Nullable Described type(Name name) {
        ServerTypes.Described found = types().type(name);
        if (found != null) {
            return found;
        }
        if (rowTypes == null) {
            rowTypes = query(ServerTypes.NONE, ServerTypes.ROW_TYPES, ServerTypes::read);
        }
        return rowTypes.type(name);
    }

    /** Whether any function or operator of this name is volatile; null if there is none. */
    @Nullable
    Boolean anyVolatile(Name name) {
        Callable callable = callable(name);
        return callable == null ? null : callable.isVolatile();
    }

    /** Whether any function of this name is an aggregate or returns a set. */
    boolean anySpansRows(Name name) {
        Callable callable = callable(name);
        return callable != null && callable.spansRows();
    }

    private @Nullable Callable callable(Name name) {
        if (callables == null) {
            callables = query(Map.of(), CALLABLES, rows -> {
                Map<Name, Callable> found = new HashMap<>();
                while (rows.next()) {
                    found.put(
                            new Name(rows.getString(1), rows.getString(2)),
                            new Callable(rows.getBoolean(3), rows.getBoolean(4)));
                }
                return found;
            });
        }
        return callables.get(name);
    }

    boolean isTimeZoneAlwaysUtc() {
        return typeFacts.isTimeZoneAlwaysUtc();
    }

    Optional<Outsider> outsider(Name name) {
        return outsiders.computeIfAbsent(
                name,
                wanted -> query(
                        Optional.empty(),
                        OUTSIDER.formatted(literal(wanted.schema()), literal(wanted.name())),
                        rows -> rows.next() ? Optional.of(outsider(rows)) : Optional.empty()));
    }

    /**
     * Whether the expression is still volatile once the server has inlined its functions and folded its constants;
     * empty if the server cannot plan it. A condition that names no column is tested once, unless it is volatile.
     */
    Optional<Boolean> isVolatile(Expression expression, List<String> searchPath) {
        String explain =
                "EXPLAIN (COSTS OFF, FORMAT JSON) SELECT FROM pg_catalog.generate_series(1, 2) WHERE pg_catalog.num_nulls(("
                        + expression + ")) = 0";
        return probe(explain, searchPath).map(plan -> plan.contains("\"Filter\": "));
    }

    /** How two constants compare as values of a type; empty if the server cannot say. */
    Optional<Integer> compare(String left, String right, TypeRef type, @Nullable Name collation) {
        String first =
                "CAST(" + literal(left) + " AS " + type + ")" + (collation == null ? "" : " COLLATE " + collation);
        String second = "CAST(" + literal(right) + " AS " + type + ")";
        String sql = "SELECT (%1$s > %2$s)::int - (%1$s < %2$s)::int".formatted(first, second);
        return probe(sql, List.of()).map(Integer::valueOf);
    }

    private Optional<String> probe(String sql, List<String> searchPath) {
        String script = "SELECT pg_catalog.set_config('search_path', %s, true); %s"
                .formatted(literal(Quoting.quoteAll(searchPath)), sql);
        return probes.computeIfAbsent(script, key -> ask(Optional.empty(), open -> attempt(open, script)));
    }

    /** Both statements go in one round trip and so in one transaction, which ends the setting. */
    private static Optional<String> attempt(Connection connection, String script) throws SQLException {
        Savepoint savepoint = connection.getAutoCommit() ? null : connection.setSavepoint();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(script);
            statement.getMoreResults();
            ResultSet rows = statement.getResultSet();
            return rows.next() ? Optional.ofNullable(rows.getString(1)) : Optional.empty();
        } catch (SQLException e) {
            // Class 57 is a cancel or a shutdown. Anything else means that the text names what is not there yet.
            if (connection.isClosed() || Objects.toString(e.getSQLState(), "").startsWith("57")) {
                throw e;
            }
            return Optional.empty();
        } finally {
            if (savepoint != null && !connection.isClosed()) {
                connection.rollback(savepoint);
            }
        }
    }

    private static Outsider outsider(ResultSet row) throws SQLException {
        Relation.Form form = switch (row.getString(1)) {
            case "p" -> Relation.Form.PARTITIONED;
            case "f" -> Relation.Form.FOREIGN;
            case "m" -> Relation.Form.MATERIALIZED_VIEW;
            case "v" -> Relation.Form.VIEW;
            default -> Relation.Form.TABLE;
        };
        List<Name> reads = new ArrayList<>();
        for (Object read : (Object[]) row.getArray(4).getArray()) {
            reads.add(new Name(((String[]) read)[0], ((String[]) read)[1]));
        }
        // Its partitions are unknown, so it stands for their rows itself.
        return new Outsider(
                form == Relation.Form.PARTITIONED ? Relation.Form.TABLE : form,
                row.getLong(2) < 0 ? null : new TableSize(row.getLong(2), row.getLong(3), null),
                reads);
    }

    private <T> T query(T offline, String sql, Reader<T> reader) {
        return ask(offline, open -> {
            try (Statement statement = open.createStatement()) {
                // A large catalog makes these queries look costly, and compiling them then takes far longer than
                // running them.
                statement.execute("SET LOCAL jit = off; " + sql);
                statement.getMoreResults();
                return reader.read(statement.getResultSet());
            }
        });
    }

    private <T> T ask(T offline, Question<T> question) {
        try {
            return connection == null ? offline : question.ask(connection);
        } catch (SQLException e) {
            throw new PistaException("failed to explain the plan: " + e.getMessage(), e);
        }
    }
}
