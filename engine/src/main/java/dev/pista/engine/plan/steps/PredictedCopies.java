package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Predicts the copies that partitions get of their parents' indexes and keys, which files need not declare. PostgreSQL
 * takes over an equal index that a partition has, and otherwise builds one under a generated name.
 */
final class PredictedCopies {
    private final Alignment alignment;
    private final Schema schema;
    private final Map<ObjectId, SchemaObject> objects = new LinkedHashMap<>();
    private final Set<Name> indexNames = new HashSet<>();

    private PredictedCopies(List<SchemaObject> left, Alignment alignment) {
        this.alignment = alignment;
        schema = Schema.EMPTY.withObjects(left);
        left.forEach(object -> objects.put(object.id(), object));
        left.stream().map(Indexes::of).filter(Objects::nonNull).forEach(index -> indexNames.add(index.name()));
    }

    /** The objects that a plan leaves, with those copies. */
    static Collection<SchemaObject> addedTo(List<SchemaObject> left, Alignment alignment) {
        PredictedCopies copies = new PredictedCopies(left, alignment);
        copies.schema.all(Table.class).stream()
                .filter(table -> table.isPartitioned() && table.partition() == null)
                .forEach(root -> copies.passDown(root, copies.indexed(root)));
        return copies.objects.values();
    }

    private void passDown(Table parent, List<TableMember> originals) {
        for (Table partition : schema.children(parent.name())) {
            if (partition.foreign() == null) {
                List<TableMember> own = indexed(partition);
                for (TableMember original : originals) {
                    Index index = requireNonNull(Indexes.of(original));
                    // An invalid index is one that some of its partitions still lack.
                    if ((index.valid() || joins(partition))
                            && own.stream().noneMatch(member -> index.name().equals(Indexes.parent(member)))) {
                        addCopy(original, index.name(), partition.name(), own);
                    }
                }
                passDown(partition, own);
            }
        }
    }

    private void addCopy(TableMember original, Name parentIndex, Name partition, List<TableMember> own) {
        Optional<TableMember> equal = own.stream()
                .filter(member -> Indexes.parent(member) == null
                        && alignment.equivalence().sameShape(member, original))
                .findFirst();
        String name = equal.map(member -> member.id().name())
                .orElseGet(() -> Indexes.generatedName(
                        original, partition, candidate -> indexNames.contains(partition.sibling(candidate))));
        TableMember copy = Indexes.placed(equal.orElse(original), partition, name, parentIndex);
        equal.ifPresent(own::remove);
        own.add(copy);
        objects.put(copy.id(), copy);
        indexNames.add(partition.sibling(name));
    }

    private boolean joins(Table partition) {
        Table old = alignment.current().table(partition.name());
        return old == null || !old.parents().equals(partition.parents());
    }

    private List<TableMember> indexed(Table table) {
        List<TableMember> members = new ArrayList<>(schema.members(table.name()));
        members.removeIf(member -> Indexes.of(member) == null);
        return members;
    }
}
