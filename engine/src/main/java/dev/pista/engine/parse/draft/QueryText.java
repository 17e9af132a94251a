package dev.pista.engine.parse.draft;

import dev.pista.engine.model.Column;
import dev.pista.engine.model.Domain;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.model.View;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An expression or query that a rename is carried through. Where it is not clear what a word means, that is a mistake. */
class QueryText {
    /** The keywords that may name a column too, and so would pass for the end of an operand. */
    private static final Set<String> BEFORE_OPERAND =
            Set.of("by", "between", "escape", "zone", "set", "return", "passing");

    /**
     * Where a text stands.
     *
     * @param table the one whose columns it may use without a {@code FROM}
     * @param yields the types that its value, or its values, are converted to
     */
    record Context(
            ObjectId user, List<String> path, @Nullable Name table, List<TypeRef> yields) {
        Context yielding(List<TypeRef> types) {
            return new Context(user, path, table, types);
        }
    }

    record Edit(int end, String text) {}

    final Draft draft;
    final String sql;
    final Context context;
    final List<Token> tokens;
    final QueryScopes scopes;
    /** By the first token that each replaces. */
    final TreeMap<Integer, Edit> edits = new TreeMap<>();

    QueryText(Draft draft, String sql, Context context) {
        this.draft = draft;
        this.sql = sql;
        this.context = context;
        tokens = Tokens.of(sql);
        scopes = new QueryScopes(tokens, context.table(), this::relation);
    }

    List<QueryScopes.Source> starred(QueryScopes.Item item, QueryScopes.Scope scope) {
        int star = item.end() - 1;
        return is(star - 1, ".")
                ? scopes.labelled(tokens.get(star - 2).value(), star).stream().toList()
                : scope.sources;
    }

    boolean mayBeColumn(int at) {
        Token token = tokens.get(at);
        boolean isTypeOfConstant = at + 1 < tokens.size() && tokens.get(at + 1).type() == Token.Type.STRING;
        if (!token.isName()
                || scopes.namesRelation(at)
                || is(at + 1, "(", ".", "=>", ":=")
                || isTypeOfConstant
                || is(at - 1, "as", "::", "collate")
                || (is(at - 1, "(") && is(at - 2, "extract"))
                || (is(at - 1, ".") && is(at - 3, "::"))
                || (token.type() == Token.Type.WORD && !is(at - 1, ".") && Keywords.isReserved(token.value()))) {
            return false;
        } else if (at == 0) {
            return true;
        }
        Token before = tokens.get(at - 1);
        if (before.is(")")) {
            return scopes.at(at).items.stream().anyMatch(item -> item.start() == at);
        } else if (before.type() == Token.Type.WORD) {
            return (Keywords.isReserved(before.value()) && !is(at - 1, "end", "null", "true", "false", "with"))
                    || BEFORE_OPERAND.contains(before.value());
        }
        return before.type() == Token.Type.SYMBOL && !before.is("]");
    }

    /** What the column at a token belongs to, if that is known. */
    Optional<QueryScopes.Source> owner(int at) {
        if (is(at - 1, ".")) {
            return at > 1 ? scopes.labelled(tokens.get(at - 2).value(), at) : Optional.empty();
        }
        String column = tokens.get(at).value();
        QueryScopes.Scope own = scopes.at(at);
        if (at > own.orderBy
                && isWholeSortKey(at)
                && own.items.stream().anyMatch(item -> named(item.end() - 1, column) && is(item.end() - 2, "as"))) {
            return Optional.empty();
        }
        for (QueryScopes.Scope scope = own; scope != null; scope = scope.outer) {
            Optional<QueryScopes.Source> found =
                    scope.sources.stream().filter(source -> has(source, column)).findFirst();
            // A bare name beside a subquery is taken to be one of the subquery's own.
            if (found.isPresent() || scope.sources.stream().anyMatch(source -> table(source) == null)) {
                return found;
            }
        }
        return Optional.empty();
    }

    private boolean has(QueryScopes.Source source, String column) {
        SchemaObject relation = table(source);
        if (relation instanceof View view) {
            return view.columnNames().contains(column)
                    || new QueryText(draft, view.query().sql(), context).showsResult(column);
        }
        return relation instanceof Table table && table.column(column).isPresent();
    }

    private boolean showsResult(String column) {
        QueryScopes.Scope scope = scopes.result();
        return scope != null
                && scope.items.stream()
                        .anyMatch(item -> is(item.end() - 1, "*")
                                ? starred(item, scope).stream()
                                        .anyMatch(source -> table(source) instanceof Table table
                                                && table.column(column).isPresent())
                                : named(is(item.end() - 1, ")") ? item.start() : item.end() - 1, column));
    }

    @Nullable
    SchemaObject table(QueryScopes.Source source) {
        ObjectId holder = source.relation() == null ? null : draft.names().holder(source.relation());
        return holder == null ? null : draft.find(holder);
    }

    Optional<TypeRef> typeOf(int at) {
        if (at < 0 || at >= tokens.size() || !mayBeColumn(at)) {
            return Optional.empty();
        }
        return owner(at)
                .flatMap(source -> table(source) instanceof Table table
                        ? table.column(tokens.get(at).value())
                        : Optional.empty())
                .map(Column::type);
    }

    Name base(TypeRef type) {
        Name name = type.name();
        Set<Name> seen = new HashSet<>();
        while (seen.add(name) && draft.find(ObjectId.of(Kind.TYPE, name)) instanceof Domain domain) {
            name = domain.base().name();
        }
        return name;
    }

    Name relation(Name written) {
        return resolved(written, name -> draft.names().holder(name) != null);
    }

    Name resolved(Name written, Predicate<Name> exists) {
        return !written.schema().isEmpty()
                ? written
                : context.path().stream()
                        .map(schema -> new Name(schema, written.name()))
                        .filter(exists)
                        .findFirst()
                        .orElse(written);
    }

    boolean isWholeItem(int start, int last) {
        return scopes.at(start).items.contains(new QueryScopes.Item(start, last + 1));
    }

    boolean isWholeSortKey(int at) {
        return is(at - 1, "by", ",")
                && (at + 1 == tokens.size()
                        || is(at + 1, ",", ")", "asc", "desc", "nulls", "limit", "offset", "fetch"));
    }

    /** Whether the nearest parentheses around a token follow this keyword. */
    boolean isInside(int at, String keyword) {
        return is(opening(at) - 1, keyword);
    }

    /** The parenthesis that is open at a token; -1 if there is none. */
    int opening(int at) {
        int depth = 0;
        for (int i = at - 1; i >= 0; i--) {
            depth += is(i, ")") ? 1 : is(i, "(") ? -1 : 0;
            if (depth < 0) {
                return i;
            }
        }
        return -1;
    }

    Mistake unsure(String what) {
        return new Mistake("cannot follow this rename in " + context.user() + ", since it is not clear " + what
                + "; declare the new name under -- pista:renamed-from, or use pista import");
    }

    boolean named(int at, String name) {
        return at >= 0
                && at < tokens.size()
                && tokens.get(at).isName()
                && tokens.get(at).value().equals(name);
    }

    boolean is(int at, String... wordsOrSymbols) {
        return scopes.is(at, wordsOrSymbols);
    }

    String written(int at) {
        return sql.substring(tokens.get(at).start(), tokens.get(at).end());
    }

    static String name(String name) {
        return Quoting.quoteLikeServer(name);
    }

    void replace(int at, String text) {
        edits.put(at, new Edit(at + 1, text));
    }

    Expression edited() {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (Map.Entry<Integer, Edit> edit : edits.entrySet()) {
            int start = tokens.get(edit.getKey()).start();
            if (start >= copied) {
                result.append(sql, copied, start).append(edit.getValue().text());
                copied = tokens.get(edit.getValue().end() - 1).end();
            }
        }
        return new Expression(result.append(sql, copied, sql.length()).toString());
    }
}
