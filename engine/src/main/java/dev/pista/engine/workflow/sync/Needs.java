package dev.pista.engine.workflow.sync;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.ColumnEquivalence;
import dev.pista.engine.diff.Departures;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which differences must be synced along with another, for its statements to run and its object to work. */
final class Needs {
    private static final Set<Kind> RELATIONS_AND_TYPES =
            EnumSet.of(Kind.TABLE, Kind.VIEW, Kind.INDEX, Kind.SEQUENCE, Kind.TYPE);

    private static final Set<Kind> WITH_EXPRESSIONS = EnumSet.of(
            Kind.DEFAULT,
            Kind.CONSTRAINT,
            Kind.DOMAIN_CONSTRAINT,
            Kind.INDEX,
            Kind.STATISTICS,
            Kind.VIEW,
            Kind.POLICY,
            Kind.RULE,
            Kind.TRIGGER,
            Kind.ROUTINE);

    private final Deltas deltas;
    private final Schema source;
    private final Schema target;
    private final Dependencies inSource;
    private final Dependencies inTarget;
    private final Renames back;
    /** Those that only the source has. */
    private final List<ObjectId> casts;

    private final Map<String, List<ObjectId>> addedByName = new HashMap<>();
    private final Map<ObjectId, List<ObjectId>> sequencesByColumn = new HashMap<>();

    Needs(Deltas deltas) {
        this.deltas = deltas;
        source = deltas.source.schema();
        target = deltas.target.schema();
        inSource = deltas.source.dependencies().get();
        inTarget = deltas.target.dependencies().get().renamed(deltas.renames);
        back = deltas.renames.inverse();
        casts = deltas.all().stream()
                .map(Delta::id)
                .filter(id -> id.kind() == Kind.CAST && !target.has(id))
                .toList();
        deltas.all().stream()
                .filter(delta ->
                        delta.status() == Status.ADDED || delta.aspects().contains(Aspect.NAME))
                .forEach(delta -> addedByName
                        .computeIfAbsent(delta.id().name(), name -> new ArrayList<>())
                        .add(delta.id()));
        for (Sequence sequence : target.all(Sequence.class)) {
            if (sequence.owner() != null) {
                sequencesByColumn
                        .computeIfAbsent(sequence.owner(), column -> new ArrayList<>())
                        .add(sequence.id());
            }
        }
    }

    /**
     * What is the same on both sides, and may have to be rebuilt over what changes. The target's text would not do for
     * that: a view's can list every column of a function's result, and a call casts to the old function's arguments.
     */
    List<ObjectId> sameOver(Set<ObjectId> changing) {
        return changing.stream()
                .flatMap(id -> Stream.concat(Stream.of(id), target.columnIds(id))
                        .flatMap(part -> inTarget.dependents(part).stream())
                        .filter(user -> user.kind() == Kind.VIEW
                                || (id.kind() == Kind.ROUTINE && !source.has(id))
                                || castsToOldType(user, id)))
                .map(deltas::backer)
                .filter(id -> source.has(id) && deltas.changing(id).isEmpty())
                .toList();
    }

    /** The target has stored such a check without its cast, which changed nothing there. */
    private boolean castsToOldType(ObjectId user, ObjectId column) {
        return target.get(column) instanceof Column old
                && source.get(user) instanceof Constraint constraint
                && constraint.body() instanceof Constraint.Check check
                && check.expression().castsColumnTo(old.name(), old.type());
    }

    /** Those that it needs directly. */
    Set<Delta> of(Delta delta) {
        Set<ObjectId> ids = new LinkedHashSet<>();
        if (delta.isStructural()) {
            addForHolder(delta.holder(), ids);
            addForPartitionKey(delta.holder().qualifiedName(), ids);
            for (ObjectId part : deltas.parts(delta)) {
                SchemaObject after = source.get(part);
                SchemaObject before = target.get(part);
                if (after != null) {
                    addUsed(after, before, ids);
                }
                if (before != null) {
                    addInTheWay(before, after, ids);
                }
            }
        }
        Set<Delta> needed = new LinkedHashSet<>();
        ids.forEach(id -> deltas.changing(id).ifPresent(needed::add));
        if (followsRename(delta.id()) || followsRename(delta.holder())) {
            deltas.all().stream()
                    .filter(other -> other.aspects().contains(Aspect.NAME))
                    .forEach(needed::add);
        }
        needed.removeIf(other -> other.id().equals(delta.id()));
        return needed;
    }

    /** Whether a rename that other definitions can mention gives the object its id. Those are made all or none. */
    boolean followsRename(ObjectId id) {
        ObjectId named = id.isMember() && id.kind() != Kind.COLUMN ? source.relationId(id.parentName()) : id;
        return (named.kind() != Kind.INDEX && !back.apply(named).equals(named))
                || (id.kind() == Kind.TYPE && deltas.renames.enumValues().containsKey(id.qualifiedName()));
    }

    /** A table that joins or leaves a parent does so before its own parts, or those of that parent, change. */
    private void addForHolder(ObjectId holder, Set<ObjectId> ids) {
        Stream.concat(
                        Stream.of(holder),
                        target.children(holder.qualifiedName()).stream().map(Table::id))
                .filter(deltas::changesParents)
                .forEach(ids::add);
    }

    /** A table whose partition key changes is made again, with its partitions and all their parts, or not at all. */
    private void addForPartitionKey(Name table, Set<ObjectId> ids) {
        List<Name> line = new ArrayList<>(List.of(table));
        line.addAll(Departures.ancestors(source, table));
        line.addAll(Departures.ancestors(target, table));
        for (Name root : line) {
            Table after = source.table(root);
            Table before = target.table(root);
            if (after != null
                    && before != null
                    && !Objects.equals(after.partitionKey(), before.partitionKey())
                    && deltas.changing(after.id()).isPresent()) {
                Stream.of(List.of(after), source.descendants(root), target.descendants(root))
                        .flatMap(List::stream)
                        .map(Table::id)
                        .flatMap(id -> Stream.concat(
                                Stream.of(id),
                                Stream.of(deltas.source, deltas.target).flatMap(side -> side.parts(id))))
                        .forEach(ids::add);
            }
        }
    }

    private void addUsed(SchemaObject after, @Nullable SchemaObject before, Set<ObjectId> ids) {
        ObjectId id = after.id();
        if (after instanceof TableMember member
                && !target.has(source.relationId(member.table()))
                && Indexes.parent(after) != null) {
            // A copy comes with whichever is synced last, its partition or its original.
            return;
        }
        Stream.concat(
                        Stream.of(id),
                        before == null || after instanceof CompositeType ? source.columnIds(id) : Stream.empty())
                .flatMap(Needs::withDefault)
                .flatMap(part -> Stream.concat(inSource.needs(part).stream(), castsIn(part)))
                .filter(used -> matters(used, after))
                .forEach(ids::add);
        Stream.of(ObjectId.global(Kind.SCHEMA, id.schema()), deltas.holder(id))
                .filter(whole -> !target.has(whole))
                .forEach(ids::add);
        Indexes.original(after, source).ifPresent(ids::add);
        if (before == null) {
            addNamesakes(after, ids);
        }
        if (after instanceof TableMember member) {
            addForFamily(member, ids);
        }
        if (after instanceof Table table) {
            addForTable(table, before instanceof Table old ? old : null, ids);
        } else if (after instanceof CompositeType) {
            inTarget.dependents(id).stream()
                    .filter(user -> user.kind() == Kind.TABLE && source.has(user))
                    .forEach(typed -> addColumns(typed, ids));
        } else if (after instanceof Column column) {
            addForColumn(column, source, ids);
            addWhatHeldColumn(column, ids);
        } else if (after instanceof Sequence sequence && sequence.owner() != null && !target.has(sequence.owner())) {
            ids.add(sequence.owner());
        } else if (after instanceof Routine routine) {
            addMentioned(routine, null, ids);
        } else if (after instanceof Trigger trigger
                && source.get(ObjectId.routine(trigger.function(), List.of())) instanceof Routine routine) {
            addMentioned(routine, trigger.table(), ids);
        }
    }

    /** The server records no use of a cast, only of its function or, if it has none, of its types. */
    private Stream<ObjectId> castsIn(ObjectId user) {
        if (!WITH_EXPRESSIONS.contains(user.kind())) {
            return Stream.empty();
        }
        return inSource.needs(user).stream()
                .flatMap(used -> casts.stream().filter(cast -> {
                    Set<ObjectId> madeOf = inSource.needs(cast);
                    return madeOf.contains(used)
                            && (used.kind() == Kind.ROUTINE
                                    || madeOf.stream().noneMatch(id -> id.kind() == Kind.ROUTINE))
                            && !madeOf.contains(user);
                }));
    }

    /** Whether the used object differs in a way that its user could notice. */
    private boolean matters(ObjectId used, SchemaObject user) {
        SchemaObject after = source.get(deltas.backer(used));
        SchemaObject before = target.get(deltas.backer(used));
        if (before == null || after == null || followsRename(used) || deltas.isRebuilt(used)) {
            return true;
        } else if (before instanceof Column old && after instanceof Column wanted) {
            return !ColumnEquivalence.sameType(old, wanted)
                    || (Indexes.of(user) != null && user instanceof Constraint && old.notNull() != wanted.notNull());
        } else if (before instanceof Routine old && after instanceof Routine wanted) {
            return !old.parameters().equals(wanted.parameters())
                    || old.traits().volatility() != wanted.traits().volatility();
        } else if (after instanceof Table) {
            return changesLogging(used)
                    && (user instanceof Publication
                            || (user instanceof Constraint key && key.body() instanceof Constraint.ForeignKey));
        }
        return !(after instanceof Sequence)
                && deltas.changing(used)
                        .filter(delta -> delta.aspects().contains(Aspect.DEFINITION))
                        .isPresent();
    }

    /** What holds the name, the calls, or the one place for a primary key, that the new object takes. */
    private void addNamesakes(SchemaObject added, Set<ObjectId> ids) {
        Index index = Indexes.of(added);
        Name name = index != null ? index.name() : added.id().qualifiedName();
        if (index != null || RELATIONS_AND_TYPES.contains(added.id().kind())) {
            RELATIONS_AND_TYPES.stream()
                    .map(kind -> ObjectId.of(kind, name))
                    .forEach(other -> target.backer(other).ifPresent(ids::add));
        }
        if (added instanceof Routine routine) {
            target.all(Routine.class).stream()
                    .filter(old -> !source.has(old.id()) && routine.sharesCallsWith(old))
                    .forEach(old -> ids.add(old.id()));
        }
        if (isPrimaryKey(added)) {
            target.members(((Constraint) added).table()).stream()
                    .filter(Needs::isPrimaryKey)
                    .forEach(key -> ids.add(key.id()));
        }
    }

    /** A family of tables shares the names of constraints and triggers, and a key must hold each level's partition key. */
    private void addForFamily(TableMember member, Set<ObjectId> ids) {
        List<Table> below = target.descendants(member.table());
        if (member instanceof Constraint || member instanceof Trigger) {
            Stream.concat(
                            Departures.ancestors(target, member.table()).stream(),
                            below.stream().map(Table::name))
                    .map(relative -> ObjectId.member(
                            member.id().kind(), relative, member.id().name()))
                    .filter(namesake -> target.has(namesake) && !source.has(namesake))
                    .forEach(ids::add);
        }
        if (member instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey key) {
            addMovingPartitions(source, key.target(), ids);
        }
        below.stream().filter(table -> clash(member, table)).forEach(table -> ids.add(table.id()));
    }

    /** A partition that joins a key's target may hold the rows referred to, and one that leaves its table those that refer. */
    private void addMovingPartitions(Schema side, Name parent, Set<ObjectId> ids) {
        side.descendants(parent).stream()
                .filter(table -> table.partition() != null)
                .map(Table::id)
                .filter(deltas::changesParents)
                .forEach(ids::add);
    }

    /** The partitions at the other end of the foreign keys that an existing table comes under, or leaves. */
    private void addLinkedPartitions(Table table, Set<ObjectId> ids) {
        List<Name> joined = Departures.ancestors(source, table.name());
        List<Name> left = Departures.ancestors(target, table.name());
        for (Constraint constraint : target.all(Constraint.class)) {
            if (constraint.body() instanceof Constraint.ForeignKey key) {
                if (joined.contains(constraint.table())) {
                    addMovingPartitions(source, key.target(), ids);
                }
                if (left.contains(key.target())) {
                    addMovingPartitions(target, constraint.table(), ids);
                }
            }
        }
    }

    /** Whether the member is a unique index or key that lacks a column by which the table is partitioned. */
    private static boolean clash(TableMember member, Table table) {
        Index index = Indexes.of(member);
        return index != null
                && index.unique()
                && table.partitionKey() != null
                && !columnsOf(index.shape().keys())
                        .containsAll(columnsOf(table.partitionKey().keys()));
    }

    private static List<Optional<String>> columnsOf(List<IndexKey> keys) {
        return keys.stream().map(key -> key.expression().asColumn()).toList();
    }

    private void addForTable(Table table, @Nullable Table before, Set<ObjectId> ids) {
        Stream.of(table.replicaIdentity().index(), table.storage().clusterIndex())
                .filter(Objects::nonNull)
                .forEach(index -> ids.add(ObjectId.of(Kind.INDEX, table.name().sibling(index))));
        if (deltas.awaitingToast.contains(table.id())) {
            table.columns().stream()
                    .filter(column ->
                            !(target.get(column.id()) instanceof Column old && ColumnEquivalence.sameType(old, column)))
                    .forEach(column -> ids.add(column.id()));
        }
        if (before != null && changesLogging(table.id())) {
            addForLogging(table, ids);
        }
        if (deltas.changesParents(table.id())) {
            addLinkedPartitions(table, ids);
        }
        if (before == null || deltas.changesParents(table.id())) {
            deltas.source.parts(table.id()).forEach(ids::add);
            deltas.target.parts(table.id()).forEach(ids::add);
        } else if (Objects.equals(before.partition(), table.partition())) {
            return;
        }
        Departures.ancestors(source, table.name()).stream()
                .flatMap(ancestor -> target.members(ancestor).stream())
                .filter(key -> clash(key, table))
                .forEach(key -> ids.add(key.id()));
        for (Name parent : table.parents()) {
            // It must have just the parent's columns, and its bound must not overlap one that goes or moves.
            addColumns(ObjectId.of(Kind.TABLE, parent), ids);
            target.children(parent).stream()
                    .filter(sibling -> sibling.partition() != null
                            && source.table(sibling.name()) != null
                            && !sibling.partition()
                                    .equals(requireNonNull(source.table(sibling.name()))
                                            .partition()))
                    .forEach(sibling -> ids.add(sibling.id()));
        }
    }

    private void addColumns(ObjectId table, Set<ObjectId> ids) {
        Stream.of(deltas.source, deltas.target)
                .flatMap(side -> side.parts(table))
                .filter(part -> part.kind() == Kind.COLUMN)
                .forEach(ids::add);
    }

    /** A logged table cannot reference one that is not, and only a logged one can be published. */
    private void addForLogging(Table table, Set<ObjectId> ids) {
        if (table.storage().unlogged()) {
            inTarget.dependents(table.id()).stream()
                    .filter(id -> id.kind() == Kind.PUBLICATION)
                    .forEach(ids::add);
        }
        for (Constraint constraint : target.all(Constraint.class)) {
            if (constraint.body() instanceof Constraint.ForeignKey key
                    && table.name().equals(table.storage().unlogged() ? key.target() : constraint.table())) {
                ids.add(constraint.id());
                Stream.of(constraint.table(), key.target())
                        .map(end -> ObjectId.of(Kind.TABLE, end))
                        .filter(this::changesLogging)
                        .forEach(ids::add);
            }
        }
    }

    private boolean changesLogging(ObjectId id) {
        return source.get(id) instanceof Table after
                && target.get(id) instanceof Table before
                && after.storage().unlogged() != before.storage().unlogged();
    }

    /** A column is the same all through a family of tables, and in the type of a typed one. */
    private void addForColumn(Column column, Schema side, Set<ObjectId> ids) {
        Table table = requireNonNull(side.table(column.table()));
        boolean sameType = source.get(column.id()) instanceof Column after
                && target.get(column.id()) instanceof Column before
                && ColumnEquivalence.sameType(before, after);
        if (!sameType && table.ofType() != null) {
            ids.add(ObjectId.of(Kind.TYPE, table.ofType()));
        } else if (!sameType) {
            Stream.concat(
                            table.parents().stream(),
                            side.children(table.name()).stream().map(Table::name))
                    .filter(relative -> target.table(relative) != null && source.table(relative) != null)
                    .forEach(relative -> ids.add(ObjectId.member(Kind.COLUMN, relative, column.name())));
        }
    }

    /** A column that stops being serial, or a key's column that stops being {@code NOT NULL}, takes those along. */
    private void addWhatHeldColumn(Column after, Set<ObjectId> ids) {
        if (target.get(after.id()) instanceof Column before) {
            if (after.value() instanceof ColumnValue.Identity || !before.type().equals(after.type())) {
                ids.addAll(sequencesByColumn.getOrDefault(after.id(), List.of()));
            }
            if (before.notNull() && !after.notNull()) {
                Stream.concat(
                                Stream.ofNullable(target.table(after.table())),
                                target.descendants(after.table()).stream())
                        .filter(table -> source.has(table.id()) && identifiesRows(table, after.name()))
                        .forEach(table -> ids.add(table.id()));
                target.members(after.table()).stream()
                        .filter(key ->
                                isPrimaryKey(key) && inTarget.needs(key.id()).contains(after.id()))
                        .forEach(key -> ids.add(key.id()));
            }
        }
    }

    /** Whether the column is part of the table's replica identity index in the target. */
    private boolean identifiesRows(Table table, String column) {
        return target.members(table.name()).stream()
                .map(Indexes::of)
                .anyMatch(index -> index != null
                        && index.name().name().equals(table.replicaIdentity().index())
                        && columnsOf(index.shape().keys()).contains(Optional.of(column)));
    }

    /** The server records nothing of what a body in a string uses, so the new and renamed objects that it names are taken. */
    private void addMentioned(Routine routine, @Nullable Name triggerTable, Set<ObjectId> ids) {
        if (routine.body() instanceof Routine.Source body) {
            Set<String> words = Tokens.words(body.text());
            words.stream()
                    .flatMap(word -> addedByName.getOrDefault(word, List.of()).stream())
                    .filter(id -> id.kind() == Kind.COLUMN
                            ? words.contains(id.parent()) || id.parentName().equals(triggerTable)
                            : id.kind() == Kind.ROUTINE
                                    || (RELATIONS_AND_TYPES.contains(id.kind()) && id.kind() != Kind.INDEX))
                    .forEach(ids::add);
            // nextval takes its sequence as a string.
            Tokens.of(body.text()).stream()
                    .filter(token -> token.type() == Token.Type.STRING)
                    .flatMap(string -> Tokens.of(string.value()).stream())
                    .flatMap(word -> addedByName.getOrDefault(word.value(), List.of()).stream())
                    .filter(id -> id.kind() == Kind.SEQUENCE)
                    .forEach(ids::add);
        }
    }

    /** A foreign key cannot be rebuilt on such a key. */
    private boolean coversOtherColumns(SchemaObject before, SchemaObject after) {
        Index old = Indexes.of(before);
        Index wanted = Indexes.of(after);
        return old != null
                && wanted != null
                && !columnsOf(old.shape().keys())
                        .equals(columnsOf(wanted.shape().keys()));
    }

    /** What depends on an object that goes must go or change too. Of one that stays, nothing is dropped unasked. */
    private void addInTheWay(SchemaObject before, @Nullable SchemaObject after, Set<ObjectId> ids) {
        ObjectId id = before.id();
        boolean retyped = before instanceof Column old
                && after instanceof Column wanted
                && !ColumnEquivalence.sameType(old, wanted);
        List<ObjectId> lost = after != null && id.kind() != Kind.TABLE
                ? target.columnIds(id)
                        .filter(column -> source.columnIds(id).noneMatch(column::equals))
                        .toList()
                : List.of();
        lost.forEach(column -> ids.addAll(inTarget.dependents(column)));
        if (after != null && !retyped && lost.isEmpty() && !deltas.isRebuilt(id)) {
            return;
        }
        Stream.concat(Stream.of(id), target.columnIds(id))
                .flatMap(part -> inTarget.dependents(part).stream())
                .distinct()
                .forEach(dependent -> {
                    if (after == null
                            || source.has(deltas.backer(dependent))
                            || coversOtherColumns(before, after)
                            || (retyped && comparesOnlyAsBefore(dependent, (Column) before, (Column) after))) {
                        ids.add(dependent);
                    }
                    // One that reads the same in the source rests on something else there, such as another overload.
                    inSource.needs(dependent).stream()
                            .filter(other -> !target.has(deltas.backer(other)))
                            .forEach(ids::add);
                    if (retyped
                            && target.get(dependent) instanceof Constraint key
                            && key.body() instanceof Constraint.ForeignKey) {
                        inTarget.needs(dependent).stream()
                                .filter(end -> end.kind() == Kind.COLUMN && source.has(end) && matters(end, key))
                                .forEach(ids::add);
                    }
                });
        if (after != null) {
            return;
        }
        Stream.concat(Stream.of(id), target.columnIds(id))
                .forEach(column -> ids.addAll(sequencesByColumn.getOrDefault(column, List.of())));
        if (before instanceof Table table) {
            target.children(table.name()).forEach(child -> ids.add(child.id()));
        } else if (before instanceof Column column) {
            addForColumn(column, target, ids);
        } else if (before instanceof Namespace namespace) {
            deltas.all().stream()
                    .map(Delta::id)
                    .filter(other -> other.schema().equals(namespace.name()))
                    .forEach(ids::add);
        } else if (before instanceof TableMember member
                && Indexes.of(member) != null
                && target.table(member.table()) != null) {
            Table table = requireNonNull(target.table(member.table()));
            if (id.name().equals(table.replicaIdentity().index())
                    || id.name().equals(table.storage().clusterIndex())) {
                ids.add(table.id());
            }
        }
    }

    /** An enum compares with no other type, so a condition on a column cannot follow it to an enum or from one. */
    private boolean comparesOnlyAsBefore(ObjectId dependent, Column before, Column after) {
        SchemaObject user = target.get(dependent);
        Index index = user == null ? null : Indexes.of(user);
        boolean condition = index != null
                ? index.shape().predicate() != null
                : user instanceof Constraint constraint && constraint.body() instanceof Constraint.Check;
        return condition
                && (target.type(before.type().name()) instanceof EnumType
                        || source.type(after.type().name()) instanceof EnumType);
    }

    static boolean isPrimaryKey(SchemaObject object) {
        return object instanceof Constraint constraint
                && constraint.body() instanceof Constraint.Key key
                && key.primary();
    }

    private static Stream<ObjectId> withDefault(ObjectId id) {
        return id.kind() == Kind.COLUMN ? Stream.of(id, id.withKind(Kind.DEFAULT)) : Stream.of(id);
    }
}
