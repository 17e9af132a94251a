package dev.pista.engine.workflow.edit;

import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * A token, a comment, or a body that the formatter leaves as it is.
 *
 * @param type the lexer's type, or {@link #BODY}
 * @param word in lower case if it is an unquoted word, and otherwise empty
 * @param breaks how many line breaks were ahead of it
 * @param space the space ahead of it on its own line
 */
record LayoutItem(int type, String text, String word, int breaks, String space) {
    static final int BODY = 0;

    /** Names that would change their meaning in some place without their quotes, though PostgreSQL prints them so. */
    private static final Set<String> AMBIGUOUS = Keywords.words("""
            if exclude nulls operator escape period double varying without generated storage compression""");

    /** The items of a chunk, its closing semicolon included. */
    static List<LayoutItem> of(Chunk chunk, boolean dropQuotes) {
        List<Lexeme> lexemes = new ArrayList<>(withBodies(chunk));
        int next = 0;
        int codeCount = lexemes.size();
        for (Lexeme comment : chunk.comments()) {
            while (next < codeCount && lexemes.get(next).end() <= comment.start()) {
                next++;
            }
            if (next == codeCount || comment.start() < lexemes.get(next).start()) {
                lexemes.add(comment);
            }
        }
        lexemes.sort(Comparator.comparingInt(Lexeme::start));
        List<LayoutItem> items = new ArrayList<>();
        int end = 0;
        for (Lexeme lexeme : lexemes) {
            String gap = chunk.text()
                    .substring(end, lexeme.start())
                    .replace('\r', '\n')
                    .replace("\uFEFF", "");
            int breaks = (int) gap.chars().filter(c -> c == '\n').count();
            items.add(new LayoutItem(
                    lexeme.lexerType(),
                    text(chunk, lexeme, dropQuotes),
                    lexeme.word(),
                    breaks,
                    gap.substring(gap.lastIndexOf('\n') + 1)));
            end = lexeme.end();
        }
        return items;
    }

    LayoutItem withBreaks(int others) {
        return new LayoutItem(type, text, word, others, space);
    }

    boolean isComment() {
        return type == SqlParser.LINE_COMMENT || type == SqlParser.BLOCK_COMMENT;
    }

    private static String text(Chunk chunk, Lexeme lexeme, boolean dropQuotes) {
        String text = chunk.textOf(lexeme);
        if (lexeme.lexerType() != SqlParser.QUOTED_NAME || !dropQuotes) {
            return lexeme.lexerType() == SqlParser.LINE_COMMENT ? text.stripTrailing() : text;
        }
        String name = text.substring(1, text.length() - 1);
        boolean standsApart = isBoundary(chunk.text(), lexeme.start() - 1) && isBoundary(chunk.text(), lexeme.end());
        return standsApart && Quoting.quoteLikeServer(name).equals(name) && !AMBIGUOUS.contains(name) ? name : text;
    }

    private static boolean isBoundary(String text, int index) {
        return index < 0
                || index >= text.length()
                || Character.isWhitespace(text.charAt(index))
                || "()[],;.:=<>+-*/|%".indexOf(text.charAt(index)) >= 0;
    }

    /** The statement's tokens, with each query, {@code CASE} and routine body made one. */
    private static List<Lexeme> withBodies(Chunk chunk) {
        List<Lexeme> code = chunk.code();
        if (chunk.form() != Chunk.Form.SQL) {
            return List.of(new Lexeme(
                    BODY, code.get(0).start(), chunk.text().stripTrailing().length()));
        }
        List<Lexeme> lexemes = new ArrayList<>();
        // Space means something around the colon of a variable, and ends a psql command.
        int body = chunk.needsPsql() ? 0 : bodyStart(chunk);
        for (int i = 0; i < body; i++) {
            int last = lastOfNested(chunk, i, body);
            lexemes.add(
                    last == i
                            ? code.get(i)
                            : new Lexeme(
                                    BODY, code.get(i).start(), code.get(last).end()));
            i = last;
        }
        if (body < code.size()) {
            lexemes.add(new Lexeme(BODY, code.get(body).start(), chunk.codeEnd()));
        }
        if (chunk.closed()) {
            lexemes.add(new Lexeme(
                    SqlParser.SEMICOLON, chunk.text().length() - 1, chunk.text().length()));
        }
        return lexemes;
    }

    /** The token from which on the statement stays as it is; past the last if there is none. */
    private static int bodyStart(Chunk chunk) {
        if (!Set.of("create", "alter", "comment", "grant", "revoke", "drop", "set")
                .contains(chunk.word(0))) {
            return 0;
        }
        String kind = StatementLayout.createdKind(chunk);
        int depth = 0;
        for (int i = 0; i < chunk.code().size(); i++) {
            depth += nesting(chunk.code().get(i));
            if (depth > 0) {
                continue;
            }
            boolean isRoutine = kind.equals("function") || kind.equals("procedure");
            if (isRoutine && (chunk.has(i, "return") || (chunk.has(i, "begin") && chunk.has(i + 1, "atomic")))) {
                return i;
            } else if (kind.equals("rule")
                    ? chunk.has(i, "do")
                    : (kind.equals("view") || kind.equals("table")) && chunk.has(i, "as")) {
                return i + 1;
            }
        }
        return chunk.code().size();
    }

    /** The last token of the sub-query or {@code CASE} that starts at an index, or else that index. */
    private static int lastOfNested(Chunk chunk, int index, int limit) {
        boolean isQuery = chunk.code().get(index).lexerType() == SqlParser.OPEN
                && (chunk.has(index + 1, "select") || chunk.has(index + 1, "with"));
        if (!isQuery && !chunk.has(index, "case")) {
            return index;
        }
        int depth = 0;
        for (int i = index; i < limit; i++) {
            depth += isQuery ? nesting(chunk.code().get(i)) : chunk.has(i, "case") ? 1 : chunk.has(i, "end") ? -1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return index;
    }

    private static int nesting(Lexeme lexeme) {
        return lexeme.lexerType() == SqlParser.OPEN ? 1 : lexeme.lexerType() == SqlParser.CLOSE ? -1 : 0;
    }
}
