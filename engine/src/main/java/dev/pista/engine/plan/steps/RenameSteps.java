package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.Designations;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The renames, which come before all else so that the other steps can use the declared names. */
final class RenameSteps {
    private static final Set<Kind> DROPPED_UNDER_OLD_NAME = EnumSet.of(Kind.CONSTRAINT, Kind.POLICY, Kind.VIEW);

    private final PlanDraft draft;
    private final Schema database;
    private final Renames renames;
    /** From the id in the database to the id after the steps so far. */
    private final Map<ObjectId, ObjectId> done = new HashMap<>();

    private final Renames soFar = new Renames(done, Map.of());
    private final Map<ObjectId, ObjectId> notRenamed = new HashMap<>();
    private @Nullable PendingStep previous;

    RenameSteps(PlanDraft draft) {
        this.draft = draft;
        database = draft.inputs.snapshot().schema();
        renames = draft.inputs.alignment().renames();
    }

    void write() {
        Map<Integer, List<ObjectId>> byDepth = renames.objects().keySet().stream()
                .collect(groupingBy(RenameSteps::depth, TreeMap::new, Collectors.toList()));
        byDepth.forEach((depth, ids) -> {
            List<Table> typed = typedTables(ids);
            List<PendingStep> untied = typed.stream().map(this::untie).toList();
            renameAll(ids);
            for (int i = 0; i < typed.size(); i++) {
                tieAgain(typed.get(i), untied.get(i));
            }
        });
        renames.enumValues()
                .forEach((type, values) -> values.forEach((from, to) -> chain(draft.add(
                        new TypeAction.RenameEnumValue(type, from, to),
                        Phase.RENAME,
                        "Rename the value " + literal(from) + " of " + type))));
    }

    /** The tables that cannot stay tied to their row type while its attributes, or their columns, are renamed. */
    private List<Table> typedTables(List<ObjectId> ids) {
        Set<Name> parents = ids.stream()
                .filter(id -> id.kind() == Kind.COLUMN)
                .map(ObjectId::parentName)
                .collect(toSet());
        return parents.isEmpty()
                ? List.of()
                : database.all(Table.class).stream()
                        .filter(table -> table.ofType() != null
                                && (parents.contains(table.ofType()) || parents.contains(table.name())))
                        .toList();
    }

    private PendingStep untie(Table table) {
        Name name = soFar.relationOrType(table.name());
        return chain(draft.add(
                new TableSetting.SetRowType(name, null),
                Phase.RENAME,
                "Untie " + name + " from its row type for a rename"));
    }

    /** A table that is to lose its row type, or to get another, stays untied. */
    private void tieAgain(Table table, PendingStep untie) {
        Name name = soFar.relationOrType(table.name());
        Name type = soFar.relationOrType(requireNonNull(table.ofType()));
        Table wanted = draft.future.table(name);
        if (wanted == null || type.equals(wanted.ofType())) {
            chain(draft.add(
                    new TableSetting.SetRowType(name, type), Phase.RENAME, "Tie " + name + " to its row type again"));
        } else {
            draft.claim(ObjectId.of(Kind.TYPE, name));
        }
        untie.alongWith(previous);
    }

    /** Adds the drop of an object. One that is made anew under another name has not been renamed first. */
    PendingStep drop(SchemaObject object, Function<SchemaObject, Action> action, Phase phase) {
        ObjectId old = notRenamed.get(object.id());
        if (old == null) {
            return draft.drop(action.apply(object), object, phase);
        }
        SchemaObject unrenamed = new Renamer(new Renames(Map.of(object.id(), old), Map.of())).rename(object);
        PendingStep step = draft.drop(action.apply(unrenamed), object, phase).provides(Fact.free(old));
        return step.provides(Fact.free(ObjectId.of(Kind.INDEX, old.qualifiedName())));
    }

    boolean isDroppedUnderOldName(ObjectId id) {
        return notRenamed.containsKey(id);
    }

    private static int depth(ObjectId id) {
        return switch (id.kind()) {
            case SCHEMA -> 0;
            case TABLE, VIEW, TYPE -> 1;
            default -> 2;
        };
    }

    /** Renames each object once its new name is free, and parks one under a temporary name when none is. */
    private void renameAll(List<ObjectId> ids) {
        List<ObjectId> open = new ArrayList<>(
                ids.stream().filter(this::needsStatement).sorted().toList());
        Set<Fact> occupied = open.stream().map(id -> Fact.free(now(id))).collect(toSet());
        Set<ObjectId> parked = new HashSet<>();
        while (!open.isEmpty()) {
            ObjectId next = open.stream()
                    .filter(id -> !occupied.contains(Fact.free(renames.apply(id))))
                    .findFirst()
                    .orElse(null);
            ObjectId old = next == null ? open.get(0) : next;
            occupied.remove(Fact.free(now(old)));
            if (next == null) {
                rename(
                        old,
                        now(old).withName(PlanDraft.temporary(now(old).qualifiedName(), "old")
                                .name()),
                        open.get(0));
                parked.add(old);
            } else {
                open.remove(old);
                rename(old, renames.apply(old), parked.isEmpty() ? null : ids.get(0));
                parked.remove(old);
            }
        }
    }

    private boolean needsStatement(ObjectId old) {
        ObjectId wanted = renames.apply(old);
        ObjectId now = now(old);
        if (DROPPED_UNDER_OLD_NAME.contains(old.kind())
                && draft.changes.rebuilds(wanted)
                && !renames.objects().containsValue(now)
                // The drop of a routine or cast names the types in its signature as they are declared.
                && draft.inputs.dependents(wanted).stream()
                        .allMatch(dependent -> dependent.arguments().isEmpty())) {
            notRenamed.put(wanted, now);
            return false;
        }
        if (database.get(old) instanceof TableMember member
                && notRenamed.containsKey(renames.apply(database.relationId(member.table())))) {
            return false; // It goes with its view, which has stayed where it was.
        }
        // The index of a key goes with its key, and a member with its extension.
        boolean follows = !database.has(old) && old.kind() != Kind.SEQUENCE && old.kind() != Kind.COLUMN;
        boolean inherited = database.get(old) instanceof Column column
                && database.table(column.table()) != null
                && requireNonNull(database.table(column.table())).parents().stream()
                        .anyMatch(parent -> database.has(ObjectId.member(Kind.COLUMN, parent, old.name())));
        if (old.kind() == Kind.COLUMN && !inherited) {
            refuseIfInheritedTwice(old);
        }
        return !follows && !inherited && !now.equals(wanted);
    }

    private void refuseIfInheritedTwice(ObjectId column) {
        List<Table> below = database.descendants(column.parentName());
        Set<Name> reached = below.stream().map(Table::name).collect(toSet());
        for (Table child : below) {
            child.inherits().stream()
                    .filter(parent -> !parent.equals(column.parentName())
                            && !reached.contains(parent)
                            && database.has(ObjectId.member(Kind.COLUMN, parent, column.name())))
                    .forEach(parent -> draft.refuse(
                            renames.apply(column),
                            "cannot rename " + column.label() + ": " + child.name() + " also inherits that column from "
                                    + parent + ". Take " + parent
                                    + " out of its INHERITS in one apply, and rename the column in the next"));
        }
    }

    /** The object's id after the steps so far. Indexes and owned sequences have gone wherever their table went. */
    private ObjectId now(ObjectId old) {
        if (done.containsKey(old) || (old.kind() != Kind.INDEX && old.kind() != Kind.SEQUENCE)) {
            return soFar.apply(old);
        } else if (database.get(old) instanceof Sequence sequence) {
            return sequence.owner() == null
                    ? soFar.apply(old)
                    : ObjectId.of(
                            Kind.SEQUENCE,
                            soFar.relationOrType(sequence.owner().parentName()).sibling(old.name()));
        }
        return renames.apply(old).withName(old.name());
    }

    private void rename(ObjectId old, ObjectId target, @Nullable ObjectId unit) {
        ObjectId from = now(old);
        ObjectId together = unit != null ? unit : !from.schema().equals(target.schema()) ? old : null;
        if (!from.name().equals(target.name())) {
            step(
                            old,
                            from.withName(target.name()),
                            "Rename " + draft.describe(renames.apply(old)) + ", which was " + quote(from.name()))
                    .inUnit(renameUnit(together));
        }
        if (!from.schema().equals(target.schema())) {
            if (database.get(old) instanceof Sequence sequence && sequence.owner() != null) {
                disown(sequence, now(old).qualifiedName()).inUnit(renameUnit(together));
            }
            step(old, target, "Move " + draft.describe(target) + " from schema " + quote(from.schema()))
                    .inUnit(renameUnit(together))
                    .needs(Fact.ready(ObjectId.global(Kind.SCHEMA, target.schema())));
        }
    }

    /** PostgreSQL keeps an owned sequence in its table's schema. */
    private PendingStep disown(Sequence sequence, Name name) {
        Sequence free = new Sequence(name, sequence.options(), sequence.unlogged(), null);
        return chain(draft.add(
                new ObjectAction.Alter(free, free, "ALTER SEQUENCE " + name + " OWNED BY NONE;"),
                Phase.RENAME,
                "Untie " + name + " from its column, to move it"));
    }

    /** Apart from the unit of a rebuild of the same object. */
    private static @Nullable ObjectId renameUnit(@Nullable ObjectId id) {
        return id == null ? null : id.withKind(Kind.DEFAULT_PRIVILEGES);
    }

    private PendingStep step(ObjectId old, ObjectId to, String reason) {
        Action action = new ObjectAction.Rename(now(old), to, designation(old));
        done.put(old, to);
        return chain(draft.add(action, old.kind() == Kind.SCHEMA ? Phase.RENAME_SCHEMA : Phase.RENAME, reason));
    }

    private PendingStep chain(PendingStep step) {
        step.after(previous).inUnit(null);
        previous = step;
        return step;
    }

    private String designation(ObjectId old) {
        boolean namedByParent =
                old.kind() == Kind.COLUMN || old.kind() == Kind.CONSTRAINT || old.kind() == Kind.DOMAIN_CONSTRAINT;
        SchemaObject object = database.get(namedByParent ? database.relationId(old.parentName()) : old);
        if (object == null || old.kind() == Kind.INDEX || old.kind() == Kind.SEQUENCE) {
            return Designations.of(now(old), Schema.EMPTY);
        }
        return Designations.of(new Renamer(soFar).rename(object));
    }
}
