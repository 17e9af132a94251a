package dev.pista.app.ui.search;

import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.edit.ChangedLine;
import dev.pista.engine.workflow.edit.LineStarts;

/**
 * A line in the list of results: the stretch that was found, or that would give way to another, between what is around it.
 *
 * @param replaces whether the found text would go, and the inserted text take its place
 * @param remark empty if there is none
 * @param doubtful whether the remark asks the user to look at it
 */
record Hit(
        Position position,
        String before,
        String found,
        String inserted,
        String after,
        boolean replaces,
        String remark,
        boolean doubtful) {
    static Hit at(Position position, LineStarts lines, String remark, boolean doubtful) {
        String line = lines.line(position.line());
        int start = Math.min(position.column() - 1, line.length());
        int end = Math.min(start + position.length(), line.length());
        return new Hit(
                position,
                line.substring(0, start),
                line.substring(start, end),
                "",
                line.substring(end),
                false,
                remark,
                doubtful);
    }

    /** What differs is widened to whole words, which are easier to read than their endings. */
    static Hit of(String file, ChangedLine line) {
        String old = line.before() == null ? "" : line.before();
        String fresh = line.after() == null ? "" : line.after();
        int shorter = Math.min(old.length(), fresh.length());
        int start = 0;
        while (start < shorter && old.charAt(start) == fresh.charAt(start)) {
            start++;
        }
        while (start > 0 && isInWord(old.charAt(start - 1))) {
            start--;
        }
        int tail = 0;
        while (tail < shorter - start
                && old.charAt(old.length() - 1 - tail) == fresh.charAt(fresh.length() - 1 - tail)) {
            tail++;
        }
        while (tail > 0 && isInWord(old.charAt(old.length() - tail))) {
            tail--;
        }
        return new Hit(
                new Position(file, line.number(), start + 1, 0, 0),
                old.substring(0, start),
                old.substring(start, old.length() - tail).strip(),
                fresh.substring(start, fresh.length() - tail).strip(),
                old.substring(old.length() - tail),
                true,
                "",
                false);
    }

    private static boolean isInWord(char c) {
        return Character.isLetterOrDigit(c) || c == '_';
    }
}
