package dev.pista.engine.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What files lean on without declaring it. Only a database can say. */
public interface Surroundings {
    /** The major version of PostgreSQL that is assumed where there is no server to ask. */
    int NEWEST_VERSION = 18;

    /**
     * Whether the database has such an object, built-in ones ({@code pg_catalog}) and members of extensions included.
     * Asked of types, tables (which stands for any relation), routines and operators of any signature, collations,
     * operator classes and families, and text search objects.
     */
    boolean has(Kind kind, Name name);

    /** The argument types of each built-in routine or operator of this name. */
    List<List<TypeRef>> builtInSignatures(Kind kind, String name);

    /** An object of the database, such as the table that a foreign key or {@code LIKE} names. */
    Schema schema();

    /** At least the objects of one namespace, which may be far quicker to come by than all. */
    default Schema schema(String namespace) {
        return schema();
    }

    /** The definition of a collation, built-in ones included, for {@code CREATE COLLATION ... FROM}. */
    default @Nullable Definition collation(Name name) {
        return null;
    }

    /** The definition of a text search configuration, built-in ones included, for {@code COPY}. */
    @Nullable
    Definition textSearchConfiguration(Name name);

    String currentUser();

    int majorVersion();
}
