package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import java.util.List;

/**
 * What one statement did to a relation that it locked.
 *
 * @param names before the statement and, if it renames the relation, after it
 * @param table whether it is a table or materialized view, rather than a view, index or sequence
 * @param existed whether it was there before the first statement
 * @param ancestors its parents and theirs, nearest first
 */
record Measurement(List<Name> names, boolean table, boolean existed, List<Name> ancestors, LockMode lock, Work work) {
    Name name() {
        return names.get(0);
    }
}
