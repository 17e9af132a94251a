package dev.pista.engine.workflow.workload;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.syntax.Reference;
import dev.pista.engine.text.syntax.Syntax;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A recorded query in a form that {@code PREPARE} takes. The server has put {@code $n} in place of each constant, also
 * where SQL allows none or cannot tell its type, so some of them may have to be constants again.
 */
final class Preparable {
    private static final Set<String> VERBS =
            Set.of("select", "insert", "update", "delete", "merge", "with", "values", "table", "(");
    private static final Set<String> TYPES = Set.of(
            "interval",
            "date",
            "time",
            "timetz",
            "timestamp",
            "timestamptz",
            "zone",
            "uuid",
            "json",
            "jsonb",
            "text",
            "numeric",
            "inet",
            "bytea",
            "boolean");
    /** Each of these is tried in turn for a parameter near the server's error. */
    private static final List<String> STAND_INS = List.of("NULL", "1", "'1'::interval", "'1'::text");

    private final String text;
    private final List<Token> tokens;
    private final List<String> declaredTypes;
    /** By the index of a token: which of the stand-ins takes its place. */
    private final Map<Integer, Integer> standIns = new HashMap<>();

    private final Map<Integer, Integer> offsets = new TreeMap<>();

    private Preparable(String text, List<Token> tokens, List<String> declaredTypes) {
        this.text = text;
        this.tokens = tokens;
        this.declaredTypes = declaredTypes;
    }

    /** Empty for a statement that is no query and holds none, and for a text that is not one whole statement. */
    static Optional<Preparable> of(String text) {
        List<List<Token>> statements = Tokens.split(Tokens.of(text), ";");
        if (statements.size() != 1 || statements.get(0).size() < 2) {
            return Optional.empty();
        }
        List<Token> tokens = statements.get(0);
        List<String> types = List.of();
        if (tokens.get(0).is("prepare") && tokens.size() > 3) {
            if (tokens.get(2).is("(")) {
                types = Tokens.split(Tokens.enclosed(tokens, 2), ",").stream()
                        .map(type -> text.substring(
                                type.get(0).start(), type.get(type.size() - 1).end()))
                        .toList();
            }
            tokens = after(tokens, "as");
        } else if (tokens.get(0).is("declare")) {
            tokens = after(tokens, "for");
        } else if (tokens.get(0).is("copy") && tokens.get(1).is("(")) {
            tokens = Tokens.enclosed(tokens, 1);
        }
        boolean query = !tokens.isEmpty()
                && VERBS.stream().anyMatch(tokens.get(0)::is)
                && tokens.stream().noneMatch(token -> token.is(";") || token.type() == Token.Type.INVALID);
        return query ? Optional.of(new Preparable(text, tokens, types)) : Optional.empty();
    }

    /** The types that the client gave its parameters, if the text says. */
    List<String> declaredTypes() {
        return declaredTypes;
    }

    /** The relations, routines and types that it names. */
    Set<String> objectNames() {
        return Syntax.of(sql()).references().stream()
                .filter(reference -> reference.role() != Reference.Role.COLUMN)
                .map(reference -> reference.name().name())
                .collect(toSet());
    }

    String sql() {
        StringBuilder sql = new StringBuilder();
        offsets.clear();
        int copied = tokens.get(0).start();
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            if (token.type() == Token.Type.PARAMETER || isLeftOver(at)) {
                sql.append(text, copied, token.start());
                String literal = onlyLiteral(at);
                if (literal == null) {
                    offsets.put(at, sql.length());
                }
                sql.append(
                        literal != null
                                ? literal
                                : standIns.containsKey(at)
                                        ? " " + STAND_INS.get(standIns.get(at)) + " "
                                        : text.substring(token.start(), token.end()));
                copied = token.end();
            }
        }
        return sql.append(text, copied, tokens.get(tokens.size() - 1).end()).toString();
    }

    /**
     * Changes the query after the server has refused it. First all parameters become {@code NULL}, which goes anywhere
     * and equals itself, as {@code GROUP BY} needs.
     *
     * @param errorAt the offset in {@link #sql} that the server pointed to
     * @return false if there is nothing more to try
     */
    boolean respell(int errorAt) {
        if (standIns.isEmpty()) {
            offsets.keySet().forEach(at -> standIns.put(at, 0));
            return !standIns.isEmpty();
        }
        // The error points at an operator or a function, whose operand or argument most often follows it.
        Optional<Integer> nearest = offsets.keySet().stream()
                .filter(at -> standIns.getOrDefault(at, 0) < STAND_INS.size() - 1)
                .min(Comparator.<Integer, Boolean>comparing(at -> offsets.getOrDefault(at, 0) < errorAt)
                        .thenComparingInt(at -> Math.abs(offsets.getOrDefault(at, 0) - errorAt)));
        nearest.ifPresent(at -> standIns.merge(at, 1, Integer::sum));
        return nearest.isPresent();
    }

    /** PostgreSQL 18 keeps the constants of {@code GROUP BY}, which must then be spelt like those of the select list. */
    private boolean isLeftOver(int at) {
        Token.Type type = tokens.get(at).type();
        return type == Token.Type.STRING
                || (type == Token.Type.NUMBER
                        && Stream.of("+", "-", "*", "/", "%").anyMatch(tokens.get(at - 1)::is));
    }

    /** A constant for where the grammar takes no parameter: after the name of a type, and as the field of EXTRACT. */
    private @Nullable String onlyLiteral(int at) {
        Token before = tokens.get(Math.max(0, at - 1));
        if (at >= 2 && before.is("(") && tokens.get(at - 2).is("extract")) {
            return "'epoch'";
        } else if (TYPES.stream().noneMatch(before::is)
                || (before.is("zone") && at >= 3 && tokens.get(at - 3).is("at"))) {
            return null;
        }
        return switch (before.value()) {
            case "date", "time", "timetz", "timestamp", "timestamptz", "zone" -> "'2000-01-01 00:00'";
            case "uuid" -> literal("0".repeat(32));
            case "inet" -> "'::1'";
            default -> "'1'";
        };
    }

    private static List<Token> after(List<Token> tokens, String keyword) {
        return tokens.subList(Math.min(tokens.size(), Tokens.find(tokens, keyword, 0) + 1), tokens.size());
    }
}
