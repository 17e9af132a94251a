package dev.pista.engine.text.syntax;

import static dev.pista.engine.text.syntax.Precedence.AND;
import static dev.pista.engine.text.syntax.Precedence.COLLATE;
import static dev.pista.engine.text.syntax.Precedence.IS;
import static dev.pista.engine.text.syntax.Precedence.NONE;
import static dev.pista.engine.text.syntax.Precedence.NOT;
import static dev.pista.engine.text.syntax.Precedence.OR;
import static dev.pista.engine.text.syntax.Precedence.OTHER;
import static dev.pista.engine.text.syntax.Precedence.PATTERN;
import static dev.pista.engine.text.syntax.Precedence.POSTFIX;
import static dev.pista.engine.text.syntax.Precedence.POWER;
import static dev.pista.engine.text.syntax.Precedence.SIGN;
import static dev.pista.engine.text.syntax.Precedence.ZONE;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node.Cast;
import dev.pista.engine.text.syntax.Node.Collate;
import dev.pista.engine.text.syntax.Node.Column;
import dev.pista.engine.text.syntax.Node.Constant;
import dev.pista.engine.text.syntax.Node.Opaque;
import dev.pista.engine.text.syntax.Node.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads expressions by PostgreSQL's precedence. Each method returns null, with nothing read, where none starts. */
final class ExpressionParser {

    /** A longer chain of operators is cut into pieces, so that the tree stays shallow. */
    private static final int MAX_LINKS = 100;

    private static final Set<String> QUANTIFIERS = Set.of("any", "some", "all");
    private static final Set<String> TESTS = Keywords.words("""
            null true false unknown document normalized nfc nfd nfkc nfkd json value scalar array object""");

    /** Reserved, and yet the names of functions. */
    private static final Set<String> FUNCTIONS =
            Set.of("left", "right", "current_schema", "overlaps", "like", "isnull");

    private final Cursor in;
    private final Parser parser;

    ExpressionParser(Cursor in, Parser parser) {
        this.in = in;
        this.parser = parser;
    }

    @Nullable
    Node expression() {
        return expression(OR);
    }

    /** Expressions between commas, each perhaps with a sort order. */
    List<Node> list() {
        return parser.commaList(() -> {
            Node value = expression();
            if (!in.take("asc") && !in.take("desc") && in.take("using")) {
                operatorName();
            }
            if (in.take("nulls")) {
                in.skip();
            }
            return value;
        });
    }

    /** A subquery, a row, or an expression in parentheses. */
    Node parenthesized() {
        int start = in.at;
        List<Node> items = parser.enclosed(this::queryOrList);
        return operation(start, items.size() == 1 ? "()" : "row", items);
    }

    private List<Node> queryOrList() {
        return parser.queries.startsHere() ? List.of(parser.queries.query()) : list();
    }

    private @Nullable Node expression(int weakest) {
        return in.nested(() -> {
            int first = in.at;
            int start = first;
            Node left = operand();
            if (left == null) {
                return null;
            }
            List<Node> pieces = new ArrayList<>(0);
            int links = 0;
            for (int level = level(); level >= weakest; level = level()) {
                if (++links > MAX_LINKS && level >= OTHER && level <= POWER) {
                    pieces.add(left);
                    start = in.at;
                    left = infix(start, new ArrayList<>(), level);
                    links = 0;
                } else {
                    left = follow(start, left, level);
                }
            }
            if (pieces.isEmpty()) {
                return left;
            }
            pieces.add(left);
            return new Opaque(in.since(first), pieces);
        });
    }

    /** How tightly the next token binds, as an operator after a value; 0 if it is none. */
    private int level() {
        String word = in.word(0);
        return switch (word) {
            case "", "," -> NONE;
            case "not" -> patternLevel(1);
            case "in", "like", "ilike", "between", "similar" -> patternLevel(0);
            case "or" -> OR;
            case "and" -> AND;
            case "is", "isnull", "notnull" -> IS;

            case "overlaps" -> OTHER;
            case "operator" -> in.peek(1).is("(") ? OTHER : NONE;

            case "at" -> in.is("at", "time", "zone") || in.is("at", "local") ? ZONE : NONE;
            case "collate" -> in.peek(1).isName() ? COLLATE : NONE;
            case "::" -> in.peek(1).isName() ? POSTFIX : NONE;
            case "." -> in.peek(1).isName() || in.peek(1).is("*") ? POSTFIX : NONE;
            case "[" -> POSTFIX;
            default -> in.peek(0).type() == Token.Type.SYMBOL ? Precedence.ofSymbol(word) : NONE;
        };
    }

    /** Without what must follow them, two of these words belong to {@code POSITION} and {@code SUBSTRING}. */
    private int patternLevel(int offset) {
        return switch (in.word(offset)) {
            case "like", "ilike", "between" -> PATTERN;
            case "in" -> in.peek(offset + 1).is("(") ? PATTERN : NONE;
            case "similar" -> in.peek(offset + 1).is("to") ? PATTERN : NONE;
            default -> NONE;
        };
    }

    private Node follow(int start, Node left, int level) {
        if (in.take("::")) {
            Node.Type type = requireNonNull(TypeParser.read(in));
            return new Cast(in.since(start), left, type);
        }
        List<Node> operands = new ArrayList<>(List.of(left));
        if (in.take("collate")) {
            QualifiedName collation = in.name();
            return new Collate(in.since(start), left, collation);
        } else if (in.take(".")) {
            in.skip();
            return operation(start, ".", operands);
        } else if (in.is("[")) {
            operands.addAll(in.inside(parser::rest));
            return operation(start, "[]", operands);
        } else if (level == ZONE) {
            return operation(
                    start,
                    in.take("at", "local") || (in.take("at", "time", "zone") && add(operands, COLLATE)) ? "at" : "",
                    operands);
        } else if (level <= AND) {
            String word = in.word(0);
            boolean whole = true;
            while (in.take(word)) {
                whole &= add(operands, level + 1);
            }
            return operation(start, whole ? word : "", operands);
        }
        return level == IS
                ? test(start, operands)
                : level == PATTERN ? pattern(start, operands) : infix(start, operands, level);
    }

    private Node infix(int start, List<Node> operands, int level) {
        QualifiedName symbol = operatorName();
        String operator = (symbol.name().equals("!=") ? "<>" : symbol.name()) + quantifier();
        boolean whole = add(operands, level + 1) && operands.size() == 2;
        return new Operation(in.since(start), whole ? operator : "", symbol, operands);
    }

    private String quantifier() {
        return in.peek(1).is("(") && in.takeAny(QUANTIFIERS) ? (in.peek(-1).is("all") ? " all" : " any") : "";
    }

    private QualifiedName operatorName() {
        if (!in.is("operator", "(") || in.length(1) == 2) {
            return new QualifiedName(List.of(in.skip()));
        }
        in.skip();
        return in.inside(() -> new QualifiedName(
                in.peek(1).is(".") && !in.word(2).isEmpty() ? List.of(in.peek(0), in.peek(2)) : List.of(in.peek(0))));
    }

    private Node test(int start, List<Node> operands) {
        if (!in.take("is")) {
            return operation(start, in.skip().is("isnull") ? "is null" : "is not null", operands);
        }
        StringBuilder operator = new StringBuilder(in.take("not") ? "is not" : "is");
        if (in.take("distinct", "from")) {
            return operation(start, add(operands, IS + 1) ? operator + " distinct from" : "", operands);
        }
        for (boolean more = true; more && in.takeAny(TESTS); ) {
            operator.append(' ').append(in.word(-1));
            more = in.word(-1).equals("json") || in.word(-1).startsWith("nf");
        }
        if ((in.is("with", "unique") || in.is("without", "unique")) && in.take(in.word(0), "unique")) {
            in.take("keys");
        }
        return operation(start, operator.toString(), operands);
    }

    private Node pattern(int start, List<Node> operands) {
        String operator = (in.take("not") ? "not " : "") + in.skip().value();
        boolean whole = true;
        if (operator.endsWith("in")) {
            operands.addAll(parser.enclosed(this::queryOrList));
        } else if (operator.endsWith("between")) {
            in.take("asymmetric");
            operator += in.take("symmetric") ? " symmetric" : "";
            whole = add(operands, OTHER) && in.take("and") && add(operands, OTHER);
        } else {
            in.take("to");
            operator += quantifier();
            whole = add(operands, OTHER) && (!in.take("escape") || add(operands, OTHER));
        }
        return operation(start, whole ? operator : "", operands);
    }

    private @Nullable Node operand() {
        int start = in.at;
        Token token = in.peek(0);
        boolean called = in.word(1).equals("(");
        Node construct = switch (in.word(0)) {
            case "(" -> parenthesized();
            case "[" -> bracketed(0, "array", this::list);
            case "*" -> {
                in.skip();
                yield new Column(in.since(start), new QualifiedName(List.of(token)));
            }
            case "not" -> {
                in.skip();
                List<Node> operands = new ArrayList<>();
                yield operation(start, add(operands, NOT) ? "not" : "", operands);
            }
            case "case" -> caseExpression();
            case "operator" -> called ? prefix() : null;
            case "cast", "treat" -> called ? cast() : null;
            case "array" ->
                in.is("array", "[")
                        ? bracketed(1, "array", this::list)
                        : called ? bracketed(1, "array query", this::queryOrList) : null;
            case "exists", "row" -> called ? bracketed(1, token.value(), this::queryOrList) : null;
            case "grouping" -> in.is("grouping", "sets", "(") ? bracketed(2, "grouping", this::list) : null;
            case "collation" -> in.is("collation", "for", "(") ? bracketed(2, "collation", this::list) : null;
            default -> isSymbol() ? prefix() : null;
        };
        if (construct != null) {
            return construct;
        } else if (in.isName(0) || (called && FUNCTIONS.contains(in.word(0)))) {
            return named();
        } else if (token.isName() ? !Keywords.isValue(token.value()) : token.type() == Token.Type.SYMBOL) {
            return null;
        }
        in.skip();
        if (called && token.isName() && token.value().contains("time")) {
            in.skip();
        }
        return new Constant(in.since(start));
    }

    /** A construct of some keywords and then brackets. */
    private Node bracketed(int keywords, String operator, Supplier<List<Node>> contents) {
        int start = in.at;
        in.at += keywords;
        return operation(start, operator, parser.enclosed(contents));
    }

    private Node prefix() {
        int start = in.at;
        int level = in.is("-") || in.is("+") ? SIGN : OTHER + 1;
        QualifiedName symbol = operatorName();
        List<Node> operands = new ArrayList<>();
        boolean whole = add(operands, level);
        return new Operation(in.since(start), whole ? symbol.name() : "", symbol, operands);
    }

    private Node named() {
        int start = in.at;
        Node constant = TypeParser.typedConstant(in);
        if (constant != null) {
            return constant;
        }
        QualifiedName name = in.name();
        if (in.is("(")) {
            return parser.calls.call(start, name);
        } else if (in.take(".", "*")) {
            name = new QualifiedName(
                    Stream.concat(name.parts().stream(), Stream.of(in.peek(-1))).toList());
        }
        return new Column(in.since(start), name);
    }

    private Node cast() {
        int start = in.at++;
        List<Node> parts = parser.enclosed(() -> {
            List<Node> found = new ArrayList<>();
            if (add(found, OR) && in.take("as")) {
                Optional.ofNullable(TypeParser.read(in)).ifPresent(found::add);
            }
            return found;
        });
        return parts.size() == 2 && parts.get(1) instanceof Node.Type type
                ? new Cast(in.since(start), parts.get(0), type)
                : new Opaque(in.since(start), parts);
    }

    /** The operator is {@code case else} if the last operand is that of {@code ELSE}. */
    private Node caseExpression() {
        int start = in.at++;
        List<Node> operands = new ArrayList<>();
        add(operands, OR);
        while (in.take("when") || in.take("then")) {
            add(operands, OR);
        }
        boolean otherwise = in.take("else") && add(operands, OR);
        return operation(start, !in.take("end") ? "" : otherwise ? "case else" : "case", operands);
    }

    private boolean add(List<Node> operands, int weakest) {
        Node operand = expression(weakest);
        return operand != null && operands.add(operand);
    }

    /** An empty operator stands for a construct that lacks a part. */
    private Node operation(int start, String operator, List<Node> operands) {
        return operator.isEmpty()
                ? new Opaque(in.since(start), operands)
                : new Operation(in.since(start), operator, null, operands);
    }

    private boolean isSymbol() {
        return in.peek(0).type() == Token.Type.SYMBOL && Precedence.ofSymbol(in.word(0)) != NONE;
    }
}
