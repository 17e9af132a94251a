package dev.pista.engine.workflow.edit;

import dev.pista.engine.source.script.DirectiveLine;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.grammar.SqlLexer;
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
        static final Piece NONE = new Piece(SqlLexer.EOF, 0, 0, "");

        boolean isComment() {
            return type == SqlLexer.LINE_COMMENT || type == SqlLexer.BLOCK_COMMENT || type == SqlLexer.UNCLOSED_COMMENT;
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
            if (piece.type() == SqlLexer.DOLLAR_STRING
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
        SqlLexer lexer = Tokens.lexer(text);
        String previous = "";
        for (var next = lexer.nextToken(); next.getType() != SqlLexer.EOF; next = lexer.nextToken()) {
            int start = next.getStartIndex();
            int end = next.getStopIndex() + 1;
            String word =
                    next.getType() == SqlLexer.WORD ? text.substring(start, end).toLowerCase(Locale.ROOT) : "";
            // Neither the rows of a COPY nor a psql command is SQL, and a quote in them opens nothing.
            if (next.getType() == SqlLexer.SEMICOLON && previous.equals("stdin")) {
                int close = text.indexOf(END_OF_DATA, end);
                end = close < 0 ? text.length() : close + END_OF_DATA.length();
                pieces.add(new Piece(SqlLexer.STRING, start + 1, end, ""));
            } else if (text.charAt(start) == '\\') {
                int lineEnd = text.indexOf('\n', start);
                end = lineEnd < 0 ? text.length() : lineEnd;
                pieces.add(new Piece(SqlLexer.BLOCK_COMMENT, start, end, ""));
            } else {
                pieces.add(new Piece(next.getType(), start, end, word));
            }
            lexer.getInputStream().seek(end);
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
            case SqlLexer.WORD -> wordStyle(previous, piece.word(), next);
            case SqlLexer.STRING,
                    SqlLexer.ESCAPE_STRING,
                    SqlLexer.UNICODE_STRING,
                    SqlLexer.BIT_STRING,
                    SqlLexer.DOLLAR_STRING,
                    SqlLexer.UNCLOSED_STRING -> Style.STRING;
            case SqlLexer.NUMBER, SqlLexer.PARAMETER -> Style.NUMBER;
            case SqlLexer.LINE_COMMENT ->
                !isBody
                                && DirectiveLine.of(text.substring(piece.start(), piece.end()))
                                        .isPresent()
                        ? Style.DIRECTIVE
                        : Style.COMMENT;
            case SqlLexer.BLOCK_COMMENT, SqlLexer.UNCLOSED_COMMENT -> Style.COMMENT;
            case SqlLexer.SEMICOLON -> isBody ? null : Style.TERMINATOR;
            default -> null;
        };
    }

    private static @Nullable Style wordStyle(Piece previous, String word, Piece next) {
        if (previous.type() == SqlLexer.DOT || next.type() == SqlLexer.DOT) {
            return null;
        }
        if (Keywords.isReserved(word)) {
            boolean inTypeName = word.equals("with") && next.word().equals("time");
            return inTypeName ? Style.TYPE : Style.KEYWORD;
        }
        boolean startsElement = previous.type() == SqlLexer.OPEN || previous.type() == SqlLexer.COMMA;
        if (startsElement
                && next.type() == SqlLexer.WORD
                && !Keywords.isReserved(next.word())
                && !ELEMENT_KEYWORDS.contains(word)) {
            return null;
        }
        if (SchemaWords.isType(word)) {
            return Style.TYPE;
        }
        boolean standsAlone =
                previous.type() == SqlLexer.OPEN && (next.type() == SqlLexer.CLOSE || next.type() == SqlLexer.COMMA);
        return SchemaWords.isSoftKeyword(word) && !standsAlone ? Style.KEYWORD : null;
    }
}
