package dev.pista.app.ui.editor;

import java.util.List;
import java.util.regex.Pattern;

/** Edits of whole lines. */
final class LineEdits {
    static final String INDENT = "    ";

    private LineEdits() {}

    /** Takes the marker off the lines if each has it, and otherwise puts it on each, in one column. */
    static List<String> toggleComment(List<String> lines, String marker) {
        List<String> filled = lines.stream().filter(line -> !line.isBlank()).toList();
        if (filled.stream().allMatch(line -> line.stripLeading().startsWith(marker))) {
            return lines.stream()
                    .map(line -> line.replaceFirst(Pattern.quote(marker) + " ?", ""))
                    .toList();
        }
        int column =
                filled.stream().mapToInt(line -> indentOf(line).length()).min().orElse(0);
        return lines.stream()
                .map(line -> line.isBlank() ? line : line.substring(0, column) + marker + " " + line.substring(column))
                .toList();
    }

    static List<String> indent(List<String> lines) {
        return lines.stream().map(line -> line.isEmpty() ? line : INDENT + line).toList();
    }

    static List<String> outdent(List<String> lines) {
        return lines.stream()
                .map(line -> line.replaceFirst("^(?:\t| {1," + INDENT.length() + "})", ""))
                .toList();
    }

    /** The indent for the line after this one: the same, or one step more after an opening parenthesis. */
    static String indentAfter(String line) {
        return indentOf(line) + (line.stripTrailing().endsWith("(") ? INDENT : "");
    }

    private static String indentOf(String line) {
        return line.substring(0, line.length() - line.stripLeading().length());
    }
}
