package dev.pista.engine.workflow.revert;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.schema.mapping.RenamedTexts;
import dev.pista.engine.text.PistaException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A database as its catalog would read if a run's renames were undone, and nothing else. Its texts have the old names too. */
final class OldNames {
    private final List<Renames> undone = new ArrayList<>();
    private final IdentityHashMap<SchemaObject, String> texts = new IdentityHashMap<>();

    private Schema schema;
    private Map<ObjectId, List<Directive>> directives = new LinkedHashMap<>();
    private Set<ObjectId> unclear = new HashSet<>();

    /**
     * Undoes the renames, the last one first. One whose object is gone, or has its old name again, is passed over.
     *
     * @param mayGo tells, by the name that it would be set aside under, whether what has taken an old name is the run's own
     */
    OldNames(Schema database, List<RenameMade> renames, Predicate<String> mayGo) {
        schema = database;
        for (int i = renames.size() - 1; i >= 0; i--) {
            RenameMade rename = renames.get(i);
            if (rename.value() != null) {
                undoValue(rename.to(), rename.value());
            } else if (exists(rename.to()) && !isUndoneChain(rename, renames.subList(0, i))) {
                Optional<ObjectId> holder = holderOf(rename);
                if (holder.isPresent()) {
                    ObjectId aside = Footprint.setAside(holder.get());
                    if (!mayGo.test(aside.name())) {
                        throw new PistaException("cannot give " + rename.to() + " its old name back, because "
                                + holder.get() + " has been created since. Rename or drop that first.");
                    }
                    rename(holder.get(), aside);
                    requireNonNull(directives.get(aside)).add(new Directive.SetAside());
                }
                rename(rename.to(), rename.from());
            }
        }
    }

    Schema schema() {
        return schema;
    }

    /** What makes a plan give the objects these names. */
    Map<ObjectId, List<Directive>> directives() {
        return directives;
    }

    /** The objects whose texts may still hold a new name. */
    Set<ObjectId> unclear() {
        return unclear;
    }

    /** The id here of something in the database. */
    ObjectId of(ObjectId id) {
        ObjectId old = id;
        for (Renames renames : undone) {
            old = renames.apply(old);
        }
        return old;
    }

    /** After b to c and a to b, the name b is in use whether or not they have been undone. */
    private boolean isUndoneChain(RenameMade rename, List<RenameMade> earlier) {
        return exists(rename.from())
                && earlier.stream().anyMatch(other -> other.from().equals(rename.to()) && !exists(other.to()));
    }

    /** What has the old name now. Relations and types share their names, and a key shares its name with its index. */
    private Optional<ObjectId> holderOf(RenameMade rename) {
        ObjectId old = rename.from();
        List<Kind> shared = List.of(Kind.TABLE, Kind.VIEW, Kind.TYPE, Kind.SEQUENCE, Kind.INDEX);
        boolean isKey = schema.get(rename.to()) instanceof Constraint key && key.body() instanceof Constraint.Indexed;
        Stream<ObjectId> others = isKey || shared.contains(old.kind())
                ? shared.stream().map(kind -> ObjectId.of(kind, old.qualifiedName()))
                : Stream.empty();
        return Stream.concat(Stream.of(old), others)
                .filter(this::exists)
                .map(id -> id.kind() == Kind.INDEX ? schema.backer(id).orElse(id) : id)
                .findFirst();
    }

    private boolean exists(ObjectId id) {
        return schema.hasObjectOrAttribute(id)
                || ((id.kind() == Kind.INDEX || id.kind() == Kind.SEQUENCE)
                        && schema.backer(id).isPresent());
    }

    private void undoValue(ObjectId type, RenameMade.Value value) {
        if (schema.get(type) instanceof EnumType now
                && now.values().contains(value.to())
                && !now.values().contains(value.from())) {
            apply(new Renames(Map.of(), Map.of(now.name(), Map.of(value.to(), value.from()))), type, value.to());
            directives
                    .computeIfAbsent(type, id -> new ArrayList<>())
                    .add(new Directive.ValueRenamedFrom(value.to(), value.from()));
        }
    }

    private void rename(ObjectId named, ObjectId wanted) {
        ObjectId id = named.kind() == Kind.INDEX ? schema.backer(named).orElse(named) : named;
        ObjectId target = id.equals(named) ? wanted : id.withName(wanted.name());
        apply(new Renames(withFollowers(id, target), Map.of()), id, id.name());
        List<Directive> own = directives.computeIfAbsent(target, key -> new ArrayList<>());
        if (own.stream().noneMatch(Directive.RenamedFrom.class::isInstance)) {
            own.add(new Directive.RenamedFrom(id.qualifiedName()));
        }
    }

    /** The rename, and those that PostgreSQL makes along with it. */
    private Map<ObjectId, ObjectId> withFollowers(ObjectId id, ObjectId target) {
        Map<ObjectId, ObjectId> renames = new LinkedHashMap<>(Map.of(id, target));
        if (schema.get(id) instanceof Constraint key && key.body() instanceof Constraint.Indexed) {
            renames.put(Indexes.indexId(key), Indexes.indexId(key).withName(target.name()));
        } else if (id.kind() == Kind.COLUMN) {
            heirs(id.parentName())
                    .map(table -> ObjectId.member(Kind.COLUMN, table.name(), id.name()))
                    .forEach(column -> renames.put(column, column.withName(target.name())));
        } else if (!id.schema().equals(target.schema()) && (id.kind() == Kind.TABLE || id.kind() == Kind.VIEW)) {
            partsWithNames(id.qualifiedName())
                    .forEach(part ->
                            renames.put(part, ObjectId.of(part.kind(), new Name(target.schema(), part.name()))));
        }
        return renames;
    }

    private Stream<Table> heirs(Name parent) {
        Stream<Table> typed = schema.all(Table.class).stream()
                .filter(table -> parent.equals(table.ofType()))
                .flatMap(table -> Stream.concat(Stream.of(table), schema.descendants(table.name()).stream()));
        return Stream.concat(schema.descendants(parent).stream(), typed);
    }

    /** The indexes and sequences that move to another schema with their table. */
    private Stream<ObjectId> partsWithNames(Name relation) {
        Table table = schema.table(relation);
        return Stream.of(
                        schema.members(relation).stream()
                                .map(Indexes::of)
                                .filter(Objects::nonNull)
                                .map(SchemaObject::id),
                        schema.all(Sequence.class).stream()
                                .filter(sequence -> sequence.owner() != null
                                        && sequence.owner().parentName().equals(relation))
                                .map(SchemaObject::id),
                        (table == null ? List.<Column>of() : table.columns())
                                .stream()
                                        .flatMap(column -> column.value() instanceof ColumnValue.Identity identity
                                                ? Stream.of(ObjectId.of(Kind.SEQUENCE, identity.sequence()))
                                                : Stream.empty()))
                .flatMap(ids -> ids);
    }

    private void apply(Renames renames, ObjectId subject, String name) {
        // Only an object that spells one of the names can change. Quotes may be doubled there.
        List<String> spelt = Stream.concat(
                        Stream.of(name), renames.objects().keySet().stream().map(ObjectId::name))
                .map(each -> each.split("[\"'\\\\]", -1)[0])
                .distinct()
                .toList();
        RenamedTexts renamedTexts = new RenamedTexts(RenamedTexts.Objects.of(schema), renames, subject);
        Renamer renamer = new Renamer(renames);
        List<SchemaObject> objects = new ArrayList<>();
        for (SchemaObject object : schema.objects()) {
            String text = texts.computeIfAbsent(object, String::valueOf);
            objects.add(
                    spelt.stream().anyMatch(text::contains) ? renamer.rename(withTexts(object, renamedTexts)) : object);
        }
        schema = renamer.rename(schema.withObjects(List.of())).withObjects(objects);
        Map<ObjectId, List<Directive>> moved = new LinkedHashMap<>();
        directives.forEach((id, own) -> moved.put(renames.apply(id), own));
        directives = moved;
        unclear = new HashSet<>(unclear.stream().map(renames::apply).toList());
        undone.add(renames);
    }

    private SchemaObject withTexts(SchemaObject object, RenamedTexts renamedTexts) {
        try {
            return renamedTexts.in(object);
        } catch (QueryText.Unclear doubt) {
            unclear.add(object.id());
            return object;
        }
    }
}
