package dev.pista.app.ui.editor;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.SqlStyles;
import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Delay;
import dev.pista.app.ui.workspace.Document;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.edit.Highlight;
import dev.pista.engine.workflow.edit.Highlighting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import javafx.application.Platform;
import javafx.scene.control.IndexRange;
import org.fxmisc.richtext.CodeArea;
import org.fxmisc.richtext.model.TwoDimensional.Bias;

/**
 * Colours the lines in sight, and underlines and marks what it is told to. The lexer can start after any statement, so
 * the work for a keystroke depends on the size of the screen and not on that of the file.
 */
final class Highlighter {
    /** Lines beyond the screen that are coloured too, so that scrolling shows none plain. */
    private static final int MARGIN_LINES = 40;

    /** More text than this is lexed on another thread. */
    private static final int MAX_CHARS_AT_ONCE = 32_000;

    private static final int LOOKAHEAD = 500;

    /** The other lines wait for a pause, so that the screen does not turn into a string while one is being typed. */
    private static final Duration TYPING_PAUSE = Duration.ofMillis(250);

    private final CodeArea area;
    private final Document document;
    private final Background background;
    private final Delay afterTyping = new Delay(TYPING_PAUSE, this::repaint);

    /** Offsets at which a statement is known to start. An edit makes those after it unknown. */
    private final NavigableSet<Integer> statementStarts = new TreeSet<>(Set.of(0));

    private List<Underline> underlines = List.of();
    private List<FindViewModel.Match> matches = List.of();
    private IndexRange painted = new IndexRange(0, 0);
    private long edits;
    private boolean busy;
    private boolean stopped;

    private record Underline(int start, int end, Diagnostic diagnostic, boolean finding) {}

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
        int shift = change.text().length() - (change.end() - change.start());
        statementStarts.tailSet(change.start(), false).clear();
        underlines = underlines.stream()
                .filter(line -> line.end() <= change.start() || line.start() >= change.end())
                .map(line -> line.start() < change.end()
                        ? line
                        : new Underline(line.start() + shift, line.end() + shift, line.diagnostic(), line.finding()))
                .toList();
        boolean isTyping = change.text().length() < LOOKAHEAD
                && painted.getStart() <= change.start()
                && change.end() <= painted.getEnd();
        matches = List.of();
        if (isTyping && document.isSchema()) {
            painted = new IndexRange(painted.getStart(), painted.getEnd() + shift);
            long edit = edits;
            Platform.runLater(() -> paintTyped(change, edit));
            afterTyping.start();
        } else {
            repaint();
        }
    }

    /** Underlines those of the diagnostics that are in this document. */
    void underline(List<Diagnostic> diagnostics) {
        underline(diagnostics, false);
    }

    /** Findings come later than the diagnostics of the same text, so each kind replaces only its own. */
    void underlineFindings(List<Diagnostic> findings) {
        underline(findings, true);
    }

    private void underline(List<Diagnostic> diagnostics, boolean findings) {
        List<Underline> found = new ArrayList<>(underlines);
        found.removeIf(line -> line.finding() == findings);
        for (Diagnostic diagnostic : diagnostics) {
            Position position = diagnostic.position();
            if (position != null && position.file().equals(document.name())) {
                // What is missing at the end of the text is shown on its last character.
                int start = Math.max(0, Math.min(position.offset(), document.length() - 1));
                // A position can cover a whole statement, of which the first line is enough.
                int lineEnd = document.text().indexOf('\n', start);
                int end = Math.min(start + position.length(), lineEnd < 0 ? document.length() : lineEnd);
                found.add(new Underline(start, Math.max(start + 1, end), diagnostic, findings));
            }
        }
        found.sort(Comparator.comparing(Underline::finding));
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
        if (!document.isSchema()) {
            paintRange(range, new Lexed(0, List.of()));
            return;
        }
        lexNear(range).ifPresentOrElse(lexed -> paintRange(range, lexed), () -> paintFromAfar(range));
    }

    private void paintRange(IndexRange range, Lexed lexed) {
        apply(range, lexed);
        painted = range;
    }

    /** Colours only the edited lines, and without asking what is in sight, which would lay the area out twice. */
    private void paintTyped(Document.Change change, long edit) {
        if (edit != edits || stopped) {
            return;
        }
        int first = area.offsetToPosition(change.start(), Bias.Forward).getMajor();
        int last = area.offsetToPosition(change.start() + change.text().length(), Bias.Forward)
                .getMajor();
        IndexRange lines = lines(first, last);
        lexNear(lines).ifPresent(lexed -> apply(lines, lexed));
    }

    private Optional<Lexed> lexNear(IndexRange range) {
        return lex(
                document::text, document.length(), statementStart(range.getStart()), range.getEnd(), MAX_CHARS_AT_ONCE);
    }

    private void paintFromAfar(IndexRange range) {
        int from = statementStart(range.getStart());
        String text = document.text();
        long editsBefore = edits;
        busy = true;
        background.run(
                () -> lex(text::substring, text.length(), from, range.getEnd(), Integer.MAX_VALUE)
                        .orElseThrow(),
                lexed -> {
                    if (edits == editsBefore && !stopped) {
                        paintRange(range, lexed);
                    }
                    paint();
                });
    }

    /** Lexes a little past the offset, and on to the end of a routine's body, which looks like a string if cut short. */
    private static Optional<Lexed> lex(
            BiFunction<Integer, Integer, String> text, int length, int from, int until, int limit) {
        for (long lookahead = LOOKAHEAD; ; lookahead *= 8) {
            int to = (int) Math.min(length, until + lookahead);
            if (to - from > limit) {
                return Optional.empty();
            }
            String part = text.apply(from, to);
            List<Highlight> highlights = Highlighting.of(part);
            boolean cutsBody = highlights.stream()
                    .anyMatch(found -> found.end() == part.length()
                            && from + found.start() < until
                            && part.startsWith("$", found.start()));
            if (to == length || !cutsBody) {
                return Optional.of(new Lexed(from, highlights));
            }
        }
    }

    private IndexRange linesInSight(int margin) {
        boolean laidOut = area.getHeight() > 0 && !area.getVisibleParagraphs().isEmpty();
        int first = laidOut ? area.firstVisibleParToAllParIndex() : area.getCurrentParagraph();
        int last = laidOut ? area.lastVisibleParToAllParIndex() : first;
        return lines(Math.max(0, first - margin), Math.min(area.getParagraphs().size() - 1, last + margin));
    }

    private IndexRange lines(int first, int last) {
        return new IndexRange(
                area.getAbsolutePosition(first, 0), area.getAbsolutePosition(last, area.getParagraphLength(last)));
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
    }

    private static boolean endsStatement(Highlight highlight) {
        return highlight.style() == Highlight.Style.TERMINATOR;
    }
}
