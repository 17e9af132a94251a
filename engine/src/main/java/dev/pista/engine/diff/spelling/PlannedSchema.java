package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the schema that a plan leaves against the database: what is there already, what comes, and what goes. */
final class PlannedSchema {
    private static final List<Kind> ROW_TYPES = List.of(Kind.TYPE, Kind.TABLE, Kind.VIEW);
    private static final List<Kind> RELATIONS = List.of(Kind.TABLE, Kind.VIEW, Kind.SEQUENCE, Kind.INDEX);

    private final Speller.Context context;
    private final VisibleObjects vocabulary;
    private final Surroundings database;
    private final Set<ObjectId> changed;
    private final UnreadSql unread;
    private final boolean extensionPending;
    private final boolean meaningsChange;
    private final boolean newEnums;
    private final SettledTypes settledTypes;
    private @Nullable Set<String> newNames;
    private @Nullable Map<String, Boolean> enumValues;

    PlannedSchema(Speller.Context context, Surroundings database, Set<ObjectId> changed, List<String> unreadSql) {
        this.context = context;
        this.database = database;
        this.changed = changed;
        vocabulary = new VisibleObjects(context);
        settledTypes = new SettledTypes(
                vocabulary,
                this::isChangedView,
                type -> TypeNames.isBuiltIn(type) || isOutside(Kind.TYPE, type.name()));
        unread = new UnreadSql(
                unreadSql,
                name -> database.has(Kind.ROUTINE, Name.bare(name)),
                name -> !vocabulary.futureRoutines(name).isEmpty());
        Set<Kind> kinds = changed.stream().map(ObjectId::kind).collect(toSet());
        newEnums = context.future().all(EnumType.class).stream().anyMatch(type -> vocabulary.isNew(type.id()));
        extensionPending = unread.mayInstallExtension() || kinds.contains(Kind.EXTENSION);
        meaningsChange = extensionPending
                || unread.changesMeanings()
                || Stream.of(Kind.OPERATOR, Kind.OPERATOR_CLASS, Kind.CAST).anyMatch(kinds::contains);
    }

    VisibleObjects vocabulary() {
        return vocabulary;
    }

    UnreadSql unread() {
        return unread;
    }

    boolean isChanged(ObjectId id) {
        return changed.contains(id);
    }

    boolean hasNewEnums() {
        return newEnums;
    }

    /** Whether the server will have operators or casts that it lacks now. */
    boolean meaningsChange() {
        return meaningsChange;
    }

    /** Whether something that we cannot see into may yet create an object, other than a column, of this name. */
    boolean mayAppear(String name) {
        return extensionPending || unread.mayCreate(name);
    }

    /**
     * Whether the name means something once the plan has run.
     *
     * @param kind {@code TYPE} takes in row types, and {@code TABLE} any relation
     */
    boolean willExist(Kind kind, Name written, List<String> path) {
        if (kind == Kind.TYPE && (TypeNames.isBuiltIn(TypeRef.of(written)) || isImpliedType(written, path))) {
            return true;
        }
        List<Name> places = places(written, path);
        return places.stream().anyMatch(name -> holds(context.future(), kind, name))
                || places.stream().anyMatch(name -> isOutside(kind, name));
    }

    /** Whether the name means something in the database now that the plan drops or renames. */
    boolean goes(Kind kind, Name written, List<String> path) {
        return places(written, path).stream().anyMatch(name -> holds(context.current(), kind, name))
                && !willExist(kind, written, path);
    }

    /** Whether the database has such an object that is built in, an extension's, or in a schema that was not read. */
    boolean isOutside(Kind kind, Name name) {
        Name now = new Name(vocabulary.back().schema(name.schema()), name.name());
        return !holds(context.current(), kind, now) && database.has(kind, now);
    }

    /** Where a name is looked for. */
    static List<Name> places(Name written, List<String> path) {
        return written.schema().isEmpty()
                ? Stream.concat(path.stream(), Stream.of("pg_catalog"))
                        .map(schema -> new Name(schema, written.name()))
                        .toList()
                : List.of(written);
    }

    /** Whether the plan gives this bare name to any object, so that the server cannot know it yet. */
    boolean isNewName(String name) {
        if (newNames == null) {
            newNames = new HashSet<>();
            for (SchemaObject object : context.future().objects()) {
                if (!context.current().has(object.id())) {
                    newNames.addAll(List.of(object.id().name(), object.id().schema()));
                }
                if (object instanceof RangeType range) {
                    newNames.add(multirange(range).name());
                } else if (object instanceof Table table) {
                    for (Column column : table.columns()) {
                        if (column.value() instanceof ColumnValue.Identity identity) {
                            newNames.add(identity.sequence().name());
                        }
                    }
                }
            }
        }
        return newNames.contains(name);
    }

    /** The new name of a column, or else of another object, that has this bare name now. */
    Optional<String> renameOf(String name, boolean column) {
        return context.renames().objects().entrySet().stream()
                .filter(rename ->
                        rename.getKey().name().equals(name) && (rename.getKey().kind() == Kind.COLUMN) == column)
                .map(rename -> rename.getValue().name())
                .filter(to -> !to.equals(name))
                .findFirst();
    }

    /** The values that the plan adds to the enums that exist, as {@code true}, and those that it takes from them. */
    Map<String, Boolean> changedEnumValues() {
        if (enumValues == null) {
            enumValues = new HashMap<>();
            Set<String> kept = new HashSet<>();
            for (EnumType wanted : context.future().all(EnumType.class)) {
                kept.addAll(wanted.values());
                if (context.current().get(vocabulary.back().apply(wanted.id())) instanceof EnumType existing) {
                    for (String value : wanted.values()) {
                        if (!existing.values().contains(value)) {
                            enumValues.put(value, true);
                        }
                    }
                    for (String value : existing.values()) {
                        enumValues.putIfAbsent(value, false);
                    }
                }
            }
            enumValues.entrySet().removeIf(value -> !value.getValue() && kept.contains(value.getKey()));
        }
        return enumValues;
    }

    /** The bare names of the database's enums that have the value. */
    Stream<String> enumsWith(String value) {
        return context.current().all(EnumType.class).stream()
                .filter(type -> type.values().contains(value))
                .map(type -> type.name().name());
    }

    /** The type, table or view that the plan leaves under this name. */
    @Nullable
    SchemaObject type(Name name) {
        return vocabulary.futureType(name);
    }

    Optional<List<String>> primaryKey(Name table) {
        return context.future()
                .keys(table)
                .filter(Constraint.Key::primary)
                .map(Constraint.Key::columns)
                .findFirst()
                // A partition has its parent's key, whether the files say so or not.
                .or(() -> type(table) instanceof Table child && child.partition() != null
                        ? Optional.of(List.of())
                        : Optional.empty());
    }

    boolean isSettled(TypeRef type) {
        return settledTypes.contains(type);
    }

    boolean isChangedView(@Nullable SchemaObject object) {
        return object instanceof View && changed.contains(object.id());
    }

    /** The array and multirange types that come with declared ones. */
    private boolean isImpliedType(Name written, List<String> path) {
        String name = written.name();
        return (name.startsWith("_") && willExist(Kind.TYPE, written.sibling(name.substring(1)), path))
                || context.future().all(RangeType.class).stream()
                        .anyMatch(range -> multirange(range).name().equals(name));
    }

    private static Name multirange(RangeType range) {
        String name = range.name().name();
        return requireNonNullElse(
                range.multirange(),
                range.name()
                        .sibling(
                                name.contains("range")
                                        ? name.replaceFirst("range", "multirange")
                                        : name + "_multirange"));
    }

    @SuppressWarnings("ReferenceEquality") // It only tells which of the two was passed.
    private boolean holds(Schema schema, Kind kind, Name name) {
        if (kind == Kind.ROUTINE) {
            return (schema == context.future()
                            ? vocabulary.futureRoutines(name.name())
                            : vocabulary.currentRoutines(name.name()))
                    .stream().anyMatch(routine -> routine.id().schema().equals(name.schema()));
        }
        return find(schema, kind == Kind.TYPE ? ROW_TYPES : kind == Kind.TABLE ? RELATIONS : List.of(kind), name)
                != null;
    }

    private static @Nullable SchemaObject find(Schema schema, List<Kind> kinds, Name name) {
        for (Kind kind : kinds) {
            SchemaObject found = schema.get(ObjectId.of(kind, name));
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
