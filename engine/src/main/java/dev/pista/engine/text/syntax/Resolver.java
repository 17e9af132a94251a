package dev.pista.engine.text.syntax;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.ColumnUse.Field;
import dev.pista.engine.text.syntax.ColumnUse.Origin;
import dev.pista.engine.text.syntax.Node.Alias;
import dev.pista.engine.text.syntax.Node.Call;
import dev.pista.engine.text.syntax.Node.Clause;
import dev.pista.engine.text.syntax.Node.Column;
import dev.pista.engine.text.syntax.Node.CommonTable;
import dev.pista.engine.text.syntax.Node.Derived;
import dev.pista.engine.text.syntax.Node.Item;
import dev.pista.engine.text.syntax.Node.Join;
import dev.pista.engine.text.syntax.Node.Purpose;
import dev.pista.engine.text.syntax.Node.Query;
import dev.pista.engine.text.syntax.Node.Relation;
import dev.pista.engine.text.syntax.Node.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows PostgreSQL's rules of scope, to find the table behind each column and the query behind a relation's name. */
final class Resolver {
    /** No query has more columns, and stars over stars could otherwise double them at each level. */
    private static final int MAX_COLUMNS = 1664;

    private static final Field OTHERS = new Field("*", Set.of());

    /** The columns of a relation or of a query's result. If it is not complete, it may have any others too. */
    private record Shape(List<Field> fields, boolean complete) {
        static final Shape EMPTY = new Shape(List.of(), true);
        static final Shape UNKNOWN = new Shape(List.of(), false);

        Shape plus(Shape other) {
            List<Field> both =
                    Stream.concat(fields.stream(), other.fields.stream()).toList();
            return both.size() > MAX_COLUMNS ? UNKNOWN : new Shape(both, complete && other.complete);
        }

        Set<Origin> origins(String name) {
            Set<Origin> origins = new LinkedHashSet<>();
            fields.stream()
                    .filter(field -> name.equals("*") || field.name().equals(name))
                    .forEach(field -> origins.addAll(field.origins()));
            return origins;
        }

        boolean has(String name) {
            return fields.stream().anyMatch(field -> field.name().equals(name));
        }

        List<Field> named(String name) {
            return name.equals("*")
                    ? Stream.concat(complete || has("*") ? Stream.empty() : Stream.of(OTHERS), fields.stream())
                            .toList()
                    : fields.stream().filter(field -> field.name().equals(name)).toList();
        }

        Shape map(UnaryOperator<Field> change) {
            return new Shape(fields.stream().map(change).toList(), complete);
        }
    }

    /** One level of a query. */
    private static final class Scope {
        final @Nullable Scope outer;
        final Map<String, Shape> commonTables = new HashMap<>();
        final Map<String, Shape> labelled = new HashMap<>();
        final Map<String, Origin> unaliased = new HashMap<>();
        Shape bare = Shape.EMPTY;

        Scope(@Nullable Scope outer) {
            this.outer = outer;
        }
    }

    final List<ColumnUse> uses = new ArrayList<>();
    final Set<Node> commonTableUses = Collections.newSetFromMap(new IdentityHashMap<>());
    final List<Field> result;
    private final ColumnUse.Catalog catalog;

    Resolver(Node root, ColumnUse.Catalog catalog, List<ColumnUse.Row> rows) {
        this.catalog = catalog;
        Scope scope = new Scope(null);
        for (ColumnUse.Row row : rows) {
            Shape shape = table(row.schema(), row.relation());
            // One trigger function may be for several tables.
            scope.labelled.merge(row.label(), shape, (earlier, other) -> row.open() ? other : earlier.plus(other));
            if (row.open() && (rows.size() == 1 || row.label().equals(row.relation()))) {
                scope.bare = shape;
                scope.unaliased.put(row.label(), new Origin(row.schema(), row.relation(), "*"));
            }
        }
        result = visit(root, scope).named("*");
        uses.sort(Comparator.comparingInt(use -> use.name().last().start()));
    }

    /** Resolves all within the node, and returns its columns if it is a query. */
    private Shape visit(Node node, Scope scope) {
        if (node instanceof Column column) {
            return column(column, scope);
        } else if (node instanceof Query query) {
            return query(query, scope, first -> {});
        } else if (node.is("()")) {
            return visit(node.children().get(0), scope);
        }
        for (Node child : node.children()) {
            visit(child, scope);
        }
        return Shape.UNKNOWN;
    }

    private Shape query(Query query, Scope outer, Consumer<Shape> afterFirstBranch) {
        Scope scope = new Scope(outer);
        if (query.recursive()) {
            query.with().forEach(table -> scope.commonTables.put(table.alias().name(), Shape.UNKNOWN));
        }
        for (CommonTable table : query.with()) {
            Consumer<Shape> define =
                    shape -> scope.commonTables.put(table.alias().name(), renamed(shape, table.alias()));
            define.accept(
                    query.recursive() && table.query().unwrapped() instanceof Query inner
                            ? query(inner, scope, define)
                            : visit(table.query(), scope));
        }
        Shape result = Shape.UNKNOWN;
        Scope last = scope;
        for (int i = 0; i < query.branches().size(); i++) {
            last = new Scope(scope);
            Node branch = query.branches().get(i);
            Shape shape = branch instanceof Statement statement ? statement(statement, last) : visit(branch, last);
            result = i == 0 ? shape : union(result, shape);
            if (i == 0) {
                afterFirstBranch.accept(result);
            }
        }
        for (Node key : query.tail()) {
            // In ORDER BY, a result column's name comes before a table's column.
            String name = key instanceof Column column && column.name().parts().size() == 1
                    ? column.name().name()
                    : "";
            boolean sameAsTables = query.branches().size() == 1
                    && last.bare.named(name).size() == 1
                    && last.bare.origins(name).equals(result.origins(name));
            if (key instanceof Column column && result.has(name) && !sameAsTables) {
                uses.add(new ColumnUse(column.name(), result.named(name), null, null));
            } else {
                visit(key, last);
            }
        }
        return result;
    }

    private Shape statement(Statement statement, Scope scope) {
        Scope target = new Scope(null);
        for (Clause clause : statement.clauses()) {
            if (clause.purpose() == Purpose.TARGET || clause.purpose() == Purpose.FROM) {
                for (Node source : clause.children()) {
                    Shape added = source(source, scope, clause.purpose() == Purpose.TARGET);
                    scope.bare = scope.bare.plus(added);
                }
            }
            if (clause.purpose() == Purpose.TARGET) {
                target.bare = scope.bare;
                target.labelled.putAll(scope.labelled);
                if (statement.command().equals("insert")) {
                    scope.labelled.put("excluded", scope.bare);
                }
            }
        }
        Shape result = statement.command().equals("table")
                ? scope.bare
                : statement.command().equals("values") ? Shape.UNKNOWN : Shape.EMPTY;
        for (Clause clause : statement.clauses()) {
            for (Node node : clause.children()) {
                switch (clause.purpose()) {
                    case TARGET, FROM -> {}
                    case ASSIGNED -> visit(node, target);
                    case ROWS -> visit(node, requireNonNull(scope.outer));
                    case EXPRESSIONS -> visit(node, scope);
                    case RESULT -> result = result.plus(item((Item) node, scope));
                }
            }
        }
        return result;
    }

    private Shape item(Item item, Scope scope) {
        Shape value = visit(item.value(), scope);
        if (item.value() instanceof Column column && column.isStar()) {
            return new Shape(value.named("*"), value.complete()).map(field -> new Field(field.name(), field.origins()));
        }
        String name = item.label() != null
                ? item.label().value()
                : ResultNames.of(item.value()).orElse("?column?");
        return name.equals("*")
                ? new Shape(List.of(OTHERS), false)
                : new Shape(
                        List.of(new Field(
                                name, item.value().unwrapped() instanceof Column ? value.origins("*") : Set.of())),
                        true);
    }

    /** Gives the scope the labels of an item of {@code FROM}, and returns its columns. */
    private Shape source(Node node, Scope scope, boolean written) {
        if (node instanceof Relation relation) {
            QualifiedName name = relation.name();
            Shape shape = written || name.parts().size() > 1 ? null : commonTable(name.name(), scope);
            if (shape != null) {
                commonTableUses.add(relation);
            } else if (relation.alias() == null) {
                scope.unaliased.put(name.name(), new Origin(name.qualifier(), name.name(), "*"));
            }
            return label(
                    shape != null ? shape : table(name.qualifier(), name.name()), relation.alias(), name.name(), scope);
        } else if (node instanceof Join join) {
            return join(join, scope);
        } else if (!(node instanceof Derived derived)) {
            return visit(node, scope);
        } else {
            Node inner = derived.source().unwrapped();
            Shape shape = inner instanceof Join || inner instanceof Derived
                    ? source(inner, scope, false)
                    : visit(inner, derived.lateral() ? scope : requireNonNull(scope.outer));
            return label(
                    shape,
                    derived.alias(),
                    inner instanceof Call call ? call.name().name() : "",
                    scope);
        }
    }

    private Shape join(Join join, Scope scope) {
        Shape before = scope.bare;
        Shape left = source(join.left(), scope, false);
        scope.bare = before.plus(left);
        Shape right = source(join.right(), scope, false);
        Shape both = left.plus(right);
        scope.bare = both;
        join.condition().forEach(condition -> visit(condition, scope));
        scope.bare = before;
        List<String> merged = join.using()
                ? join.condition().stream()
                        .flatMap(column -> ResultNames.of(column).stream())
                        .toList()
                : left.fields().stream()
                        .map(Field::name)
                        .filter(name -> join.natural() && right.has(name))
                        .toList();
        return new Shape(
                Stream.concat(
                                merged.stream().map(name -> new Field(name, both.origins(name))),
                                both.fields().stream().filter(field -> !merged.contains(field.name())))
                        .toList(),
                both.complete());
    }

    private Shape column(Column column, Scope innermost) {
        List<Token> parts = column.name().parts();
        String name = column.name().name();
        for (Scope scope = innermost; scope != null; scope = scope.outer) {
            Shape shape = parts.size() == 1
                    ? scope.bare
                    : scope.labelled.get(column.name().qualifier());
            if (shape != null && (parts.size() > 1 || column.isStar() || shape.has(name) || !shape.complete())) {
                Origin row = parts.size() > 1
                        ? scope.unaliased.get(column.name().qualifier())
                        : shape.has(name) ? null : wholeRow(name, innermost);
                uses.add(new ColumnUse(
                        column.name(), shape.named(name), parts.size() > 1 ? parts.get(parts.size() - 2) : null, row));
                return column.isStar() ? shape : new Shape(List.of(new Field(name, shape.origins(name))), true);
            }
        }
        // PL/pgSQL's table.column%TYPE names a table that no query reads.
        boolean ofType = parts.size() > 1
                && column.tokens().get(column.tokens().size() - 2).is("%");
        String schema = parts.size() > 2 ? parts.get(parts.size() - 3).value() : "";
        uses.add(new ColumnUse(
                column.name(),
                ofType ? table(schema, column.name().qualifier()).named(name) : List.of(),
                null,
                parts.size() == 1 ? wholeRow(name, innermost) : null));
        return Shape.UNKNOWN;
    }

    private static @Nullable Origin wholeRow(String label, @Nullable Scope scope) {
        return scope == null
                ? null
                : scope.labelled.containsKey(label) ? scope.unaliased.get(label) : wholeRow(label, scope.outer);
    }

    private Shape table(String schema, String relation) {
        List<String> columns = catalog.columns(schema, relation);
        return columns == null
                ? Shape.UNKNOWN
                : new Shape(
                        columns.stream()
                                .map(name -> name.equals("*")
                                        ? OTHERS
                                        : new Field(relation, name, Set.of(new Origin(schema, relation, name)), true))
                                .toList(),
                        !columns.contains("*"));
    }

    private static @Nullable Shape commonTable(String name, Scope innermost) {
        Scope scope = innermost;
        while (scope != null && !scope.commonTables.containsKey(name)) {
            scope = scope.outer;
        }
        return scope == null ? null : scope.commonTables.get(name);
    }

    private static Shape label(Shape shape, @Nullable Alias alias, String ownName, Scope scope) {
        String label = alias == null || alias.name().isEmpty() ? ownName : alias.name();
        Shape seen = (alias == null ? shape : renamed(shape, alias))
                .map(field ->
                        label.isEmpty() ? field : new Field(label, field.name(), field.origins(), field.stored()));
        // Tables of one name in two schemas may stand side by side.
        scope.labelled.merge(label, seen, Shape::plus);
        return seen;
    }

    private static Shape renamed(Shape shape, Alias alias) {
        List<Field> fields = new ArrayList<>(shape.fields());
        for (int i = 0; i < alias.columns().size(); i++) {
            if (i < fields.size()) {
                fields.set(
                        i,
                        new Field(
                                alias.columns().get(i),
                                shape.complete() ? fields.get(i).origins() : Set.of()));
            } else {
                fields.add(new Field(alias.columns().get(i), Set.of()));
            }
        }
        return new Shape(fields, shape.complete() || !alias.children().isEmpty());
    }

    private static Shape union(Shape first, Shape other) {
        List<Field> fields = new ArrayList<>(first.fields());
        for (int i = 0;
                other.complete() && i < Math.min(fields.size(), other.fields().size());
                i++) {
            Set<Origin> origins = new LinkedHashSet<>(fields.get(i).origins());
            origins.addAll(other.fields().get(i).origins());
            fields.set(i, new Field(fields.get(i).name(), origins));
        }
        return new Shape(fields, first.complete());
    }
}
