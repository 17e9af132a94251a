package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.TableSize;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A database at one moment.
 *
 * @param schema the objects of the schemas asked for, of those tied to them by dependencies, and those that live in no
 *     schema; without members of extensions
 * @param dependencies from {@code pg_depend}, between the ids of the model. A view stands for its rule, a key for its
 *     index, a relation for its row type, a type for its array, and an extension for its members. What uses a column
 *     needs that column, and an expression of a column is its {@code DEFAULT} id. A foreign key needs the key or index
 *     that it references. A sequence does not need its owner
 * @param sizes of each analyzed table, materialized view and index alone
 * @param indexesBeingBuilt invalid indexes that another session is still building
 * @param unread what the model cannot hold
 * @param server null when the schema comes from files
 */
public record Snapshot(
        Schema schema,
        Dependencies dependencies,
        Map<Name, TableSize> sizes,
        Set<Name> indexesBeingBuilt,
        List<Unread> unread,
        @Nullable ServerInfo server) {
    public int majorVersion() {
        return server == null ? Surroundings.NEWEST_VERSION : server.majorVersion();
    }

    public Snapshot withSchema(Schema other) {
        return new Snapshot(other, dependencies, sizes, indexesBeingBuilt, unread, server);
    }

    /** Those of the whole database. */
    public List<UnfinishedRewrite> unfinishedRewrites() {
        return server == null ? List.of() : server.unfinishedRewrites();
    }

    /** Those of the tables in some schemas, and those that have lost their table. */
    public List<UnfinishedRewrite> unfinishedRewrites(Collection<String> schemas) {
        return unfinishedRewrites().stream()
                .filter(rewrite -> rewrite.table() == null
                        || schemas.contains(rewrite.table().schema()))
                .toList();
    }
}
