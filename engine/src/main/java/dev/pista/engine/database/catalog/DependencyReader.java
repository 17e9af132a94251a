package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.View;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads {@code pg_depend}: first of all, since it says which objects are only parts of others. */
final class DependencyReader {
    /** Left out for their number alone: the triggers behind foreign keys, and TOAST tables. */
    private static final String DEPENDENCIES = """
            SELECT classid, objid, objsubid, refclassid, refobjid, refobjsubid, deptype FROM pg_depend
            WHERE (objid >= 16384 OR deptype = 'e') AND deptype IN ('n', 'a', 'i', 'e', 'P')
              AND NOT (deptype = 'i' AND classid = 'pg_trigger'::regclass)
              AND NOT (deptype = 'i' AND classid = 'pg_class'::regclass AND refclassid = classid AND refobjsubid = 0)""";

    /**
     * PostgreSQL 14 does not record which columns a query takes from a function in its FROM, and lets them be changed
     * under it. So the query counts as reading every column of the function's row type.
     */
    private static final String COLUMNS_READ_THROUGH_FUNCTIONS = """
             UNION ALL
            SELECT DISTINCT q.tableoid, q.oid, 0, 'pg_class'::regclass::oid, a.attrelid, a.attnum, 'n'::"char"
            FROM (SELECT tableoid, oid, ev_action::text FROM pg_rewrite WHERE oid >= 16384
                  UNION ALL SELECT tableoid, oid, prosqlbody::text FROM pg_proc WHERE oid >= 16384
                  UNION ALL SELECT tableoid, oid, concat(polqual, polwithcheck) FROM pg_policy) q (tableoid, oid, tree)
            CROSS JOIN regexp_matches(q.tree, ':funcexpr [{]FUNCEXPR :funcid [0-9]+ :funcresulttype ([0-9]+)', 'g') m
            JOIN pg_type t ON t.oid = m[1]::oid
            JOIN pg_attribute a ON a.attrelid = t.typrelid AND a.attnum > 0 AND NOT a.attisdropped""";

    private record Edge(CatalogContents.Part from, CatalogContents.Part to, boolean automatic) {}

    private final CatalogContents reading;
    private final List<Edge> edges = new ArrayList<>();
    private final Map<String, List<Edge>> bySchema = new HashMap<>();

    DependencyReader(CatalogContents reading) {
        this.reading = reading;
    }

    Query query() {
        return new Query(DEPENDENCIES + reading.since(15, "", COLUMNS_READ_THROUGH_FUNCTIONS), this::read);
    }

    private void read(Row row) throws SQLException {
        Address from = new Address(row.number("classid"), row.number("objid"));
        CatalogContents.Part to = new CatalogContents.Part(
                new Address(row.number("refclassid"), row.number("refobjid")), row.integer("refobjsubid"));
        char type = row.code("deptype");
        // A generation expression is internal to its column, but has an id of its own.
        if (type == 'e' || (type == 'i' && !SystemCatalog.PG_ATTRDEF.holds(from))) {
            reading.addPart(from, to);
        } else {
            edges.add(new Edge(new CatalogContents.Part(from, row.integer("objsubid")), to, type == 'a'));
        }
    }

    Dependencies dependencies(Schema schema) {
        return new Dependencies(() -> needs(schema, edges));
    }

    /** Only what the objects in some schemas need. Its cost does not grow with the number of other schemas. */
    Dependencies within(Schema schema, Collection<String> names) {
        return new Dependencies(() -> needs(
                schema,
                names.stream()
                        .flatMap(name -> bySchema().getOrDefault(name, List.of()).stream())
                        .toList()));
    }

    private synchronized Map<String, List<Edge>> bySchema() {
        if (bySchema.isEmpty()) {
            for (Edge edge : edges) {
                ObjectId from = resolve(edge.from());
                if (from != null) {
                    bySchema.computeIfAbsent(from.schema(), name -> new ArrayList<>())
                            .add(edge);
                }
            }
        }
        return bySchema;
    }

    private Map<ObjectId, List<ObjectId>> needs(Schema schema, List<Edge> wanted) {
        Map<ObjectId, List<ObjectId>> needs = new HashMap<>();
        for (Edge edge : wanted) {
            ObjectId from = resolve(edge.from());
            ObjectId to = from == null ? null : resolve(edge.to());
            if (from == null || to == null || !counts(edge, from, to)) {
                continue;
            }
            ObjectId dependent = dependent(from, to, schema);
            ObjectId view = viewOf(to, schema);
            if (!dependent.equals(to) && !dependent.equals(view)) {
                List<ObjectId> needed = needs.computeIfAbsent(dependent, id -> new ArrayList<>());
                needed.add(to);
                if (view != null) {
                    needed.add(view);
                }
            }
        }
        return needs;
    }

    /** The object of the model that a part stands for; null if it has not been read. */
    private @Nullable ObjectId resolve(CatalogContents.Part part) {
        CatalogContents.Part whole = reading.whole(part.address());
        boolean attribute =
                part.column() != 0 && reading.relation(part.address().oid()) != null;
        return whole == null || attribute ? reading.id(part) : resolve(whole);
    }

    private boolean counts(Edge edge, ObjectId from, ObjectId to) {
        if (from.kind() == Kind.EXTENSION || to.kind() == Kind.SCHEMA) {
            return reading.whole(edge.from().address()) == null || from.kind() == Kind.PUBLICATION;
        }
        return !(from.kind() == Kind.SEQUENCE && edge.automatic());
    }

    private ObjectId dependent(ObjectId from, ObjectId to, Schema schema) {
        ObjectId view = viewOf(from, schema);
        if (view != null) {
            return view;
        }
        // PostgreSQL 14 books what a generation expression uses on its column.
        boolean ofExpression = reading.majorVersion() < 15
                && schema.get(from) instanceof Column column
                && column.value() instanceof ColumnValue.Generated
                && to.kind() != Kind.COLLATION
                && !to.qualifiedName().equals(column.type().name());
        return ofExpression ? from.withKind(Kind.DEFAULT) : from;
    }

    /** The view, if this is a column of one. */
    private static @Nullable ObjectId viewOf(ObjectId id, Schema schema) {
        View view = id.kind() == Kind.COLUMN ? schema.view(id.parentName()) : null;
        return view == null ? null : view.id();
    }
}
