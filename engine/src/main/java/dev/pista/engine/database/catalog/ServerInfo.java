package dev.pista.engine.database.catalog;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The server and the session that a snapshot was read through.
 *
 * @param extensionComments the comment that each available extension is installed with
 * @param unreadSchemas the schemas whose objects the snapshot leaves out
 */
public record ServerInfo(
        int majorVersion,
        String version,
        String database,
        String user,
        String defaultTablespace,
        boolean standby,
        Map<String, String> extensionComments,
        Set<String> unreadSchemas,
        List<UnfinishedRewrite> unfinishedRewrites) {
    public ServerInfo {
        extensionComments = Map.copyOf(extensionComments);
        unreadSchemas = Set.copyOf(unreadSchemas);
        unfinishedRewrites = List.copyOf(unfinishedRewrites);
    }

    ServerInfo withUnreadSchemas(Set<String> others) {
        return new ServerInfo(
                majorVersion,
                version,
                database,
                user,
                defaultTablespace,
                standby,
                extensionComments,
                others,
                unfinishedRewrites);
    }

    public ServerInfo withoutUnfinishedRewrites() {
        return new ServerInfo(
                majorVersion,
                version,
                database,
                user,
                defaultTablespace,
                standby,
                extensionComments,
                unreadSchemas,
                List.of());
    }
}
