package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.TypeRef;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which names the files declare, and asks the database about the others. */
public final class Outside {
    /** Stands for the role that will run the plan when no database says who that is. */
    static final String UNKNOWN_USER = "CURRENT_USER";

    private final List<String> searchPath;
    private final @Nullable Surroundings surroundings;
    private final Set<ObjectId> declared;
    private boolean open;
    private boolean consulted;

    /**
     * Looks at a database, if there is one.
     *
     * @param declared what the statements create, without arguments, and with every relation as a {@code TABLE}
     */
    public Outside(List<String> searchPath, @Nullable Surroundings surroundings, Set<ObjectId> declared) {
        this.searchPath = searchPath;
        this.surroundings = surroundings;
        this.declared = declared;
    }

    public @Nullable Surroundings surroundings() {
        consulted = true;
        return surroundings;
    }

    /**
     * The schema that a bare name is in; empty if it is built in or unknown. The files come first, since what only the
     * database has may be about to go.
     */
    public String schemaOf(Kind kind, String name, List<String> path) {
        if (kind == Kind.TABLE && path.size() == 1) {
            return path.get(0);
        }
        String declaring = declaringSchema(kind, name, path);
        if (!declaring.isEmpty()) {
            return declaring;
        }
        Surroundings known = surroundings();
        if (known == null || (kind != Kind.TABLE && known.has(kind, new Name("pg_catalog", name)))) {
            return "";
        }
        return path.stream()
                .filter(schema -> known.has(kind, new Name(schema, name)))
                .findFirst()
                .orElse("");
    }

    /** The argument types of each built-in routine or operator of this name; none without a database. */
    public List<List<TypeRef>> builtInSignatures(Kind kind, String name) {
        Surroundings known = surroundings();
        return known == null ? List.of() : known.builtInSignatures(kind, name);
    }

    /** The first schema of the path in which the files declare the name; empty if there is none. */
    public String declaringSchema(Kind kind, String name, List<String> path) {
        for (String schema : path) {
            if (declared.contains(new ObjectId(kind, schema, "", name, List.of()))) {
                return schema;
            }
        }
        return "";
    }

    /** The objects that the database has in a namespace, and perhaps more; null without a database. */
    public @Nullable Schema database(String namespace) {
        Surroundings known = surroundings();
        return known == null ? null : known.schema(namespace);
    }

    public int majorVersion() {
        Surroundings known = surroundings();
        return known == null ? Surroundings.NEWEST_VERSION : known.majorVersion();
    }

    /** The role that a statement names, where the empty name stands for {@code CURRENT_USER}. */
    public String role(String written) {
        if (!written.isEmpty()) {
            return written;
        }
        Surroundings known = surroundings();
        return known == null ? UNKNOWN_USER : known.currentUser();
    }

    /** Whether it is now certain that no statement declares this relation. */
    public boolean holds(Name name) {
        return open && !isDeclared(name);
    }

    /** Whether the schema is none of those that the files are read for. */
    public boolean isForeignSchema(String schema) {
        return !schema.isEmpty() && !searchPath.contains(schema);
    }

    /** Whether a schema is on the path only because {@code public} always is. */
    public boolean isFallbackSchema(String schema) {
        return schema.equals("public") && searchPath.indexOf(schema) > 0;
    }

    boolean isDeclared(Name name) {
        return declared.contains(ObjectId.of(Kind.TABLE, name));
    }

    /** Whether every statement has had its turn, so that what is not declared never will be. */
    boolean isOpen() {
        return open;
    }

    void setOpen(boolean allStatementsSeen) {
        open = allStatementsSeen;
    }

    /** Whether a database could have changed any answer so far. */
    public boolean wasConsulted() {
        return consulted;
    }
}
