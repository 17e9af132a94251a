package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL sets up unasked. Files that leave it out mean the same as files that spell it out. */
public final class BuiltIns {
    public static final ObjectId PUBLIC_SCHEMA = ObjectId.global(Kind.SCHEMA, "public");
    public static final ObjectId PLPGSQL = ObjectId.global(Kind.EXTENSION, "plpgsql");

    private BuiltIns() {}

    /** Whether every new database has the object. */
    public static boolean isBuiltIn(ObjectId id) {
        return id.equals(PUBLIC_SCHEMA) || id.equals(PLPGSQL);
    }

    /** The comment that an object has unless it is given another: only extensions and {@code public} have one. */
    public static @Nullable String comment(ObjectId id, @Nullable ServerInfo server) {
        if (id.kind() == Kind.EXTENSION && server != null) {
            return server.extensionComments().get(id.name());
        }
        return id.equals(PUBLIC_SCHEMA) ? "standard public schema" : null;
    }

    /** As {@link Grant#builtIn}, but knowing of {@code public}, where everyone could create before PostgreSQL 15. */
    public static List<Grant> grants(ObjectId id, int majorVersion) {
        if (!id.equals(PUBLIC_SCHEMA)) {
            return Grant.builtIn(id.kind());
        }
        Grant usage = new Grant(Grant.PUBLIC, "USAGE", false);
        return majorVersion >= 15 ? List.of(usage) : List.of(new Grant(Grant.PUBLIC, "CREATE", false), usage);
    }
}
