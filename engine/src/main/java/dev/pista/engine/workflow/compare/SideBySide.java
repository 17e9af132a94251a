package dev.pista.engine.workflow.compare;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.DeltaType;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two texts with their lines aligned, and the words that differ marked. */
public record SideBySide(String source, String target, List<Row> rows) {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]+|\\s+|.");

    /** Finding the best pairs, or the changed words, takes time that grows with the product of two lengths. */
    private static final long MOST_PAIRS = 250_000;

    private static final double LEAST_LIKENESS = 0.3;

    /** Offsets into a line. */
    public record Span(int start, int end) {}

    /**
     * A line of one side.
     *
     * @param offset where it starts in the side's text
     * @param changed its words that the line beside it lacks
     */
    public record Line(int number, int offset, String text, List<Span> changed) {}

    /** A line, its counterpart, or both. */
    public record Row(
            Status status, @Nullable Line source, @Nullable Line target) {}

    public static SideBySide of(String source, String target) {
        List<Line> left = lines(source);
        List<Line> right = lines(target);
        List<Row> rows = new ArrayList<>();
        int i = 0;
        int j = 0;
        // The library may report one changed block as a deletion and an insertion, so only its equal blocks are used.
        for (AbstractDelta<String> block : diff(keys(left), keys(right))) {
            if (block.getType() == DeltaType.EQUAL) {
                pair(
                        left.subList(i, block.getSource().getPosition()),
                        right.subList(j, block.getTarget().getPosition()),
                        rows);
                i = block.getSource().getPosition();
                j = block.getTarget().getPosition();
                for (int n = 0; n < block.getSource().size(); n++) {
                    rows.add(new Row(Status.IDENTICAL, left.get(i++), right.get(j++)));
                }
            }
        }
        pair(left.subList(i, left.size()), right.subList(j, right.size()), rows);
        return new SideBySide(source, target, List.copyOf(rows));
    }

    /** The first row that differs and has the name as a word; failing that the first that differs, or else 0. */
    public int rowOf(String name) {
        Pattern word = Pattern.compile("(?<![\\p{L}\\p{N}_$])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}_$])");
        List<Integer> differing = IntStream.range(0, rows.size())
                .filter(index -> rows.get(index).status() != Status.IDENTICAL)
                .boxed()
                .toList();
        return differing.stream()
                .filter(index -> !name.isEmpty()
                        && Stream.of(rows.get(index).source(), rows.get(index).target())
                                .anyMatch(line -> line != null
                                        && word.matcher(line.text()).find()))
                .findFirst()
                .orElse(differing.isEmpty() ? 0 : differing.get(0));
    }

    private static List<AbstractDelta<String>> diff(List<String> left, List<String> right) {
        return DiffUtils.diff(left, right, new MyersDiffWithLinearSpace<>(), null, true)
                .getDeltas();
    }

    private static List<Line> lines(String text) {
        List<Line> lines = new ArrayList<>();
        int offset = 0;
        for (String line : text.isEmpty() ? new String[0] : text.split("\n", -1)) {
            lines.add(new Line(lines.size() + 1, offset, line, List.of()));
            offset += line.length() + 1;
        }
        return lines;
    }

    /** The comma that an element of a list gains when another is added after it is no change. */
    private static List<String> keys(List<Line> lines) {
        List<String> keys = new ArrayList<>();
        boolean inList = false;
        for (Line line : lines) {
            String text = line.text();
            inList &= text.startsWith(" ");
            keys.add(inList && text.endsWith(",") ? text.substring(0, text.length() - 1) : text);
            inList |= text.startsWith("CREATE ") && text.endsWith("(");
        }
        return keys;
    }

    /** Puts the most alike lines of a changed block beside each other, keeping their order. */
    private static void pair(List<Line> left, List<Line> right, List<Row> rows) {
        int i = 0;
        int j = 0;
        if (!left.isEmpty() && !right.isEmpty() && (long) left.size() * right.size() <= MOST_PAIRS) {
            double[][] best = bestPairings(left, right);
            while (i < left.size() && j < right.size()) {
                if (best[i][j] == best[i + 1][j]) {
                    rows.add(new Row(Status.ADDED, left.get(i++), null));
                } else if (best[i][j] == best[i][j + 1]) {
                    rows.add(new Row(Status.REMOVED, null, right.get(j++)));
                } else {
                    rows.add(changed(left.get(i++), right.get(j++)));
                }
            }
        }
        left.subList(i, left.size()).forEach(line -> rows.add(new Row(Status.ADDED, line, null)));
        right.subList(j, right.size()).forEach(line -> rows.add(new Row(Status.REMOVED, null, line)));
    }

    /** For each two places, the highest sum of likeness that the lines from there on can reach. */
    private static double[][] bestPairings(List<Line> left, List<Line> right) {
        List<List<String>> theirs = right.stream().map(SideBySide::names).toList();
        double[][] best = new double[left.size() + 1][right.size() + 1];
        for (int i = left.size() - 1; i >= 0; i--) {
            List<String> ours = names(left.get(i));
            Set<String> lookup = Set.copyOf(ours);
            for (int j = right.size() - 1; j >= 0; j--) {
                double likeness = likeness(ours, lookup, theirs.get(j));
                best[i][j] = Math.max(
                        Math.max(best[i + 1][j], best[i][j + 1]),
                        likeness < LEAST_LIKENESS ? 0 : likeness + best[i + 1][j + 1]);
            }
        }
        return best;
    }

    /** The share of words that both have. The first counts extra, since it is the name of a column. */
    private static double likeness(List<String> ours, Set<String> lookup, List<String> theirs) {
        if (ours.isEmpty() || theirs.isEmpty()) {
            return ours.size() == theirs.size() ? 1 : 0;
        }
        double shared = 2.0 * theirs.stream().filter(lookup::contains).count() / (ours.size() + theirs.size());
        return ours.get(0).equals(theirs.get(0)) ? 0.2 + shared : 0.65 * shared;
    }

    private static List<String> names(Line line) {
        return words(line).stream()
                .filter(word -> Character.isLetterOrDigit(word.codePointAt(0)))
                .distinct()
                .toList();
    }

    private static List<String> words(Line line) {
        return WORD.matcher(line.text()).results().map(MatchResult::group).toList();
    }

    private static Row changed(Line left, Line right) {
        List<String> ours = words(left);
        List<String> theirs = words(right);
        List<Span> inOurs = new ArrayList<>();
        List<Span> inTheirs = new ArrayList<>();
        if ((long) ours.size() * theirs.size() > 100 * MOST_PAIRS) {
            inOurs.add(new Span(0, left.text().length()));
            inTheirs.add(new Span(0, right.text().length()));
        } else {
            int[] ourStarts = starts(ours);
            int[] theirStarts = starts(theirs);
            for (AbstractDelta<String> block : diff(ours, theirs)) {
                if (block.getType() != DeltaType.EQUAL) {
                    mark(left.text(), ourStarts, block.getSource(), inOurs);
                    mark(right.text(), theirStarts, block.getTarget(), inTheirs);
                }
            }
        }
        return new Row(
                Status.CHANGED,
                new Line(left.number(), left.offset(), left.text(), List.copyOf(inOurs)),
                new Line(right.number(), right.offset(), right.text(), List.copyOf(inTheirs)));
    }

    private static int[] starts(List<String> words) {
        int[] starts = new int[words.size() + 1];
        for (int i = 0; i < words.size(); i++) {
            starts[i + 1] = starts[i] + words.get(i).length();
        }
        return starts;
    }

    /** Changed words with only space between them make one mark. */
    private static void mark(String text, int[] starts, Chunk<String> words, List<Span> spans) {
        int start = starts[words.getPosition()];
        int end = starts[words.getPosition() + words.size()];
        if (start == end) {
            return;
        }
        String marked = text.substring(start, end);
        if (!marked.isBlank()) {
            start += marked.length() - marked.stripLeading().length();
            end -= marked.length() - marked.stripTrailing().length();
        }
        if (!spans.isEmpty()
                && text.substring(spans.get(spans.size() - 1).end(), start).isBlank()) {
            start = spans.remove(spans.size() - 1).start();
        }
        spans.add(new Span(start, end));
    }
}
