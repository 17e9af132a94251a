package dev.pista.engine.schema;

import dev.pista.engine.text.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement under {@code -- pista:execute} or {@code execute-first}, which is run rather than compared.
 *
 * @param sql with its closing semicolon
 * @param check a query that says whether it should run
 */
public record ExecuteStatement(
        String sql, @Nullable String check, boolean first, Position position, List<String> searchPath) {
    public ExecuteStatement {
        searchPath = List.copyOf(searchPath);
    }
}
