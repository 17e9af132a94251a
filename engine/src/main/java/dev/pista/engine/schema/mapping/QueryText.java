package dev.pista.engine.schema.mapping;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.ColumnUse;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.Reference;
import dev.pista.engine.text.syntax.ResultNames;
import dev.pista.engine.text.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression or query that a rename is carried through. Its subclasses find the edits for each kind of rename. */
public class QueryText {
    /**
     * Where a text stands.
     *
     * @param table the one whose columns it may use without a {@code FROM}
     * @param exists whether a bare name can find this relation
     * @param procedural whether it is PL/pgSQL
     * @param variables the rows that it can name, if it has no table
     */
    public record Context(
            List<String> path,
            @Nullable Name table,
            Function<ObjectId, @Nullable SchemaObject> objects,
            Predicate<Name> exists,
            boolean procedural,
            List<ColumnUse.Row> variables) {
        public Context(
                List<String> path,
                @Nullable Name table,
                Function<ObjectId, @Nullable SchemaObject> objects,
                Predicate<Name> exists) {
            this(path, table, objects, exists, false, List.of());
        }
    }

    /** The effect of the rename on the text is not certain. The message says what is not clear. */
    public static final class Unclear extends RuntimeException {
        Unclear(String what) {
            super(what);
        }
    }

    final Syntax syntax;
    final Context context;
    final List<TextEdit> edits = new ArrayList<>();

    private final IdentityHashMap<Node, Node> parents = new IdentityHashMap<>();
    private final Map<Name, List<String>> viewColumns = new HashMap<>();
    private @Nullable Map<Token, ColumnUse> uses;

    QueryText(String sql, Context context) {
        this.context = context;
        syntax = context.procedural() ? Syntax.ofPlpgsql(sql) : Syntax.of(sql);
        all(Node.class).forEach(node -> node.children().forEach(child -> parents.put(child, node)));
    }

    /** The names of a view's columns. A {@code *} stands where they are not known. */
    public static List<String> columnNames(View view, Context context) {
        return new QueryText("", context).columnsOf(view);
    }

    final <T extends Node> List<T> all(Class<T> type) {
        return syntax.root().all(type);
    }

    /** The root is its own parent. */
    final Node parent(Node node) {
        return parents.getOrDefault(node, node);
    }

    final Optional<ColumnUse> use(Node.Column column) {
        if (uses == null) {
            Name table = context.table();
            List<ColumnUse.Row> rows = table == null
                    ? context.variables()
                    : Stream.of(table.name(), "new", "old")
                            .map(label -> new ColumnUse.Row(label, table.schema(), table.name()))
                            .toList();
            uses = new HashMap<>();
            for (ColumnUse use : syntax.columns(this::columns, rows)) {
                uses.put(use.name().last(), use);
            }
        }
        return Optional.ofNullable(uses.get(column.name().last()));
    }

    @Nullable
    List<String> columns(String schema, String relation) {
        Name name = relation(new Name(schema, relation));
        if (find(Kind.TABLE, name) instanceof Table table) {
            return table.columns().stream().map(Column::name).toList();
        }
        return find(Kind.VIEW, name) instanceof View view ? columnsOf(view) : null;
    }

    private List<String> columnsOf(View view) {
        // The first entry ends the search in a view that reads itself.
        if (viewColumns.putIfAbsent(view.name(), List.of("*")) == null) {
            List<String> result = view.query().syntax().resultColumns(this::columns);
            long named =
                    Math.min(view.columnNames().size(), result.contains("*") ? result.indexOf("*") : result.size());
            viewColumns.put(
                    view.name(),
                    Stream.concat(view.columnNames().stream(), result.stream().skip(named))
                            .toList());
        }
        return requireNonNull(viewColumns.get(view.name()));
    }

    /** The type of a cast or of a table's column, or of its elements, below any domains. */
    final Optional<Name> typeOf(Node value) {
        if (value instanceof Node.Cast cast) {
            Name written = cast.type().written() == null
                    ? Name.bare(cast.type().name())
                    : Name.of(cast.type().written());
            return Optional.of(base(resolved(written, name -> find(Kind.TYPE, name) != null)));
        } else if (value instanceof Node.Column column) {
            return use(column).stream()
                    .flatMap(use -> use.origins().stream())
                    .flatMap(origin -> find(Kind.TABLE, relation(origin)) instanceof Table table
                            ? table.column(origin.column()).stream()
                            : Stream.empty())
                    .map(found -> base(found.type().name()))
                    .findFirst();
        }
        return Stream.of("()", "[]", "array").anyMatch(value::is)
                ? value.children().stream().findFirst().flatMap(this::typeOf)
                : Optional.empty();
    }

    final Name base(Name type) {
        Name name = type;
        Set<Name> seen = new HashSet<>();
        while (seen.add(name) && find(Kind.TYPE, name) instanceof Domain domain) {
            name = domain.base().name();
        }
        return name;
    }

    final @Nullable SchemaObject find(Kind kind, Name name) {
        return context.objects().apply(ObjectId.of(kind, name));
    }

    final Name relation(ColumnUse.Origin origin) {
        return relation(new Name(origin.schema(), origin.relation()));
    }

    final Name relation(Name written) {
        return resolved(written, context.exists());
    }

    /** The relations that the text names. */
    final Stream<Name> relations() {
        return syntax.references(Reference.Role.RELATION).stream().map(found -> relation(Name.of(found.name())));
    }

    final Name resolved(Name written, Predicate<Name> exists) {
        return !written.schema().isEmpty()
                ? written
                : context.path().stream()
                        .map(schema -> new Name(schema, written.name()))
                        .filter(exists)
                        .findFirst()
                        .orElse(written);
    }

    static String name(String name) {
        return Quoting.quoteLikeServer(name);
    }

    final void replace(Token first, Token last, String text) {
        edits.add(new TextEdit(first.start(), last.end(), text));
    }

    final void label(Node node, String label) {
        edits.add(new TextEdit(node.end(), node.end(), " AS " + name(label)));
    }

    /** The edits, and labels for the result columns that they would rename, since PostgreSQL leaves those names. */
    final List<TextEdit> keepingResults(String old) {
        List<TextEdit> made = List.copyOf(edits);
        all(Node.Item.class).stream()
                .filter(item ->
                        item.label() == null && ResultNames.of(item.value()).equals(Optional.of(old)))
                .filter(item ->
                        made.stream().anyMatch(edit -> edit.start() >= item.start() && edit.end() <= item.end()))
                .forEach(item -> label(item, old));
        return edits;
    }
}
