package dev.pista.engine.source.draft;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts the statements that have no bearing on the schema, for one warning about all of them. */
final class Skipped {
    private final Map<String, Integer> counts = new LinkedHashMap<>();
    private @Nullable Position first;

    void add(String kind, Position position) {
        counts.merge(kind, 1, Integer::sum);
        if (first == null || (first.file().equals(position.file()) && position.offset() < first.offset())) {
            first = position;
        }
    }

    Optional<Diagnostic> summary() {
        if (first == null) {
            return Optional.empty();
        }
        int total = counts.values().stream().mapToInt(Integer::intValue).sum();
        String kinds = counts.entrySet().stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .collect(joining(", "));
        String advice = counts.containsKey("BEGIN") || counts.containsKey("COMMIT")
                ? " (use --with-tx or --try-tx to run the apply in a transaction)"
                : "";
        String what = total == 1 ? " statement that declares nothing: " : " statements that declare nothing: ";
        return Optional.of(Diagnostic.warning("skipped " + total + what + kinds + advice, first));
    }
}
