package dev.pista.app.ui.editor;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.SqlStyles;
import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.workspace.Document;
import dev.pista.engine.edit.Highlight;
import dev.pista.engine.edit.Highlighting;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import javafx.application.Platform;
import javafx.scene.control.IndexRange;
import org.fxmisc.richtext.CodeArea;

/**
 * Colours the lines in sight, and underlines and marks what it is told to. The lexer can start after any statement, so
 * the work for a keystroke depends on the size of the screen and not on that of the file.
 */
final class Highlighter {
    /** Lines beyond the screen that are coloured too, so that scrolling shows none plain. */
    private static final int MARGIN_LINES = 40;

    /** More text than this is lexed on another thread. */
    private static final int MAX_CHARS_AT_ONCE = 32_000;

    private static final int FIRST_LOOKAHEAD = 500;

    private final CodeArea area;
    private final Document document;
    private final Background background;

    /** Offsets at which a statement is known to start. An edit makes those after it unknown. */
    private final NavigableSet<Integer> statementStarts = new TreeSet<>(Set.of(0));

    private List<Underline> underlines = List.of();
    private List<FindViewModel.Match> matches = List.of();
    private IndexRange painted = new IndexRange(0, 0);
    private long edits;
    private boolean busy;
    private boolean stopped;

    private record Underline(int start, int end, Diagnostic diagnostic) {}

    /** The highlights of the text from an offset on, in which their own offsets count from there. */
    private record Lexed(int from, List<Highlight> highlights) {}

    Highlighter(CodeArea area, Document document, Background background) {
        this.area = area;
        this.document = document;
        this.background = background;
        area.viewportDirtyEvents().subscribe(scrolled -> paintSoon());
        area.heightProperty().addListener((property, old, height) -> paintSoon());
    }

    void edited(Document.Change change) {
        edits++;
        statementStarts.tailSet(change.start(), false).clear();
        int shift = change.text().length() - (change.end() - change.start());
        underlines = underlines.stream()
                .filter(line -> line.end() <= change.start() || line.start() >= change.end())
                .map(line -> line.start() < change.end()
                        ? line
                        : new Underline(line.start() + shift, line.end() + shift, line.diagnostic()))
                .toList();
        matches = List.of();
        repaint();
    }

    /** Underlines those of the diagnostics that are in this document. */
    void underline(List<Diagnostic> diagnostics) {
        List<Underline> found = new ArrayList<>();
        for (Diagnostic diagnostic : diagnostics) {
            Position position = diagnostic.position();
            if (position != null && position.file().equals(document.name())) {
                // What is missing at the end of the text is shown on its last character.
                int start = Math.max(0, Math.min(position.offset(), document.length() - 1));
                // A position can cover a whole statement, of which the first line is enough.
                int lineEnd = document.text().indexOf('\n', start);
                int end = Math.min(start + position.length(), lineEnd < 0 ? document.length() : lineEnd);
                found.add(new Underline(start, Math.max(start + 1, end), diagnostic));
            }
        }
        if (!found.equals(underlines)) {
            underlines = found;
            repaint();
        }
    }

    void markMatches(List<FindViewModel.Match> found) {
        matches = found;
        repaint();
    }

    List<Diagnostic> diagnosticsAt(int offset) {
        return underlines.stream()
                .filter(line -> line.start() <= offset && offset <= line.end())
                .map(Underline::diagnostic)
                .toList();
    }

    /** Where the statement that holds the offset starts, or some statement before it. */
    int statementStart(int offset) {
        return requireNonNull(statementStarts.floor(offset));
    }

    void stop() {
        stopped = true;
    }

    private void repaint() {
        painted = new IndexRange(0, 0);
        paintSoon();
    }

    private void paintSoon() {
        if (!busy) {
            busy = true;
            Platform.runLater(this::paint);
        }
    }

    private void paint() {
        busy = false;
        if (stopped) {
            return;
        }
        IndexRange inSight = linesInSight(0);
        if (inSight.getLength() == 0
                || (painted.getStart() <= inSight.getStart() && inSight.getEnd() <= painted.getEnd())) {
            return;
        }
        IndexRange range = linesInSight(MARGIN_LINES);
        int from = statementStart(range.getStart());
        if (!document.isSchema()) {
            apply(range, new Lexed(0, List.of()));
            return;
        }
        Optional<Lexed> near = lex(document::text, document.length(), from, range.getEnd(), MAX_CHARS_AT_ONCE);
        near.ifPresentOrElse(lexed -> apply(range, lexed), () -> paintFromAfar(from, range));
    }

    private void paintFromAfar(int from, IndexRange range) {
        String text = document.text();
        long editsBefore = edits;
        busy = true;
        background.run(
                () -> lex(text::substring, text.length(), from, range.getEnd(), Integer.MAX_VALUE)
                        .orElseThrow(),
                lexed -> {
                    if (edits == editsBefore && !stopped) {
                        apply(range, lexed);
                    }
                    paint();
                });
    }

    /** Lexes on until a statement ends after the offset, since a string or comment that is cut short would look unclosed. */
    private static Optional<Lexed> lex(
            BiFunction<Integer, Integer, String> text, int length, int from, int until, int limit) {
        for (long lookahead = FIRST_LOOKAHEAD; ; lookahead *= 8) {
            int to = (int) Math.min(length, until + lookahead);
            if (to - from > limit) {
                return Optional.empty();
            }
            List<Highlight> highlights = Highlighting.of(text.apply(from, to));
            if (to == length
                    || highlights.stream().anyMatch(found -> endsStatement(found) && from + found.end() >= until)) {
                return Optional.of(new Lexed(from, highlights));
            }
        }
    }

    private IndexRange linesInSight(int margin) {
        boolean laidOut = area.getHeight() > 0 && !area.getVisibleParagraphs().isEmpty();
        int first = laidOut ? area.firstVisibleParToAllParIndex() : area.getCurrentParagraph();
        int last = laidOut ? area.lastVisibleParToAllParIndex() : first;
        int end = Math.min(area.getParagraphs().size() - 1, last + margin);
        return new IndexRange(
                area.getAbsolutePosition(Math.max(0, first - margin), 0),
                area.getAbsolutePosition(end, area.getParagraphLength(end)));
    }

    private void apply(IndexRange range, Lexed lexed) {
        CharStyles styles = new CharStyles(range);
        for (Highlight found : lexed.highlights()) {
            if (endsStatement(found)) {
                statementStarts.add(lexed.from() + found.end());
            }
            styles.add(lexed.from() + found.start(), lexed.from() + found.end(), SqlStyles.styleClass(found.style()));
        }
        underlines.forEach(
                line -> styles.add(line.start(), line.end(), line.diagnostic().isError() ? "mistake" : "doubt"));
        matches.forEach(match -> styles.add(match.start(), match.end(), "match"));
        styles.applyTo(area, document.text(range.getStart(), range.getEnd()));
        painted = range;
    }

    private static boolean endsStatement(Highlight highlight) {
        return highlight.style() == Highlight.Style.TERMINATOR;
    }
}
