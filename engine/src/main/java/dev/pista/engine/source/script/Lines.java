package dev.pista.engine.source.script;

import java.util.Arrays;

/** Where the lines of a text start. A line ends in LF, CRLF or CR. */
public final class Lines {
    private final int[] starts;

    public Lines(String text) {
        int[] found = new int[16];
        int count = 1;
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
                if (count == found.length) {
                    found = Arrays.copyOf(found, count * 2);
                }
                found[count++] = i + 1;
            }
        }
        starts = Arrays.copyOf(found, count);
    }

    public Span span(int start, int end) {
        int found = Arrays.binarySearch(starts, start);
        int line = found >= 0 ? found : -found - 2;
        return new Span(start, end, line, start - starts[line]);
    }
}
