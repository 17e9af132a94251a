package dev.pista.engine.source.draft;

import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.Position;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where a statement stands now.
 *
 * @param line the line on which its chunk starts, from 1
 * @param column the column at which its chunk starts, from 1
 * @param toWritten if psql has changed the statement, leads from a stretch of it to the stretch that is in the file
 */
public record Site(
        String file,
        int offset,
        int line,
        int column,
        List<String> searchPath,
        @Nullable UnaryOperator<Span> toWritten) {
    boolean isAt(Site other) {
        return offset == other.offset && file.equals(other.file);
    }

    /** The site of the next chunk, given the length and the end of this one. */
    public Site after(Span extent, List<String> path) {
        return new Site(
                file,
                offset + extent.end(),
                line + extent.line(),
                extent.column() + (extent.line() == 0 ? column : 1),
                path,
                null);
    }

    public Site rewritten(UnaryOperator<Span> back) {
        return new Site(file, offset, line, column, searchPath, back);
    }

    public Site withSearchPath(List<String> path) {
        return path.equals(searchPath) ? this : new Site(file, offset, line, column, path, toWritten);
    }

    public Position position(Span read) {
        Span span = toWritten == null ? read : toWritten.apply(read);
        return new Position(
                file,
                line + span.line(),
                span.column() + (span.line() == 0 ? column : 1),
                offset + span.start(),
                span.end() - span.start());
    }
}
