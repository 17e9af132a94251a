package dev.pista.engine.model;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What an expression contributes to the generated name of an index. */
public final class KeyNames {
    private KeyNames() {}

    /** The names, with a number after each repeat. */
    public static List<String> distinct(List<String> names) {
        Set<String> distinct = new LinkedHashSet<>();
        for (String name : names) {
            String numbered = name;
            for (int number = 1; !distinct.add(numbered); number++) {
                numbered = name + number;
            }
        }
        return List.copyOf(distinct);
    }

    public static String of(List<Token> expression) {
        return ownName(expression).or(() -> weakName(expression)).orElse("expr");
    }

    /** The name of a column, a function or a field, which casts and subscripts leave as it is. */
    private static Optional<String> ownName(List<Token> expression) {
        List<Token> tokens = Tokens.unwrapped(expression);
        List<Integer> outer = outerIndexes(tokens);
        if (tokens.isEmpty() || tokens.get(0).is("case")) {
            int otherwise = lastOuter(tokens, "else");
            return otherwise < 0 ? Optional.empty() : ownName(tokens.subList(otherwise + 1, tokens.size() - 1));
        } else if (hasOperator(tokens, outer)
                || (tokens.size() == 1 && Stream.of("true", "false", "null").anyMatch(tokens.get(0)::is))) {
            return Optional.empty();
        } else if (lastOuter(tokens, "at") > 0) {
            return Optional.of("timezone");
        }
        List<Token> operand = operandOfCast(tokens, outer);
        if (operand.size() < tokens.size()) {
            return ownName(operand);
        }
        for (int i = outer.size() - 1; i >= 0; i--) {
            Token token = tokens.get(outer.get(i));
            if (token.isName()) {
                return Optional.of(token.is("trim") ? trimName(tokens) : token.value());
            } else if (i == 0 && token.is("(") && outer.size() > 1) {
                return ownName(tokens.subList(0, outer.get(1)));
            }
        }
        return Optional.empty();
    }

    /** What serves when there is no name of its own: the type of a cast, or {@code case}. */
    private static Optional<String> weakName(List<Token> expression) {
        List<Token> tokens = Tokens.unwrapped(expression);
        if (!tokens.isEmpty() && tokens.get(0).is("case")) {
            return Optional.of("case");
        } else if (tokens.isEmpty() || hasOperator(tokens, outerIndexes(tokens))) {
            return Optional.empty();
        }
        List<Token> scope = isCastCall(tokens) ? tokens.subList(2, tokens.size() - 1) : tokens;
        int cast = lastOuter(scope, isCastCall(tokens) ? "as" : "::");
        if (cast < 0) {
            return Optional.empty();
        }
        List<Token> type = scope.subList(cast + 1, scope.size());
        String words = outerIndexes(type).stream()
                .map(type::get)
                .takeWhile(token -> !token.is("collate"))
                .filter(token -> token.isName() || token.is("."))
                .map(Token::value)
                .collect(joining(" "));
        return Optional.of(BuiltInTypes.stored(BuiltInTypes.unalias(words.replaceFirst(".* \\. ", ""))));
    }

    private static List<Token> operandOfCast(List<Token> tokens, List<Integer> outer) {
        if (isCastCall(tokens)) {
            List<Token> inside = tokens.subList(2, tokens.size() - 1);
            return inside.subList(0, Math.max(0, lastOuter(inside, "as")));
        }
        return outer.stream()
                .filter(i -> tokens.get(i).is("::") || tokens.get(i).is("collate"))
                .findFirst()
                .map(i -> tokens.subList(0, i))
                .orElse(tokens);
    }

    private static boolean isCastCall(List<Token> tokens) {
        return tokens.get(0).is("cast") && Tokens.isEnclosed(tokens, 1);
    }

    private static String trimName(List<Token> call) {
        return call.size() < 3
                ? "trim"
                : call.get(2).is("leading") ? "ltrim" : call.get(2).is("trailing") ? "rtrim" : "btrim";
    }

    private static boolean hasOperator(List<Token> tokens, List<Integer> outer) {
        Set<String> keywords =
                Set.of("and", "or", "not", "is", "isnull", "notnull", "in", "like", "ilike", "between", "similar");
        Set<String> punctuation = Set.of("(", "[", ".", "::");
        return outer.stream()
                .map(tokens::get)
                .anyMatch(token -> token.type() == Token.Type.SYMBOL
                        ? !punctuation.contains(token.value())
                        : token.type() == Token.Type.WORD && keywords.contains(token.value()));
    }

    private static int lastOuter(List<Token> tokens, String word) {
        return outerIndexes(tokens).stream()
                .filter(i -> tokens.get(i).is(word))
                .reduce((first, second) -> second)
                .orElse(-1);
    }

    /** The tokens outside all brackets, and the brackets that open there. */
    private static List<Integer> outerIndexes(List<Token> tokens) {
        List<Integer> outer = new ArrayList<>();
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (depth == 0) {
                outer.add(i);
            }
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
        }
        return outer;
    }
}
