package dev.pista.engine.schema.mapping;

import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.TypeRef;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database under the schema names that the files use. */
final class MappedSurroundings implements Surroundings {
    private final Surroundings database;
    private final SchemaMap toFiles;
    private final SchemaMap toDatabase;
    private final IdentityHashMap<Schema, Schema> mapped = new IdentityHashMap<>();

    MappedSurroundings(Surroundings database, SchemaMap toFiles) {
        this.database = database;
        this.toFiles = toFiles;
        toDatabase = toFiles.inverse();
    }

    @Override
    public boolean has(Kind kind, Name name) {
        return database.has(kind, toDatabase.apply(name));
    }

    @Override
    public List<List<TypeRef>> builtInSignatures(Kind kind, String name) {
        return database.builtInSignatures(kind, name);
    }

    @Override
    public Schema schema() {
        return mapped.computeIfAbsent(database.schema(), toFiles::apply);
    }

    @Override
    public Schema schema(String namespace) {
        return mapped.computeIfAbsent(database.schema(toDatabase.apply(namespace)), toFiles::apply);
    }

    @Override
    public @Nullable Definition collation(Name name) {
        Definition definition = database.collation(toDatabase.apply(name));
        return definition == null ? null : toFiles.applyTo(definition);
    }

    @Override
    public @Nullable Definition textSearchConfiguration(Name name) {
        Definition definition = database.textSearchConfiguration(toDatabase.apply(name));
        return definition == null ? null : toFiles.applyTo(definition);
    }

    @Override
    public String currentUser() {
        return database.currentUser();
    }

    @Override
    public int majorVersion() {
        return database.majorVersion();
    }
}
