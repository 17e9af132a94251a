package dev.pista.engine.schema;

import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.Syntax;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An expression, query or body, kept as SQL that can be put in a statement as it is: it holds no comment and no closing
 * semicolon. Two texts may differ and mean the same, so {@code equals} proves sameness but never a change.
 */
public record Expression(String sql) {
    /** Equal texts share a tree. A tree holds a copy of its text, since the key itself would keep the entry alive. */
    private static final Map<String, Syntax> TREES = Collections.synchronizedMap(new WeakHashMap<>());

    /** Parsed when it is first asked for. */
    public Syntax syntax() {
        Syntax known = TREES.get(sql);
        if (known != null) {
            return known;
        }
        // Outside the map's lock, so that threads can parse side by side.
        Syntax parsed = Syntax.of(String.valueOf(sql.toCharArray()));
        return Objects.requireNonNullElse(TREES.putIfAbsent(sql, parsed), parsed);
    }

    /** The same for a reader that is likely to be the only one. Trees that stay are much of a plan's memory. */
    public Syntax syntaxOnce() {
        Syntax known = TREES.get(sql);
        return known != null ? known : Syntax.of(sql);
    }

    /** A column, as the key of an index or of statistics. */
    public static Expression column(String name) {
        return new Expression(Quoting.quoteLikeServer(name));
    }

    /** The columns that an expression over one table names, each once and in order. */
    public List<String> columns() {
        Set<String> names = new LinkedHashSet<>();
        for (Node.Column column : syntax().root().all(Node.Column.class)) {
            if (!column.isStar()) {
                names.add(column.name().name());
            }
        }
        return List.copyOf(names);
    }

    /** Whether it holds a cast to the type or to an array of it, with any modifier. A bare name matches in any schema. */
    public boolean castsTo(TypeRef type) {
        return castsTo(type, value -> true);
    }

    /** The same, for a cast whose operand is the column itself. */
    public boolean castsColumnTo(String column, TypeRef type) {
        return castsTo(
                type,
                value -> value.unwrapped() instanceof Node.Column cast
                        && cast.name().last().value().equals(column));
    }

    private boolean castsTo(TypeRef type, Predicate<Node> operand) {
        return syntax().casts().stream()
                .filter(cast -> operand.test(cast.value()))
                .map(cast -> BuiltInTypes.read(
                        cast.type(),
                        written -> written.schema().isEmpty()
                                ? new Name(type.name().schema(), written.name())
                                : written))
                .anyMatch(target -> target.name().equals(type.name()));
    }

    /** The column, if that is all there is to the expression. */
    public Optional<String> asColumn() {
        boolean quoted = sql.length() > 2 && sql.startsWith("\"") && sql.endsWith("\"");
        String name = quoted ? sql.substring(1, sql.length() - 1).replace("\"\"", "\"") : sql;
        return Quoting.quoteLikeServer(name).equals(sql) ? Optional.of(name) : Optional.empty();
    }

    @Override
    public String toString() {
        return sql;
    }

    /** Written out for speed, as in {@link ObjectId}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Expression that && sql.equals(that.sql);
    }

    @Override
    public int hashCode() {
        return sql.hashCode();
    }
}
