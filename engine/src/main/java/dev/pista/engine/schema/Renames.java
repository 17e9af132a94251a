package dev.pista.engine.schema;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The renames that a plan makes before anything else.
 *
 * @param objects from the id in the database to the declared one, for each object whose own name or schema changes
 * @param enumValues for each enum, by its declared name, from the old value to the new
 */
public record Renames(Map<ObjectId, ObjectId> objects, Map<Name, Map<String, String>> enumValues) {
    public static final Renames NONE = new Renames(Map.of(), Map.of());

    public boolean isEmpty() {
        return objects.isEmpty() && enumValues.isEmpty();
    }

    /** The id after all renames, those of its parent and its argument types included. */
    public ObjectId apply(ObjectId id) {
        if (objects.isEmpty()) {
            return id;
        }
        ObjectId own = objects.get(id);
        if (own != null) {
            return own;
        }
        if (id.kind() == Kind.DEFAULT) {
            return apply(id.withKind(Kind.COLUMN)).withKind(Kind.DEFAULT);
        }
        if (id.isMember()) {
            return ObjectId.member(id.kind(), relationOrType(id.parentName()), id.name());
        }
        List<TypeRef> arguments = id.arguments().stream().map(this::apply).toList();
        return new ObjectId(id.kind(), schema(id.schema()), id.parent(), id.name(), arguments);
    }

    public TypeRef apply(TypeRef type) {
        return type.name().schema().isEmpty() ? type : type.withName(relationOrType(type.name()));
    }

    public Name apply(Kind kind, Name name) {
        return apply(ObjectId.of(kind, name)).qualifiedName();
    }

    /** Tables, views and types share one name space, since each table and view is also a type. */
    public Name relationOrType(Name name) {
        for (Kind kind : List.of(Kind.TABLE, Kind.VIEW, Kind.TYPE)) {
            ObjectId renamed = objects.get(ObjectId.of(kind, name));
            if (renamed != null) {
                return renamed.qualifiedName();
            }
        }
        return new Name(schema(name.schema()), name.name());
    }

    /** The new name of a column, given the old names. */
    public String column(Name table, String column) {
        return apply(ObjectId.member(Kind.COLUMN, table, column)).name();
    }

    public String schema(String schema) {
        ObjectId renamed = objects.get(ObjectId.global(Kind.SCHEMA, schema));
        return renamed == null ? schema : renamed.name();
    }

    /** The renames that undo these. */
    public Renames inverse() {
        Map<ObjectId, ObjectId> back = new LinkedHashMap<>();
        objects.forEach((old, renamed) -> back.put(renamed, old));
        Renames names = new Renames(back, Map.of());
        Map<Name, Map<String, String>> values = new LinkedHashMap<>();
        enumValues.forEach((type, renamed) -> renamed.forEach(
                (old, value) -> values.computeIfAbsent(names.relationOrType(type), name -> new LinkedHashMap<>())
                        .put(value, old)));
        return new Renames(back, values);
    }
}
