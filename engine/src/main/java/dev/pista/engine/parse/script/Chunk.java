package dev.pista.engine.parse.script;

import java.util.List;

/**
 * One statement with the comments and space ahead of it. The chunks of a file follow each other without gaps.
 *
 * @param code its tokens without the closing semicolon. Of an {@code INSERT} only those outside parentheses are kept
 * @param codeEnd where the last token of the statement ends
 * @param closed whether it ends in a semicolon, or for {@code COPY} in the line that ends the data
 * @param startsLine whether no code precedes it on its first line
 * @param depth how deep its brackets and {@code CASE}s nest
 */
public record Chunk(
        Form form,
        String text,
        List<Lexeme> code,
        List<Lexeme> comments,
        int codeEnd,
        boolean closed,
        boolean startsLine,
        int depth) {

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

    /**
     * The line end that its file was saved with. Only what stands between the tokens tells: among lines that end in LF, a
     * CRLF inside a string is part of the value, as when a dump writes {@code E'\r\n'}.
     */
    public String lineEnd() {
        if (text.indexOf('\r') < 0) {
            return "\n";
        }
        StringBuilder between = new StringBuilder();
        int at = 0;
        for (Lexeme lexeme : code) {
            between.append(text, at, lexeme.start());
            at = lexeme.end();
        }
        between.append(text, at, text.length());
        if (between.indexOf("\n") >= 0) {
            return between.indexOf("\r\n") >= 0 ? "\r\n" : "\n";
        }
        return between.indexOf("\r") >= 0 && text.indexOf('\n') < 0 ? "\r" : "\r\n";
    }

    /** Whether the token is seven {@code <}, {@code =} or {@code >} at the start of a line. */
    public boolean isConflictMarker(Lexeme lexeme) {
        return Splitter.isConflictMarker(text, lexeme.start(), lexeme.end());
    }
}
