package dev.pista.engine.diff;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns {@code renamed-from} directives into the renames that are still to be made. */
final class DeclaredRenames {
    private static final Set<Kind> CREATED_WHEN_MISSING =
            EnumSet.of(Kind.TABLE, Kind.VIEW, Kind.TYPE, Kind.SEQUENCE, Kind.ROUTINE, Kind.SCHEMA);

    private static final Set<Kind> SHARE_NAMES = EnumSet.of(Kind.TABLE, Kind.VIEW, Kind.TYPE, Kind.SEQUENCE);

    private final Schema database;
    private final Declarations declared;
    private final BiPredicate<ObjectId, ObjectId> isOlder;
    private final Map<ObjectId, ObjectId> renamed = new LinkedHashMap<>();
    private final Map<ObjectId, ObjectId> undone = new HashMap<>();
    private final Map<Name, Map<String, String>> enumValues = new LinkedHashMap<>();
    private final Renames back = new Renames(undone, Map.of());
    /** From an old name to the declared object that gives it as its source. */
    private final Map<ObjectId, ObjectId> successors = new HashMap<>();

    private final List<ObjectId> sourceless = new ArrayList<>();
    private final List<Diagnostic> errors = new ArrayList<>();

    private DeclaredRenames(Schema database, Declarations declared, BiPredicate<ObjectId, ObjectId> isOlder) {
        this.isOlder = isOlder;
        this.database = database;
        this.declared = declared;
        declared.hinted().keySet().forEach(id -> {
            ObjectId source = source(id);
            if (source != null) {
                successors.put(source, id);
            }
        });
    }

    static Renames find(
            Schema database,
            Declarations declared,
            Predicate<SchemaObject> omitted,
            BiPredicate<ObjectId, ObjectId> isOlder) {
        DeclaredRenames finder = new DeclaredRenames(database, declared, isOlder);
        // Parents first, since a member is looked up under its parent's old name.
        declared.hinted().keySet().stream()
                .filter(finder::isSelected)
                .sorted(Comparator.comparing(DeclaredRenames::depth).thenComparing(Comparator.naturalOrder()))
                .forEach(finder::consider);
        Renames renames = new Renames(finder.renamed, finder.enumValues);
        finder.sourceless.forEach(id -> finder.refuseIfAnotherWouldGo(id, renames, omitted));
        if (!finder.errors.isEmpty()) {
            throw new PistaException(finder.errors);
        }
        return renames;
    }

    static int depth(ObjectId id) {
        return switch (id.kind()) {
            case SCHEMA -> 0;
            case TABLE, VIEW, TYPE -> 1;
            default -> 2;
        };
    }

    private boolean isSelected(ObjectId id) {
        return declared.schema().has(id)
                || (id.kind() == Kind.COLUMN && declared.schema().type(id.parentName()) != null)
                || declared.hint(id, Directive.SetAside.class).isPresent();
    }

    private void consider(ObjectId id) {
        declared.hint(id, Directive.RenamedFrom.class).ifPresent(hint -> rename(id, hint.old()));
        if (database.get(back.apply(id)) instanceof EnumType current
                && declared.schema().get(id) instanceof EnumType wanted) {
            declared.hints(id).stream()
                    .filter(Directive.ValueRenamedFrom.class::isInstance)
                    .forEach(hint -> renameValue(current, wanted, (Directive.ValueRenamedFrom) hint));
        }
    }

    private void rename(ObjectId id, Name oldName) {
        ObjectId unrenamed = back.apply(id);
        String oldSchema = oldName.schema().isEmpty() || id.isMember() ? unrenamed.schema() : oldName.schema();
        ObjectId old = new ObjectId(id.kind(), oldSchema, unrenamed.parent(), oldName.name(), unrenamed.arguments());
        if (declared.schema().get(id) instanceof Index index) {
            Name table = back.relationOrType(index.table());
            old = ObjectId.of(Kind.INDEX, table.sibling(oldName.name()));
            unrenamed = ObjectId.of(Kind.INDEX, table.sibling(id.name()));
        }
        if (old.equals(unrenamed) || parentIsNew(id)) {
            return;
        }
        if (!exists(database, old)) {
            if (!exists(database, unrenamed)) {
                sourceless.add(id);
            }
        } else if (isSourceRenamedTo(id, new HashSet<>())) {
            return;
        } else if (exists(database, unrenamed) && !isVacated(id, new HashSet<>())) {
            // The rename is done if the files declare the old name again, and what now has it came later.
            if (!exists(declared.schema(), id.withName(oldName.name())) || isOlder.test(old, unrenamed)) {
                fail(id, "cannot rename " + old.label() + " to " + id.label() + ": destination already exists");
            }
        } else if (isHeldByAnotherKind(unrenamed)) {
            fail(id, "cannot rename " + old.label() + " to " + id.label() + ": destination already exists");
        } else if (renamed.containsKey(old)) {
            fail(
                    id,
                    "cannot rename " + old.label() + " to both "
                            + renamed.get(old).label() + " and " + id.label());
        } else {
            add(old, id);
        }
    }

    /** Whether, in a chain such as a to b and b to c, what has the name now moves on to a name that is free. */
    private boolean isVacated(ObjectId id, Set<ObjectId> seen) {
        ObjectId next = successors.get(id);
        return next != null
                && seen.add(id)
                && (!exists(database, back.apply(next)) || undone.containsKey(next) || isVacated(next, seen));
    }

    /** Whether such a chain has been renamed: its first name is gone, and its last is there. */
    private boolean isSourceRenamedTo(ObjectId id, Set<ObjectId> seen) {
        ObjectId source = source(id);
        ObjectId earlier = source == null ? null : source(source);
        return source != null
                && earlier != null
                && seen.add(id)
                && !undone.containsKey(source)
                && exists(database, back.apply(id))
                && (!exists(database, back.apply(earlier)) || isSourceRenamedTo(source, seen));
    }

    private boolean isHeldByAnotherKind(ObjectId id) {
        return SHARE_NAMES.contains(id.kind())
                && SHARE_NAMES.stream()
                        .map(id::withKind)
                        .anyMatch(other -> !other.equals(id) && database.has(other) && !successors.containsKey(other));
    }

    private @Nullable ObjectId source(ObjectId id) {
        return declared.hint(id, Directive.RenamedFrom.class)
                .map(Directive.RenamedFrom::old)
                .filter(old -> old.schema().isEmpty() || old.schema().equals(id.schema()))
                .map(old -> id.withName(old.name()))
                .orElse(null);
    }

    private void add(ObjectId old, ObjectId id) {
        renamed.put(old, id);
        undone.put(id, old);
        if (old.kind() == Kind.COLUMN) {
            for (Table child : followers(old.parentName())) {
                Name childName = new Renames(renamed, Map.of()).relationOrType(child.name());
                add(
                        ObjectId.member(Kind.COLUMN, child.name(), old.name()),
                        ObjectId.member(Kind.COLUMN, childName, id.name()));
            }
        }
    }

    /** The tables that take their columns from a table or a composite type, and will go on doing so. */
    private List<Table> followers(Name parent) {
        if (database.type(parent) == null) {
            return database.children(parent);
        }
        Renames soFar = new Renames(renamed, Map.of());
        return database.all(Table.class).stream()
                .filter(table -> parent.equals(table.ofType()))
                .filter(table -> {
                    Table wanted = declared.schema().table(soFar.relationOrType(table.name()));
                    return wanted == null || soFar.relationOrType(parent).equals(wanted.ofType());
                })
                .toList();
    }

    private void renameValue(EnumType current, EnumType wanted, Directive.ValueRenamedFrom hint) {
        boolean hasOld = current.values().contains(hint.old());
        boolean hasNew = current.values().contains(hint.value());
        if (hasOld && !hasNew) {
            enumValues
                    .computeIfAbsent(wanted.name(), name -> new LinkedHashMap<>())
                    .put(hint.old(), hint.value());
        } else if (!hasNew) {
            fail(
                    wanted.id(),
                    "rename source " + literal(hint.old()) + " not found for " + literal(hint.value()) + " in "
                            + wanted.name());
        } else if (hasOld && !wanted.values().contains(hint.old())) {
            fail(
                    wanted.id(),
                    "cannot rename " + literal(hint.old()) + " to " + literal(hint.value()) + " in " + wanted.name()
                            + ": destination already exists");
        }
    }

    private boolean parentIsNew(ObjectId id) {
        if (!id.isMember() && !(declared.schema().get(id) instanceof TableMember)) {
            return false;
        }
        Name parent = declared.schema().get(id) instanceof TableMember member ? member.table() : id.parentName();
        return !database.has(database.relationId(back.relationOrType(parent)));
    }

    /** Files must still build an empty database, but a misspelt old name must not turn a rename into a drop. */
    private void refuseIfAnotherWouldGo(ObjectId id, Renames renames, Predicate<SchemaObject> omitted) {
        Name old = declared.hint(id, Directive.RenamedFrom.class).orElseThrow().old();
        if (id.kind() == Kind.COLUMN) {
            boolean attribute = declared.schema().type(id.parentName()) != null;
            fail(
                    id,
                    "rename source " + (attribute ? "attribute " : "column ") + old + " not found in "
                            + (attribute ? "composite type " : "") + id.parentName());
            return;
        }
        boolean mayCreate = CREATED_WHEN_MISSING.contains(id.kind()) || (!id.isMember() && id.kind() != Kind.INDEX);
        Renamer renamer = new Renamer(renames);
        if (!mayCreate
                || database.objects().stream()
                        .anyMatch(object -> object.id().kind() == id.kind()
                                && omitted.test(renamer.rename(object))
                                && !(object instanceof Namespace namespace
                                        && namespace.name().equals("public")))) {
            Name shown = old.schema().isEmpty() && !id.isMember() ? new Name(id.schema(), old.name()) : old;
            fail(id, "rename source " + shown + " not found for " + id.label());
        }
    }

    static boolean exists(Schema schema, ObjectId id) {
        return schema.has(id)
                || (id.kind() == Kind.COLUMN
                        && schema.type(id.parentName()) instanceof CompositeType composite
                        && composite.attributes().stream()
                                .anyMatch(attribute -> attribute.name().equals(id.name())));
    }

    private void fail(ObjectId id, String message) {
        errors.add(Diagnostic.error(message, declared.position(id)));
    }
}
