package dev.pista.engine.catalog;

import dev.pista.engine.model.Grant;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL sets up unasked. Files that leave it out mean the same as files that spell it out. */
public final class BuiltIns {
    public static final ObjectId PUBLIC_SCHEMA = ObjectId.global(Kind.SCHEMA, "public");
    public static final ObjectId PLPGSQL = ObjectId.global(Kind.EXTENSION, "plpgsql");

    private static final String REQUIREMENTS = """
            SELECT v.name, v.requires::text[] AS requires FROM pg_available_extension_versions() v
            JOIN pg_available_extensions() e ON (e.name, e.default_version) = (v.name, v.version) WHERE v.requires IS NOT NULL""";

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

    /**
     * For each extension that the server offers and that needs others, their names. The server goes through all its
     * extensions' scripts to answer, so ask only when one is to be created.
     */
    public static Map<String, List<String>> requiredExtensions(Connection connection) {
        Map<String, List<String>> required = new HashMap<>();
        Batch.ask(
                connection,
                "the server's extensions",
                List.of(new Query(REQUIREMENTS, row -> required.put(row.text("name"), row.texts("requires")))));
        return required;
    }
}
