package dev.pista.engine.plan.steps;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import java.util.List;

/**
 * A table that PostgreSQL cannot give its declared partition key, so that it is made again together with its partitions.
 *
 * @param before the table and then the partitions and children whose rows move, parents first
 * @param after the table and then the partitions that are made with it, parents first
 * @param joining the existing tables that become partitions below it, and keep their rows
 */
record Repartition(List<Table> before, List<Table> after, List<Table> joining) {
    Table oldRoot() {
        return before.get(0);
    }

    Table newRoot() {
        return after.get(0);
    }

    /** All its steps share one transaction under this id. */
    ObjectId unit() {
        return oldRoot().id();
    }

    /** Where an old table waits until its rows have moved. It keeps its name, and frees those of its indexes. */
    Name aside(Name relation) {
        Name helper = PlanDraft.temporary(
                Name.bare(relation.schema() + "_" + oldRoot().name().name()), "old");
        return new Name(helper.name(), relation.name());
    }
}
