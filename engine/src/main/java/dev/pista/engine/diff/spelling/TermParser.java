package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.syntax.Precedence.AND;
import static dev.pista.engine.text.syntax.Precedence.COLLATE;
import static dev.pista.engine.text.syntax.Precedence.COMPARISON;
import static dev.pista.engine.text.syntax.Precedence.IS;
import static dev.pista.engine.text.syntax.Precedence.NONE;
import static dev.pista.engine.text.syntax.Precedence.NOT;
import static dev.pista.engine.text.syntax.Precedence.OR;
import static dev.pista.engine.text.syntax.Precedence.OTHER;
import static dev.pista.engine.text.syntax.Precedence.PATTERN;
import static dev.pista.engine.text.syntax.Precedence.POSTFIX;
import static dev.pista.engine.text.syntax.Precedence.SIGN;

import dev.pista.engine.diff.spelling.Part.Bracket;
import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Collate;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.ObjectConstant;
import dev.pista.engine.diff.spelling.Part.Symbol;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.syntax.Precedence;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses one expression by PostgreSQL's precedence, so that needless parentheses drop out. It gives up on rare syntax. */
final class TermParser {

    /** A longer chain of operators is compared as tokens, since each link copies the text before it. */
    private static final int MAX_PARTS = 1000;

    private final List<Part> parts;
    private final Canonical canonical;
    private int at;
    private boolean failed;

    private TermParser(List<Part> parts, Canonical canonical) {
        this.parts = parts;
        this.canonical = canonical;
    }

    /** Null unless all of the parts are one expression that we understand. */
    static @Nullable Term parse(List<Part> parts, Canonical canonical) {
        if (parts.size() > MAX_PARTS) {
            return null;
        }
        TermParser parser = new TermParser(parts, canonical);
        Term term = parser.expression(OR);
        return parser.failed || parser.at < parts.size() ? null : term;
    }

    private Term expression(int weakest) {
        Term left = operand();
        for (int level = level(); !failed && level >= weakest; level = level()) {
            left = switch (level) {
                case POSTFIX -> Terms.cast(left, ((Cast) take()).type());
                case COLLATE -> Terms.postfix(left, "collate " + ((Collate) take()).collation());
                case IS -> test(left);
                case PATTERN -> pattern(left);
                default -> infix(left, take().keyword(), level);
            };
        }
        return left;
    }

    /** How tightly the next part binds, as an operator after a value; 0 if it is none. */
    private int level() {
        Part next = peek(0);
        if (next instanceof Cast || next instanceof Collate) {
            return next instanceof Cast ? POSTFIX : COLLATE;
        }
        return switch (next.keyword()) {
            case "or" -> OR;
            case "and" -> AND;
            case "is" -> IS;

            case "not", "in", "like", "ilike", "between" -> PATTERN;
            default -> next instanceof Symbol symbol ? Precedence.ofSymbol(symbol.value()) : NONE;
        };
    }

    private Term infix(Term left, String operator, int level) {
        if (!(peek(0).is("any") || peek(0).is("all")) || !peek(1).isRound() || level < COMPARISON) {
            return Terms.binary(left, operator, expression(level + 1));
        }
        return Terms.quantified(left, operator + " " + take().keyword(), canonical.term(take().inside()));
    }

    private Term test(Term left) {
        at++;
        String is = skip("not") ? "is not " : "is ";
        if (skip("distinct")) {
            return skip("from") ? Terms.binary(left, is + "distinct from", expression(IS + 1)) : fail();
        }
        String what = take().keyword();
        return Set.of("null", "true", "false", "unknown").contains(what) ? Terms.postfix(left, is + what) : fail();
    }

    private Term pattern(Term left) {
        boolean negated = skip("not");
        String operator = take().keyword();
        return switch (operator) {
            case "like", "ilike" ->
                infix(left, (negated ? "!" : "") + (operator.equals("like") ? "~~" : "~~*"), PATTERN);
            case "in" -> in(left, negated, take());
            case "between" -> between(left, negated);
            default -> fail();
        };
    }

    private Term in(Term left, boolean negated, Part list) {
        if (!list.isRound()) {
            return fail();
        }
        if (Parts.isQuery(list.inside())) {
            Term test = Terms.postfix(left, "in (" + canonical.text(list.inside()) + ")");
            return negated ? Terms.prefix("not", test) : test;
        }
        return Terms.in(left, negated, terms(list));
    }

    private Term between(Term value, boolean negated) {
        Term low = expression(OTHER);
        if (!skip("and")) {
            return fail();
        }
        Term high = expression(OTHER);
        return Terms.binary(
                Terms.binary(value, negated ? "<" : ">=", low),
                negated ? "or" : "and",
                Terms.binary(value, negated ? ">" : "<=", high));
    }

    private Term operand() {
        Part part = take();
        if (part.is("not") || part.is("-") || part.is("+")) {
            return Terms.prefix(part.keyword(), expression(part.is("not") ? NOT : SIGN));
        } else if (part instanceof Text text) {
            return new Term.Constant(literal(text.value()), null);
        } else if (part instanceof Verbatim verbatim) {
            String sql = verbatim.sql();
            return Character.isDigit(sql.charAt(0)) ? new Term.Constant(sql, null) : new Term.Plain(sql, null);
        } else if (part instanceof Word word) {
            return word(word);
        } else if (part.isRound() && !Parts.isQuery(part.inside())) {
            Term inner = canonical.term(part.inside());
            return canonical.isExpression(inner) ? inner : new Term.Plain("(" + inner.text() + ")", null);
        }
        return part instanceof Group || part instanceof Call || part instanceof ObjectConstant
                ? new Term.Plain(canonical.text(part), null)
                : fail();
    }

    private Term word(Word word) {
        if (word.is("null")) {
            return new Term.Constant("null", null);
        }
        if (word.is("array") && peek(0) instanceof Group items && items.bracket() == Bracket.SQUARE) {
            return new Term.Array(terms(take()));
        }
        if (!word.isName()) {
            return Keywords.isValue(word.value()) ? new Term.Plain(word.value(), null) : fail();
        }
        if (peek(0).isRound()) {
            String name = word.quoted() ? Quoting.quoteLikeServer(word.value()) : word.value();
            Part arguments = take();
            boolean list = Parts.find(arguments.inside(), 0, Canonical.CLAUSE_WORDS)
                    == arguments.inside().size();
            return list ? Terms.call(name, terms(arguments)) : new Term.Plain(name + canonical.text(arguments), null);
        }
        if (peek(0).is(".") && peek(1) instanceof Word column && !peek(2).isRound()) {
            at += 2;
            return canonical.column(word.value(), column.value());
        }
        return canonical.column(null, word.value());
    }

    private List<Term> terms(Part list) {
        return Parts.split(list.inside(), ",").stream().map(canonical::term).toList();
    }

    private Part peek(int offset) {
        return Parts.at(parts, at + offset);
    }

    private Part take() {
        return Parts.at(parts, at++);
    }

    private boolean skip(String keyword) {
        boolean found = peek(0).is(keyword);
        at += found ? 1 : 0;
        return found;
    }

    private Term fail() {
        failed = true;
        return new Term.Plain("", null);
    }
}
