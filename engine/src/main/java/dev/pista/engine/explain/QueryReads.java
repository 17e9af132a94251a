package dev.pista.engine.explain;

import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Routine;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the relations that a query reads, through the views and functions that it uses. */
final class QueryReads {
    /** A relation, and whether {@code ONLY} keeps its partitions and children out. */
    record Read(Relation relation, boolean only) {}

    private static final Set<String> ENDS_OF_FROM = Set.of(
            "where", "group", "having", "window", "order", "limit", "union", "intersect", "except", "select", ";");

    private final List<String> searchPath;
    private final Function<Name, @Nullable Relation> lookUp;
    private final KnownRoutines routines;
    private final Set<Read> reads = new LinkedHashSet<>();
    private final Set<ObjectId> visited = new HashSet<>();

    private QueryReads(List<String> searchPath, Function<Name, @Nullable Relation> lookUp, KnownRoutines routines) {
        this.searchPath = searchPath;
        this.lookUp = lookUp;
        this.routines = routines;
    }

    /** The relations that the query and its functions name, views among them. */
    static List<Read> direct(
            Expression query,
            List<String> searchPath,
            Function<Name, @Nullable Relation> lookUp,
            KnownRoutines routines) {
        QueryReads finder = new QueryReads(searchPath, lookUp, routines);
        finder.scan(query.sql());
        return List.copyOf(finder.reads);
    }

    /** The same with each plain view replaced by what it reads. */
    static List<Read> throughViews(List<Read> direct) {
        List<Read> all = new ArrayList<>(direct);
        Set<Read> seen = new HashSet<>(direct);
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).relation().form == Relation.Form.VIEW) {
                all.get(i).relation().reads.get().stream().filter(seen::add).forEach(all::add);
            }
        }
        all.removeIf(read -> read.relation().form == Relation.Form.VIEW);
        return all;
    }

    private void scan(String sql) {
        List<Token> tokens = Tokens.of(sql);
        Set<String> withNames = withNames(tokens);
        // For each open parenthesis, whether the text is in a FROM list and whether it is in a query at all.
        Deque<Boolean> inFrom = new ArrayDeque<>(List.of(false));
        Deque<Boolean> inQuery = new ArrayDeque<>(List.of(true));
        boolean expected = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.is("(")) {
                inFrom.push(expected);
                inQuery.push(false);
            } else if (token.is(")") && inFrom.size() > 1) {
                inFrom.pop();
                inQuery.pop();
                expected = false;
            } else if (ENDS_OF_FROM.stream().anyMatch(token::is)) {
                replaceTop(inFrom, false);
                replaceTop(inQuery, true);
                expected = false;
            } else if (token.is("from") && inQuery.element() && !Phrases.isAt(tokens, i - 1, "distinct")) {
                replaceTop(inFrom, true);
                expected = true;
            } else if (token.is("join") || token.is("table") || (token.is(",") && inFrom.element())) {
                expected = true;
            } else if (expected && !token.is("only") && !token.is("lateral")) {
                note(tokens, i, withNames);
                expected = false;
            }
        }
        Phrases.calls(tokens).forEach(this::follow);
    }

    private void note(List<Token> tokens, int at, Set<String> withNames) {
        boolean qualified = Phrases.isAt(tokens, at + 1, ".") && at + 2 < tokens.size();
        String first = tokens.get(at).value();
        if (!tokens.get(at).isName()
                || Phrases.isAt(tokens, qualified ? at + 3 : at + 1, "(")
                || (!qualified && withNames.contains(first))) {
            return;
        }
        Stream<Name> places = qualified
                ? Stream.of(new Name(first, tokens.get(at + 2).value()))
                : searchPath.stream().map(schema -> new Name(schema, first));
        places.map(lookUp)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(relation -> reads.add(new Read(relation, Phrases.isAt(tokens, at - 1, "only"))));
    }

    private void follow(Phrases.Call call) {
        for (Name place : call.places(searchPath)) {
            for (Routine routine : routines.candidates(place, call.arguments().size())) {
                if (!visited.add(routine.id())) {
                    continue;
                }
                if (routine.body() instanceof Routine.Standard standard) {
                    scan(standard.text().sql());
                } else if (Set.of("sql", "plpgsql").contains(routine.language())) {
                    scan(((Routine.Source) routine.body()).text());
                }
            }
        }
    }

    /** The names that {@code WITH} gives, which hide tables unless the query behind the name reads that very table. */
    private static Set<String> withNames(List<Token> tokens) {
        Set<String> names = new HashSet<>();
        for (int i = 1; i + 1 < tokens.size(); i++) {
            Token name = tokens.get(i - 1);
            boolean opens = Stream.of("(", "materialized", "not").anyMatch(tokens.get(i + 1)::is);
            if (name.isName() && tokens.get(i).is("as") && opens && !readsItself(tokens, i, name.value())) {
                names.add(name.value());
            }
        }
        return names;
    }

    private static boolean readsItself(List<Token> tokens, int as, String name) {
        List<Token> rest = tokens.subList(as, tokens.size());
        int open = Math.max(0, Phrases.find(rest, token -> token.is("(")));
        return IntStream.range(open + 1, Phrases.closing(rest, open))
                .anyMatch(i -> rest.get(i - 1).is("from") && rest.get(i).value().equals(name));
    }

    private static void replaceTop(Deque<Boolean> stack, boolean value) {
        stack.pop();
        stack.push(value);
    }
}
