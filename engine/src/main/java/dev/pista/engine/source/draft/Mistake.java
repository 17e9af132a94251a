package dev.pista.engine.source.draft;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.source.script.Span;
import org.jspecify.annotations.Nullable;

/** Ends the reading of a statement, or one of its instructions, with an error. */
public class Mistake extends RuntimeException {
    private final transient @Nullable Span span;

    /** An error in the instruction as a whole. */
    public Mistake(String message) {
        this(message, null);
    }

    public Mistake(String message, @Nullable Span span) {
        super(message, null, false, false);
        this.span = span;
    }

    public Span spanOr(Span whole) {
        return span != null ? span : whole;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
