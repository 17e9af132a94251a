package dev.pista.engine.schema;

import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;

/** A part of the files whose effect is known only by running it. What it may have made is never dropped. */
public record UnreadStatement(Form form, String text, Position position) {
    public enum Form {
        /** A {@code DO} block, a call, or the like. */
        CODE,
        /** A query whose result is run by {@code \gexec}. */
        GENERATOR,
        /** A query that counts only through the routines that it calls, and through an {@code INTO}. */
        QUERY,
        /** Code under {@code -- pista:execute}. It counts unless all that it does is read and change rows. */
        EXECUTED,
        /** The user's SQL that runs ahead of the plan. It may create what the files use, and keeps nothing from a drop. */
        PRE_SQL,
        /** A blank file among others, which may have been meant to declare anything. */
        BLANK_FILE
    }

    /** The error for a blank file, with what would follow from it. */
    public static Diagnostic blankFile(Position start, String consequence) {
        return Diagnostic.error(
                start.file() + " is blank, as a failed dump would leave it" + consequence
                        + "; if it is meant to declare nothing, write a comment in it",
                start);
    }
}
