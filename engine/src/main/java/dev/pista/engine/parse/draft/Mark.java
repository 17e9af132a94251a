package dev.pista.engine.parse.draft;

import dev.pista.engine.model.Hint;
import dev.pista.engine.parse.script.Span;
import java.util.List;
import java.util.stream.Stream;

/** The text that declares something, and what the directives above it say. */
public record Mark(Span span, List<Hint> hints) {
    public Mark {
        hints = List.copyOf(hints);
    }

    public Mark withoutHints() {
        return hints.isEmpty() ? this : new Mark(span, List.of());
    }

    public Mark with(Hint hint) {
        return hints.contains(hint)
                ? this
                : new Mark(span, Stream.concat(hints.stream(), Stream.of(hint)).toList());
    }
}
