package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Difference.Change;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables whose partition key changes, and has them rebuilt with all that belongs to them. */
final class Repartitions {
    private final PlanDraft draft;
    private final List<Repartition> all = new ArrayList<>();
    private final Map<Name, Repartition> byTable = new HashMap<>();

    Repartitions(PlanDraft draft) {
        this.draft = draft;
    }

    List<Repartition> all() {
        return all;
    }

    /** The change that takes this table away or makes it. */
    @Nullable
    Repartition of(Name table) {
        return byTable.get(table);
    }

    boolean covers(Name table) {
        return byTable.containsKey(table);
    }

    boolean isPartOf(Name table, Repartition repartition) {
        Repartition own = byTable.get(table);
        return own != null && own.unit().equals(repartition.unit());
    }

    boolean isListedBy(Publication publication, Repartition repartition) {
        return publication.tables().stream().anyMatch(published -> isPartOf(published.table(), repartition));
    }

    void settle() {
        List<Name> roots = draft.changes.all().stream()
                .flatMap(this::rootsOf)
                .distinct()
                .sorted(Comparator.comparingInt(
                        root -> Departures.ancestors(draft.current, root).size()))
                .toList();
        for (Name root : roots) {
            if (!covers(root)) {
                add(root);
            }
        }
    }

    private Stream<Name> rootsOf(Difference change) {
        if (change.before() instanceof Table before && change.after() instanceof Table after) {
            return draft.equivalence.samePartitionKey(before, after)
                            || before.foreign() != null
                            || after.foreign() != null
                    ? Stream.empty()
                    : Stream.of(after.name());
        }
        return change.before() instanceof Column before
                        && change.after() instanceof Column after
                        && before.local()
                        && isInPartitionKey(before)
                        && new Conversion(draft, before, after).isNeeded()
                ? Stream.of(after.table())
                : Stream.empty();
    }

    private boolean isInPartitionKey(Column column) {
        Table table = requireNonNull(draft.current.table(column.table()));
        return table.isPartitioned()
                && (isKeyOf(table, column)
                        || ColumnChain.stayingChildren(draft, table.name()).stream()
                                .anyMatch(child -> isInPartitionKey(column.placed(child.name(), false))));
    }

    private static boolean isKeyOf(Table table, Column column) {
        return requireNonNull(table.partitionKey()).keys().stream()
                .anyMatch(part -> new Mentions(part.expression()).has(column.name()));
    }

    private void add(Name root) {
        Schema declared = draft.declared.schema();
        Table newRoot = requireNonNull(draft.future.table(root));
        List<Table> partitions = newRoot.isPartitioned() ? declared.descendants(root) : List.of();
        Set<Name> below = partitions.stream().map(Table::name).collect(toSet());

        // A child that the files declare somewhere else leaves first, and takes its rows along.
        Map<Name, Table> before = new LinkedHashMap<>(Map.of(root, requireNonNull(draft.current.table(root))));
        for (Table child : draft.current.descendants(root)) {
            if (child.parents().stream().anyMatch(before::containsKey)
                    && (below.contains(child.name()) || !declared.has(child.id()))) {
                before.put(child.name(), child);
            }
        }
        List<Table> after = new ArrayList<>(List.of(newRoot));
        List<Table> joining = new ArrayList<>();
        for (Table partition : partitions) {
            boolean made = before.containsKey(partition.name()) || !draft.current.has(partition.id());
            (made ? after : joining).add(requireNonNull(draft.future.table(partition.name())));
        }

        Repartition repartition = new Repartition(List.copyOf(before.values()), after, joining);
        all.add(repartition);
        Stream.concat(before.values().stream(), after.stream())
                .forEach(table -> byTable.put(table.name(), repartition));
        before.values().forEach(this::rebuild);
        for (Sequence sequence : draft.current.all(Sequence.class)) {
            if (sequence.owner() != null && before.containsKey(sequence.owner().parentName())) {
                draft.changes.force(sequence.id(), Change.ALTER);
            }
        }
        for (Publication publication : draft.current.all(Publication.class)) {
            if (publication.tables().stream().anyMatch(published -> before.containsKey(published.table()))) {
                draft.changes.force(publication.id(), Change.ALTER);
            }
        }
    }

    /** What the files omit stays a drop, which needs its consent. */
    private void rebuild(Table table) {
        boolean comesBack = draft.declared.schema().has(table.id());
        if (comesBack) {
            draft.changes.force(table.id(), Change.RECREATE);
        }
        for (TableMember member : draft.current.members(table.name())) {
            ObjectId id = member.id();
            SchemaObject wanted = draft.future.get(id);
            boolean own = comesBack && isOwn(member);
            if (wanted != null && draft.declared.schema().has(id)) {
                draft.changes.put(Difference.create(wanted));
            } else if (!own) {
                draft.changes.remove(id);
            } else if (wanted != null && !draft.changes.is(id, Change.DROP)) {
                draft.changes.put(Difference.create(wanted));
            }
        }
    }

    /** Whether the database has it as an object of its own, rather than through a parent. */
    boolean isOwn(TableMember member) {
        ObjectId id = draft.inputs.alignment().renames().inverse().apply(member.id());
        SchemaObject stored = draft.inputs.snapshot().schema().get(id);
        return stored != null && Indexes.parent(stored) == null;
    }

    /** Refuses what a copy of the rows cannot do soundly. */
    void refuseIfUnsound(Repartition repartition) {
        Table root = repartition.oldRoot();
        for (Table table : repartition.before()) {
            if (!draft.declared.schema().has(table.id()) && !draft.changes.drops(table.id())) {
                refuse(
                        root,
                        "its partition " + table.name()
                                + " is not managed. Declare that partition, or detach it first");
            } else if (!table.name().equals(root.name())
                    && !table.parents().stream().allMatch(parent -> isPartOf(parent, repartition))) {
                refuse(
                        root,
                        table.name() + " has another parent too. Take that out of its INHERITS in an earlier apply");
            } else if (Detaches.unfinished(draft).contains(table.id())) {
                refuse(root, "the detach of " + table.name() + " is unfinished. Finish it in an earlier apply");
            } else if (draft.inputs.facts().isSubscribed(draft.inputs.nameInDatabase(table.id()))) {
                refuse(
                        root,
                        "a subscription writes to " + table.name() + ", and would not find the new table."
                                + " Take the table out of the subscription first");
            }
        }
        Stream.of(repartition.before(), repartition.after(), repartition.joining())
                .flatMap(List::stream)
                .filter(table -> table.foreign() != null)
                .forEach(table -> refuse(
                        root,
                        "its partition " + table.name()
                                + " is a foreign table. Detach it in an earlier apply, and attach it in a later one"));
        for (Publication publication : draft.future.all(Publication.class)) {
            publication.tables().stream()
                    .map(Publication.Published::table)
                    .filter(table -> isPartOf(table, repartition) && draft.future.table(table) == null)
                    .forEach(table -> refuse(
                            root,
                            "publication " + quote(publication.name()) + " lists its partition " + table
                                    + ", which goes. Take it out of the publication first"));
        }
    }

    void refuse(Table root, String why) {
        draft.refuse(root.id(), "cannot change how " + root.name() + " is partitioned: " + why);
    }
}
