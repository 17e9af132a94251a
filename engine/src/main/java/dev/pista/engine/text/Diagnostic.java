package dev.pista.engine.text;

import org.jspecify.annotations.Nullable;

/** Something to tell the user about their files or their database. */
public record Diagnostic(
        Severity severity, String message, @Nullable Position position) {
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
