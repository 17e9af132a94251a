package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Parameters;
import dev.pista.engine.diff.spelling.Answer;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.ViewDdl;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Creates, fills and changes views, without showing anyone more rows than before unasked. */
final class ViewSteps {
    private static final List<String> PROTECTIONS = List.of("security_invoker", "security_barrier");

    private final PlanDraft draft;
    private @Nullable Set<ObjectId> refilled;

    ViewSteps(PlanDraft draft) {
        this.draft = draft;
    }

    /** {@code CREATE} fills a materialized view with the creator's rights, and {@code REFRESH} with the owner's. */
    PendingStep create(View view) {
        ObjectId id = view.id();
        boolean filled = view.materialized() && (view.populated() || refilled().contains(id));
        String owner = draft.access.ownerAfter(id);
        boolean byOwner = filled && owner != null && !owner.equals(draft.inputs.user()) && !isBeyondOwner(view, owner);
        PendingStep create = draft.create(
                new ObjectAction.Create(view.materialized() ? view.withPopulated(filled && !byOwner) : view),
                view,
                Phase.VIEW);
        gateIfWeakened(view, create);
        View before = draft.current.view(view.name());
        Mentions mentions = new Mentions(view.query());
        draft.equivalence.columns().settings(before, view).forEach((column, tuning) -> {
            boolean stays = view.columnSettings().containsKey(column)
                    || view.columnNames().contains(column)
                    || mentions.has(column)
                    || mentions.takesWholeRows();
            if (stays) {
                ViewDdl.columnSettings(view, column, tuning)
                        .forEach(sql -> draft.add(
                                        new ObjectAction.Alter(view, view, sql),
                                        Phase.VIEW,
                                        "Complete " + PlanDraft.describe(view))
                                .after(create)
                                .alongWith(create));
            }
        });
        if (filled) {
            PendingStep fill = !byOwner
                    ? create
                    : draft.add(
                                    new ObjectAction.Refresh(view),
                                    Phase.VIEW_MEMBER,
                                    "Fill " + PlanDraft.describe(view) + " as its owner")
                            .after(create)
                            .alongWith(create)
                            .follows(Fact.usable(id));
            fill.provides(Fact.usable(id));
            draft.references
                    .reach(draft.references.of(view).all(), true)
                    .forEach(read -> fill.follows(Fact.usable(read)).mayNeed(Fact.ready(read)));
        }
        return create;
    }

    /**
     * Whether the owner may not read what the view names, so that someone else has filled it so far, and no row
     * security could make the rows depend on who does.
     */
    private boolean isBeyondOwner(View view, String owner) {
        Uses uses = draft.references.of(view);
        boolean secured = draft.references.reach(uses.all(), false).stream()
                .anyMatch(id -> draft.future.get(id) instanceof Table table
                        && table.rowSecurity().enabled());
        return !secured
                && uses.certain().stream()
                        .filter(id -> id.kind() == Kind.TABLE || id.kind() == Kind.VIEW)
                        .anyMatch(id -> !owner.equals(draft.access.ownerAfter(id))
                                && draft.declared.schema().grantsOn(id).stream()
                                        .noneMatch(grant -> grant.grantee().equals(owner))
                                && !draft.inputs.facts().mayRead(owner, draft.inputs.nameInDatabase(id)));
    }

    /** {@code CREATE OR REPLACE} sets the options too. */
    void alter(View before, View after, Supplier<PendingStep> replace) {
        if (draft.equivalence.code().query(before, after) != Answer.SAME) {
            gateIfWeakened(after, replace.get());
            return;
        }
        draft.equivalence
                .columns()
                .settings(before, after)
                .forEach((column, tuning) -> tune(
                        after,
                        before.column(column, before.columnSettings().getOrDefault(column, Column.Tuning.DEFAULT)),
                        tuning));
        Storage storage = draft.equivalence.effective(before.storage(), after.storage(), !after.materialized());
        for (TableClause clause : StorageClauses.changes(after.name(), before.storage(), storage, draft)) {
            PendingStep step = draft.add(
                            new ObjectAction.AlterView(after, clause),
                            Phase.VIEW,
                            "Change the options of " + PlanDraft.describe(after))
                    .provides(Fact.usable(after.id()));
            if (clause instanceof TableSetting.SetParameters set
                    && !Collections.disjoint(set.names(), lostProtections(after))) {
                step.gatedBy(DropKind.POLICY, after.id());
            }
        }
    }

    private void tune(View view, Column column, Column.Tuning wanted) {
        new TuningSteps(draft)
                .clauses(column, column.withTuning(wanted), false)
                .forEach(clause ->
                        draft.add(new ObjectAction.AlterView(view, clause), Phase.VIEW, TuningSteps.reason(clause)));
    }

    private void gateIfWeakened(View view, PendingStep step) {
        List<String> lost = lostProtections(view);
        if (!lost.isEmpty()) {
            step.gate = new PendingStep.Gate(
                    DropKind.POLICY,
                    view.id(),
                    "ALTER VIEW " + view.name() + " RESET (" + String.join(", ", lost) + ");");
        }
    }

    private List<String> lostProtections(View after) {
        View before = draft.current.view(after.name());
        return PROTECTIONS.stream()
                .filter(option -> before != null && isOn(before, option) && !isOn(after, option))
                .toList();
    }

    private static boolean isOn(View view, String option) {
        String value = view.storage().parameters().get(option);
        return value != null && Parameters.same(Options.of(Map.of(option, value)), Options.of(Map.of(option, "true")));
    }

    /** The materialized views that were populated and are made again, and the views that filling them reads. */
    private Set<ObjectId> refilled() {
        if (refilled == null) {
            refilled = new HashSet<>();
            Deque<ObjectId> open = draft.current.all(View.class).stream()
                    .filter(view -> view.materialized() && view.populated() && draft.changes.rebuilds(view.id()))
                    .map(View::id)
                    .collect(Collectors.toCollection(ArrayDeque::new));
            while (!open.isEmpty()) {
                if (draft.future.get(open.pop()) instanceof View view && refilled.add(view.id())) {
                    open.addAll(draft.references.of(view).certain());
                }
            }
        }
        return refilled;
    }
}
