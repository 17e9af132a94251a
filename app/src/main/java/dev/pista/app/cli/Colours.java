package dev.pista.app.cli;

import dev.pista.engine.grammar.SqlLexer;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Tokens;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Colours for a terminal. Each stands beside words that say the same. */
final class Colours {
    private static final String RED = "1;31";
    private static final String YELLOW = "33";
    private static final String GREEN = "32";
    private static final String BLUE = "1;34";
    private static final String FAINT = "2";
    private static final Set<String> VERBS = Set.of("alter", "add", "set", "rename", "index", "view", "comment");

    private Colours() {}

    static String alarm(String text) {
        return paint(RED, text);
    }

    static String sql(String sql) {
        SqlLexer lexer = Tokens.lexer(sql);
        StringBuilder coloured = new StringBuilder();
        int copied = 0;
        for (var token = lexer.nextToken(); token.getType() != SqlLexer.EOF; token = lexer.nextToken()) {
            String text = sql.substring(token.getStartIndex(), token.getStopIndex() + 1);
            coloured.append(sql, copied, token.getStartIndex()).append(token(token.getType(), text));
            copied = token.getStopIndex() + 1;
        }
        return coloured.append(sql, copied, sql.length()).toString();
    }

    private static String token(int type, String text) {
        return switch (type) {
            case SqlLexer.LINE_COMMENT -> paint(commentColour(text), text);
            case SqlLexer.STRING, SqlLexer.ESCAPE_STRING -> paint(GREEN, text);
            case SqlLexer.WORD -> word(text);
            default -> text;
        };
    }

    private static String word(String text) {
        String word = text.toLowerCase(Locale.ROOT);
        if (word.equals("drop")) {
            return paint(RED, text);
        }
        return Keywords.isReserved(word) || VERBS.contains(word) ? paint(BLUE, text) : text;
    }

    private static String commentColour(String comment) {
        if (comment.startsWith("-- refused") || comment.contains(", blocks reads")) {
            return RED;
        }
        boolean notable = Stream.of("-- skipped", "-- caution", "-- Warning", "-- Lock timeout")
                .anyMatch(comment::startsWith);
        return notable || comment.contains(", blocks writes") ? YELLOW : FAINT;
    }

    private static String paint(String colour, String text) {
        return "\u001b[" + colour + "m" + text + "\u001b[0m";
    }
}
