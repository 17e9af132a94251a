package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Departures;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import java.util.List;

/**
 * Has steps wait until a repartitioned table has its rows. Triggers, rules and publications must not see them arrive, and
 * indexes are built faster afterwards.
 */
record RowsFirst(PlanDraft draft, Repartition repartition, Fact filled) {
    void order(List<PendingStep> steps) {
        List<Name> ancestors =
                Departures.ancestors(draft.future, repartition.newRoot().name());
        for (PendingStep step : steps) {

            Action action = step.action;
            SchemaObject made = action instanceof ObjectAction.Create create
                    ? create.object()
                    : action instanceof ObjectAction.Alter alter ? alter.after() : null;
            if (action instanceof IndexAction.CreateIndex create
                    && isMoved(create.index().table())) {
                step.mayNeed(filled);
            } else if (action instanceof ConstraintClause.AddConstraint add) {
                Constraint constraint = add.constraint();
                if (isMoved(constraint.table()) && constraint.valid()) {
                    step.mayNeed(filled);
                } else if (isMoved(constraint.table())
                        || (constraint.body() instanceof Constraint.ForeignKey key && isMoved(key.target()))) {
                    step.needs(filled);
                }
            } else if ((made instanceof TableMember member && isMoved(member.table()))
                    || (made instanceof Trigger trigger && ancestors.contains(trigger.table()))
                    || (action instanceof TableSetting.EnableRowSecurity enable && isMoved(enable.table()))
                    || (made instanceof Publication publication
                            && step.phase == Phase.PUBLICATION
                            && draft.repartitions.isListedBy(publication, repartition))) {
                step.needs(filled);
            } else if (made instanceof View view && view.materialized() && reads(view)) {
                step.follows(filled);
            }
        }
    }

    private boolean isMoved(Name table) {
        return draft.repartitions.isPartOf(table, repartition);
    }

    private boolean reads(View view) {
        return draft.references.reach(draft.references.of(view).all(), false).stream()
                .anyMatch(id -> id.kind() == Kind.TABLE && isMoved(id.qualifiedName()));
    }
}
