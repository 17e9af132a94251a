package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.View;
import java.sql.SQLException;
import java.util.AbstractList;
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

    /** A table brings some twenty rows, so those of one kind come together, as arrays that run in step. */
    private static final String BY_KIND = """
            SELECT classid, refclassid, deptype, array_agg(objid) AS objid, array_agg(objsubid) AS objsubid,
                   array_agg(refobjid) AS refobjid, array_agg(refobjsubid) AS refobjsubid
            FROM (%s) dependency GROUP BY 1, 2, 3 ORDER BY 3 DESC, 1, 2""";

    private record Edge(CatalogContents.Part from, CatalogContents.Part to, boolean automatic) {}

    /** The edges of one kind. They stay numbers until they are asked for, and many readers never ask. */
    private static final class Edges extends AbstractList<Edge> {
        private final long catalog;
        private final long[] oids;
        private final long[] columns;
        private final long targetCatalog;
        private final long[] targetOids;
        private final long[] targetColumns;
        private final char type;

        Edges(Row row) throws SQLException {
            catalog = row.number("classid");
            oids = row.numbers("objid");
            columns = row.numbers("objsubid");
            targetCatalog = row.number("refclassid");
            targetOids = row.numbers("refobjid");
            targetColumns = row.numbers("refobjsubid");
            type = row.code("deptype");
        }

        @Override
        public Edge get(int i) {
            return new Edge(
                    new CatalogContents.Part(new Address(catalog, oids[i]), (int) columns[i]),
                    new CatalogContents.Part(new Address(targetCatalog, targetOids[i]), (int) targetColumns[i]),
                    type == 'a');
        }

        @Override
        public int size() {
            return oids.length;
        }
    }

    private final CatalogContents reading;
    private final List<List<Edge>> kinds = new ArrayList<>();
    private final Map<String, List<Edge>> bySchema = new HashMap<>();

    DependencyReader(CatalogContents reading) {
        this.reading = reading;
    }

    Query query() {
        return new Query(
                BY_KIND.formatted(DEPENDENCIES + reading.since(15, "", COLUMNS_READ_THROUGH_FUNCTIONS)), this::read);
    }

    private void read(Row row) throws SQLException {
        Edges edges = new Edges(row);
        // A generation expression is internal to its column, but has an id of its own.
        if (edges.type == 'e' || (edges.type == 'i' && !SystemCatalog.PG_ATTRDEF.hasOid(edges.catalog))) {
            edges.forEach(edge -> reading.addPart(edge.from().address(), edge.to()));
        } else {
            kinds.add(edges);
        }
    }

    Dependencies dependencies(Schema schema) {
        return new Dependencies(() -> needs(schema, kinds));
    }

    /** Only what the objects in some schemas need. Its cost does not grow with the number of other schemas. */
    Dependencies within(Schema schema, Collection<String> names) {
        return new Dependencies(() -> needs(
                schema,
                names.stream()
                        .map(name -> bySchema().getOrDefault(name, List.of()))
                        .toList()));
    }

    private synchronized Map<String, List<Edge>> bySchema() {
        if (bySchema.isEmpty()) {
            for (Edge edge : kinds.stream().flatMap(List::stream).toList()) {
                ObjectId from = resolve(edge.from());
                if (from != null) {
                    bySchema.computeIfAbsent(from.schema(), name -> new ArrayList<>())
                            .add(edge);
                }
            }
        }
        return bySchema;
    }

    private Map<ObjectId, List<ObjectId>> needs(Schema schema, List<List<Edge>> wanted) {
        Map<ObjectId, List<ObjectId>> needs = new HashMap<>();
        for (List<Edge> edges : wanted) {
            for (int i = 0; i < edges.size(); i++) {
                add(edges.get(i), schema, needs);
            }
        }
        return needs;
    }

    private void add(Edge edge, Schema schema, Map<ObjectId, List<ObjectId>> needs) {
        ObjectId from = resolve(edge.from());
        ObjectId to = from == null ? null : resolve(edge.to());
        if (from == null || to == null || !counts(edge, from, to)) {
            return;
        }
        ObjectId dependent = dependent(from, to, schema);
        ObjectId view = viewOf(to, schema);
        if (!dependent.equals(to) && !dependent.equals(view)) {
            List<ObjectId> needed = needs.computeIfAbsent(dependent, id -> new ArrayList<>(2));
            needed.add(to);
            if (view != null) {
                needed.add(view);
            }
        }
    }

    /** The object of the model that a part stands for; null if it has not been read. */
    private @Nullable ObjectId resolve(CatalogContents.Part part) {
        CatalogRelation relation =
                part.column() == 0 ? null : reading.relation(part.address().oid());
        if (relation != null) {
            return relation.part(part.column());
        }
        CatalogContents.Part whole = reading.whole(part.address());
        return whole == null ? reading.id(part) : resolve(whole);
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
