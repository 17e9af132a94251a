package dev.pista.engine.session;

import dev.pista.engine.catalog.BuiltIns;
import dev.pista.engine.catalog.TypeFacts;
import dev.pista.engine.model.Name;
import dev.pista.engine.planner.ServerFacts;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a server what the planner wants to know, and remembers the answers. */
final class LiveFacts implements ServerFacts {
    private final Connection connection;
    private final TypeFacts types;
    private final Map<Name, Optional<Counter>> counters = new HashMap<>();
    private @Nullable Map<String, List<String>> requiredExtensions;

    LiveFacts(Connection connection) {
        this.connection = connection;
        types = TypeFacts.of(connection);
    }

    @Override
    public TypeFacts types() {
        return types;
    }

    @Override
    public Optional<Counter> counter(Name sequence) {
        return counters.computeIfAbsent(sequence, this::readCounter);
    }

    @Override
    public List<String> requiredExtensions(String extension) {
        if (requiredExtensions == null) {
            requiredExtensions = BuiltIns.requiredExtensions(connection);
        }
        return requiredExtensions.getOrDefault(extension, List.of());
    }

    private Optional<Counter> readCounter(Name sequence) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT last_value, is_called FROM " + sequence.sql())) {
            return row.next() ? Optional.of(new Counter(row.getLong(1), row.getBoolean(2))) : Optional.empty();
        } catch (SQLException notReadable) {
            // The server itself still refuses bounds that leave the counter out.
            return Optional.empty();
        }
    }
}
