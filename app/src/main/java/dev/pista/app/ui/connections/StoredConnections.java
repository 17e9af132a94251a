package dev.pista.app.ui.connections;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What {@code connections.json} holds.
 *
 * @param lastUsed the id of the connection that each project, by its folder, was last planned against
 */
record StoredConnections(List<SavedConnection> connections, Map<String, String> lastUsed) {
    static final int VERSION = 1;
    static final StoredConnections EMPTY = new StoredConnections(List.of(), Map.of());

    StoredConnections {
        connections = List.copyOf(connections);
        lastUsed = Collections.unmodifiableMap(new TreeMap<>(lastUsed));
    }

    /** With the connection in place of the one that has its id. */
    StoredConnections with(SavedConnection connection) {
        List<SavedConnection> all = Stream.concat(without(connection.id()).connections.stream(), Stream.of(connection))
                .sorted(Comparator.comparing(SavedConnection::environment)
                        .thenComparing(SavedConnection::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
        return new StoredConnections(all, lastUsed);
    }

    StoredConnections without(String id) {
        return new StoredConnections(
                connections.stream().filter(saved -> !saved.id().equals(id)).toList(), lastUsed);
    }

    StoredConnections withLastUsed(Path project, String id) {
        Map<String, String> changed = new TreeMap<>(lastUsed);
        changed.put(project.toString(), id);
        return new StoredConnections(connections, changed);
    }

    Optional<SavedConnection> lastUsedBy(Path project) {
        String id = lastUsed.get(project.toString());
        return connections.stream().filter(saved -> saved.id().equals(id)).findFirst();
    }
}
