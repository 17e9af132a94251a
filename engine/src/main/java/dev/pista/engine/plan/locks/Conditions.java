package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads checks, in a file's spelling or the server's, as {@link Condition}s. */
final class Conditions {
    /** PostgreSQL's prover does not look into longer lists. */
    private static final int LONGEST_LIST = 100;

    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

    private static final Pattern SIMPLE_ARRAY = Pattern.compile("\\{[^\"\\\\{}]+}");

    private final Predicate<String> hasTimeZone;

    private Conditions(Predicate<String> hasTimeZone) {
        this.hasTimeZone = hasTimeZone;
    }

    /** The test says which columns are of the type {@code timestamptz}. */
    static Condition parse(Expression expression, Predicate<String> hasTimeZone) {
        return new Conditions(hasTimeZone).parse(expression.syntax().root());
    }

    /** The condition that the operand is one of the constants. */
    static Condition oneOf(String operand, List<String> constants) {
        if (constants.size() > LONGEST_LIST) {
            return new Condition.Opaque(
                    operand + " in " + constants.stream().sorted().toList(), true);
        }
        List<Condition> choices = constants.stream()
                .<Condition>map(constant -> Condition.Comparison.of(operand, "=", constant))
                .toList();
        return choices.size() == 1 ? choices.get(0) : new Condition.Any(choices);
    }

    /** The text of a number, string or boolean, whatever casts it has; null for anything else. */
    static @Nullable String constant(Node node) {
        boolean negative = node.uncast().is("-") && node.uncast().children().size() == 1;
        if (!((negative ? node.uncast().children().get(0) : node).uncast() instanceof Node.Constant constant)) {
            return null;
        }
        Token token = constant.token();
        if (token.type() == Token.Type.NUMBER) {
            return (negative ? "-" : "") + token.value();
        }
        return !negative && (token.type() == Token.Type.STRING || token.is("true") || token.is("false"))
                ? token.value()
                : null;
    }

    private Condition parse(Node wrapped) {
        Node node = wrapped.unwrapped();
        if (node.is("true") || node.is("false")) {
            return node.is("true") ? Condition.TRUE : Condition.TRUE.negated();
        } else if (node instanceof Node.Column column) {
            return Condition.Comparison.of(column.name().name(), "=", "true");
        }
        Condition known =
                node instanceof Node.Operation operation ? parse(operation.operator(), node.children()) : null;
        return known != null ? known : new Condition.Opaque(Phrases.outline(node), true);
    }

    private @Nullable Condition parse(String operator, List<Node> operands) {
        return switch (operator) {
            case "or" -> new Condition.Any(operands.stream().map(this::parse).toList());
            case "and" -> new Condition.All(operands.stream().map(this::parse).toList());
            case "not" -> parse(operands.get(0)).negated();
            case "is null", "is not null" -> nullTest(operands.get(0), operator.equals("is null"));
            case "is distinct from", "is not distinct from" ->
                operands.get(1).uncast().is("null") ? nullTest(operands.get(0), operator.contains("not")) : null;
            case "in" -> list(operands.get(0), operands.subList(1, operands.size()));
            case "= any" -> member(operands.get(0), operands.get(1).uncast());
            case "between" -> between(operands);
            case "not in" -> negated(parse("in", operands));
            case "<> all" -> negated(parse("= any", operands));
            case "not between" -> negated(between(operands));
            default ->
                COMPARISONS.contains(operator) && operands.size() == 2
                        ? comparison(operands.get(0), operator, operands.get(1))
                        : null;
        };
    }

    private static @Nullable Condition nullTest(Node value, boolean isNull) {
        Node operand = value.unwrapped();
        if (operand instanceof Node.Cast && operand.uncast().tokens().size() == 1) {
            // Unlike a comparison, a null test is not followed through a cast from varchar to text.
            return null;
        }
        List<Condition> tests = (operand.is("row") ? operand.children() : List.of(operand))
                .stream()
                        .<Condition>map(field -> new Condition.NullTest(Phrases.outline(field), isNull))
                        .toList();
        return tests.size() == 1 ? tests.get(0) : new Condition.All(tests);
    }

    private @Nullable Condition between(List<Node> operands) {
        Condition lower = comparison(operands.get(0), ">=", operands.get(1));
        Condition upper = comparison(operands.get(0), "<=", operands.get(2));
        return lower == null || upper == null ? null : new Condition.All(List.of(lower, upper));
    }

    private @Nullable Condition comparison(Node left, String operator, Node right) {
        if (operator.equals("=") && (right.is("true") || right.is("false"))) {
            return right.is("true") ? parse(left) : parse(left).negated();
        }
        String constant = constant(right);
        if (constant != null) {
            return dependsOnTimeZone(left, right)
                    ? null
                    : Condition.Comparison.of(Phrases.outline(left), operator, constant);
        }
        constant = constant(left);
        return constant == null || dependsOnTimeZone(right, left)
                ? null
                : Condition.Comparison.of(Phrases.outline(right), operator, constant)
                        .mirrored();
    }

    /** Comparing a moment with a date or a local time is not immutable, so nothing follows from it. */
    private boolean dependsOnTimeZone(Node operand, Node constant) {
        List<String> types =
                constant.all(Node.Type.class).stream().map(Node.Type::name).toList();
        return Stream.of("date", "timestamp", "timestamptz").anyMatch(types::contains)
                && operand.unwrapped() instanceof Node.Column column
                && types.contains("timestamptz")
                        != hasTimeZone.test(column.name().name());
    }

    private static @Nullable Condition member(Node left, Node array) {
        if (array instanceof Node.Constant text
                && SIMPLE_ARRAY.matcher(text.token().value()).matches()) {
            return oneOf(
                    Phrases.outline(left),
                    List.of(text.token().value().replaceAll("[{}]", "").split(",", -1)));
        }
        return array.is("array") ? list(left, array.children()) : null;
    }

    private static @Nullable Condition list(Node left, List<Node> items) {
        List<String> constants = items.stream()
                .map(Conditions::constant)
                .filter(Objects::nonNull)
                .toList();
        return items.isEmpty() || constants.size() < items.size() ? null : oneOf(Phrases.outline(left), constants);
    }

    private static @Nullable Condition negated(@Nullable Condition condition) {
        return condition == null ? null : condition.negated();
    }
}
