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
        // A new column that is only searched for nulls or checked gains nothing from a copy.
        boolean onlyScans =
                action instanceof ColumnClause.AddColumn && step.impact().heaviestWork() == Work.SCAN;
        Step advised = blocksWhileReading && !onlyScans ? step : step.withoutOnlineEdit();
        boolean told = advised.onlineEdit() != null
                || advised.cautions().stream()
                        .anyMatch(caution -> caution.type() == Caution.Type.NO_ONLINE_FORM
                                || caution.type() == Caution.Type.HAS_ONLINE_FORM);
        return !blocksWhileReading || told
                ? advised
                : advised.withCaution(new Caution(Caution.Type.NO_ONLINE_FORM, "No online form. " + wayRound(action)));
    }

    private static String wayRound(Action action) {

        if (action instanceof ColumnClause.AddColumn) {
            return "Give the column a default or a -- pista:backfill, or add it as nullable and set NOT NULL in a later apply.";
        }
        if (action instanceof TableSetting.AttachPartition || action instanceof ObjectAction.CreateTable) {
            return "No check can prove a hash bound, or that of a key with its own collation or operator class. Otherwise, first give the table the indexes and constraints of its parent, in an earlier apply.";
        }
        if (action instanceof TableSetting.DetachPartition) {
            return "PostgreSQL searches the tables that reference the parent. Drop their foreign keys in an earlier apply, and add them again in a later one.";
        }
        if (action instanceof ObjectAction.AlterView) {
            return "Create the materialized view under another name, and swap the two by renaming.";
        }
        if (action instanceof TypeAction || action.subject().kind() == Kind.DOMAIN_CONSTRAINT) {
            return "Put the rule in a CHECK on each table instead, where it can be validated while writes go on.";
        }
        return "Run it on its own at a quiet time, under a lock timeout.";
    }
}
