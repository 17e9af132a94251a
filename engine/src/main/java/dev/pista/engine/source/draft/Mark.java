package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Directive;
import dev.pista.engine.source.script.Span;
import java.util.List;
import java.util.stream.Stream;

/** The text that declares something, and what the directives above it say. */
public record Mark(Span span, List<Directive> hints) {
    public Mark {
        hints = List.copyOf(hints);
    }

    public Mark withoutHints() {
        return hints.isEmpty() ? this : new Mark(span, List.of());
    }

    public Mark with(Directive hint) {
        return hints.contains(hint)
                ? this
                : new Mark(span, Stream.concat(hints.stream(), Stream.of(hint)).toList());
    }
}
