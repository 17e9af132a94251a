package dev.pista.engine.workflow.edit;

import dev.pista.engine.source.script.Lines;
import dev.pista.engine.source.script.Script;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the start of the statement that a position is in. */
public final class StatementStarts {
    private final Map<String, String> texts = new HashMap<>();
    private final Map<String, Script<Integer>> scripts = new HashMap<>();
    private final Map<String, Lines> lines = new HashMap<>();

    public StatementStarts(List<SourceFile> files) {
        files.forEach(file -> texts.put(file.name(), file.text()));
    }

    /** From the first word of the statement to the end of the position; empty unless that word is {@code ALTER}. */
    public Optional<Position> ofAlter(Position inner) {
        String text = texts.getOrDefault(inner.file(), "");
        Script<Integer> script = scripts.computeIfAbsent(
                inner.file(),
                file -> Script.<Integer>empty()
                        .withText(
                                text,
                                chunk -> chunk.has(0, "alter")
                                        ? chunk.code().get(0).start()
                                        : -1,
                                start -> {}));
        int index = script.indexAt(inner.offset());
        if (index < 0 || script.pieces().get(index).value() < 0) {
            return Optional.empty();
        }
        int start =
                script.pieces().get(index).offset() + script.pieces().get(index).value();
        Span span = lines.computeIfAbsent(inner.file(), file -> new Lines(text)).span(start, start);
        return Optional.of(new Position(
                inner.file(), span.line() + 1, span.column() + 1, start, inner.offset() + inner.length() - start));
    }
}
