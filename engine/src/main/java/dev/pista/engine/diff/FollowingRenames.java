package dev.pista.engine.diff;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.GeneratedNames;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the renames that no directive spells out: what moves along with a table, the names that PostgreSQL generated
 * from a name that has changed, and a partition's copy of an index that the files call something else.
 */
final class FollowingRenames {
    private static final Pattern GENERATED = Pattern.compile("(.*)_(pkey|key|excl|fkey|check|idx)\\d*");

    private final Schema database;
    private final Declarations declared;
    private final Map<ObjectId, ObjectId> objects;
    private final Renames renames;
    private final Set<Name> onceRenamed = new HashSet<>();

    FollowingRenames(Schema database, Declarations declared, Renames directives) {
        this.database = database;
        this.declared = declared;
        objects = new LinkedHashMap<>(directives.objects());
        renames = new Renames(objects, directives.enumValues());
        // A directive counts even after its own rename is done, so that a run that was cut short can be finished.
        declared.hinted().forEach((id, origin) -> {
            if (origin.hints().stream()
                    .anyMatch(hint -> hint instanceof Directive.RenamedFrom || hint instanceof Directive.FormerName)) {
                onceRenamed.add(id.isMember() ? id.parentName() : id.qualifiedName());
            }
        });
        directives.objects().values().stream()
                .filter(id -> id.kind() == Kind.COLUMN)
                .forEach(id -> onceRenamed.add(id.parentName()));
    }

    /** The renames that need no comparing of texts, which come first since texts may name sequences. */
    Renames withSequencesAndMoves() {
        for (SchemaObject object : database.objects()) {
            if (object instanceof Index index && !objects.isEmpty()) {
                follow(index.id(), index.table(), index.name().name());
            } else if (object instanceof Sequence sequence
                    && sequence.owner() != null
                    && !objects.containsKey(sequence.id())) {
                followSerial(sequence, sequence.owner());
            } else if (object instanceof Table table) {
                table.columns().forEach(this::followIdentity);
            }
        }
        followKeyIndexes();
        return copy();
    }

    /**
     * Adds the constraints and indexes that are as declared but for a generated name.
     *
     * @param doubtful all declared objects that the database may not have just so
     */
    Renames withGeneratedNames(Schema current, List<SchemaObject> doubtful, Equivalence equivalence) {
        if (onceRenamed.isEmpty() && byParent(doubtful).isEmpty()) {
            return copy();
        }
        Renames back = renames.inverse();
        Map<Name, List<SchemaObject>> wanted = byParent(declared.schema().objects());
        Map<Name, List<SchemaObject>> unsettled = byParent(doubtful);
        Map<ObjectId, ObjectId> found = new LinkedHashMap<>();
        byParent(current.objects()).forEach((parent, existing) -> {
            if (unsettled.containsKey(parent)) {
                match(parent, existing, wanted.getOrDefault(parent, List.of()), current, equivalence, found);
            }
            if (wanted.containsKey(parent) || declared.schema().table(parent) != null) {
                followCopies(parent, back.relationOrType(parent), existing, found);
            }
        });
        // A name that stays taken cannot be given; then the two objects simply differ.
        boolean removed = true;
        while (removed) {
            removed = found.values().removeIf(id -> current.has(id) && !found.containsKey(id));
        }
        found.forEach((from, to) -> objects.put(back.apply(from), to));
        followKeyIndexes();
        return copy();
    }

    private void match(
            Name parent,
            List<SchemaObject> existing,
            List<SchemaObject> wanted,
            Schema current,
            Equivalence equivalence,
            Map<ObjectId, ObjectId> found) {
        List<SchemaObject> unmatched = wanted.stream()
                .filter(object -> !(current.has(object.id())
                        && (!declared.hasGeneratedName(object.id())
                                || equivalence.sameShape(requireNonNull(current.get(object.id())), object))))
                .toList();
        if (unmatched.isEmpty()) {
            return;
        }
        Set<ObjectId> open = unmatched.stream().map(SchemaObject::id).collect(toSet());
        List<SchemaObject> spare = new ArrayList<>(existing.stream()
                .filter(object -> !declared.schema().has(object.id()) || open.contains(object.id()))
                .toList());
        for (SchemaObject object : unmatched) {
            spare.stream()
                    .filter(candidate -> candidate.id().kind() == object.id().kind()
                            && !candidate.id().equals(object.id()))
                    .filter(candidate ->
                            areCopiesOfOneIndex(candidate, object) || mayFollow(parent, candidate.id(), object.id()))
                    .filter(candidate -> equivalence.sameShape(candidate, object))
                    .findFirst()
                    .ifPresent(candidate -> {
                        spare.remove(candidate);
                        found.put(candidate.id(), object.id());
                    });
        }
    }

    private boolean mayFollow(Name parent, ObjectId existing, ObjectId wanted) {
        Matcher from = GENERATED.matcher(existing.name());
        Matcher to = GENERATED.matcher(wanted.name());
        return declared.hasGeneratedName(wanted)
                && from.matches()
                && to.matches()
                && from.group(2).equals(to.group(2))
                && (onceRenamed.contains(parent) || from.group(1).equals(to.group(1)));
    }

    private static boolean areCopiesOfOneIndex(SchemaObject existing, SchemaObject wanted) {
        return Indexes.parent(existing) != null && Indexes.parent(wanted) != null;
    }

    /** The copies that files do not declare are named after their partition and its columns. */
    private void followCopies(Name table, Name oldTable, List<SchemaObject> existing, Map<ObjectId, ObjectId> found) {
        if (!onceRenamed.contains(table)) {
            return;
        }
        for (SchemaObject copy : existing) {
            ObjectId id = copy.id();
            if (Indexes.parent(copy) != null
                    && !declared.schema().has(id)
                    && !found.containsKey(id)
                    && id.name().startsWith(oldTable.name() + "_")
                    && GENERATED.matcher(id.name()).matches()) {
                ObjectId renamed = id.withName(Indexes.generatedName(copy, table, name -> false));
                if (!renamed.equals(id) && !found.containsValue(renamed)) {
                    found.put(id, renamed);
                }
            }
        }
    }

    private void followSerial(Sequence sequence, ObjectId owner) {
        ObjectId column = renames.apply(owner);
        String name = sequence.name().name();
        if (onceRenamed.contains(column.parentName())
                && !declared.schema().has(ObjectId.of(Kind.SEQUENCE, new Name(column.schema(), name)))) {
            Name generated = new Name(column.schema(), GeneratedNames.of(column.parent(), column.name(), "seq"));
            if (declared.schema().get(ObjectId.of(Kind.SEQUENCE, generated)) instanceof Sequence wanted
                    && column.equals(wanted.owner())
                    && !database.has(wanted.id())) {
                name = generated.name();
            }
        }
        follow(sequence.id(), owner.parentName(), name);
    }

    private void followIdentity(Column column) {
        if (column.value() instanceof ColumnValue.Identity identity) {
            String name = identity.sequence().name();
            if (declared.schema().get(renames.apply(column.id())) instanceof Column wanted
                    && wanted.value() instanceof ColumnValue.Identity other
                    && !other.sequence().name().equals(name)
                    && (onceRenamed.contains(wanted.table())
                            || !declared.hasGeneratedName(ObjectId.of(Kind.SEQUENCE, other.sequence())))) {
                name = other.sequence().name();
            }
            follow(ObjectId.of(Kind.SEQUENCE, identity.sequence()), column.table(), name);
        }
    }

    /** A key and its index share their name. */
    private void followKeyIndexes() {
        if (objects.isEmpty()) {
            return;
        }
        for (Constraint constraint : database.all(Constraint.class)) {
            if (constraint.body() instanceof Constraint.Indexed) {
                ObjectId index = Indexes.indexId(constraint);
                objects.remove(index);
                follow(index, constraint.table(), renames.apply(constraint.id()).name());
            }
        }
    }

    private void follow(ObjectId id, Name table, String name) {
        ObjectId target = ObjectId.of(id.kind(), renames.relationOrType(table).sibling(name));
        if (!target.equals(renames.apply(id))) {
            objects.putIfAbsent(id, target);
        }
    }

    private Renames copy() {
        return new Renames(new LinkedHashMap<>(objects), renames.enumValues());
    }

    private static Map<Name, List<SchemaObject>> byParent(Collection<SchemaObject> objects) {
        Map<Name, List<SchemaObject>> named = new LinkedHashMap<>();
        for (SchemaObject object : objects) {
            if (object instanceof Index || object instanceof Constraint || object instanceof DomainConstraint) {
                Name parent = object instanceof TableMember member
                        ? member.table()
                        : object.id().parentName();
                named.computeIfAbsent(parent, name -> new ArrayList<>()).add(object);
            }
        }
        return named;
    }
}
