package dev.pista.engine.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expected failure. Its messages are written for people and hold no secret: show them, not a stack trace. */
public class PistaException extends RuntimeException {
    private final List<Diagnostic> diagnostics;

    public PistaException(String message) {
        this(message, null);
    }

    public PistaException(String message, @Nullable Throwable cause) {
        super(message, cause);
        diagnostics = List.of(Diagnostic.error(message, null));
    }

    public PistaException(List<Diagnostic> diagnostics) {
        super(diagnostics.stream().map(Diagnostic::message).collect(joining("\n")));
        this.diagnostics = List.copyOf(diagnostics);
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
