package dev.pista.engine.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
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
        this(diagnostics, null);
    }

    /** The message holds the errors alone. */
    private PistaException(List<Diagnostic> diagnostics, @Nullable Throwable cause) {
        super(
                diagnostics.stream()
                        .filter(Diagnostic::isError)
                        .map(Diagnostic::message)
                        .collect(joining("\n")),
                cause);
        this.diagnostics = List.copyOf(diagnostics);
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    /** The same failure with the warnings that may explain it. One of a special kind, such as a cancel, stays as it is. */
    public PistaException withWarnings(List<Diagnostic> others) {
        return getClass() != PistaException.class
                ? this
                : new PistaException(
                        Stream.concat(diagnostics.stream(), others.stream().filter(other -> !other.isError()))
                                .distinct()
                                .toList(),
                        getCause());
    }
}
