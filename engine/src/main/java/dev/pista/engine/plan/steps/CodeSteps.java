package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.CodeEquivalence;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Firing;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.DefinitionDdl;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.MemberDdl;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The objects that hold no data of their own: views, routines, triggers, rules, policies, statistics and the rarer kinds. */
final class CodeSteps {
    private final PlanDraft draft;
    private final RenameSteps renames;
    private final ViewSteps views;

    CodeSteps(PlanDraft draft, RenameSteps renames) {
        this.draft = draft;
        this.renames = renames;
        views = new ViewSteps(draft);
    }

    void write(Difference change) {
        if (change.drops()) {
            drop(change.before(SchemaObject.class), change.creates());
        }
        if (change.creates()) {
            create(change.object());
        } else if (change.after() != null) {
            alter(change.before(SchemaObject.class), change.object());
        }
    }

    private void drop(SchemaObject object, boolean comesBack) {
        ObjectId id = object.id();
        Phase phase = id.kind() == Kind.EVENT_TRIGGER
                ? Phase.DROP_EVENT_TRIGGER
                : object instanceof View
                        ? Phase.DROP_VIEW
                        : object instanceof TableMember ? Phase.DROP_MEMBER : Phase.DROP;
        PendingStep step = renames.drop(object, ObjectAction.Drop::new, phase);
        if (object instanceof View view) {
            draft.current
                    .members(view.name())
                    .forEach(member -> step.provides(Fact.released(member.id())).provides(Fact.free(member.id())));
            if (view.materialized() && !comesBack) {
                step.caution(Caution.Type.DISCARDS_DATA, "Discards the stored rows of " + view.name() + ".");
            }
        } else if (id.kind() == Kind.ROUTINE && !comesBack && draft.mayDrop(object)) {
            step.provides(Fact.about(Fact.Type.OVERLOADS, id.qualifiedName()));
        } else if (id.kind() == Kind.CAST) {
            step.follows(new Fact(Fact.Type.READ, id));
        }
    }

    private void create(SchemaObject object) {
        ObjectId id = object.id();
        if (!draft.declared.schema().has(id)
                && draft.inputs.dependencies().needs(id).stream()
                        .anyMatch(draft.inputs.alignment().renames().objects()::containsValue)) {
            draft.refuse(
                    id,
                    "cannot rebuild " + PlanDraft.describe(object)
                            + ", which the files do not declare, in a plan that renames what it uses; apply the rename first");
        }
        PendingStep step = object instanceof View view
                ? views.create(view)
                : draft.create(new ObjectAction.Create(object), object, phase(object));
        if (object instanceof Definition definition) {
            List<String> statements = DefinitionDdl.create(definition);
            inSequence(definition, definition, statements.subList(1, statements.size()), step);
        } else if (object instanceof Statistics statistics && statistics.target() != null) {
            inSequence(statistics, statistics, List.of(MemberDdl.statisticsTarget(statistics)), step);
        } else if (object instanceof Routine routine) {
            warnOfAmbiguousCalls(routine, step);
        } else if (object instanceof Trigger trigger) {
            draft.future
                    .descendants(trigger.table())
                    .forEach(partition ->
                            step.follows(Fact.free(ObjectId.member(Kind.TRIGGER, partition.name(), trigger.name()))));
        }
        setFiring(object, Firing.ENABLED, step);
    }

    /** A call that leaves out the parameters with defaults can fit an old overload as well as the new routine. */
    private void warnOfAmbiguousCalls(Routine routine, PendingStep create) {
        for (ObjectId id : draft.references.named(routine.name())) {
            if (!id.equals(routine.id())
                    && draft.current.has(id)
                    && draft.future.get(id) instanceof Routine old
                    && routine.sharesCallsWith(old)) {
                create.caution(
                        Caution.Type.SIDE_EFFECT,
                        "The database keeps " + PlanDraft.describe(old)
                                + ", so a call that fits both will fail as ambiguous."
                                + (draft.declared.schema().has(id)
                                        ? ""
                                        : " To drop it, use --manage-routine --allow-drop=routine."));
            }
        }
    }

    private void alter(SchemaObject before, SchemaObject after) {
        CodeEquivalence code = draft.equivalence.code();
        if (after instanceof View view) {
            views.alter((View) before, view, () -> replace(view));
        } else if (after instanceof Trigger trigger) {
            boolean same = code.sameDefinition((Trigger) before, trigger);
            setFiring(trigger, same ? ((Trigger) before).firing() : Firing.ENABLED, same ? null : replace(trigger));
        } else if (after instanceof Rule rule) {
            setFiring(rule, ((Rule) before).firing(), code.sameDefinition((Rule) before, rule) ? null : replace(rule));
        } else if (after instanceof Policy policy) {
            alterPolicy((Policy) before, policy);
        } else if (after instanceof Statistics statistics) {
            inSequence(before, after, List.of(MemberDdl.statisticsTarget(statistics)), null);
        } else if (after instanceof Definition definition) {
            inSequence(before, after, DefinitionDdl.alter((Definition) before, definition), null)
                    .forEach(step -> step.redefines(after.id()));
        } else {
            replace(after);
        }
    }

    private PendingStep replace(SchemaObject object) {
        PendingStep step = draft.add(
                        new ObjectAction.Replace(object), phase(object), "Replace " + PlanDraft.describe(object))
                .redefines(object.id())
                .uses(draft.references.of(object));
        if (object instanceof Routine routine
                && draft.current.get(object.id()) instanceof Routine old
                && !old.calls().equals(routine.calls())) {
            warnOfAmbiguousCalls(routine, step);
        }
        return step;
    }

    private void alterPolicy(Policy before, Policy after) {
        CodeEquivalence code = draft.equivalence.code();
        Expression using =
                code.sameFilter(after.id(), after.table(), before.using(), after.using()) ? null : after.using();
        Expression withCheck = code.sameFilter(after.id(), after.table(), before.withCheck(), after.withCheck())
                ? null
                : after.withCheck();
        String sql = "ALTER " + Designations.of(after)
                + MemberDdl.policyClauses(
                        before.roles().equals(after.roles()) ? List.of() : after.roles(), using, withCheck)
                + ";";
        PendingStep step = draft.add(
                        new ObjectAction.Alter(before, after, sql), Phase.MEMBER, "Change " + PlanDraft.describe(after))
                .uses(draft.references.of(after));
        // A clause that stays keeps what it depends on.
        if ((using != null || before.using() == null) && (withCheck != null || before.withCheck() == null)) {
            step.redefines(after.id());
        }
    }

    private List<PendingStep> inSequence(
            SchemaObject before, SchemaObject after, List<String> statements, @Nullable PendingStep first) {
        List<PendingStep> steps = new ArrayList<>();
        for (String sql : statements) {
            steps.add(draft.add(
                            new ObjectAction.Alter(before, after, sql),
                            phase(after),
                            (first == null ? "Change " : "Complete ") + PlanDraft.describe(after))
                    .after(steps.isEmpty() ? first : steps.get(steps.size() - 1))
                    .uses(draft.references.of(after))
                    .provides(Fact.ready(after.id()))
                    .inUnit(after.id()));
        }
        if (first != null && first.unit == null && !steps.isEmpty()) {
            first.inUnit(after.id());
        }
        return steps;
    }

    /** In one transaction with the definition, so that a disabled trigger never fires. */
    private void setFiring(SchemaObject object, Firing now, @Nullable PendingStep definition) {
        Firing wanted = object instanceof Trigger trigger
                ? trigger.firing()
                : object instanceof Rule rule ? rule.firing() : now;
        if (wanted != now) {
            PendingStep step = draft.add(
                            new TableSetting.SetFiring(object.id(), wanted),
                            phase(object),
                            "Set when " + PlanDraft.describe(object) + " fires")
                    .after(definition);
            if (definition != null && definition.unit == null) {
                definition.inUnit(object.id());
                step.inUnit(object.id());
            }
        }
    }

    private Phase phase(SchemaObject object) {
        if (object instanceof TableMember member) {
            return draft.future.view(member.table()) != null ? Phase.VIEW_MEMBER : Phase.MEMBER;
        }
        return object instanceof View
                ? Phase.VIEW
                : object.id().kind() == Kind.EVENT_TRIGGER ? Phase.LAST : Phase.ROUTINE;
    }
}
