package dev.pista.engine.schema;

import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a set of files says.
 *
 * @param schema all that they declare, in file order, whatever schema it is in
 * @param origins for every object and column, for the attributes of composite types, for the sequences of identity
 *     columns, and for a default that a later statement sets
 * @param diagnostics errors and warnings; with an error, the schema is incomplete and must not be planned
 * @param hinted those of the origins that have hints, which are few
 * @param unread what may declare more than can be known
 */
public record Declarations(
        Schema schema,
        Map<ObjectId, Origin> origins,
        List<ExecuteStatement> executes,
        List<Diagnostic> diagnostics,
        Map<ObjectId, Origin> hinted,
        List<UnreadStatement> unread) {
    public Declarations {
        unread = List.copyOf(unread);
        origins = Collections.unmodifiableMap(origins);
        executes = List.copyOf(executes);
        diagnostics = List.copyOf(diagnostics);
    }

    public Declarations(
            Schema schema,
            Map<ObjectId, Origin> origins,
            List<ExecuteStatement> executes,
            List<Diagnostic> diagnostics) {
        this(schema, origins, executes, diagnostics, withHints(origins), List.of());
    }

    public Declarations withUnread(List<UnreadStatement> others) {
        return new Declarations(schema, origins, executes, diagnostics, hinted, others);
    }

    private static Map<ObjectId, Origin> withHints(Map<ObjectId, Origin> origins) {
        Map<ObjectId, Origin> hinted = new LinkedHashMap<>();
        origins.forEach((id, origin) -> {
            if (!origin.hints().isEmpty()) {
                hinted.put(id, origin);
            }
        });
        return Collections.unmodifiableMap(hinted);
    }

    /** A schema that no file declares, such as another database's. */
    public static Declarations of(Schema schema) {
        return new Declarations(schema, Map.of(), List.of(), List.of());
    }

    public List<Diagnostic> errors() {
        return diagnostics.stream().filter(Diagnostic::isError).toList();
    }

    public @Nullable Position position(ObjectId id) {
        Origin origin = origins.get(id);
        return origin == null ? null : origin.position();
    }

    public boolean hasGeneratedName(ObjectId id) {
        Origin origin = origins.get(id);
        return origin != null && origin.generatedName();
    }

    public List<Directive> hints(ObjectId id) {
        Origin origin = hinted.isEmpty() ? null : hinted.get(id);
        return origin == null ? List.of() : origin.hints();
    }

    public <T extends Directive> Optional<T> hint(ObjectId id, Class<T> type) {
        return hints(id).stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    /** The path that the object's text was written for. A default falls back on its column's. */
    public List<String> searchPath(ObjectId id) {
        Origin origin = origins.get(id);
        if (origin == null) {
            return id.kind() == Kind.DEFAULT ? searchPath(id.withKind(Kind.COLUMN)) : List.of();
        }
        return origin.searchPath();
    }
}
