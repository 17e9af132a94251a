package dev.pista.engine.workflow.edit;

import dev.pista.engine.source.script.DirectiveLine;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Lexer;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.workflow.edit.Highlight.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Colours SQL with the lexer that reads it. Any text will do; what is unclosed runs to its end. */
public final class Highlighting {
    /** Names that are keywords too are told apart by their place, and so these must not be taken for names. */
    private static final Set<String> ELEMENT_KEYWORDS =
            Set.of("exclude", "double", "character", "add", "alter", "drop", "start", "increment");

    private static final String END_OF_DATA = "\n\\.";

    private final String text;
    private final boolean isBody;
    private final List<Piece> pieces = new ArrayList<>();

    /** A token. The word is its text in lower case, for words and short symbols only. */
    private record Piece(int type, int start, int end, String word) {
        static final Piece NONE = new Piece(SqlParser.EOF, 0, 0, "");

        boolean isComment() {
            return type == SqlParser.LINE_COMMENT
                    || type == SqlParser.BLOCK_COMMENT
                    || type == SqlParser.UNCLOSED_COMMENT;
        }
    }

    private Highlighting(String text, boolean isBody) {
        this.text = text;
        this.isBody = isBody;
    }

    /** The coloured stretches, in order, of a text that starts where a statement may. */
    public static List<Highlight> of(String sql) {
        return new Highlighting(sql, false).highlights();
    }

    private List<Highlight> highlights() {
        lex();
        List<Highlight> highlights = new ArrayList<>();
        Piece previous = Piece.NONE;
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            if (piece.type() == SqlParser.DOLLAR_STRING
                    && !isBody
                    && (previous.word().equals("as") || previous.word().equals("do"))) {
                addBody(piece, highlights);
            } else {
                Style style = style(previous, piece, i + 1 < pieces.size() ? pieces.get(i + 1) : Piece.NONE);
                if (style != null) {
                    highlights.add(new Highlight(piece.start(), piece.end(), style));
                }
            }
            previous = piece.isComment() ? previous : piece;
        }
        return highlights;
    }

    private void lex() {
        Lexer lexer = new Lexer(text);
        String previous = "";
        for (int type = lexer.next(); type != SqlParser.EOF; type = lexer.next()) {
            int start = lexer.start();
            int end = lexer.end();
            String word = type == SqlParser.WORD ? text.substring(start, end).toLowerCase(Locale.ROOT) : "";
            // Neither the rows of a COPY nor a psql command is SQL, and a quote in them opens nothing.
            if (type == SqlParser.SEMICOLON && previous.equals("stdin")) {
                int close = text.indexOf(END_OF_DATA, end);
                end = close < 0 ? text.length() : close + END_OF_DATA.length();
                pieces.add(new Piece(SqlParser.STRING, start + 1, end, ""));
            } else if (text.charAt(start) == '\\') {
                int lineEnd = text.indexOf('\n', start);
                end = lineEnd < 0 ? text.length() : lineEnd;
                pieces.add(new Piece(SqlParser.BLOCK_COMMENT, start, end, ""));
            } else {
                pieces.add(new Piece(type, start, end, word));
            }
            lexer.seek(end);
            previous = word;
        }
    }

    /** A routine's body is coloured as SQL, which its language usually is or resembles. */
    private void addBody(Piece string, List<Highlight> highlights) {
        int from = text.indexOf('$', string.start() + 1) + 1;
        int to = string.end() - (from - string.start());
        highlights.add(new Highlight(string.start(), from, Style.STRING));
        for (Highlight inner : new Highlighting(text.substring(from, to), true).highlights()) {
            highlights.add(new Highlight(from + inner.start(), from + inner.end(), inner.style()));
        }
        highlights.add(new Highlight(to, string.end(), Style.STRING));
    }

    private @Nullable Style style(Piece previous, Piece piece, Piece next) {
        return switch (piece.type()) {
            case SqlParser.WORD -> wordStyle(previous, piece.word(), next);
            case SqlParser.STRING,
                    SqlParser.ESCAPE_STRING,
                    SqlParser.UNICODE_STRING,
                    SqlParser.BIT_STRING,
                    SqlParser.DOLLAR_STRING,
                    SqlParser.UNCLOSED_STRING -> Style.STRING;
            case SqlParser.NUMBER, SqlParser.PARAMETER -> Style.NUMBER;
            case SqlParser.LINE_COMMENT ->
                !isBody
                                && DirectiveLine.of(text.substring(piece.start(), piece.end()))
                                        .isPresent()
                        ? Style.DIRECTIVE
                        : Style.COMMENT;
            case SqlParser.BLOCK_COMMENT, SqlParser.UNCLOSED_COMMENT -> Style.COMMENT;
            case SqlParser.SEMICOLON -> isBody ? null : Style.TERMINATOR;
            default -> null;
        };
    }

    private static @Nullable Style wordStyle(Piece previous, String word, Piece next) {
        if (previous.type() == SqlParser.DOT || next.type() == SqlParser.DOT) {
            return null;
        }
        if (Keywords.isReserved(word)) {
            boolean inTypeName = word.equals("with") && next.word().equals("time");
            return inTypeName ? Style.TYPE : Style.KEYWORD;
        }
        boolean startsElement = previous.type() == SqlParser.OPEN || previous.type() == SqlParser.COMMA;
        if (startsElement
                && next.type() == SqlParser.WORD
                && !Keywords.isReserved(next.word())
                && !ELEMENT_KEYWORDS.contains(word)) {
            return null;
        }
        if (SchemaWords.isType(word)) {
            return Style.TYPE;
        }
        boolean standsAlone =
                previous.type() == SqlParser.OPEN && (next.type() == SqlParser.CLOSE || next.type() == SqlParser.COMMA);
        return SchemaWords.isSoftKeyword(word) && !standsAlone ? Style.KEYWORD : null;
    }
}
