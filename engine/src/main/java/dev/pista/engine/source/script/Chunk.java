package dev.pista.engine.source.script;

import java.util.List;

/**
 * One statement with the comments and space ahead of it. The chunks of a file follow each other without gaps.
 *
 * @param code its tokens without the closing semicolon. Of an {@code INSERT} only those outside parentheses are kept
 * @param codeEnd where the last token of the statement ends
 * @param closed whether it ends in a semicolon, or for {@code COPY} in the line that ends the data
 * @param startsLine whether no code precedes it on its first line
 * @param depth how deep its brackets and {@code CASE}s nest
 * @param needsPsql whether a colon or a backslash stands among its tokens, which psql may replace or follow
 */
public record Chunk(
        Form form,
        String text,
        List<Lexeme> code,
        List<Lexeme> comments,
        int codeEnd,
        boolean closed,
        boolean startsLine,
        int depth,
        boolean needsPsql) {

    public enum Form {
        /** A statement, or nothing but comments. */
        SQL,
        /** A line that starts with a backslash. It is the chunk's one token. */
        PSQL_COMMAND,
        /** A query that a psql command such as {@code \gexec} sends. */
        PSQL_QUERY,
        /** {@code COPY ... FROM stdin} or psql's form of it, with the rows that follow. */
        COPY_DATA,
        /** One of the lines that git puts around a conflict. It is the chunk's one token. */
        CONFLICT_MARKER
    }

    public String textOf(Lexeme lexeme) {
        return text.substring(lexeme.start(), lexeme.end());
    }

    /** Whether the token at this index is the given lower-case keyword. */
    public boolean has(int index, String keyword) {
        return index >= 0 && index < code.size() && code.get(index).is(keyword);
    }

    /** The word at this index in lower case, or empty. */
    public String word(int index) {
        return index >= 0 && index < code.size() ? code.get(index).word() : "";
    }

    /** Whether only space precedes this offset on its line. */
    public boolean isFirstOnLine(int offset) {
        for (int i = offset - 1; i >= 0; i--) {
            char c = text.charAt(i);
            if (c == '\n' || c == '\r') {
                return true;
            } else if (!Character.isWhitespace(c) && c != Splitter.BYTE_ORDER_MARK) {
                return false;
            }
        }
        return startsLine;
    }

    /** Whether the token is seven {@code <}, {@code =} or {@code >} at the start of a line. */
    public boolean isConflictMarker(Lexeme lexeme) {
        return Splitter.isConflictMarker(text, lexeme.start(), lexeme.end());
    }
}
