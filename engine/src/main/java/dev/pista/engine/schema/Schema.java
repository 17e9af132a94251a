package dev.pista.engine.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of objects in a stable order, with their comments, owners and grants. It may span many namespaces. */
public final class Schema {
    public static final Schema EMPTY = new Schema(List.of(), Map.of(), Map.of(), Map.of());

    /** Up to this many columns, searching a table costs less than indexing it. */
    private static final int FEW_COLUMNS = 32;

    private final Map<ObjectId, SchemaObject> objects;
    private final Map<ObjectId, Column> columnsOfWideTables = new HashMap<>();

    private final Map<Name, List<Table>> children = new HashMap<>();
    private final Set<Class<?>> classes = new HashSet<>();
    private final Map<Class<?>, List<SchemaObject>> byType = new ConcurrentHashMap<>();
    private final Map<ObjectId, String> comments;
    private final Map<ObjectId, String> owners;
    private final Map<ObjectId, List<Grant>> grants;

    /** Made on first use, since many schemas are only steps on the way to another. */
    private volatile @Nullable Map<Name, List<TableMember>> members;

    private volatile @Nullable Map<ObjectId, ObjectId> backers;

    /**
     * Collects a schema. The maps may also name columns, the indexes of keys and the sequences of identity columns.
     *
     * @param objects everything but columns, which their tables hold
     * @param owners from files, only the declared ones
     * @param grants sorted, and all that roles other than the owner hold; no entry means {@link Grant#builtIn}
     */
    public Schema(
            Collection<? extends SchemaObject> objects,
            Map<ObjectId, String> comments,
            Map<ObjectId, String> owners,
            Map<ObjectId, List<Grant>> grants) {
        this.objects = new LinkedHashMap<>(objects.size() * 2);
        objects.forEach(this::add);
        this.comments = Collections.unmodifiableMap(new LinkedHashMap<>(comments));
        this.owners = Collections.unmodifiableMap(new LinkedHashMap<>(owners));
        this.grants = Collections.unmodifiableMap(new LinkedHashMap<>(grants));
    }

    private void add(SchemaObject object) {
        objects.put(object.id(), object);
        classes.add(object.getClass());
        if (object instanceof Table table) {
            if (table.columns().size() > FEW_COLUMNS) {
                table.columns().forEach(column -> columnsOfWideTables.put(column.id(), column));
            }
            table.parents()
                    .forEach(parent -> children.computeIfAbsent(parent, name -> new ArrayList<>())
                            .add(table));
        }
    }

    /** Everything but columns. */
    public Collection<SchemaObject> objects() {
        return Collections.unmodifiableCollection(objects.values());
    }

    public <T extends SchemaObject> List<T> all(Class<T> type) {
        @SuppressWarnings("unchecked") // Each list holds only instances of its key.
        List<T> found = (List<T>) byType.computeIfAbsent(type, this::select);
        return found;
    }

    /** Most schemas lack most kinds, and then need no search. */
    private List<SchemaObject> select(Class<?> type) {
        List<SchemaObject> found = new ArrayList<>();
        if (classes.stream().anyMatch(type::isAssignableFrom)) {
            boolean exact = type.isRecord();
            for (SchemaObject object : objects.values()) {
                if (exact ? object.getClass() == type : type.isInstance(object)) {
                    found.add(object);
                }
            }
        }
        return List.copyOf(found);
    }

    /** The object with this id, which may be a table's column. */
    public @Nullable SchemaObject get(ObjectId id) {
        return id.kind() == Kind.COLUMN ? column(id) : objects.get(id);
    }

    private @Nullable Column column(ObjectId id) {
        Table table = table(id.parentName());
        if (table == null) {
            return null;
        }
        return table.columns().size() > FEW_COLUMNS
                ? columnsOfWideTables.get(id)
                : table.column(id.name()).orElse(null);
    }

    public boolean has(ObjectId id) {
        return get(id) != null;
    }

    public @Nullable Table table(Name name) {
        return (Table) objects.get(ObjectId.of(Kind.TABLE, name));
    }

    public @Nullable View view(Name name) {
        return (View) objects.get(ObjectId.of(Kind.VIEW, name));
    }

    public @Nullable UserType type(Name name) {
        return (UserType) objects.get(ObjectId.of(Kind.TYPE, name));
    }

    /** The id of the table, view or composite type that a member belongs to. */
    public ObjectId relationId(Name name) {
        return ObjectId.of(view(name) != null ? Kind.VIEW : type(name) != null ? Kind.TYPE : Kind.TABLE, name);
    }

    /**
     * The object or column that a comment, a grant or a dependency on this id is about: the object itself, the key
     * behind an index, the column behind a default or an identity's sequence, or the view or type behind a column.
     */
    public Optional<ObjectId> backer(ObjectId id) {
        if (has(id)) {
            return Optional.of(id);
        } else if (id.kind() == Kind.DEFAULT) {
            return backer(id.withKind(Kind.COLUMN));
        } else if (id.kind() == Kind.COLUMN) {
            return Optional.of(relationId(id.parentName())).filter(whole -> whole.kind() != Kind.TABLE);
        }
        Map<ObjectId, ObjectId> byPart = backers;
        if (byPart == null) {
            byPart = new HashMap<>();
            for (Constraint key : all(Constraint.class)) {
                if (key.body() instanceof Constraint.Indexed) {
                    byPart.put(Indexes.indexId(key), key.id());
                }
            }
            for (Table table : all(Table.class)) {
                for (Column column : table.columns()) {
                    if (column.notNullId().isPresent()) {
                        byPart.put(column.notNullId().get(), column.id());
                    }
                    if (column.value() instanceof ColumnValue.Identity identity) {
                        byPart.put(ObjectId.of(Kind.SEQUENCE, identity.sequence()), column.id());
                    }
                }
            }
            backers = byPart;
        }
        return Optional.ofNullable(byPart.get(id));
    }

    /** The table, view or domain in whose definition the object is written, or else the object itself. */
    public SchemaObject holder(SchemaObject object) {
        SchemaObject holder = null;
        if (object instanceof TableMember member) {
            holder = get(relationId(member.table()));
        } else if (object instanceof DomainConstraint constraint) {
            holder = type(constraint.domain());
        } else if (object instanceof Sequence sequence
                && sequence.owner() != null
                && Serials.isSerial(sequence, this)) {
            holder = table(sequence.owner().parentName());
        }
        return holder == null ? object : holder;
    }

    /** The columns of a table or view, or the attributes of a composite type; nothing for any other id. */
    public Stream<ObjectId> columnIds(ObjectId whole) {
        SchemaObject object = objects.get(whole);
        if (object instanceof Table table) {
            return table.columns().stream().map(Column::id);
        }
        List<Attribute> attributes = object instanceof View view
                ? view.columns()
                : object instanceof CompositeType type ? type.attributes() : List.of();
        return attributes.stream()
                .map(attribute -> ObjectId.member(Kind.COLUMN, whole.qualifiedName(), attribute.name()));
    }

    /** Like {@link #has}, but an attribute of a composite type counts too. */
    public boolean hasObjectOrAttribute(ObjectId id) {
        return has(id)
                || (id.kind() == Kind.COLUMN
                        && columnIds(ObjectId.of(Kind.TYPE, id.parentName())).anyMatch(id::equals));
    }

    /** The columns of this name in the parents of a table. */
    public List<Column> inParents(Table table, String column) {
        return table.parents().stream()
                .map(parent -> column(ObjectId.member(Kind.COLUMN, parent, column)))
                .filter(Objects::nonNull)
                .toList();
    }

    /** What hangs on a table or view, columns aside. */
    public List<TableMember> members(Name relation) {
        Map<Name, List<TableMember>> byTable = members;
        if (byTable == null) {
            byTable = new HashMap<>();
            for (TableMember member : all(TableMember.class)) {
                byTable.computeIfAbsent(member.table(), table -> new ArrayList<>())
                        .add(member);
            }
            members = byTable;
        }
        return Collections.unmodifiableList(byTable.getOrDefault(relation, List.of()));
    }

    public <T extends TableMember> List<T> members(Name relation, Class<T> type) {
        return members(relation).stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** The primary key of a table, and then its unique keys. */
    public Stream<Constraint.Key> keys(Name table) {
        return members(table, Constraint.class).stream()
                .map(Constraint::body)
                .filter(Constraint.Key.class::isInstance)
                .map(Constraint.Key.class::cast)
                .sorted(Comparator.comparing(key -> !key.primary()));
    }

    /** The direct partitions or inheritance children of a table. */
    public List<Table> children(Name table) {
        return Collections.unmodifiableList(children.getOrDefault(table, List.of()));
    }

    public Map<ObjectId, String> comments() {
        return comments;
    }

    public Map<ObjectId, String> owners() {
        return owners;
    }

    public Map<ObjectId, List<Grant>> grants() {
        return grants;
    }

    public List<Grant> grantsOn(ObjectId id) {
        return grants.getOrDefault(id, Grant.builtIn(id.kind()));
    }

    public Schema withObjects(Collection<? extends SchemaObject> others) {
        return holdsExactly(others) ? this : new Schema(others, comments, owners, grants);
    }

    @SuppressWarnings(
            "ReferenceEquality") // This is only a short cut, and comparing contents would cost more than it saves.
    private boolean holdsExactly(Collection<? extends SchemaObject> others) {
        if (others.size() != objects.size()) {
            return false;
        }
        Iterator<SchemaObject> own = objects.values().iterator();
        for (SchemaObject other : others) {
            if (other != own.next()) {
                return false;
            }
        }
        return true;
    }

    /** The type under all of this schema's domains. */
    public TypeRef baseType(TypeRef type) {
        TypeRef base = type;
        Set<Name> seen = new HashSet<>();
        while (type(base.name()) instanceof Domain domain && seen.add(domain.name())) {
            base = new TypeRef(
                    domain.base().name(),
                    domain.base().modifier(),
                    base.array() || domain.base().array());
        }
        return base;
    }

    /** The partitions or children of a table, theirs, and so on. */
    public List<Table> descendants(Name table) {
        List<Table> found = new ArrayList<>(children(table));
        Set<Name> seen = new HashSet<>();
        for (int i = 0; i < found.size(); i++) {
            children(found.get(i).name()).stream()
                    .filter(child -> seen.add(child.name()))
                    .forEach(found::add);
        }
        return found;
    }
}
