package dev.pista.engine.explain;

import dev.pista.engine.syntax.QualifiedName;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Name;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds columns, casts and calls among the tokens of an expression. */
final class Phrases {
    /** A call of a function. The schema is empty if the name is bare. */
    record Call(Name name, List<List<Token>> arguments) {
        /** Where the name may be found, in the order that PostgreSQL looks. */
        List<Name> places(List<String> searchPath) {
            if (!name.schema().isEmpty()) {
                return List.of(name.schema().equals("pg_catalog") ? Name.bare(name.name()) : name);
            }
            return Stream.concat(Stream.of(name), searchPath.stream().map(schema -> new Name(schema, name.name())))
                    .toList();
        }
    }

    private static final Set<String> LATER_WORDS_OF_TYPES = Set.of(
            "varying",
            "precision",
            "with",
            "without",
            "time",
            "zone",
            "year",
            "month",
            "day",
            "hour",
            "minute",
            "second",
            "to");

    private Phrases() {}

    /** Where a name may be found, in the order that PostgreSQL looks. What is built in has no schema. */
    static List<Name> places(QualifiedName written, List<String> searchPath) {
        if (!written.qualifier().isEmpty()) {
            return List.of(written.qualifier().equals("pg_catalog") ? Name.bare(written.name()) : Name.of(written));
        }
        return Stream.concat(Stream.of(""), searchPath.stream()).map(schema -> new Name(schema, written.name())).toList();
    }

    static boolean mentions(Expression expression, String column) {
        return !uses(Tokens.of(expression.sql()), column).isEmpty();
    }

    static Expression withColumnRenamed(Expression expression, String from, String to) {
        StringBuilder sql = new StringBuilder();
        int copied = 0;
        for (Token use : uses(Tokens.of(expression.sql()), from)) {
            sql.append(expression.sql(), copied, use.start()).append(Quoting.quoteLikeServer(to));
            copied = use.end();
        }
        return new Expression(
                sql.append(expression.sql(), copied, expression.sql().length()).toString());
    }

    /** The tokens that name the column, as opposed to a type, function or collation of the same name. */
    private static List<Token> uses(List<Token> tokens, String column) {
        List<Token> uses = new ArrayList<>();
        int i = 0;
        while (i < tokens.size()) {
            Token token = tokens.get(i++);
            if (token.is("::") || token.is("as") || token.is("collate")) {
                i = endOfType(tokens, i);
            } else if (token.is("extract") && isAt(tokens, i, "(")) {
                i += 2;
            } else if (token.isName()
                    && token.value().equals(column)
                    && !isAt(tokens, i, "(")
                    && !isAt(tokens, i, ".")) {
                uses.add(token);
            }
        }
        return uses;
    }

    /** The index just past the type name that starts at an index. */
    static int endOfType(List<Token> tokens, int start) {
        int i = start + 1;
        while (i < tokens.size()) {
            Token token = tokens.get(i);
            if (token.is(".")) {
                i += 2;
            } else if (token.is("(") || token.is("[")) {
                i = closing(tokens, i) + 1;
            } else if (token.type() == Token.Type.WORD && LATER_WORDS_OF_TYPES.contains(token.value())) {
                i++;
            } else {
                break;
            }
        }
        return Math.min(i, tokens.size());
    }

    static List<Call> calls(List<Token> tokens) {
        List<Call> calls = new ArrayList<>();
        int i = 0;
        while (i < tokens.size()) {
            Token token = tokens.get(i++);
            if (token.is("::")) {
                i = endOfType(tokens, i);
            } else if (token.isName() && isAt(tokens, i, "(")) {
                boolean qualified = i >= 3 && tokens.get(i - 2).is(".");
                if (qualified || !isKeyword(token)) {
                    List<Token> arguments = tokens.subList(i + 1, Math.max(i + 1, closing(tokens, i)));
                    calls.add(new Call(
                            new Name(qualified ? tokens.get(i - 3).value() : "", token.value()),
                            arguments.isEmpty() ? List.of() : split(arguments, ",")));
                }
            }
        }
        return calls;
    }

    static boolean isKeyword(Token token) {
        return token.type() == Token.Type.WORD
                && (Keywords.isReserved(token.value()) || Keywords.isColumnNameOnly(token.value()));
    }

    /** The parts between separators that stand outside all brackets. The {@code AND} of a {@code BETWEEN} is none. */
    static List<List<Token>> split(List<Token> tokens, String separator) {
        List<List<Token>> parts = new ArrayList<>();
        int start = 0;
        int depth = 0;
        boolean between = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            depth += nesting(token);
            if (depth == 0 && token.is("between")) {
                between = true;
            } else if (depth == 0 && between && token.is("and")) {
                between = false;
            } else if (depth == 0 && token.is(separator)) {
                parts.add(tokens.subList(start, i));
                start = i + 1;
            }
        }
        parts.add(tokens.subList(start, tokens.size()));
        return parts;
    }

    /** The index of the first token outside all brackets that passes the test, or -1. */
    static int find(List<Token> tokens, Predicate<Token> test) {
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            if (depth == 0 && test.test(tokens.get(i))) {
                return i;
            }
            depth += nesting(tokens.get(i));
        }
        return -1;
    }

    /** The index of the bracket that closes the one at an index. */
    static int closing(List<Token> tokens, int open) {
        int depth = 0;
        for (int i = open; i < tokens.size(); i++) {
            depth += nesting(tokens.get(i));
            if (depth == 0) {
                return i;
            }
        }
        return tokens.size() - 1;
    }

    /** Without the parentheses around all of it. */
    static List<Token> unwrapped(List<Token> tokens) {
        List<Token> inner = tokens;
        while (Tokens.isEnclosed(inner, 0)) {
            inner = inner.subList(1, inner.size() - 1);
        }
        return inner;
    }

    static List<Token> withoutCasts(List<Token> tokens) {
        List<Token> kept = new ArrayList<>();
        int i = 0;
        while (i < tokens.size()) {
            Token token = tokens.get(i++);
            if (token.is("::")) {
                i = endOfType(tokens, i);
            } else {
                kept.add(token);
            }
        }
        return kept;
    }

    /**
     * A text that is the same for a file's spelling of an expression and the server's, which adds parentheses,
     * schemas, casts of constants and casts to {@code text}. For a column it is the name.
     */
    static String outline(List<Token> tokens) {
        StringJoiner outline = new StringJoiner(" ");
        boolean afterConstant = false;
        int i = 0;
        while (i < tokens.size()) {
            Token token = tokens.get(i++);
            if (token.is("::") && (afterConstant || isAt(tokens, i, "text"))) {
                i = endOfType(tokens, i);
            } else if (isAt(tokens, i, ".")) {
                i++;
            } else if (!token.is("(") && !token.is(")")) {
                outline.add(token.value());
                afterConstant = token.type() == Token.Type.STRING || token.type() == Token.Type.NUMBER;
            }
        }
        return outline.toString();
    }

    static boolean isAt(List<Token> tokens, int index, String wordOrSymbol) {
        return index >= 0 && index < tokens.size() && tokens.get(index).is(wordOrSymbol);
    }

    private static int nesting(Token token) {
        if (token.is("(") || token.is("[") || token.is("case")) {
            return 1;
        }
        return token.is(")") || token.is("]") || token.is("end") ? -1 : 0;
    }
}
