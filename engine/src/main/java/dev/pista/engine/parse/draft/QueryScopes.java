package dev.pista.engine.parse.draft;

import dev.pista.engine.model.Name;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The relations that each token of an expression or query can see, and the items of its select lists. */
final class QueryScopes {
    private static final Set<String> STARTS = Set.of("select", "insert", "update", "delete", "merge");
    private static final Set<String> CLAUSES = Set.of(
            "where",
            "group",
            "having",
            "window",
            "order",
            "limit",
            "offset",
            "fetch",
            "for",
            "union",
            "intersect",
            "except",
            "returning",
            "set",
            "values",
            "end");

    /**
     * Something in a {@code FROM} list.
     *
     * @param relation null for a subquery, a function or a {@code WITH} query
     * @param start the first token of its name; -1 if the text does not name it
     */
    record Source(String label, @Nullable Name relation, boolean aliased, int start, int end) {}

    /** The tokens of one item of a select list. */
    record Item(int start, int end) {}

    static final class Scope {
        final @Nullable Scope outer;
        final List<Source> sources = new ArrayList<>();
        final List<Item> items = new ArrayList<>();
        /** Where its {@code ORDER BY} starts, whose bare names may be those of the result. */
        int orderBy = Integer.MAX_VALUE;

        Scope(@Nullable Scope outer) {
            this.outer = outer;
        }
    }

    private final List<Token> tokens;
    private final UnaryOperator<Name> resolve;
    private final Scope[] scopes;
    private final Set<String> withQueries = new HashSet<>();
    private final Set<Integer> relationTokens = new HashSet<>();
    private final List<Scope> all = new ArrayList<>();
    private @Nullable Scope result;
    private int at;

    /** The table is the one whose columns the text may use without a {@code FROM}. */
    QueryScopes(List<Token> tokens, @Nullable Name table, UnaryOperator<Name> resolve) {
        this.tokens = tokens;
        this.resolve = resolve;
        scopes = new Scope[tokens.size()];
        Scope top = open(null);
        if (table != null) {
            top.sources.add(new Source(table.name(), table, false, -1, -1));
            Stream.of("new", "old").forEach(row -> top.sources.add(new Source(row, table, true, -1, -1)));
        }
        Arrays.fill(scopes, top);
        read(top, false, true);
    }

    Scope at(int token) {
        return scopes[token];
    }

    List<Scope> all() {
        return all;
    }

    /** The select list that names the columns of the whole query, if there is one. */
    @Nullable
    Scope result() {
        return result;
    }

    /** Whether the token is part of a relation's name or alias in a {@code FROM} list. */
    boolean namesRelation(int token) {
        return relationTokens.contains(token);
    }

    /** What a label stands for at a token. */
    Optional<Source> labelled(String label, int token) {
        return Stream.iterate(scopes[token], Objects::nonNull, scope -> scope.outer)
                .flatMap(scope -> scope.sources.stream())
                .filter(source -> source.label().equals(label))
                .findFirst();
    }

    private Scope open(@Nullable Scope outer) {
        Scope scope = new Scope(outer);
        all.add(scope);
        return scope;
    }

    /** Reads to the end of the present brackets. A join in brackets starts with a relation. */
    private void read(Scope base, boolean isJoin, boolean outermost) {
        Scope scope = base;
        boolean inQuery = isJoin;
        boolean inFrom = isJoin;
        boolean relationDue = isJoin;
        int item = -1;
        int first = at;
        while (at < tokens.size() && !is(at, ")") && !is(at, "]")) {
            Token token = tokens.get(at);
            String word = token.type() == Token.Type.WORD && !is(at - 1, ".") && !is(at - 1, "as") ? token.value() : "";
            boolean startsFrom = inQuery
                    && word.equals("from")
                    && !(is(at - 1, "distinct") && (is(at - 2, "is") || is(at - 2, "not")));
            boolean startsClause = inQuery
                    && CLAUSES.contains(word)
                    && !is(at - 1, "within")
                    && !(word.equals("end") && at + 1 < tokens.size());
            if (item >= 0 && (startsFrom || startsClause || token.is(",") || token.is(";"))) {
                scope.items.add(new Item(item, at));
                item = token.is(",") ? at + 1 : -1;
            }
            scopes[at] = scope;
            if (token.is("(") || token.is("[")) {
                boolean namesQuery = is(at - 1, "as") || is(at - 1, "materialized");
                at++;
                read(scope, relationDue, outermost && !inQuery && !namesQuery && at == first + 1);
                at++;
                if (relationDue) {
                    source(scope, null, "", -1);
                }
                relationDue = false;
            } else if (relationDue
                    && token.isName()
                    && !(token.type() == Token.Type.WORD && (Keywords.isReserved(word) || word.equals("values")))) {
                relation(scope);
                relationDue = false;
            } else {
                if (token.is("table")
                        || (STARTS.contains(word) && !is(at - 1, "for") && !is(at - 1, "do") && !is(at - 1, "key"))) {
                    scope = open(base);
                    inQuery = true;
                    inFrom = false;
                    item = token.is("select") ? firstItem() : -1;
                    result = result == null && outermost ? scope : result;
                } else if (startsClause) {
                    inFrom = false;
                    scope.orderBy = token.is("order") ? at : scope.orderBy;
                } else if (token.isName() && is(at - 1, "with", "recursive", ",") && namesQuery()) {
                    withQueries.add(token.value());
                }
                inFrom |= startsFrom;
                relationDue = startsFrom
                        || (inQuery && (word.equals("join") || word.equals("into") || word.equals("table")))
                        || (word.equals("update") && !is(at - 1, "for", "do", "key"))
                        || (inFrom && (token.is(",") || (word.equals("using") && !is(at + 1, "("))))
                        || (relationDue && (word.equals("only") || word.equals("lateral")));
                at++;
            }
        }
        if (item >= 0 && item < at) {
            scope.items.add(new Item(item, Math.min(at, tokens.size())));
        }
    }

    private int firstItem() {
        if (is(at + 1, "distinct") && is(at + 2, "on")) {
            return Tokens.find(tokens, ")", at + 4) + 1;
        }
        return is(at + 1, "distinct", "all") ? at + 2 : at + 1;
    }

    private boolean namesQuery() {
        int as = is(at + 1, "(") ? Tokens.find(tokens, ")", at + 2) + 1 : at + 1;
        return is(as, "as") && is(as + 1, "(", "not", "materialized");
    }

    private void relation(Scope scope) {
        int start = at;
        while (is(at + 1, ".") && at + 2 < tokens.size()) {
            at += 2;
        }
        Name written = new Name(
                at > start ? tokens.get(at - 2).value() : "", tokens.get(at).value());
        at++;
        if (is(at, "(") && !is(start - 1, "into")) {
            at++;
            read(scope, false, false);
            at++;
            source(scope, null, written.name(), -1);
        } else {
            IntStream.range(start, at).forEach(relationTokens::add);
            boolean isQuery = written.schema().isEmpty() && withQueries.contains(written.name());
            source(scope, isQuery ? null : resolve.apply(written), written.name(), start);
        }
    }

    /** Adds what ends ahead of the present token, with the alias that may follow. */
    private void source(Scope scope, @Nullable Name relation, String name, int start) {
        int end = at;
        int alias = is(at, "as") ? at + 1 : at;
        boolean aliased = alias < tokens.size()
                && tokens.get(alias).isName()
                && (tokens.get(alias).type() == Token.Type.QUOTED_NAME
                        || !(Keywords.isReserved(tokens.get(alias).value())
                                || CLAUSES.contains(tokens.get(alias).value())));
        if (aliased) {
            relationTokens.add(alias);
            at = alias + 1;
        }
        if (aliased || !name.isEmpty()) {
            scope.sources.add(new Source(aliased ? tokens.get(alias).value() : name, relation, aliased, start, end));
        }
    }

    boolean is(int index, String... wordsOrSymbols) {
        return index >= 0
                && index < tokens.size()
                && Arrays.stream(wordsOrSymbols).anyMatch(tokens.get(index)::is);
    }
}
