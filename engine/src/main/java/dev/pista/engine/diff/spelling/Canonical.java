package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Collate;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.ObjectConstant;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes a text in a form that two texts share only if they mean the same. Each stretch between two clause keywords is
 * parsed as an expression if it can be, and otherwise kept token for token.
 */
final class Canonical {
    /** The keywords that bind less tightly than any operator. */
    static final Set<String> CLAUSE_WORDS = Keywords.words("""
            ; select distinct as from join left right full cross inner outer natural on using where group having
            window order asc desc limit offset fetch for union intersect except when then else returning""");

    private static final Set<String> NOISE_WORDS = Set.of("as", "inner", "outer", "asc");

    private final ColumnScope scope;
    private final List<Part> whole;
    private final boolean trustsBareCalls;
    private @Nullable Set<String> withNames;
    private final IdentityHashMap<List<Part>, Term> terms = new IdentityHashMap<>(8);
    private final Set<Term> expressions = Collections.newSetFromMap(new IdentityHashMap<>(8));

    /**
     * Prepares for one text.
     *
     * @param trustsBareCalls whether a bare call of a routine that the schema holds is taken to mean that routine,
     *     rather than a built-in one of the same name
     */
    Canonical(List<Part> text, ColumnScope scope, boolean trustsBareCalls) {
        this.scope = scope;
        this.trustsBareCalls = trustsBareCalls;
        whole = text;
    }

    /** Remembered, since a stretch that fails to parse is gone through again, and so would be each one within it. */
    Term term(List<Part> parts) {
        Term term = terms.get(parts);
        if (term == null) {
            boolean single = !hasSeparator(parts);
            term = single ? TermParser.parse(parts, this) : null;
            if (term != null) {
                expressions.add(term);
            } else {
                term = new Term.Plain(single ? tokens(parts) : clauses(parts), null);
            }
            terms.put(parts, term);
        }
        return term;
    }

    /** Whether the term was parsed, so that parentheses around it mean nothing. */
    boolean isExpression(Term term) {
        return expressions.contains(term);
    }

    String text(List<Part> parts) {
        return term(parts).text();
    }

    Term column(@Nullable String qualifier, String name) {
        return scope.column(qualifier, name);
    }

    String text(Part part) {
        if (part instanceof Word word) {
            return word.quoted() ? Quoting.quoteLikeServer(word.value()) : word.value();
        } else if (part instanceof Text text) {
            return literal(text.value());
        } else if (part instanceof Verbatim verbatim) {
            return verbatim.sql();
        } else if (part instanceof Group group) {
            return group.bracket().around(text(group.parts()));
        } else if (part instanceof Call call) {
            boolean resolved = call.qualified() || trustsBareCalls;
            return (resolved ? call.routine().sql() : quote(call.routine().name())) + "(" + text(call.arguments())
                    + ")";
        } else if (part instanceof Relation relation) {
            withNames = withNames == null ? Parts.withNames(whole) : withNames;
            boolean maybeLocal =
                    !relation.qualified() && withNames.contains(relation.name().name());
            return (relation.only() ? "only " : "")
                    + (maybeLocal ? Name.bare(relation.name().name()) : relation.name()) + " as "
                    + quote(relation.label());
        } else if (part instanceof Cast cast) {
            return "::" + cast.type();
        } else if (part instanceof Collate collate) {
            return "collate " + collate.collation();
        }
        return part instanceof ObjectConstant constant ? literal(constant.id().label()) + "::regclass" : part.keyword();
    }

    private String tokens(List<Part> parts) {
        return parts.stream().map(this::text).collect(joining(" "));
    }

    private String clauses(List<Part> written) {
        List<Part> parts = withoutJoinParentheses(written);
        StringJoiner text = new StringJoiner(" ");
        int start = 0;
        for (int i = 0; i <= parts.size(); i++) {
            if (i < parts.size() && !isSeparator(parts, i)) {
                continue;
            }
            if (start < i && !isOwnName(parts, start, i)) {
                text.add(
                        Parts.at(parts, start - 1).is("as")
                                ? "as " + tokens(parts.subList(start, i))
                                : text(parts.subList(start, i)));
            }
            if (i < parts.size() && !NOISE_WORDS.contains(parts.get(i).keyword())) {
                text.add(parts.get(i).keyword());
            }
            start = i + 1;
        }
        return text.toString();
    }

    private static boolean hasSeparator(List<Part> parts) {
        for (int i = 0; i < parts.size(); i++) {
            if (isSeparator(parts, i)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSeparator(List<Part> parts, int index) {
        String word = Parts.keywordAt(parts, index);
        return switch (word) {
            case "" -> false;
            case "," -> true;
            case "by" -> Set.of("group", "order", "partition").contains(Parts.keywordAt(parts, index - 1));
            case "return" -> index == 0;
            case "left", "right" -> !Parts.at(parts, index + 1).isRound();
            default -> CLAUSE_WORDS.contains(word);
        };
    }

    /** As in {@code SELECT id AS id}. */
    private static boolean isOwnName(List<Part> parts, int start, int end) {
        int item = Parts.at(parts, start - 3).is(".") ? start - 4 : start - 2;
        return end == start + 1
                && Parts.at(parts, start - 1).is("as")
                && parts.get(start) instanceof Word alias
                && Parts.at(parts, start - 2) instanceof Word column
                && column.isName()
                && alias.value().equals(column.value())
                && (Parts.at(parts, item - 1).is(",")
                        || Parts.at(parts, item - 1).is("select"));
    }

    /** Joins nest to the left by themselves. */
    private static List<Part> withoutJoinParentheses(List<Part> written) {
        List<Part> parts = new ArrayList<>(written);
        int first = Parts.find(parts, 0, "from") + 1;
        while (isJoin(Parts.at(parts, first))
                && (first + 1 == parts.size()
                        || (isSeparator(parts, first + 1)
                                && !parts.get(first + 1).is("as")))) {
            parts.addAll(first, parts.remove(first).inside());
        }
        return parts;
    }

    private static boolean isJoin(Part part) {
        return part.isRound()
                && !Parts.isQuery(part.inside())
                && Parts.find(part.inside(), 0, "join") < part.inside().size();
    }
}
