package dev.pista.engine.workflow.edit;

import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveLine;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.OptionalInt;
import java.util.Set;

/** Takes a part out of one statement of a file, or the whole statement, and leaves valid and tidy text. */
final class StatementCutter {
    private final String text;
    private final int base;
    private final Chunk chunk;

    /** The statement whose chunk starts at an offset. All offsets are into the file's text. */
    StatementCutter(String text, Splitter splitter, int base) {
        this.text = text;
        this.base = base;
        chunk = splitter.chunkAt(base);
    }

    static int lineEnd(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
            end++;
        }
        return end;
    }

    boolean isWhole(int start, int end) {
        return start == startOf(0) && end == base + chunk.codeEnd();
    }

    boolean isElement(int start, int end) {
        int before = typeAt(indexAt(start) - 1);
        int after = typeAt(indexAt(end));
        return chunk.has(0, "create")
                && (before == SqlParser.OPEN || before == SqlParser.COMMA)
                && (after == SqlParser.CLOSE || after == SqlParser.COMMA);
    }

    /** Where a semicolon must go before another statement can follow. */
    OptionalInt missingSemicolon() {
        return chunk.closed() || chunk.code().isEmpty() ? OptionalInt.empty() : OptionalInt.of(base + chunk.codeEnd());
    }

    /** Just past the statement and any comment that ends its line. */
    int endWithComment() {
        return pastComment(chunk.closed() ? base + chunk.text().length() : base + chunk.codeEnd());
    }

    /** The file's text without a statement, an item of a list, a clause of {@code ALTER}, or a column's constraint. */
    String cut(int start, int end) {
        if (isWhole(start, end)) {
            return cutStatement();
        } else if (isElement(start, end)) {
            return cutItem(indexAt(start), indexAt(end));
        }
        int first = indexAt(start);
        while (Set.of("column", "if", "not", "exists").contains(chunk.word(first - 1))) {
            first--;
        }
        first -= chunk.has(first - 1, "add") ? 1 : 0;
        int after = indexAt(end);
        boolean isClause = chunk.has(0, "alter")
                && (after == chunk.code().size() || typeAt(after) == SqlParser.COMMA)
                && !Set.of("constraint", "check", "unique", "primary", "references")
                        .contains(chunk.word(first));
        if (!isClause) {
            return text.substring(0, start).stripTrailing().length() == endOf(indexAt(start) - 1)
                    ? text.substring(0, endOf(indexAt(start) - 1)) + text.substring(end)
                    : text.substring(0, start) + text.substring(end);
        }
        return typeAt(first - 1) == SqlParser.COMMA || typeAt(after) == SqlParser.COMMA
                ? cutItem(first, after)
                : cutStatement();
    }

    private String cutStatement() {
        return without(withDirectives(0), chunk.closed() ? base + chunk.text().length() : base + chunk.codeEnd());
    }

    /** Cuts the tokens of a range, and the comma after them or else the one before. */
    private String cutItem(int first, int after) {
        int start = withDirectives(first);
        if (typeAt(after) == SqlParser.COMMA) {
            return without(start, endOf(after));
        }
        String rest = without(start, endOf(after - 1));
        if (typeAt(first - 1) != SqlParser.COMMA) {
            return rest;
        }
        int comma = startOf(first - 1);
        return rest.substring(0, comma) + rest.substring(comma + 1);
    }

    /** Where the first directive above a token starts, or else the token. A directive left behind would move on to the next. */
    private int withDirectives(int index) {
        int from = index == 0 ? base : endOf(index - 1);
        return chunk.comments().stream()
                .filter(comment -> base + comment.start() >= from && base + comment.end() <= startOf(index))
                .filter(comment -> DirectiveLine.of(chunk.textOf(comment)).isPresent())
                .map(comment -> base + comment.start())
                .findFirst()
                .orElse(startOf(index));
    }

    /** Cuts a stretch, and if nothing else but a comment is on its lines, those too. */
    private String without(int start, int end) {
        int lineStart = text.lastIndexOf('\n', start - 1) + 1;
        boolean startsLine =
                lineStart >= base && text.substring(lineStart, start).isBlank();
        int lineEnd = lineEnd(text, end);
        if (startsLine && pastComment(end) == lineEnd) {
            String above = text.substring(0, lineStart);
            boolean blankAbove = above.isEmpty() || above.endsWith("\n\n") || above.endsWith("\n\r\n");
            return above + text.substring(lineEnd).replaceFirst(blankAbove ? "\\A\\R{0,2}" : "\\A\\R", "");
        }
        return startsLine || text.charAt(start - 1) == '('
                ? text.substring(0, start) + text.substring(end).replaceFirst("\\A +", "")
                : text.substring(0, text.charAt(start - 1) == ' ' ? start - 1 : start) + text.substring(end);
    }

    /** The end of the line if only space or a comment is left on it, and otherwise the same offset. */
    private int pastComment(int offset) {
        int lineEnd = lineEnd(text, offset);
        String rest = text.substring(offset, lineEnd).strip();
        return rest.isEmpty() || rest.startsWith("--") ? lineEnd : offset;
    }

    /** The index of the first token at or after an offset. */
    private int indexAt(int offset) {
        int index = 0;
        while (index < chunk.code().size() && startOf(index) < offset) {
            index++;
        }
        return index;
    }

    private int typeAt(int index) {
        return index >= 0 && index < chunk.code().size()
                ? chunk.code().get(index).lexerType()
                : SqlParser.EOF;
    }

    private int startOf(int index) {
        return base + chunk.code().get(index).start();
    }

    private int endOf(int index) {
        return base + chunk.code().get(index).end();
    }
}
