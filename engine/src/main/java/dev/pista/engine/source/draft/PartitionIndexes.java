package dev.pista.engine.source.draft;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TableMember;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The copies of a partitioned table's indexes and keys. PostgreSQL attaches an index that a partition already has, or
 * makes one. Those that it makes take up names, but are declared only if a statement goes on to name them.
 */
public final class PartitionIndexes {
    private final SchemaDraft draft;
    private final Set<ObjectId> implied = new HashSet<>();

    PartitionIndexes(SchemaDraft draft) {
        this.draft = draft;
    }

    public void copyToPartitions(TableMember indexed, Mark mark) {
        draft.tables().children(indexed.table()).forEach(partition -> copy(indexed, partition, mark));
    }

    void copyAll(Name parent, Name partition, Mark mark) {
        for (TableMember member : draft.members(parent)) {
            if (Indexes.of(member) != null) {
                copy(member, partition, mark);
            }
        }
    }

    private void copy(TableMember indexed, Name partition, Mark mark) {
        if (draft.tables().require(partition).foreign() != null) {
            return;
        }
        Name parent = requireNonNull(Indexes.of(indexed)).name();
        for (TableMember own : draft.members(partition)) {
            if (Indexes.parent(own) == null && matches(indexed, own)) {
                draft.replace(Indexes.placed(own, partition, own.id().name(), parent));
                return;
            }
        }
        TableMember copy =
                Indexes.placed(asCopied(indexed), partition, MemberNames.copy(draft, indexed, partition), parent);
        draft.add(copy, mark.withoutHints(), true);
        implied.add(copy.id());
        copyToPartitions(copy, mark);
    }

    /** A new copy of an index has no statistics targets. */
    static TableMember asCopied(TableMember original) {
        return original instanceof Index index ? index.withShape(index.shape().withoutStatistics()) : original;
    }

    /** Sets the statistics target of a key, counted from 0, in an index and in the copies that it has so far. */
    public void setStatistics(Index index, int key, @Nullable Integer target) {
        draft.replace(index.withShape(index.shape().withStatistics(key, target)));
        draft.mention(index.id(), Mention.Aspect.DEFINITION);
        for (Name partition : draft.tables().children(index.table())) {
            for (TableMember member : draft.members(partition)) {
                if (member instanceof Index copy
                        && index.name().equals(copy.parent())
                        && key < copy.shape().keys().size()) {
                    setStatistics(copy, key, target);
                }
            }
        }
    }

    /** Lets a declaration take the place of the copy that has its name. False if there is no such copy. */
    public boolean declaresCopy(TableMember declared, Mark mark) {
        ObjectId holder = implied.isEmpty()
                ? null
                : draft.names().holder(declared.table().sibling(declared.id().name()));
        if (holder == null || !implied.remove(holder)) {
            return false;
        }
        SchemaObject copy = requireNonNull(draft.find(holder));
        Name parent = holder.equals(declared.id()) ? Indexes.parent(copy) : null;
        draft.remove(holder);
        TableMember placed = Indexes.placed(declared, declared.table(), holder.name(), parent);
        if (placed instanceof Index index && copy instanceof Index made) {
            placed = index.withShape(index.shape().withStatisticsOf(made.shape()));
        }
        draft.declare(placed, mark, OnClash.FAIL);
        return true;
    }

    /** {@code ALTER INDEX ... ATTACH PARTITION} */
    public void attach(Name parentIndex, Name childIndex) {
        require(parentIndex);
        TableMember child = require(childIndex);
        draft.members(child.table()).stream()
                .filter(other -> isImplied(other) && parentIndex.equals(Indexes.parent(other)))
                .forEach(other -> draft.remove(other.id()));
        draft.replace(Indexes.placed(child, child.table(), childIndex.name(), parentIndex));
    }

    /** The index or key that has this index name. If it is a copy, it now counts as declared. */
    public TableMember require(Name index) {
        TableMember member = requireLeavingImplied(index);
        keep(member.id());
        draft.mention(member.id(), Mention.Aspect.DEFINITION);
        return member;
    }

    /** The same, but a later {@code CREATE INDEX} may still take a copy's place. */
    public TableMember requireLeavingImplied(Name index) {
        ObjectId holder = draft.names().holder(index);
        if (holder == null || !(draft.find(holder) instanceof TableMember member)) {
            throw Undeclared.of("index", index);
        }
        return member;
    }

    public void keep(ObjectId id) {
        implied.remove(id);
    }

    boolean isImplied(SchemaObject object) {
        return implied.contains(object.id());
    }

    /** Takes out the copies that no statement has named, unless a statistics target sets them apart. */
    void removeImplied() {
        for (ObjectId id : implied) {
            Origin origin = draft.origin(id);
            SchemaObject copy = draft.find(id);
            if (origin != null
                    && origin.generatedName()
                    && copy != null
                    && Indexes.parent(copy) != null
                    && !hasTargetInLine(copy)) {
                draft.remove(id);
            }
        }
    }

    /** Whether the index, or the one that it is a copy of, has a statistics target. */
    private boolean hasTargetInLine(SchemaObject copy) {
        return copy instanceof Index index
                && (index.shape().hasStatisticsTargets()
                        || (index.parent() != null
                                && draft.find(ObjectId.of(Kind.INDEX, index.parent())) instanceof Index original
                                && original.shape().hasStatisticsTargets()));
    }

    private static boolean matches(TableMember parent, TableMember own) {
        Index wanted = requireNonNull(Indexes.of(parent));
        Index index = Indexes.of(own);
        if (index == null || (parent instanceof Constraint && !(own instanceof Constraint))) {
            return false;
        }
        IndexShape a = wanted.shape().withoutStatistics();
        IndexShape b = index.shape().withoutStatistics();
        return wanted.unique() == index.unique()
                && a.method().equals(b.method())
                && a.keys().equals(b.keys())
                && a.include().equals(b.include())
                && a.nullsNotDistinct() == b.nullsNotDistinct()
                && Objects.equals(a.predicate(), b.predicate());
    }

    void rename(Renames renames) {
        Renaming.replaceAll(implied, renames::apply);
    }
}
