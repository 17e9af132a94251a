package dev.pista.engine.source.psql;

import dev.pista.engine.source.script.Lines;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.PistaException;

/** A statement uses a variable whose value is not known. */
public final class UnknownVariable extends PistaException {
    private final int start;
    private final int end;

    UnknownVariable(PistaException cause, int start, int end) {
        super(String.valueOf(cause.getMessage()), cause);
        this.start = start;
        this.end = end;
    }

    /** Where it is used, in the text that was to be sent. */
    public Span span(String written) {
        return new Lines(written).span(start, end);
    }
}
