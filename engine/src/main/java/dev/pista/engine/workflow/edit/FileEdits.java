package dev.pista.engine.workflow.edit;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.source.script.LineEnds;
import dev.pista.engine.source.script.Script;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes to some files, given by positions in their present text and made together. */
final class FileEdits {
    /** What is left of a position: null text cuts it, with its comma or semicolon. */
    private record Change(Position at, @Nullable String text) {}

    private final Map<String, String> texts;
    private final Map<String, List<Integer>> statementStarts = new HashMap<>();
    /** Each holds a copy of its file, so it is kept until that changes. */
    private final Map<String, Splitter> splitters = new HashMap<>();

    private final Map<Position, Change> changes = new LinkedHashMap<>();
    private final List<Change> insertions = new ArrayList<>();

    /** The map is changed in place by {@link #apply}. */
    FileEdits(Map<String, String> texts) {
        this.texts = texts;
    }

    static boolean contains(Position outer, Position inner) {
        return outer.file().equals(inner.file()) && inner.offset() >= outer.offset() && end(inner) <= end(outer);
    }

    static String afterFirstStatement(String sql) {
        return sql.substring(new Splitter(sql).chunkAt(0).text().length()).strip();
    }

    String textAt(Position position) {
        return text(position.file()).substring(position.offset(), end(position));
    }

    boolean isStatement(Position position) {
        return statementAt(position).isWhole(position.offset(), end(position));
    }

    /** Whether the position is one whole item of a list in parentheses. */
    boolean isElement(Position position) {
        return statementAt(position).isElement(position.offset(), end(position));
    }

    void cut(Position position) {
        changes.putIfAbsent(position, new Change(position, null));
    }

    void replace(Position position, String text) {
        changes.put(position, new Change(position, text));
    }

    /** Puts one or more statements in place of one, whose semicolon ends the last of them. */
    void replaceStatement(Position position, String sql) {
        replace(position, sql.endsWith(";") ? sql.substring(0, sql.length() - 1) : sql);
    }

    /** Adds an item to a list, on a line of its own if its neighbour has one. */
    void insertElementAfter(Position neighbour, String element) {
        String text = text(neighbour.file());
        String indent = text.substring(text.lastIndexOf('\n', neighbour.offset()) + 1, neighbour.offset());
        int lineEnd = StatementCutter.lineEnd(text, end(neighbour));
        String rest = text.substring(end(neighbour), lineEnd).strip();
        if (!indent.isBlank() || !rest.matches(",?\\s*(--.*)?")) {
            insert(neighbour.file(), end(neighbour), ", " + element);
        } else if (rest.startsWith(",")) {
            insert(neighbour.file(), lineEnd, "\n" + indent + element + ",");
        } else {
            insert(neighbour.file(), end(neighbour), ",");
            insert(neighbour.file(), lineEnd, "\n" + indent + element);
        }
    }

    /** Adds statements below the one that a position is in. */
    void insertAfter(Position position, String sql) {
        if (sql.isEmpty()) {
            return;
        }
        StatementCutter statement = statementAt(position);
        statement.missingSemicolon().ifPresent(offset -> insert(position.file(), offset, ";"));
        insert(position.file(), statement.endWithComment(), "\n" + sql);
    }

    void append(String file, String sql) {
        String text = text(file);
        if (!text.isEmpty()) {
            statementAt(new Position(file, 0, 0, text.length() - 1, 0))
                    .missingSemicolon()
                    .ifPresent(offset -> insert(file, offset, ";"));
        }
        insert(file, text.length(), (text.isBlank() ? "" : text.endsWith("\n") ? "\n" : "\n\n") + sql + "\n");
    }

    /** Works from the back, so that the positions still to come stay right. */
    void apply() {
        List<Change> all = new ArrayList<>(changes.values());
        all.removeIf(inner ->
                changes.keySet().stream().anyMatch(outer -> !outer.equals(inner.at()) && contains(outer, inner.at())));
        all.forEach(change -> starts(change.at().file()));
        all.addAll(insertions.stream().distinct().toList());
        all.sort(Comparator.comparingInt(change -> change.at().offset()));
        Map<String, String> lineEnds = new HashMap<>();
        for (int i = all.size() - 1; i >= 0; i--) {
            Change change = all.get(i);
            Position at = change.at();
            String text = text(at.file());
            texts.put(
                    at.file(),
                    change.text() == null
                            ? statementAt(at).cut(at.offset(), end(at))
                            : text.substring(0, at.offset())
                                    + inLineEnds(
                                            change.text(),
                                            lineEnds.computeIfAbsent(at.file(), file -> LineEnds.of(text)))
                                    + text.substring(end(at)));
            splitters.remove(at.file());
        }
    }

    private static String inLineEnds(String added, String lineEnd) {
        return LineEnds.withEscapedReturns(added).replace("\n", lineEnd);
    }

    private void insert(String file, int offset, String text) {
        insertions.add(new Change(new Position(file, 0, 0, offset, 0), text));
    }

    private StatementCutter statementAt(Position position) {
        List<Integer> starts = starts(position.file());
        int found = Collections.binarySearch(starts, position.offset());
        String text = text(position.file());
        Splitter splitter = splitters.computeIfAbsent(position.file(), file -> new Splitter(text));
        return new StatementCutter(text, splitter, starts.get(found >= 0 ? found : -found - 2));
    }

    private List<Integer> starts(String file) {
        return statementStarts.computeIfAbsent(
                file,
                name -> Script.<Boolean>empty().withText(text(name), chunk -> true, value -> {}).pieces().stream()
                        .map(Script.Piece::offset)
                        .toList());
    }

    private String text(String file) {
        return requireNonNull(texts.get(file));
    }

    private static int end(Position position) {
        return position.offset() + position.length();
    }
}
