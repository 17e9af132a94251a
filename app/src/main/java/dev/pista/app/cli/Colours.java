package dev.pista.app.cli;

import dev.pista.engine.workflow.edit.Highlight;
import dev.pista.engine.workflow.edit.Highlighting;
import java.util.stream.Stream;

/** Colours for a terminal. Each stands beside words that say the same. */
final class Colours {
    private static final String RED = "1;31";
    private static final String YELLOW = "33";
    private static final String GREEN = "32";
    private static final String BLUE = "1;34";
    private static final String FAINT = "2";

    private Colours() {}

    static String alarm(String text) {
        return paint(RED, text);
    }

    static String sql(String sql) {
        StringBuilder coloured = new StringBuilder();
        int copied = 0;
        for (Highlight highlight : Highlighting.of(sql)) {
            String text = sql.substring(highlight.start(), highlight.end());
            coloured.append(sql, copied, highlight.start()).append(stretch(highlight.style(), text));
            copied = highlight.end();
        }
        return coloured.append(sql, copied, sql.length()).toString();
    }

    private static String stretch(Highlight.Style style, String text) {
        return switch (style) {
            case KEYWORD -> paint(text.equalsIgnoreCase("drop") ? RED : BLUE, text);
            case STRING -> paint(GREEN, text);
            case COMMENT, DIRECTIVE -> paint(commentColour(text), text);
            case TYPE, NUMBER, TERMINATOR -> text;
        };
    }

    private static String commentColour(String comment) {
        boolean readsRows = Stream.of("-- rewrite", "-- may rewrite", "-- scan").anyMatch(comment::startsWith);
        if (comment.startsWith("-- refused") || (readsRows && comment.contains(", blocks reads"))) {
            return RED;
        }
        boolean notable = Stream.of("-- skipped", "-- caution", "-- Warning", "-- Lock timeout")
                .anyMatch(comment::startsWith);
        return notable || comment.contains(", blocks reads") || comment.contains(", blocks writes") ? YELLOW : FAINT;
    }

    private static String paint(String colour, String text) {
        return "\u001b[" + colour + "m" + text + "\u001b[0m";
    }
}
