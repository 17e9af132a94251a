package dev.pista.engine.plan.print;

import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shows a diagnostic with the line that it is about. */
public final class DiagnosticText {
    /** A generated file may be one huge line, of which only this much to either side is shown. */
    private static final int CONTEXT_CHARS = 120;

    private final Map<String, String> texts = new HashMap<>();

    public DiagnosticText(List<SourceFile> files) {
        files.forEach(file -> texts.put(file.name(), file.text()));
    }

    /** {@code schema.sql:3:1: message} */
    public static String oneLine(Diagnostic diagnostic) {
        Position position = diagnostic.position();
        return position == null ? diagnostic.message() : position + ": " + diagnostic.message();
    }

    /** The message, then where it points, the line, and a caret under the column. */
    public String withExcerpt(Diagnostic diagnostic) {
        Position position = diagnostic.position();
        if (position == null) {
            return diagnostic.message();
        }
        String number = Integer.toString(position.line());
        String margin = " ".repeat(number.length());
        String head = diagnostic.message() + "\n" + margin + "--> " + position;
        String text = texts.get(position.file());
        if (text == null || position.offset() > text.length()) {
            return head;
        }
        String before = before(text, position.offset());
        StringBuilder indent = new StringBuilder();
        before.codePoints().forEach(c -> indent.append(c == '\t' ? '\t' : ' '));
        return String.join(
                "\n",
                head,
                margin + " |",
                number + " | " + printable(before + after(text, position.offset())),
                margin + " | " + indent + "^");
    }

    private static String before(String text, int offset) {
        int start = offset;
        while (start > 0 && !isLineBreak(text.charAt(start - 1))) {
            if (offset - start == CONTEXT_CHARS) {
                return "..." + text.substring(start, offset);
            }
            start--;
        }
        return text.substring(start, offset);
    }

    private static String after(String text, int offset) {
        int end = offset;
        while (end < text.length() && !isLineBreak(text.charAt(end))) {
            if (end - offset == CONTEXT_CHARS) {
                return text.substring(offset, end) + "...";
            }
            end++;
        }
        return text.substring(offset, end);
    }

    private static boolean isLineBreak(char c) {
        return c == '\n' || c == '\r';
    }

    /** Control characters in a file must not reach the terminal. */
    private static String printable(String line) {
        return line.replaceAll("[\\p{Cc}&&[^\t]]", "?");
    }
}
