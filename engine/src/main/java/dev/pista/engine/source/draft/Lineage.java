package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.List;
import java.util.stream.Stream;

/** Gives a declared table a parent, or takes one away. */
public final class Lineage {
    private Lineage() {}

    public static void attach(SchemaDraft draft, Name child, Table.Partition partition, Mark mark) {
        Table parent = draft.tables().require(partition.parent());
        Table table = draft.tables().require(child);
        if (!parent.isPartitioned()) {
            throw new Mistake("table " + parent.name() + " is not partitioned");
        } else if (!table.parents().isEmpty()) {
            throw new Mistake("table " + child + " is already a child of "
                    + table.parents().get(0));
        }
        requireFit(draft, table, parent);
        List<Column> columns = table.columns().stream()
                .map(column -> Columns.withoutIdentity(column.placed(child, false)))
                .toList();
        draft.replace(table.withParents(partition, List.of()).withColumns(columns));
        draft.tables().link(parent.name(), child);
        draft.mention(table.id(), Mention.Aspect.DEFINITION);
        draft.partitionIndexes().copyAll(parent.name(), child, mark);
    }

    public static void inherit(SchemaDraft draft, Name child, Name parent) {
        Table table = draft.tables().require(child);
        if (!draft.outside().holds(parent)) {
            requireFit(draft, table, draft.tables().require(parent));
        }
        if (!table.inherits().contains(parent)) {
            draft.replace(table.withParents(
                    null,
                    Stream.concat(table.inherits().stream(), Stream.of(parent)).toList()));
            draft.tables().link(parent, child);
        }
    }

    /** The child keeps the columns and checks that it had from the parent, as its own. */
    public static void leave(SchemaDraft draft, Name child, Name parent, Mark mark) {
        Table table = draft.tables().require(child);
        if (!table.parents().contains(parent)) {
            throw new Mistake("table " + child + " is not a child of " + parent);
        }
        if (table.partition() != null) {
            throw new Mistake("declare " + child + " as a table of its own instead of detaching it");
        }
        List<TableMember> hadMembers = draft.tables().withInherited(child);
        List<Name> kept =
                table.inherits().stream().filter(other -> !other.equals(parent)).toList();
        List<Column> columns = table.columns().stream()
                .map(column -> kept.stream().anyMatch(other -> has(draft, other, column))
                        ? column
                        : column.placed(child, true))
                .toList();
        draft.replace(table.withParents(null, kept).withColumns(columns));
        draft.tables().unlink(parent, child);
        hadMembers.removeAll(draft.tables().withInherited(child));
        for (TableMember check : hadMembers) {
            TableMember own = Indexes.placed(check, child, check.id().name(), null);
            if (draft.find(own.id()) == null) {
                draft.add(own, mark, false);
            }
        }
    }

    private static boolean has(SchemaDraft draft, Name table, Column column) {
        return draft.origin(ObjectId.member(Kind.COLUMN, table, column.name())) != null;
    }

    private static void requireFit(SchemaDraft draft, Table child, Table parent) {
        if (child.name().equals(parent.name())
                || draft.tables().ancestors(parent.name()).contains(child.name())) {
            throw new Mistake("table " + child.name() + " would descend from itself");
        }
        draft.tables().requireShallow(parent.name(), child.name());
        parent.columns().forEach(column -> draft.tables().column(child.name(), column.name()));
    }
}
