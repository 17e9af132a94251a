package dev.pista.engine.workflow.edit;

import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import java.util.Optional;

/**
 * The body of a routine, and where it lies in its statement.
 *
 * @param start the offset of its first char in the statement
 * @param quoted whether its own quotes are doubled there
 */
record BodyText(String text, int start, boolean quoted) {
    /** Empty if the statement has none, or writes it with escapes. */
    static Optional<BodyText> of(StatementTokens code, String statement) {
        for (int at = 0; at < code.size(); at++) {
            Token next = code.get(at + 1);
            if (code.opener(at) >= 0) {
                continue;
            }
            if (code.is(at, "return") || (code.is(at, "begin") && next.is("atomic"))) {
                int start = code.get(at).start();
                return Optional.of(new BodyText(statement.substring(start), start, false));
            } else if (code.is(at, "as") && next.type() == Token.Type.STRING) {
                return inString(statement.substring(next.start(), next.end()), next.start());
            }
        }
        return Optional.empty();
    }

    /** The offset in the statement of one in the body. */
    int place(int offset) {
        return start
                + offset
                + (quoted
                        ? (int) text.substring(0, offset)
                                .chars()
                                .filter(c -> c == '\'')
                                .count()
                        : 0);
    }

    TextEdit place(TextEdit edit) {
        return new TextEdit(
                place(edit.start()), place(edit.end()), quoted ? edit.text().replace("'", "''") : edit.text());
    }

    private static Optional<BodyText> inString(String written, int start) {
        if (written.startsWith("$")) {
            int tag = written.indexOf('$', 1) + 1;
            return Optional.of(new BodyText(written.substring(tag, written.length() - tag), start + tag, false));
        }
        int opening = written.indexOf('\'') + 1;
        String inside = written.substring(opening, written.length() - 1);
        boolean plain = (opening == 1 || !inside.contains("\\"))
                && !inside.replace("''", "").contains("'");
        return plain ? Optional.of(new BodyText(inside.replace("''", "'"), start + opening, true)) : Optional.empty();
    }
}
