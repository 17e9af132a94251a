package dev.pista.engine.workflow.edit;

import dev.pista.engine.text.Position;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Turns offsets in one file into lines and columns. */
public final class LineStarts {
    private final String file;
    private final String text;
    private final int[] starts;

    public LineStarts(String file, String text) {
        this.file = file;
        this.text = text;
        starts = IntStream.rangeClosed(0, text.length())
                .filter(at -> at == 0 || text.charAt(at - 1) == '\n')
                .toArray();
    }

    public Position position(int start, int end) {
        int found = Arrays.binarySearch(starts, start);
        int line = found >= 0 ? found : -found - 2;
        return new Position(file, line + 1, start - starts[line] + 1, start, end - start);
    }

    /** Without its line break. Lines count from 1. */
    public String line(int number) {
        return text.substring(starts[number - 1], number < starts.length ? starts[number] - 1 : text.length());
    }
}
