package dev.pista.engine.text;

import java.util.Comparator;
import java.util.List;

/** Text to put in the place of that between two offsets. */
public record TextEdit(int start, int end, String text) {
    public String applyTo(String whole) {
        return whole.substring(0, start) + text + whole.substring(end);
    }

    /** Makes edits whose offsets are all into the same text. One that overlaps an earlier one is passed over. */
    public static String applyAll(List<TextEdit> edits, String whole) {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (TextEdit edit : edits.stream()
                .distinct()
                .sorted(Comparator.comparingInt(TextEdit::start).thenComparingInt(TextEdit::end))
                .toList()) {
            if (edit.start >= copied) {
                result.append(whole, copied, edit.start).append(edit.text);
                copied = edit.end;
            }
        }
        return result.append(whole, copied, whole.length()).toString();
    }

    public TextEdit shifted(int by) {
        return new TextEdit(start + by, end + by, text);
    }
}
