package dev.pista.engine.parse.draft;

import dev.pista.engine.parse.script.Span;
import dev.pista.engine.text.Position;
import java.util.List;

/**
 * Where a statement stands now.
 *
 * @param line the line on which its chunk starts, from 1
 * @param column the column at which its chunk starts, from 1
 *
 */
public record Site(String file, int offset, int line, int column, List<String> searchPath) {
    boolean isAt(Site other) {
        return offset == other.offset && file.equals(other.file);
    }

    public Position position(Span span) {
        return new Position(
                file,
                line + span.line(),
                span.column() + (span.line() == 0 ? column : 1),
                offset + span.start(),
                span.end() - span.start());
    }
}
