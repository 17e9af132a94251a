package dev.pista.engine.diff.spelling;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Symbol;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Keywords;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;

/** Finds things in lists of parts, and rewrites them. */
final class Parts {
    private static final Part NOTHING = new Symbol("");
    private static final Set<String> QUERY_STARTS = Set.of("select", "with", "values", "table");

    /** The words that end a select list or a {@code FROM} clause. */
    static final Set<String> LATER_CLAUSES = Keywords.words("""
            where group having window order limit offset fetch for union intersect except returning""");

    private Parts() {}

    /** The part at an index, or an empty symbol beyond either end. */
    static Part at(List<Part> parts, int index) {
        return index >= 0 && index < parts.size() ? parts.get(index) : NOTHING;
    }

    static List<Part> from(List<Part> parts, int index) {
        return parts.subList(Math.min(index, parts.size()), parts.size());
    }

    /** The word at an index, unless it is used as a label or is the {@code FROM} of {@code IS DISTINCT FROM}. */
    static String keywordAt(List<Part> parts, int index) {
        Part part = at(parts, index);
        String word = part.keyword();
        if (!(part instanceof Word) || word.isEmpty()) {
            return word;
        }
        String before = at(parts, index - 1).keyword();
        boolean noKeyword = switch (before) {
            case "." -> true;
            case "as" -> !word.equals("materialized");
            case "distinct" ->
                word.equals("from") && keywordAt(parts, index - 1).isEmpty();
            case "is", "not" -> word.equals("distinct");
            case "within" -> word.equals("group");
            default -> false;
        };
        return noKeyword ? "" : word;
    }

    /** The first index from {@code start} on that holds one of the keywords, or else the size. */
    static int find(List<Part> parts, int start, Set<String> keywords) {
        int index = Math.min(start, parts.size());
        while (index < parts.size() && !keywords.contains(keywordAt(parts, index))) {
            index++;
        }
        return index;
    }

    static int find(List<Part> parts, int start, String... keywords) {
        return find(parts, start, Set.of(keywords));
    }

    static List<List<Part>> split(List<Part> parts, String separator) {
        List<List<Part>> pieces = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= parts.size(); i++) {
            if (i == parts.size() || parts.get(i).is(separator)) {
                pieces.add(parts.subList(start, i));
                start = i + 1;
            }
        }
        return parts.isEmpty() ? List.of() : pieces;
    }

    /** Without the parentheses that enclose all of it. */
    static List<Part> unwrapped(List<Part> parts) {
        List<Part> inner = parts;
        while (inner.size() == 1 && inner.get(0).isRound()) {
            inner = inner.get(0).inside();
        }
        return inner;
    }

    static boolean isQuery(List<Part> parts) {
        List<Part> inner = unwrapped(parts);
        Part first = at(inner, 0);
        if (first.isRound()) {
            return LATER_CLAUSES.contains(keywordAt(inner, 1)) && isQuery(first.inside());
        }
        return QUERY_STARTS.contains(first.keyword())
                && (!first.is("values") || at(inner, 1).isRound());
    }

    /** Whether the part is a {@code *} that stands for columns. */
    static boolean isStar(List<Part> level, int index) {
        if (!at(level, index).is("*") || level.size() == 1) {
            return false;
        }
        String next = keywordAt(level, index + 1);
        return at(level, index - 1).is(".")
                || index + 1 == level.size()
                || next.equals(",")
                || next.equals(";")
                || next.equals("from");
    }

    /** Whether the text takes columns without naming them. */
    static boolean hasStar(List<Part> parts) {
        return any(parts, (level, i) -> isStar(level, i) || keywordAt(level, i).equals("natural"));
    }

    /** Visits each part at any depth, in the order of the text. */
    static void walk(List<Part> parts, ObjIntConsumer<List<Part>> visitor) {
        for (int i = 0; i < parts.size(); i++) {
            visitor.accept(parts, i);
            walk(parts.get(i).inside(), visitor);
        }
    }

    static boolean any(List<Part> parts, BiPredicate<List<Part>, Integer> test) {
        for (int i = 0; i < parts.size(); i++) {
            if (test.test(parts, i) || any(parts.get(i).inside(), test)) {
                return true;
            }
        }
        return false;
    }

    static <T extends Part> List<T> all(List<Part> parts, Class<T> type) {
        List<T> found = new ArrayList<>();
        collect(parts, type, found);
        return found;
    }

    private static <T extends Part> void collect(List<Part> parts, Class<T> type, List<T> found) {
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            if (part.getClass() == type) {
                found.add(type.cast(part));
            }
            if (part instanceof Group || part instanceof Call) {
                collect(part.inside(), type, found);
            }
        }
    }

    static Set<String> words(List<Part> parts) {
        return all(parts, Word.class).stream().map(Word::value).collect(toSet());
    }

    /** The names of the text's {@code WITH} queries. */
    static Set<String> withNames(List<Part> parts) {
        Set<String> names = new HashSet<>();
        walk(parts, (level, i) -> {
            int as = at(level, i + 1).isRound() ? i + 2 : i + 1;
            Part body = at(level, as + 1);
            if (level.get(i) instanceof Word word
                    && at(level, as).is("as")
                    && (body.isRound() || body.is("not") || body.is("materialized"))
                    && Set.of("with", "recursive", ",")
                            .contains(at(level, i - 1).keyword())) {
                names.add(word.value());
            }
        });
        return names;
    }

    /** Rewrites each list of parts at any depth, the inner ones first. */
    static List<Part> rewrite(List<Part> parts, UnaryOperator<List<Part>> rewriter) {
        List<Part> level = new ArrayList<>(parts.size());
        for (Part part : parts) {
            level.add(part.inside().isEmpty() ? part : withInside(part, rewrite(part.inside(), rewriter)));
        }
        return rewriter.apply(level);
    }

    /** Replaces each part at any depth, knowing its neighbours. */
    static List<Part> replace(List<Part> parts, BiFunction<List<Part>, Integer, List<Part>> replacement) {
        return rewrite(parts, level -> {
            List<Part> replaced = new ArrayList<>(level.size());
            for (int i = 0; i < level.size(); i++) {
                replaced.addAll(replacement.apply(level, i));
            }
            return replaced;
        });
    }

    static Part withInside(Part part, List<Part> inside) {
        if (part instanceof Call call) {
            return new Call(call.routine(), call.qualified(), call.inFrom(), inside);
        }
        return part instanceof Group group ? new Group(group.bracket(), inside) : part;
    }

    /** Fills each {@code %} of some SQL with the next list of parts. */
    @SafeVarargs
    static List<Part> fill(String template, List<Part>... fillings) {
        String[] pieces = template.split("%", -1);
        List<Part> filled = new ArrayList<>();
        for (int i = 0; i < pieces.length; i++) {
            filled.add(new Verbatim(pieces[i]));
            if (i < pieces.length - 1) {
                filled.addAll(fillings[i]);
            }
        }
        return filled;
    }

    static List<Part> joined(List<List<Part>> items) {
        List<Part> joined = new ArrayList<>();
        for (List<Part> item : items) {
            if (!joined.isEmpty()) {
                joined.add(new Symbol(","));
            }
            joined.addAll(item);
        }
        return joined;
    }

    /** An expression that shows all that a query returns. */
    static List<Part> rows(List<Part> query) {
        return fill("ARRAY(SELECT ROW(\"pista rows\".*) FROM % AS \"pista rows\")", List.of(Group.round(query)));
    }

    static List<Part> cast(List<Part> value, TypeRef type) {
        return List.of(Group.round(value), new Cast(type));
    }
}
