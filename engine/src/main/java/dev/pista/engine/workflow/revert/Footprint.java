package dev.pista.engine.workflow.revert;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.GeneratedNames;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The part of a database that a run can change: what its steps are about, with all that hangs on it or inherits from it.
 * It is fixed before the run, under the names of that time, so an object that is in it only afterwards is new.
 */
final class Footprint {
    private final Set<ObjectId> roots;

    Footprint(Collection<ObjectId> roots) {
        this.roots = new TreeSet<>(roots);
    }

    static Footprint of(Plan plan, List<RenameMade> renames, Schema before) {
        Set<ObjectId> roots = new TreeSet<>();
        for (int step = 0; step < plan.steps().size(); step++) {
            for (ObjectId id : touchedBy(plan.steps().get(step)).toList()) {
                ObjectId old = undo(id, step, renames);
                Stream.of(id, old).forEach(each -> roots.addAll(List.of(key(each), root(each, before))));
            }
        }
        renames.forEach(rename -> roots.add(key(setAside(undo(rename.from(), rename.step() - 1, renames)))));
        for (Table table : before.all(Table.class)) {
            if (table.ofType() != null && roots.contains(relation(table.ofType()))) {
                roots.add(table.id());
            }
        }
        for (ObjectId root : List.copyOf(roots)) {
            if (root.kind() == Kind.TABLE) {
                before.descendants(root.qualifiedName()).forEach(child -> roots.add(child.id()));
            }
        }
        // A table that is dropped leaves its publications without a statement.
        before.all(Publication.class).stream()
                .filter(publication ->
                        publication.tables().stream().anyMatch(table -> roots.contains(relation(table.table()))))
                .forEach(publication -> roots.add(publication.id()));
        return new Footprint(roots);
    }

    /** The id that something had before the run, given the one that it has once this step has run. */
    static ObjectId undo(ObjectId id, int step, List<RenameMade> renames) {
        ObjectId old = id;
        for (int i = renames.size() - 1; i >= 0; i--) {
            old = renames.get(i).step() <= step ? renames.get(i).undo(old) : old;
        }
        return old;
    }

    /** The table, view or type that something comes and goes with, or else the object itself. */
    static ObjectId root(ObjectId id, Schema schema) {
        SchemaObject object = schema.backer(id).map(schema::get).orElse(null);
        if (object instanceof TableMember member) {
            return relation(member.table());
        }
        return key(object instanceof Sequence sequence && sequence.owner() != null ? sequence.owner() : id);
    }

    static ObjectId relation(Name name) {
        return ObjectId.of(Kind.TABLE, name);
    }

    /** The id under which a revert moves something out of the way of a name that it gives back. */
    static ObjectId setAside(ObjectId id) {
        return id.withName(GeneratedNames.of(id.name(), "", "pista_old"));
    }

    /** Whether only a plan would choose it, for something that is gone when the plan has finished. */
    static boolean isTemporary(String name) {
        return name.endsWith("_pista_new") || name.endsWith("_pista_old");
    }

    List<ObjectId> roots() {
        return List.copyOf(roots);
    }

    Stream<String> schemas() {
        return roots.stream()
                .map(id -> id.kind() == Kind.SCHEMA ? id.name() : id.schema())
                .filter(name -> !name.isEmpty());
    }

    /** The objects that lie in it, with their comments, owners and grants. */
    Schema partOf(Schema schema) {
        Predicate<ObjectId> covered = id -> roots.contains(key(id))
                || roots.contains(root(id, schema))
                || schema.backer(id).filter(roots::contains).isPresent();
        return new Schema(
                schema.objects().stream()
                        .filter(object -> covered.test(object.id()))
                        .toList(),
                only(schema.comments(), covered),
                only(schema.owners(), covered),
                only(schema.grants(), covered));
    }

    static <T> Map<ObjectId, T> only(Map<ObjectId, T> annotations, Predicate<ObjectId> stays) {
        Map<ObjectId, T> kept = new LinkedHashMap<>(annotations);
        kept.keySet().removeIf(stays.negate());
        return kept;
    }

    private static Stream<ObjectId> touchedBy(Step step) {
        return Stream.concat(
                Stream.ofNullable(step.subject()),
                step.impact().effects().stream().map(Effect::table).map(Footprint::relation));
    }

    /** Tables, views and types share one name space, and a run may put one in the place of another. */
    private static ObjectId key(ObjectId id) {
        if (id.isMember()) {
            return relation(id.parentName());
        }
        return id.kind() == Kind.VIEW || id.kind() == Kind.TYPE ? id.withKind(Kind.TABLE) : id;
    }
}
