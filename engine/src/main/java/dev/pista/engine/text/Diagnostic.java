package dev.pista.engine.text;

import org.jspecify.annotations.Nullable;

/** Something to tell the user about their files or their database. */
public record Diagnostic(
        Severity severity,
        String message,
        @Nullable Position position,
        @Nullable Fix fix) {
    /** A directive that settles the matter, to be written as a line of its own above the position. */
    public record Fix(String line) {}

    public Diagnostic(Severity severity, String message, @Nullable Position position) {
        this(severity, message, position, null);
    }

    public Diagnostic withFix(String line) {
        return new Diagnostic(severity, message, position, new Fix(line));
    }

    public enum Severity {
        WARNING,
        ERROR
    }

    public static Diagnostic error(String message, @Nullable Position position) {
        return new Diagnostic(Severity.ERROR, message, position);
    }

    public static Diagnostic warning(String message, @Nullable Position position) {
        return new Diagnostic(Severity.WARNING, message, position);
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }
}
