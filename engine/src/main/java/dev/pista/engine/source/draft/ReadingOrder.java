package dev.pista.engine.source.draft;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.text.Position;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The order in which psql comes to the places in files that include each other. A file's first reading counts. */
public final class ReadingOrder implements Comparator<Position> {
    /** For each file, the number of the stretch that starts at each offset. */
    private final Map<String, TreeMap<Integer, Integer>> stretches = new HashMap<>();

    private final Map<String, String> scripts = new HashMap<>();
    private int count;

    /** Notes that reading goes on at a place, as part of the file that was given under the name {@code script}. */
    public void resume(String script, String file, int offset) {
        scripts.putIfAbsent(file, script);
        stretches.computeIfAbsent(file, name -> new TreeMap<>()).putIfAbsent(offset, count++);
    }

    /** Whether two places are in one file, or in files that one script includes. */
    boolean inOneScript(Position one, Position other) {
        return Objects.equals(scripts.get(one.file()), scripts.get(other.file()));
    }

    @Override
    public int compare(Position one, Position other) {
        int order = Integer.compare(stretch(one), stretch(other));
        return order != 0 ? order : Integer.compare(one.offset(), other.offset());
    }

    private int stretch(Position position) {
        TreeMap<Integer, Integer> starts = stretches.get(position.file());
        return starts == null
                ? 0
                : requireNonNull(starts.floorEntry(position.offset())).getValue();
    }
}
