package dev.pista.engine.plan.locks;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.text.syntax.Reference;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the rules for locks and scans need to know of an expression. */
final class Phrases {
    private Phrases() {}

    /** Where a name may be found, in the order that PostgreSQL looks. What is built in has no schema. */
    static List<Name> places(QualifiedName written, List<String> searchPath) {
        if (!written.qualifier().isEmpty()) {
            return List.of(written.qualifier().equals("pg_catalog") ? Name.bare(written.name()) : Name.of(written));
        }
        return Stream.concat(Stream.of(""), searchPath.stream())
                .map(schema -> new Name(schema, written.name()))
                .toList();
    }

    static boolean mentions(Expression expression, String column) {
        return expression.columns().contains(column);
    }

    static Expression withColumnRenamed(Expression expression, String from, String to) {
        return new Expression(expression
                .syntax()
                .rewriteNames((reference, part) -> reference.role() == Reference.Role.COLUMN
                                && part.equals(reference.name().last())
                                && part.value().equals(from)
                        ? to
                        : part.value()));
    }

    static String outline(Expression expression) {
        return outline(expression.syntax().root());
    }

    /**
     * A text that is the same for a file's spelling of an expression and the server's, which adds parentheses,
     * schemas, casts of constants and casts to {@code text}. For a column it is the name.
     */
    static String outline(Node node) {
        Set<Token> added = new HashSet<>();
        for (Node.Cast cast : node.all(Node.Cast.class)) {
            if (cast.value().uncast() instanceof Node.Constant
                    || (cast.type().name().equals("text") && cast.type().written() != null)) {
                cast.tokens().stream()
                        .filter(token -> token.start() < cast.value().start()
                                || token.start() >= cast.value().end())
                        .forEach(added::add);
            }
        }
        List<Token> tokens = node.tokens();
        return IntStream.range(0, tokens.size())
                .filter(i -> i + 1 == tokens.size() || !tokens.get(i + 1).is("."))
                .mapToObj(tokens::get)
                .filter(token ->
                        !added.contains(token) && Stream.of("(", ")", ".").noneMatch(token::is))
                .map(Token::value)
                .collect(joining(" "));
    }
}
