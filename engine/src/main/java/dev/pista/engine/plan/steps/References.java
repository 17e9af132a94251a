package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from declarations alone what each object uses, as {@code pg_depend} would say once it exists. */
final class References {
    static final Set<Kind> ROW_TYPES = EnumSet.of(Kind.TYPE, Kind.TABLE, Kind.VIEW);

    private final Schema schema;
    private final Function<ObjectId, List<String>> searchPaths;
    private final Map<Name, List<ObjectId>> byName = new HashMap<>();
    private final Map<ObjectId, Uses> known = new HashMap<>();
    private @Nullable List<ObjectId> casts;

    References(Schema schema, Function<ObjectId, List<String>> searchPaths) {
        this.schema = schema;
        this.searchPaths = searchPaths;
    }

    /**
     * The dependencies of a schema that no catalog describes.
     *
     * @param known what a catalog said of an earlier state
     * @param isUnchanged tells the objects of which that is still the whole truth
     * @param more what else the others are taken to need; for a column, what its default is
     */
    Dependencies dependencies(
            Dependencies known, Predicate<ObjectId> isUnchanged, Function<SchemaObject, Set<ObjectId>> more) {
        Map<ObjectId, Set<ObjectId>> needs = new LinkedHashMap<>();
        BiConsumer<ObjectId, SchemaObject> add = (id, object) -> {
            if (isUnchanged.test(id)) {
                needs.put(id, known.needs(id));
            } else {
                Set<ObjectId> all = flat(object instanceof Column column ? ofValue(column) : of(object));
                all.addAll(more.apply(object));
                needs.put(id, all);
            }
        };
        for (SchemaObject object : schema.objects()) {
            add.accept(object.id(), object);
            if (object instanceof Table table) {
                for (Column column : table.columns()) {
                    needs.put(column.id(), of(column).certain());
                    add.accept(column.id().withKind(Kind.DEFAULT), column);
                }
            } else if (object instanceof CompositeType) {
                needs.put(object.id(), of(object).certain());
            } else if (object instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.ForeignKey key) {
                Set<ObjectId> all = new LinkedHashSet<>(requireNonNull(needs.get(object.id())));
                if (!isUnchanged.test(object.id())) {
                    all.addAll(keysFor(key, schema));
                }
                schema.descendants(key.target()).stream()
                        .filter(table -> table.partition() != null)
                        .forEach(partition -> all.add(partition.id()));
                needs.put(object.id(), all);
            }
        }
        return new Dependencies(needs);
    }

    /** All that an object may rest on, where it is better to rebuild it needlessly than to miss it. */
    Set<ObjectId> mayUse(SchemaObject object) {
        Uses uses = of(object);
        Set<ObjectId> ids = flat(uses);
        ids.addAll(uses.possible());
        uses.wholeValues().stream().flatMap(this::attributesOf).forEach(ids::add);
        return ids;
    }

    /**
     * The objects, and all that running them may reach through routines, views, operators and the like.
     *
     * @param policies whether to go on through the policies of tables too
     */
    Set<ObjectId> reach(Collection<ObjectId> start, boolean policies) {
        Set<ObjectId> reached = new LinkedHashSet<>();
        Deque<ObjectId> open = new ArrayDeque<>(start);
        while (!open.isEmpty()) {
            ObjectId id = open.pop();
            SchemaObject object = reached.add(id) ? schema.get(id) : null;
            if (object instanceof Routine
                    || object instanceof Definition
                    || object instanceof Policy
                    || (object instanceof View view && !view.materialized())) {
                open.addAll(mayUse(object));
            } else if (object instanceof UserType type) {
                open.addAll(castsOf(type.name()));
            } else if (object instanceof Table table && policies) {
                schema.members(table.name(), Policy.class).forEach(policy -> open.add(policy.id()));
            }
        }
        return reached;
    }

    /** The declared casts from the type and to it. */
    List<ObjectId> castsOf(Name type) {
        if (casts == null) {
            casts = schema.all(Definition.class).stream()
                    .map(Definition::id)
                    .filter(id -> id.kind() == Kind.CAST)
                    .toList();
        }
        return casts.stream()
                .filter(cast ->
                        cast.arguments().stream().anyMatch(end -> end.name().equals(type)))
                .toList();
    }

    private Set<ObjectId> flat(Uses uses) {
        Set<ObjectId> ids = new LinkedHashSet<>(uses.certain());
        uses.wholeRows().forEach(relation -> columnsOf(relation).forEach(column -> ids.add(column.id())));
        uses.called().stream()
                .flatMap(name -> named(name).stream())
                .filter(id -> id.kind() == Kind.ROUTINE)
                .forEach(ids::add);
        return ids;
    }

    /** For a table, what it uses apart from its columns; for a column or domain, apart from its default. */
    Uses of(SchemaObject object) {
        return known.computeIfAbsent(object.id(), id -> {
            Uses uses = Uses.none();
            new ObjectUses(this, schema, id, uses).collect(object);
            uses.certain().remove(id);
            return uses;
        });
    }

    /** What a column's default or generation expression uses. */
    Uses ofValue(Column column) {
        ObjectId id = column.id().withKind(Kind.DEFAULT);
        Uses uses = column.value() instanceof ColumnValue.Generated generated
                ? ofText(id, generated.expression(), column.table())
                : ofText(id, column.defaultValue(), null);
        if (hasColumns(column.type().name()) && !(column.value() instanceof ColumnValue.None)) {
            uses.wholeValues().add(column.type().name());
        }
        return uses;
    }

    /** What an expression uses, where bare words may be the columns of a table. */
    Uses ofText(ObjectId id, @Nullable Expression text, @Nullable Name table) {
        Uses uses = Uses.none();
        new TextUses(this, schema, id, uses).collect(text, table);
        return uses;
    }

    /** The objects with this name, of any kind or signature. */
    List<ObjectId> named(Name name) {
        if (byName.isEmpty()) {
            schema.objects().stream()
                    .map(SchemaObject::id)
                    .filter(id -> !id.isMember())
                    .forEach(id -> byName.computeIfAbsent(id.qualifiedName(), key -> new ArrayList<>())
                            .add(id));
        }
        return byName.getOrDefault(name, List.of());
    }

    /** The unique indexes and keys that a foreign key could rest on. */
    static List<ObjectId> keysFor(Constraint.ForeignKey key, Schema schema) {
        return schema.members(key.target()).stream()
                .filter(member -> {
                    Index index = Indexes.of(member);
                    return index != null
                            && index.unique()
                            && index.shape().predicate() == null
                            && (key.targetColumns().isEmpty()
                                    || index.shape().keys().stream()
                                            .map(part ->
                                                    part.expression().asColumn().orElse(""))
                                            .collect(toSet())
                                            .equals(Set.copyOf(key.targetColumns())));
                })
                .map(SchemaObject::id)
                .toList();
    }

    /** The columns of a table, or the attributes of a composite type. */
    Stream<ObjectId> attributesOf(Name type) {
        return schema.columnIds(ObjectId.of(schema.type(type) != null ? Kind.TYPE : Kind.TABLE, type));
    }

    List<String> searchPath(ObjectId id) {
        return searchPaths.apply(id);
    }

    boolean hasColumns(Name type) {
        return schema.table(type) != null || schema.type(type) instanceof CompositeType;
    }

    List<Column> columnsOf(Name relation) {
        Table table = schema.table(relation);
        return table == null ? List.of() : table.columns();
    }
}
