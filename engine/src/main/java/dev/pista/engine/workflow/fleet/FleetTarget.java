package dev.pista.engine.workflow.fleet;

import dev.pista.engine.database.connect.Target;
import org.jspecify.annotations.Nullable;

/**
 * One database of an environment, or one tenant schema in it.
 *
 * @param label what people call it, such as {@code shop_eu/tenant_7}; it starts with the server if there are several
 * @param server the host and port
 * @param schema null unless it is a tenant
 * @param connection null if not even that could be found, as for an unknown service
 */
public record FleetTarget(
        String environment,
        String label,
        String server,
        String database,
        @Nullable String schema,
        @Nullable Target connection) {
    FleetTarget tenant(String name) {
        return new FleetTarget(environment, label + "/" + name, server, database, name, connection);
    }
}
