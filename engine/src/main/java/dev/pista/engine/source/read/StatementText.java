package dev.pista.engine.source.read;

import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.Set;
import java.util.regex.Pattern;

/** Shows users' text in messages. */
final class StatementText {
    private static final int LONGEST_STATEMENT = 200;
    private static final int LONGEST_EXCERPT = 40;
    private static final Set<String> SECRET_HOLDERS = Set.of("password", "connection", "mapping", "role", "user");
    private static final Pattern SECRET_TEXT = Pattern.compile("(?i)password|secret|://");

    private StatementText() {}

    static String excerpt(String text) {
        return cut(text.lines().findFirst().orElse(""), LONGEST_EXCERPT);
    }

    /** The statement on one line, without strings that may hold a password. */
    static String oneLine(Chunk chunk) {
        boolean secret = chunk.code().stream().anyMatch(lexeme -> SECRET_HOLDERS.contains(lexeme.word()));
        StringBuilder line = new StringBuilder();
        int end = chunk.code().get(0).start();
        for (Lexeme lexeme : chunk.code()) {
            String text = chunk.textOf(lexeme);
            boolean isString = text.endsWith("'") || lexeme.lexerType() == SqlParser.DOLLAR_STRING;
            boolean hidden = isString && (secret || SECRET_TEXT.matcher(text).find());
            line.append(lexeme.start() > end ? " " : "").append(hidden ? "'...'" : text.replaceAll("\\s+", " "));
            end = lexeme.end();
            if (line.length() > LONGEST_STATEMENT) {
                break;
            }
        }
        return cut(line.toString(), LONGEST_STATEMENT);
    }

    private static String cut(String text, int length) {
        return text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length)) + "...";
    }
}
