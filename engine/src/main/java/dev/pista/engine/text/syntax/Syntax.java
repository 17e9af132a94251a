package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.syntax.Node.Call;
import dev.pista.engine.text.syntax.Node.Cast;
import dev.pista.engine.text.syntax.Node.Collate;
import dev.pista.engine.text.syntax.Node.Column;
import dev.pista.engine.text.syntax.Node.CommonTable;
import dev.pista.engine.text.syntax.Node.Dynamic;
import dev.pista.engine.text.syntax.Node.Opaque;
import dev.pista.engine.text.syntax.Node.Operation;
import dev.pista.engine.text.syntax.Node.Relation;
import dev.pista.engine.text.syntax.Reference.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A text with its tree. Any text has one: a malformed one has a single opaque node, and a {@link #problem}. */
public final class Syntax {
    /** What keeps a text from being parsed, and the offset of the char where it starts. */
    public record Problem(String message, int offset) {}

    private final String sql;
    private final Node root;
    private final @Nullable Problem problem;
    private volatile @Nullable List<Reference> references;

    private Syntax(String sql, Node root, @Nullable Problem problem) {
        this.sql = sql;
        this.root = root;
        this.problem = problem;
    }

    /** An expression, a partition's bound, a SQL-standard body, or any number of statements. */
    public static Syntax of(String sql) {
        return parse(sql, false);
    }

    /** The body of a routine in PL/pgSQL. */
    public static Syntax ofPlpgsql(String body) {
        return parse(body, true);
    }

    private static Syntax parse(String sql, boolean procedural) {
        List<Token> tokens = List.copyOf(Tokens.of(sql));
        try {
            Node root = new Parser(tokens, procedural).text();
            requireShallow(root);
            return new Syntax(sql, root, null);
        } catch (Cursor.Malformed malformed) {
            return new Syntax(sql, new Opaque(tokens, List.of()), malformed.problem);
        } catch (StackOverflowError smallStack) {
            return new Syntax(sql, new Opaque(tokens, List.of()), new Problem("this is nested too deeply", 0));
        }
    }

    /** Casts and joins nest without brackets, and those who walk a tree may be recursive. */
    private static void requireShallow(Node root) {
        List<Node> level = root.tokens().size() > Cursor.MAX_DEPTH ? root.children() : List.of();
        for (int depth = 0; !level.isEmpty(); depth++) {
            Cursor.requireShallow(depth / 3, level.get(0).tokens().get(0));
            level = level.stream().flatMap(node -> node.children().stream()).toList();
        }
    }

    public Node root() {
        return root;
    }

    public Optional<Problem> problem() {
        return Optional.ofNullable(problem);
    }

    /** The node as it is written. */
    public String text(Node node) {
        return sql.substring(node.start(), node.end());
    }

    public List<Cast> casts() {
        return root.all(Cast.class);
    }

    /** The places where SQL is put together at run time, so that {@link #references} and {@link #columns} may lack some. */
    public List<Dynamic> dynamicSql() {
        return root.all(Dynamic.class);
    }

    /** Every name that stands for something, outer ones first. */
    public List<Reference> references() {
        List<Reference> found = references;
        if (found == null) {
            List<Node> nodes = root.all(Node.class);
            Set<Node> local = nodes.stream().anyMatch(CommonTable.class::isInstance)
                    ? new Resolver(root, (schema, relation) -> null, List.of()).commonTableUses
                    : Set.of();
            found = nodes.stream()
                    .filter(node -> local.isEmpty() || !local.contains(node))
                    .map(Syntax::reference)
                    .filter(Objects::nonNull)
                    .toList();
            references = found;
        }
        return found;
    }

    public List<Reference> references(Role role) {
        return references().stream()
                .filter(reference -> reference.role() == role)
                .toList();
    }

    /**
     * Each column in the order of the text, followed to its table through aliases, {@code WITH} queries and subqueries.
     *
     * @param rows what the text sees without a {@code FROM}. If there is one alone, its columns need no qualifier
     */
    public List<ColumnUse> columns(ColumnUse.Catalog catalog, List<ColumnUse.Row> rows) {
        return new Resolver(root, catalog, rows).uses;
    }

    /** The names of the columns of a query's result. A {@code *} stands where some are not known. */
    public List<String> resultColumns(ColumnUse.Catalog catalog) {
        return new Resolver(root, catalog, List.of())
                .result.stream().map(ColumnUse.Field::name).toList();
    }

    /** The text with other names. The function gives a name for one part of a reference, which is most often its own. */
    public String rewriteNames(BiFunction<Reference, Token, String> names) {
        Map<Token, String> changed = new HashMap<>();
        for (Reference reference : references()) {
            for (Token part : reference.name().parts()) {
                String name = names.apply(reference, part);
                if (!name.equals(part.value())) {
                    changed.put(part, Quoting.quoteLikeServer(name));
                }
            }
        }
        return replace(changed::get);
    }

    /** The text with SQL in place of each token for which the function has some. Every other char stays. */
    public String replace(Function<Token, @Nullable String> replacement) {
        List<TextEdit> edits = new ArrayList<>();
        for (Token token : root.tokens()) {
            Optional.ofNullable(replacement.apply(token))
                    .ifPresent(other -> edits.add(new TextEdit(token.start(), token.end(), other)));
        }
        return TextEdit.applyAll(edits, sql);
    }

    private static @Nullable Reference reference(Node node) {
        if (node instanceof Column column && !column.name().parts().get(0).is("*")) {
            return new Reference(Role.COLUMN, column.name(), node);
        } else if (node instanceof Relation relation) {
            return new Reference(Role.RELATION, relation.name(), node);
        } else if (node instanceof Call call && !call.name().isKeyword()) {
            return new Reference(Role.ROUTINE, call.name(), node);
        } else if (node instanceof Node.Type type && type.written() != null) {
            return new Reference(Role.TYPE, type.written(), node);
        } else if (node instanceof Operation operation && operation.symbol() != null) {
            return new Reference(Role.OPERATOR, operation.symbol(), node);
        }
        return node instanceof Collate collate ? new Reference(Role.COLLATION, collate.collation(), node) : null;
    }
}
