package dev.pista.engine.source.psql;

import dev.pista.engine.source.script.Lines;
import dev.pista.engine.source.script.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement as psql would send it: with its variables filled in, and without the commands inside it.
 *
 * @param edits how it differs from what is written, in order
 * @param sender the command that ends it in place of a semicolon, such as {@code \gset}
 */
public record SentText(
        String text, List<Edit> edits, @Nullable PsqlCommand sender) {
    /** A stretch of the written text, and the length of what took its place. */
    public record Edit(int start, int end, int length) {}

    /** The written stretch that a stretch of this text comes from. */
    public Span written(int start, int end, Lines writtenLines) {
        int from = written(start, false);
        return writtenLines.span(from, Math.max(from, written(end, true)));
    }

    private int written(int offset, boolean isEnd) {
        int shift = 0;
        for (Edit edit : edits) {
            int start = edit.start() + shift;
            if (offset < start || (isEnd && offset == start)) {
                break;
            } else if (offset < start + edit.length()) {
                return isEnd ? edit.end() : edit.start();
            }
            shift += edit.length() - (edit.end() - edit.start());
        }
        return offset - shift;
    }
}
