package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The objects that texts may refer to, now and after the plan. It notes what it is asked about the future, so that an
 * answer can be kept for as long as those things stay as they are.
 */
final class VisibleObjects {
    /** What an answer was based on: the objects, or their absence, and the routines of each name. */
    record Basis(Map<ObjectId, Optional<SchemaObject>> objects, Map<String, List<SchemaObject>> routines) {
        Basis() {
            this(new HashMap<>(), new HashMap<>());
        }
    }

    private final Speller.Context context;
    private final Renames back;
    private final Map<Schema, Map<String, List<SchemaObject>>> routinesBySchema;
    private Basis basis;

    VisibleObjects(Speller.Context context) {
        this.context = context;
        back = context.renames().inverse();
        routinesBySchema = new ConcurrentHashMap<>();
        basis = new Basis();
    }

    /** The same objects, with look-ups noted elsewhere, so that another thread can use them. */
    VisibleObjects(VisibleObjects shared, Basis basis) {
        context = shared.context;
        back = shared.back;
        routinesBySchema = shared.routinesBySchema;
        this.basis = basis;
    }

    /** From now on, look-ups are noted there. */
    void noteIn(Basis other) {
        basis = other;
    }

    boolean stillHolds(Basis earlier) {
        for (var entry : earlier.objects().entrySet()) {
            if (!Objects.equals(
                    context.future().get(entry.getKey()), entry.getValue().orElse(null))) {
                return false;
            }
        }
        return earlier.routines().entrySet().stream()
                .allMatch(entry -> entry.getValue().equals(routinesNamed(entry.getKey(), context.future())));
    }

    Schema current() {
        return context.current();
    }

    Renames renames() {
        return context.renames();
    }

    /** From declared names to the database's. */
    Renames back() {
        return back;
    }

    @Nullable
    SchemaObject future(ObjectId id) {
        SchemaObject object = context.future().get(id);
        basis.objects().put(id, Optional.ofNullable(object));
        return object;
    }

    /** The type, table or view that the plan leaves under this name. */
    @Nullable
    SchemaObject futureType(Name name) {
        SchemaObject type = future(ObjectId.of(Kind.TYPE, name));
        return type != null ? type : futureRelation(name);
    }

    /** The table or view that the plan leaves under this name. */
    @Nullable
    SchemaObject futureRelation(Name name) {
        SchemaObject table = future(ObjectId.of(Kind.TABLE, name));
        return table != null ? table : future(ObjectId.of(Kind.VIEW, name));
    }

    /** The database's table or view that has this declared name. */
    @Nullable
    SchemaObject currentRelation(Name name) {
        Name old = back.relationOrType(name);
        return current().get(current().relationId(old));
    }

    /** The routines and aggregates that the plan leaves under this name, in any schema. */
    List<SchemaObject> futureRoutines(String name) {
        List<SchemaObject> routines = routinesNamed(name, context.future());
        basis.routines().put(name, routines);
        return routines;
    }

    List<SchemaObject> currentRoutines(String name) {
        return routinesNamed(name, current());
    }

    /** The columns of a table as the plan leaves it, or of a view as it is now; empty if they are unknown. */
    List<Attribute> futureColumns(Name relation) {
        return futureRelation(relation) instanceof Table table ? attributes(table) : currentColumns(relation);
    }

    /** The columns in the database, under their declared names. */
    List<Attribute> currentColumns(Name relation) {
        SchemaObject existing = currentRelation(relation);
        SchemaObject renamed =
                existing == null || renames().isEmpty() ? existing : new Renamer(renames()).rename(existing);
        if (renamed instanceof Table table) {
            return attributes(table);
        }
        return renamed instanceof View view ? view.columns() : List.of();
    }

    @Nullable
    TypeRef columnType(Name relation, String column) {
        for (Attribute attribute : futureColumns(relation)) {
            if (attribute.name().equals(column)) {
                return attribute.type();
            }
        }
        return null;
    }

    /** Whether the plan has yet to create the object. */
    boolean isNew(ObjectId id) {
        return future(id) != null && !current().has(back.apply(id));
    }

    /** The ids that the present answer has looked up so far. */
    List<ObjectId> lookedUp() {
        return List.copyOf(basis.objects().keySet());
    }

    /** The objects of a class that the plan leaves. */
    <T extends SchemaObject> List<T> lookUpAll(Class<T> type) {
        List<T> objects = context.future().all(type);
        objects.forEach(object -> future(object.id()));
        return objects;
    }

    /** The type under all of its domains. */
    TypeRef baseType(TypeRef type) {
        TypeRef base = type;
        Set<Name> seen = new HashSet<>();
        while (isDomain(base.element()) && seen.add(base.name())) {
            TypeRef under = ((Domain) requireNonNull(future(ObjectId.of(Kind.TYPE, base.name())))).base();
            base = new TypeRef(under.name(), under.modifier(), base.array() || under.array());
        }
        return base;
    }

    boolean isDomain(TypeRef type) {
        return !type.array()
                && !type.name().schema().isEmpty()
                && future(ObjectId.of(Kind.TYPE, type.name())) instanceof Domain;
    }

    /** The values that the plan has yet to add to enums. */
    Set<String> newEnumValues() {
        Set<String> values = new HashSet<>();
        Renamer renamer = new Renamer(renames());
        for (EnumType existing : current().all(EnumType.class)) {
            EnumType renamed = (EnumType) renamer.rename(existing);
            if (future(renamed.id()) instanceof EnumType wanted) {
                wanted.values().stream()
                        .filter(value -> !renamed.values().contains(value))
                        .forEach(values::add);
            }
        }
        return values;
    }

    private List<SchemaObject> routinesNamed(String name, Schema schema) {
        return routinesBySchema
                .computeIfAbsent(schema, VisibleObjects::routinesByName)
                .getOrDefault(name, List.of());
    }

    private static Map<String, List<SchemaObject>> routinesByName(Schema schema) {
        return schema.objects().stream()
                .filter(object -> object instanceof Routine
                        || (object instanceof Definition && object.id().kind() == Kind.ROUTINE))
                .collect(Collectors.groupingBy(object -> object.id().name()));
    }

    private static List<Attribute> attributes(Table table) {
        List<Attribute> attributes = new ArrayList<>(table.columns().size());
        for (Column column : table.columns()) {
            attributes.add(new Attribute(column.name(), column.type(), column.collation()));
        }
        return attributes;
    }
}
