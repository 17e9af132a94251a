package dev.pista.engine.parse.read;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code SET} statements so far in a file have chosen.
 *
 * @param usualPath the path at the start of every file
 * @param writtenPath the path as the file sets it, or null while it has not
 * @param searchPath the schemas of the path in effect, without those that PostgreSQL provides
 */
public record FileSettings(
        List<String> usualPath,
        @Nullable List<String> writtenPath,
        List<String> searchPath,
        @Nullable String tablespace,
        @Nullable String accessMethod) {

    public static FileSettings initial(List<String> searchPath) {
        // Interned, as the lexer's words and the catalog's names are, since every id holds one of these.
        List<String> path = searchPath.stream().map(String::intern).toList();
        return new FileSettings(path, null, path, null, null);
    }

    /** Where an object with a bare name is created. */
    String creationSchema() {
        List<String> path = searchPath.isEmpty() ? usualPath : searchPath;
        return path.isEmpty() ? "public" : path.get(0);
    }

    FileSettings withPath(@Nullable List<String> written) {
        List<String> path = written == null
                ? usualPath
                : written.stream()
                        .filter(schema ->
                                !Set.of("", "$user", "pg_catalog", "pg_temp").contains(schema))
                        .distinct()
                        .toList();
        return new FileSettings(usualPath, written, path, tablespace, accessMethod);
    }

    FileSettings withStorage(@Nullable String otherTablespace, @Nullable String otherAccessMethod) {
        return new FileSettings(usualPath, writtenPath, searchPath, otherTablespace, otherAccessMethod);
    }
}
