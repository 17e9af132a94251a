package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that is rewritten online, with its partitions.
 *
 * @param before the tables that are copied, parents first
 * @param after the tables that take their place, parents first
 */
record RewrittenTable(List<Table> before, List<Table> after, Set<Name> names) {
    /** A partition that the plan drops or detaches goes before the copy starts, unless its rows move to other partitions. */
    static RewrittenTable of(Name root, PlanDraft draft) {
        List<Table> before = new ArrayList<>(List.of(requireNonNull(draft.current.table(root))));
        for (int i = 0; i < before.size(); i++) {
            Name parent = before.get(i).name();
            draft.current.children(parent).stream()
                    .filter(child -> draft.repartitions.covers(child.name())
                            || (draft.future.get(child.id()) instanceof Table wanted
                                    && wanted.parents().contains(parent)))
                    .forEach(before::add);
        }
        List<Table> after = Stream.concat(
                        Stream.of(requireNonNull(draft.future.table(root))), draft.future.descendants(root).stream())
                .filter(table -> draft.declared.schema().has(table.id()) || !draft.repartitions.covers(table.name()))
                .toList();
        Set<Name> names = new LinkedHashSet<>();
        Stream.concat(before.stream(), after.stream()).forEach(table -> names.add(table.name()));
        return new RewrittenTable(before, after, names);
    }

    Table oldRoot() {
        return before.get(0);
    }

    Table newRoot() {
        return after.get(0);
    }

    Name name() {
        return oldRoot().name();
    }

    boolean covers(Name table) {
        return names.contains(table);
    }

    /** Whether the new table has it before the swap, or gets it with its name: an index, a key or a check. */
    static boolean isBuiltIn(@Nullable SchemaObject member) {
        return member instanceof Index
                || (member instanceof Constraint constraint && !(constraint.body() instanceof Constraint.ForeignKey));
    }

    /** The ids of the tables with their columns, defaults, identity sequences, indexes, keys and checks. */
    static Set<ObjectId> parts(List<Table> tables, Schema schema) {
        Set<ObjectId> parts = new LinkedHashSet<>();
        for (Table table : tables) {
            parts.add(table.id());
            for (Column column : table.columns()) {
                parts.addAll(List.of(column.id(), column.id().withKind(Kind.DEFAULT)));
                column.notNullId().ifPresent(parts::add);
                if (column.value() instanceof ColumnValue.Identity identity) {
                    parts.add(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
                }
            }
            for (TableMember member : schema.members(table.name())) {
                if (isBuiltIn(member)) {
                    parts.add(member.id());
                    Optional.ofNullable(Indexes.of(member)).ifPresent(index -> parts.add(index.id()));
                }
            }
        }
        return parts;
    }

    OnlineRewrites.Declined declined(String reason) {
        return new OnlineRewrites.Declined(name(), reason);
    }
}
