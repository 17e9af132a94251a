package dev.pista.engine.workflow.edit;

/** A stretch of SQL that is shown in a colour of its own. */
public record Highlight(int start, int end, Style style) {
    public enum Style {
        KEYWORD,
        TYPE,
        STRING,
        NUMBER,
        COMMENT,
        DIRECTIVE,
        /** The end of a statement. Highlighting may start afresh just after it. */
        TERMINATOR
    }
}
