package dev.pista.engine.workflow.edit;

import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.DirectiveLine;
import dev.pista.engine.source.script.LineEnds;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lays a schema file out as a dump is laid out. It changes space and needless quotes, and never what the file means. */
public final class SqlFormatter {
    private SqlFormatter() {}

    /**
     * The formatted text, with LF line ends.
     *
     * @param stripRenamedFrom whether to leave out the {@code renamed-from} directives
     * @throws PistaException if a statement has an error
     */
    public static String format(SourceFile file, boolean stripRenamedFrom) {
        List<Diagnostic> errors = errors(file);
        if (!errors.isEmpty()) {
            throw new PistaException(errors);
        }
        String text = LineEnds.withLineFeeds(file.text());
        String formatted = layOut(text, stripRenamedFrom, true);
        // A name that is also a keyword can read as that keyword in a few places, once its quotes are gone.
        return formatted.equals(text)
                        || errors(new SourceFile(file.name(), formatted)).isEmpty()
                ? formatted
                : layOut(text, stripRenamedFrom, false);
    }

    private static List<Diagnostic> errors(SourceFile file) {
        return SchemaParser.errorsAsWritten(file);
    }

    private static String layOut(String text, boolean stripRenamedFrom, boolean dropQuotes) {
        StringBuilder out = new StringBuilder(text.length());
        Splitter splitter = new Splitter(text);
        for (int offset = 0; offset < text.length(); ) {
            Chunk chunk = splitter.chunkAt(offset);
            List<LayoutItem> items = LayoutItem.of(chunk, dropQuotes);
            new StatementLayout(chunk, stripRenamedFrom ? withoutRenames(items) : items, out).write();
            offset += chunk.text().length();
        }
        return out.isEmpty() ? "" : out.append('\n').toString();
    }

    private static List<LayoutItem> withoutRenames(List<LayoutItem> items) {
        List<LayoutItem> kept = new ArrayList<>();
        int breaksAbove = 0;
        for (LayoutItem item : items) {
            boolean isRename = item.type() == SqlParser.LINE_COMMENT
                    && DirectiveLine.of(item.text())
                            .flatMap(DirectiveLine::directive)
                            .equals(Optional.of(DirectiveKind.RENAMED_FROM));
            if (isRename) {
                breaksAbove = Math.max(breaksAbove, item.breaks());
            } else {
                kept.add(item.withBreaks(Math.max(breaksAbove, item.breaks())));
                breaksAbove = 0;
            }
        }
        return kept;
    }
}
