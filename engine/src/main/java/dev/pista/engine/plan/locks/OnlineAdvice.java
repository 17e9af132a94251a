package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.Kind;

/** A step that reads rows under a blocking lock either offers its low-lock form or says that it has none. */
final class OnlineAdvice {
    private OnlineAdvice() {}

    static Step advise(Step step, Action action) {
        boolean blocksWhileReading = step.impact().effects().stream()
                .anyMatch(effect -> effect.work() != Work.NONE && effect.lock().blocksWrites());
        if (!blocksWhileReading) {
            return step.withoutOnlineEdit();
        }
        return step.onlineEdit() != null
                        || step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.NO_ONLINE_FORM)
                ? step
                : step.withCaution(new Caution(Caution.Type.NO_ONLINE_FORM, "No online form. " + wayRound(action)));
    }

    private static String wayRound(Action action) {
        if (action instanceof ColumnClause.ChangeType || action instanceof ColumnClause.SetExpression) {
            return "Add a new column, keep it in step with a trigger, fill it in batches, then swap the two by renaming.";
        }
        if (action instanceof ColumnClause.AddColumn) {
            return "Add the column plain and nullable, set its default in a second change, fill old rows in batches, then tighten it.";
        }
        if (action instanceof TableSetting.AttachPartition || action instanceof ObjectAction.CreateTable) {
            return "No check can prove a hash bound, or that of a key with its own collation or operator class. Otherwise, first give the table the indexes and constraints of its parent, in an earlier apply.";
        }
        if (action instanceof TableSetting.DetachPartition) {
            return "PostgreSQL searches the tables that reference the parent. Drop their foreign keys in an earlier apply, and add them again in a later one.";
        }
        if (action instanceof TableSetting || action instanceof ObjectAction.AlterView) {
            return "Copy the rows to a new table, by logical replication or pg_repack, and swap the two.";
        }
        if (action instanceof TypeAction || action.subject().kind() == Kind.DOMAIN_CONSTRAINT) {
            return "Put the rule in a CHECK on each table instead, where it can be validated while writes go on.";
        }
        return "Run it on its own at a quiet time, under a lock timeout.";
    }
}
