package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows which indexes and keys of a partition stand for those of its parent, and which of them PostgreSQL makes by itself. */
final class IndexCopies {
    private final PlanDraft draft;
    private final Map<Name, Map<ObjectId, TableMember>> originals = new HashMap<>();
    private final Set<Name> predicted = new HashSet<>();

    IndexCopies(PlanDraft draft) {
        this.draft = draft;
    }

    /** The copies of an index or key at every level below it. */
    static List<TableMember> all(SchemaObject original, Schema schema) {
        return Indexes.copies(original, schema).stream()
                .flatMap(copy -> Stream.concat(Stream.of(copy), all(copy, schema).stream()))
                .toList();
    }

    /** The index or key of an ancestor that this one is, or will be, attached to. */
    @Nullable
    TableMember originalOf(TableMember member) {
        if (!originals.containsKey(member.table())) {
            originals.put(member.table(), match(member.table()));
        }
        return requireNonNull(originals.get(member.table())).get(member.id());
    }

    /** The declared copy of an index or key on one partition. */
    Optional<TableMember> declaredOn(Name partition, TableMember original) {
        return draft.future.members(partition).stream()
                .filter(member -> draft.declared.schema().has(member.id()) && original.equals(originalOf(member)))
                .findFirst();
    }

    /** Whether the table has the same partitions before the plan and after it, at every level. */
    boolean arePartitionsSettled(Name table) {
        return draft.current.descendants(table).stream()
                        .noneMatch(partition -> draft.repartitions.covers(partition.name()))
                && Stream.of(draft.inputs.snapshot().schema(), draft.current, draft.future)
                                .map(schema -> schema.descendants(table).stream()
                                        .map(Table::name)
                                        .collect(toSet()))
                                .distinct()
                                .count()
                        == 1;
    }

    /** Whether each partition that the table will have is new, or is its partition already and under that name. */
    boolean takesNoTableIn(Name table) {
        Set<Name> old = draft.inputs.snapshot().schema().descendants(table).stream()
                .map(Table::name)
                .collect(toSet());
        return draft.future.descendants(table).stream()
                .map(Table::name)
                .allMatch(name -> !draft.repartitions.covers(name) && (draft.isNew(name) || old.contains(name)));
    }

    /** Whether a constraint of a new table is written inside its {@code CREATE TABLE}. */
    boolean isInline(Constraint constraint) {
        ObjectId id = constraint.id();
        List<String> path = draft.declared.searchPath(id);
        boolean samePath =
                path.isEmpty() || path.equals(draft.declared.searchPath(ObjectId.of(Kind.TABLE, constraint.table())));
        return draft.isNew(constraint.table())
                && !(constraint.body() instanceof Constraint.ForeignKey)
                && samePath
                && (constraint.valid()
                        || !constraint.enforced()
                        || draft.options.has(PlanOptions.Switch.ASSUME_VALIDATED))
                && !draft.changes.isSeparate(id)
                && draft.declared.hint(id, Directive.UsingIndex.class).isEmpty()
                && !isAutomatic(constraint)
                && !repeatsAKey(constraint);
    }

    /** Takes over the declared copies that come with a new partition, and gives them their declared names. */
    void nameOnNewPartition(Table table, PendingStep create) {
        for (TableMember member : draft.future.members(table.name())) {
            if (member instanceof Constraint constraint && isInline(constraint) && Indexes.of(member) != null) {
                StorageClauses.restoreRoles(table.name(), constraint.name(), create, draft);
            }
        }
        for (TableMember original : passedTo(table.name())) {
            if (existsBeforePartitions(original)) {
                String given = freeName(original, table.name());
                declaredOn(table.name(), original).ifPresent(copy -> {
                    draft.claim(copy.id());
                    PendingStep last = given.equals(copy.id().name())
                            ? create
                            : rename(
                                            Indexes.placed(copy, table.name(), given, null),
                                            copy.id().name())
                                    .after(create);
                    last.creates(copy.id())
                            .creates(ObjectId.of(
                                    Kind.INDEX, table.name().sibling(copy.id().name())));
                    StorageClauses.restoreRoles(table.name(), copy.id().name(), last, draft);
                });
            }
        }
    }

    /** Keeps the indexes that a table has and its new parent would otherwise build again. Returns the originals of the rest. */
    List<TableMember> adoptOnAttach(Table table, PendingStep attach) {
        List<TableMember> missing = new ArrayList<>();
        for (TableMember original : passedTo(table.name())) {
            if (declaredOn(table.name(), original).isEmpty()) {
                claimLeftover(table.name(), original, true)
                        .ifPresentOrElse(
                                copy -> {
                                    String usual = Indexes.generatedName(
                                            original,
                                            table.name(),
                                            name -> !name.equals(copy.id().name())
                                                    && isTaken(table.name().sibling(name)));
                                    if (!usual.equals(copy.id().name())) {
                                        attach.after(rename(copy, usual));
                                    }
                                },
                                () -> missing.add(original));
            }
        }
        return missing;
    }

    /** Has an index or key of a partitioned table wait for the partitions and for their declared copies. */
    void awaitPartitions(PendingStep step, TableMember original) {
        for (Table partition : draft.future.descendants(original.table())) {
            step.follows(Fact.ready(partition.id()));
            if (draft.isNew(original.table()) && !draft.isNew(partition.name())) {
                step.follows(new Fact(Fact.Type.DISTURBED, partition.id()));
            }
            declaredOn(partition.name(), original).ifPresent(copy -> step.follows(Fact.ready(copy.id())));
            awaitUsualName(step, original, partition.name());
        }
    }

    /**
     * PostgreSQL numbers the name of a copy if an old one still has it. An old unique index stays until its successor
     * is there, so its copy only gives up the name.
     */
    private void awaitUsualName(PendingStep step, TableMember original, Name partition) {
        String usual = Indexes.generatedName(original, partition, name -> false);
        for (Table ancestor : Departures.ancestors(draft.current, partition).stream()
                .map(draft.current::table)
                .filter(Objects::nonNull)
                .toList()) {
            for (TableMember old : draft.current.members(ancestor.name())) {
                if (!draft.changes.is(old.id(), Difference.Change.DROP)
                        || !draft.mayDrop(old)
                        || draft.repartitions.covers(partition)) {
                    continue;
                }
                for (TableMember copy : all(old, draft.current)) {
                    if (copy.table().equals(partition)
                            && copy.id().name().equals(usual)
                            && !draft.declared.schema().has(copy.id())) {
                        if (requireNonNull(Indexes.of(old)).unique()
                                && requireNonNull(Indexes.of(original)).unique()) {
                            step.after(rename(
                                            copy,
                                            PlanDraft.temporary(partition.sibling(usual), "old")
                                                    .name())
                                    .provides(new Fact(Fact.Type.READ, old.id())));
                        } else {
                            step.follows(Fact.released(old.id()));
                        }
                    }
                }
            }
        }
    }

    /** An index or key like the given one that a table has, that the files omit, and that nothing else has taken. */
    Optional<TableMember> claimLeftover(Name table, TableMember like, boolean onlyValid) {
        return draft.current.members(table).stream()
                .filter(member -> draft.changes.is(member.id(), Difference.Change.DROP)
                        && (!onlyValid || !(member instanceof Index index) || index.valid()))
                .filter(member -> !draft.isClaimed(member.id())
                        && draft.equivalence.sameShape(member, like)
                        && draft.claim(member.id()))
                .findFirst();
    }

    /** The name that PostgreSQL would give to the next copy on a partition. */
    String freeName(TableMember original, Name partition) {
        String name = Indexes.generatedName(original, partition, candidate -> isTaken(partition.sibling(candidate)));
        predicted.add(partition.sibling(name));
        return name;
    }

    private boolean isTaken(Name name) {
        Set<ObjectId> going = all(draft.changes);
        return predicted.contains(name)
                || Stream.of(Kind.INDEX, Kind.TABLE, Kind.VIEW, Kind.SEQUENCE)
                        .map(kind -> ObjectId.of(kind, name))
                        .anyMatch(id -> draft.current.has(id)
                                && !going.contains(id)
                                && (id.kind() != Kind.INDEX || draft.repartitionOf(id) == null));
    }

    private @Nullable Set<ObjectId> droppedIndexes;

    private Set<ObjectId> all(Changes changes) {
        if (droppedIndexes == null) {
            droppedIndexes = changes.all().stream()
                    .filter(change -> change.drops()
                            && change.before() instanceof Index index
                            && (change.creates() || draft.mayDrop(index)))
                    .flatMap(change -> Stream.concat(
                            Stream.of(change.id()),
                            all(change.before(Index.class), draft.current).stream()
                                    .map(SchemaObject::id)))
                    .collect(toSet());
        }
        return droppedIndexes;
    }

    private PendingStep rename(TableMember copy, String name) {
        ObjectId from = ObjectId.of(Kind.INDEX, copy.table().sibling(copy.id().name()));
        PendingStep step = draft.add(
                new ObjectAction.Rename(from, from.withName(name), "INDEX " + from.label()),
                Phase.TABLE,
                "Name the copy of an index on " + copy.table());
        step.sortName = copy.table();
        return step.provides(Fact.free(from))
                .needs(Fact.free(from.withName(name)))
                .inUnit(null);
    }

    /** Whether PostgreSQL makes this copy as it creates the partition. */
    boolean isAutomatic(TableMember member) {
        TableMember original = originalOf(member);
        return original != null && draft.isNew(member.table()) && existsBeforePartitions(original);
    }

    private boolean existsBeforePartitions(TableMember original) {
        return !draft.changes.creates(original.id())
                || isAutomatic(original)
                || (original instanceof Constraint constraint && isInline(constraint));
    }

    /** {@code CREATE TABLE} silently drops a key that repeats another. */
    private boolean repeatsAKey(Constraint constraint) {
        return constraint.body() instanceof Constraint.Key key
                && !key.primary()
                && draft.future.members(constraint.table(), Constraint.class).stream()
                        .filter(other -> other.body() instanceof Constraint.Key twin
                                && twin.columns().equals(key.columns())
                                && twin.index().include().equals(key.index().include())
                                && twin.index().nullsNotDistinct()
                                        == key.index().nullsNotDistinct()
                                && other.deferral() == constraint.deferral())
                        .min(Comparator.comparing(other -> !((Constraint.Key) other.body()).primary()))
                        .filter(first -> !first.equals(constraint))
                        .isPresent();
    }

    /** The indexes and keys that a partition gets, each from the nearest ancestor that lists it. */
    private List<TableMember> passedTo(Name partition) {
        Table table = draft.future.table(partition);
        if (table == null || table.partition() == null || table.foreign() != null) {
            return List.of();
        }
        Name parent = table.partition().parent();
        List<TableMember> own = draft.future.members(parent).stream()
                .filter(member -> Indexes.of(member) != null)
                .toList();
        Set<TableMember> covered =
                own.stream().map(this::originalOf).filter(Objects::nonNull).collect(toSet());
        return Stream.concat(passedTo(parent).stream().filter(original -> !covered.contains(original)), own.stream())
                .toList();
    }

    private Map<ObjectId, TableMember> match(Name partition) {
        Map<ObjectId, TableMember> found = new HashMap<>();
        for (TableMember original : passedTo(partition)) {
            Name index = requireNonNull(Indexes.of(original)).name();
            draft.future.members(partition).stream()
                    .filter(member -> Indexes.of(member) != null && !found.containsKey(member.id()))
                    .filter(member -> index.equals(Indexes.parent(member))
                            || (draft.declared.schema().has(member.id())
                                    && draft.equivalence.sameShape(storedLike(member, original), original)))
                    .min(Comparator.comparing(member -> !index.equals(Indexes.parent(member))))
                    .ifPresent(copy -> found.put(copy.id(), original));
        }
        return found;
    }

    /** A copy whose own original the files do not list, on a partition of a partition, may be stored otherwise. */
    private static TableMember storedLike(TableMember member, TableMember original) {
        IndexShape model = requireNonNull(Indexes.of(original)).shape();
        return Indexes.parent(member) == null
                ? member
                : Indexes.withShape(
                        member,
                        requireNonNull(Indexes.of(member)).shape().withStorage(model.parameters(), model.tablespace()));
    }
}
