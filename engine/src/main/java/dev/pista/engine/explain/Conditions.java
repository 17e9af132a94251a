package dev.pista.engine.explain;

import dev.pista.engine.model.Expression;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads checks, in a file's spelling or the server's, as {@link Condition}s. */
final class Conditions {
    /** PostgreSQL's prover does not look into longer lists. */
    private static final int LONGEST_LIST = 100;

    private static final Set<String> COMPARISONS = Set.of("=", "<>", "!=", "<", "<=", ">", ">=");

    private static final Pattern SIMPLE_ARRAY = Pattern.compile("\\{[^\"\\\\{}]+}");

    private final Predicate<String> hasTimeZone;

    private Conditions(Predicate<String> hasTimeZone) {
        this.hasTimeZone = hasTimeZone;
    }

    /** The test says which columns are of the type {@code timestamptz}. */
    static Condition parse(Expression expression, Predicate<String> hasTimeZone) {
        return new Conditions(hasTimeZone).parse(Tokens.of(expression.sql()));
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

    /** The text of a number, string or boolean, whatever casts it has; null if the tokens are anything else. */
    static @Nullable String constant(List<Token> tokens) {
        List<Token> bare = Phrases.unwrapped(Phrases.withoutCasts(tokens));
        if (bare.isEmpty()) {
            return null;
        }
        Token last = bare.get(bare.size() - 1);
        List<Token> before = bare.subList(0, bare.size() - 1);
        if (last.type() == Token.Type.STRING) {
            // A type may stand in front, as in DATE '2024-01-01'.
            return before.isEmpty() || (before.get(0).isName() && Phrases.endOfType(before, 0) == before.size())
                    ? last.value()
                    : null;
        }
        if (last.type() == Token.Type.NUMBER
                && before.size() == 1
                && before.get(0).is("-")) {
            return "-" + last.value();
        }
        boolean plain = last.type() == Token.Type.NUMBER || last.is("true") || last.is("false");
        return plain && before.isEmpty() ? last.value() : null;
    }

    private Condition parse(List<Token> wrapped) {
        List<Token> tokens = Phrases.unwrapped(wrapped);
        List<List<Token>> alternatives = Phrases.split(tokens, "or");
        if (alternatives.size() > 1) {
            return new Condition.Any(alternatives.stream().map(this::parse).toList());
        }
        List<List<Token>> parts = Phrases.split(tokens, "and");
        if (parts.size() > 1) {
            return new Condition.All(parts.stream().map(this::parse).toList());
        }
        if (Phrases.isAt(tokens, 0, "not")) {
            return parse(tokens.subList(1, tokens.size())).negated();
        }
        if (tokens.size() == 1 && (tokens.get(0).is("true") || tokens.get(0).is("false"))) {
            return tokens.get(0).is("true") ? Condition.TRUE : Condition.TRUE.negated();
        }
        if (tokens.size() == 1 && tokens.get(0).isName()) {
            return Condition.Comparison.of(tokens.get(0).value(), "=", "true");
        }
        Condition test = test(tokens);
        return test != null ? test : new Condition.Opaque(Phrases.outline(tokens), true);
    }

    private @Nullable Condition test(List<Token> tokens) {
        int at = Phrases.find(
                tokens,
                token -> Stream.of("is", "isnull", "notnull", "not", "in", "between")
                                .anyMatch(token::is)
                        || (token.type() == Token.Type.SYMBOL && COMPARISONS.contains(token.value())));
        if (at < 1) {
            return null;
        }
        List<Token> left = tokens.subList(0, at);
        List<Token> rest = tokens.subList(at, tokens.size());
        if (rest.get(0).is("not")) {
            Condition positive = rest.size() > 1 ? test(left, rest.subList(1, rest.size())) : null;
            return positive == null ? null : positive.negated();
        }
        return test(left, rest);
    }

    private @Nullable Condition test(List<Token> left, List<Token> rest) {
        List<Token> right = rest.subList(1, rest.size());
        String operator = rest.get(0).value();
        return switch (operator) {
            case "is", "isnull", "notnull" -> nullTest(left, Phrases.outline(rest));
            case "in" -> list(left, "=", Phrases.unwrapped(right));
            case "between" -> between(left, right);
            default -> COMPARISONS.contains(operator) ? comparison(left, operator, right) : null;
        };
    }

    private static @Nullable Condition nullTest(List<Token> left, String test) {
        boolean isNull =
                Set.of("is null", "isnull", "is not distinct from null").contains(test);
        if (!isNull
                && !Set.of("is not null", "notnull", "is distinct from null").contains(test)) {
            return null;
        }
        List<Token> operand = Phrases.unwrapped(left);
        if (Phrases.split(operand, "::").size() > 1
                && Phrases.unwrapped(Phrases.withoutCasts(operand)).size() == 1) {
            // Unlike a comparison, a null test is not followed through a cast from varchar to text.
            return null;
        }
        List<Token> fields =
                Phrases.isAt(operand, 0, "row") ? Phrases.unwrapped(operand.subList(1, operand.size())) : operand;
        List<Condition> tests = Phrases.split(fields, ",").stream()
                .<Condition>map(field -> new Condition.NullTest(Phrases.outline(field), isNull))
                .toList();
        return tests.size() == 1 ? tests.get(0) : new Condition.All(tests);
    }

    private @Nullable Condition between(List<Token> left, List<Token> right) {
        List<List<Token>> ends = Phrases.split(right, "and");
        Condition lower = comparison(left, ">=", ends.get(0));
        Condition upper = ends.size() == 2 ? comparison(left, "<=", ends.get(1)) : null;
        return lower == null || upper == null ? null : new Condition.All(List.of(lower, upper));
    }

    private @Nullable Condition comparison(List<Token> left, String operator, List<Token> right) {
        boolean any = operator.equals("=") && Phrases.isAt(right, 0, "any");
        if (any || (operator.equals("<>") && Phrases.isAt(right, 0, "all"))) {
            List<Token> array = Phrases.unwrapped(Phrases.withoutCasts(right.subList(1, right.size())));
            if (array.size() == 1 && SIMPLE_ARRAY.matcher(array.get(0).value()).matches()) {
                List<String> items =
                        List.of(array.get(0).value().replaceAll("[{}]", "").split(",", -1));
                Condition member = oneOf(Phrases.outline(left), items);
                return any ? member : member.negated();
            }
            return Phrases.isAt(array, 0, "array") && array.size() > 3
                    ? list(left, operator, array.subList(2, array.size() - 1))
                    : null;
        }
        String constant = constant(right);
        if (operator.equals("=")
                && right.size() == 1
                && (right.get(0).is("true") || right.get(0).is("false"))) {
            return right.get(0).is("true") ? parse(left) : parse(left).negated();
        }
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
    private boolean dependsOnTimeZone(List<Token> operand, List<Token> constant) {
        boolean zoned = constant.stream().anyMatch(token -> token.is("timestamptz") || token.is("with"));
        boolean temporal = constant.stream()
                .anyMatch(token -> Stream.of("date", "timestamp", "timestamptz").anyMatch(token::is));
        return temporal
                && Phrases.unwrapped(operand).size() == 1
                && zoned != hasTimeZone.test(Phrases.outline(operand));
    }

    private static @Nullable Condition list(List<Token> left, String operator, List<Token> items) {
        List<String> constants = new ArrayList<>();
        for (List<Token> item : Phrases.split(items, ",")) {
            String constant = constant(item);
            if (constant == null) {
                return null;
            }
            constants.add(constant);
        }
        Condition member = oneOf(Phrases.outline(left), constants);
        return operator.equals("=") ? member : member.negated();
    }
}
