package dev.pista.engine.workflow.dump;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.IndexShape;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which of the partitions' copies of indexes and keys need no statement, since the parent's brings them. */
final class PartitionCopies {
    private PartitionCopies() {}

    /** Leaves out the ordinary copies of keys, and if asked those of indexes. */
    static Contents withoutOrdinary(Contents contents, boolean ofIndexesToo) {
        return without(
                contents, copy -> (ofIndexesToo || copy instanceof Constraint) && isOrdinary(copy, contents.schema()));
    }

    /**
     * For loading in order, a parent's index either comes first and makes all its copies, or comes last and finds them
     * all. So this leaves out a copy only if all the others of the same index can go too.
     */
    static Contents withoutOrdinaryFamilies(Contents contents) {
        Schema schema = contents.schema();
        Map<ObjectId, Boolean> ordinaryRoots = new HashMap<>();
        for (SchemaObject object : schema.objects()) {
            if (Indexes.parent(object) != null) {
                ordinaryRoots.merge(
                        root(object, schema).id(), isOrdinary((TableMember) object, schema), Boolean::logicalAnd);
            }
        }
        return without(
                contents, copy -> ordinaryRoots.getOrDefault(root(copy, schema).id(), false));
    }

    /** The index or key that this one is a copy of. */
    static @Nullable SchemaObject original(SchemaObject copy, Schema schema) {
        Name parent = Indexes.parent(copy);
        Table table = parent == null ? null : schema.table(((TableMember) copy).table());
        if (parent == null || table == null || table.partition() == null) {
            return null;
        }
        SchemaObject index = schema.get(ObjectId.of(Kind.INDEX, parent));
        return index != null
                ? index
                : schema.get(ObjectId.member(Kind.CONSTRAINT, table.partition().parent(), parent.name()));
    }

    private static SchemaObject root(SchemaObject object, Schema schema) {
        SchemaObject original = original(object, schema);
        return original == null ? object : root(original, schema);
    }

    private static Contents without(Contents contents, Predicate<TableMember> unneeded) {
        Set<ObjectId> shown = new HashSet<>(contents.shown());
        for (SchemaObject object : contents.schema().objects()) {
            if (Indexes.parent(object) != null && unneeded.test((TableMember) object)) {
                shown.remove(object.id());
            }
        }
        return contents.showing(shown);
    }

    /** Whether the copy is just what PostgreSQL would make, and nothing else in the dump names it. */
    private static boolean isOrdinary(TableMember copy, Schema schema) {
        SchemaObject original = original(copy, schema);
        if (original == null || original.getClass() != copy.getClass()) {
            return false;
        }
        IndexShape shape = requireNonNull(Indexes.of(copy)).shape();
        IndexShape originalShape = requireNonNull(Indexes.of(original)).shape();
        return copy.id().name().equals(Indexes.generatedName(original, copy.table(), name -> false))
                && !shape.hasStatisticsTargets()
                && !originalShape.hasStatisticsTargets()
                && shape.parameters().equals(originalShape.parameters())
                && Objects.equals(shape.tablespace(), originalShape.tablespace())
                && MemberStatements.annotated(copy).stream().noneMatch(schema.comments()::containsKey)
                && new MemberStatements(schema).indexRoles(copy).isEmpty();
    }
}
