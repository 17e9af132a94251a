package dev.pista.engine.source.script;

import java.util.Arrays;

/** Where the lines of a text start. A line ends in LF, CRLF or CR. */
public final class Lines {
    private final int[] starts;

    public Lines(String text) {
        int[] found = new int[16];
        int count = 1;
        // Each CR that ends a line by itself becomes an LF, and nothing moves.
        String feeds =
                text.indexOf('\r') < 0 ? text : text.replace("\r\n", " \n").replace('\r', '\n');
        for (int end = feeds.indexOf('\n'); end >= 0; end = feeds.indexOf('\n', end + 1)) {
            if (count == found.length) {
                found = Arrays.copyOf(found, count * 2);
            }
            found[count++] = end + 1;
        }
        starts = Arrays.copyOf(found, count);
    }

    public Span span(int start, int end) {
        int found = Arrays.binarySearch(starts, start);
        int line = found >= 0 ? found : -found - 2;
        return new Span(start, end, line, start - starts[line]);
    }
}
