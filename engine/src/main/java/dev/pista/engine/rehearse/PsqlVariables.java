package dev.pista.engine.rehearse;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables of a psql script, and the state of its {@code \if} blocks. */
final class PsqlVariables {
    private static final Pattern ARGUMENT = Pattern.compile("(?:'(?:[^']|'')*+'|\"[^\"]*+\"|\\S)++");
    private static final Pattern DEFINED = Pattern.compile(":\\{\\?(\\w+)}");

    private enum Branch {
        RUNNING,
        WAITING,
        /** A branch has run, or the whole block is inside one that does not. */
        DONE
    }

    private final Map<String, String> values = new HashMap<>();
    private final Deque<Branch> branches = new ArrayDeque<>();

    void set(String name, @Nullable String value) {
        values.compute(name, (key, old) -> value);
    }

    boolean isOff(String name) {
        return values.containsKey(name) && !isTrue(values.get(name));
    }

    boolean isActive() {
        return branches.isEmpty() || branches.peek() == Branch.RUNNING;
    }

    boolean hasOpenBlock() {
        return !branches.isEmpty();
    }

    /** Follows {@code if}, {@code elif}, {@code else} or {@code endif}. */
    void branch(String command, List<String> arguments) {
        if (command.equals("if")) {
            branches.push(isActive() ? Branch.WAITING : Branch.DONE);
        }
        Branch state = branches.poll();
        if (state == null) {
            throw new PistaException("\\" + command + " has no \\if");
        }
        if (state == Branch.WAITING && !command.equals("endif")) {
            boolean taken = command.equals("else") || isTrue(String.join("", arguments));
            branches.push(taken ? Branch.RUNNING : Branch.WAITING);
        } else if (!command.equals("endif")) {
            branches.push(Branch.DONE);
        }
    }

    /** The arguments of a command, with variables filled in and single quotes taken off. */
    List<String> arguments(String text) {
        String tested = DEFINED.matcher(text).replaceAll(test -> String.valueOf(values.containsKey(test.group(1))));
        return ARGUMENT.matcher(tested)
                .results()
                .map(MatchResult::group)
                .map(word -> word.length() > 1 && word.startsWith("'") && word.endsWith("'")
                        ? word.substring(1, word.length() - 1).replace("''", "'")
                        : interpolate(word))
                .toList();
    }

    /** Fills in {@code :name}, {@code :'name'} and {@code :"name"}. An unknown name stays, as it does in psql. */
    String interpolate(String sql) {
        if (values.isEmpty() || sql.indexOf(':') < 0) {
            return sql;
        }
        List<Token> tokens = Tokens.of(sql);
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int i = 1; i < tokens.size(); i++) {
            Token colon = tokens.get(i - 1);
            Token name = tokens.get(i);
            String value =
                    values.get(name.type() == Token.Type.WORD ? sql.substring(name.start(), name.end()) : name.value());
            if (colon.is(":") && colon.end() == name.start() && value != null) {
                result.append(sql, copied, colon.start()).append(spelt(value, name.type()));
                copied = name.end();
            }
        }
        return result.append(sql, copied, sql.length()).toString();
    }

    private static String spelt(String value, Token.Type quotes) {
        return quotes == Token.Type.STRING ? literal(value) : quotes == Token.Type.QUOTED_NAME ? quote(value) : value;
    }

    private static boolean isTrue(String value) {
        return Set.of("", "t", "true", "on", "1", "y", "yes").contains(value.toLowerCase(Locale.ROOT));
    }
}
