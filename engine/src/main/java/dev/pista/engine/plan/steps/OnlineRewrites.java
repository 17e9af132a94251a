package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.rewrite.Abandoning;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which tables are rewritten online, and what becomes of unfinished rewrites. Only the lock analysis knows which
 * steps rewrite a table, so the plain plan is made first. It is then made again with a {@link RewriteSteps} for each table.
 */
final class OnlineRewrites {
    /** Thrown while a plan is made, to have it made again with the plain form for one table. */
    static final class Declined extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient Name table;

        /** The reason is a clause that follows {@code cannot be rewritten online:}, and then the way out. */
        Declined(Name table, String reason) {
            super(reason, null, false, false);
            this.table = table;
        }
    }

    private final PlanInputs inputs;
    private final Schema current;
    private final Declarations declared;
    private final Function<Changes, Blueprint> planner;

    /** Why a table keeps its plain steps. */
    private final Map<Name, String> declined = new LinkedHashMap<>();

    private final Set<Name> empty = new HashSet<>();

    OnlineRewrites(PlanInputs inputs, Function<Changes, Blueprint> planner) {
        this.inputs = inputs;
        this.planner = planner;
        current = inputs.alignment().current();
        declared = inputs.alignment().declared();
    }

    /** Whether the clause can make PostgreSQL go through a table's rows in a way that only a copy avoids. */
    static boolean mayRewrite(Action action) {
        return action instanceof ColumnClause.ChangeType
                || action instanceof ColumnClause.AddColumn
                || action instanceof ColumnClause.SetExpression
                || action instanceof TableSetting.SetLogged
                || action instanceof TableSetting.SetTablespace
                || action instanceof TableSetting.SetAccessMethod
                || action instanceof ObjectAction.MoveRows;
    }

    Blueprint plan(Blueprint plain, Changes plainChanges) {
        Set<Name> tables = wanted(plain.plan(), this::askedFor);
        Blueprint blueprint = null;
        while (blueprint == null && !tables.isEmpty()) {
            try {
                blueprint = planner.apply(new Changes(inputs.alignment()).rewriting(tables, plainChanges));
                if (tables.addAll(wanted(blueprint.plan(), this::withinSwap))) {
                    blueprint = null;
                }
            } catch (Declined refusal) {
                tables.remove(refusal.table);
                declined.put(refusal.table, requireNonNull(refusal.getMessage()));
            }
        }
        blueprint = requireNonNullElse(blueprint, plain);
        Plan plan = blueprint.plan();
        List<Diagnostic> warnings = new ArrayList<>(plan.warnings());
        List<Step> steps = new ArrayList<>(
                plan.steps().stream().map(this::explainPlainForm).toList());
        declined.forEach((table, reason) -> warnings.add(refusal(table, reason)));
        int afterFirstExecutes = (int) steps.stream()
                .filter(step -> step.role() == Step.Role.EXECUTE_FIRST)
                .count();
        steps.addAll(afterFirstExecutes, settleUnfinished(blueprint, warnings));
        return blueprint.withPlan(new Plan(
                plan.schemas(),
                plan.searchPath(),
                plan.census(),
                steps,
                skipped(plan, plain.plan(), plainChanges),
                plan.ignored(),
                plan.invalidIndexes(),
                warnings,
                plan.obstacles()));
    }

    /** What the files omit and may not be dropped comes back on the new table, and is still a skipped drop. */
    private static List<SkippedDrop> skipped(Plan plan, Plan plain, Changes plainChanges) {
        Set<ObjectId> listed = plan.skipped().stream().map(SkippedDrop::subject).collect(toSet());
        return Stream.concat(
                        plan.skipped().stream(),
                        plain.skipped().stream()
                                .filter(drop -> !listed.contains(drop.subject())
                                        && plainChanges.is(drop.subject(), Difference.Change.DROP)))
                .toList();
    }

    /** The tables with rows that the picked clauses of a plan go through. */
    private Set<Name> wanted(Plan plan, Function<Step, Stream<Action>> picked) {
        Set<Name> tables = new LinkedHashSet<>();
        if (inputs.facts().isOffline()
                || plan.steps().stream().flatMap(picked).findAny().isEmpty()) {
            return tables;
        }
        for (Step step :
                LockAnalyzer.explain(plan, inputs.snapshot(), inputs.facts()).steps()) {
            Work work = step.impact().heaviestWork();
            picked.apply(step)
                    .filter(action -> work.compareTo(Work.SCAN) > 0
                            || (work == Work.SCAN && !(action instanceof ColumnClause.AddColumn)))
                    .map(OnlineRewrites::tableOf)
                    .forEach(table -> (holdsRows(table) ? tables : empty).add(root(table)));
        }
        tables.removeAll(declined.keySet());
        return tables;
    }

    private boolean holdsRows(Name table) {
        return inputs.facts().holdsRows(inputs.nameInDatabase(ObjectId.of(Kind.TABLE, table)));
    }

    /** A table that must change in the swap of another, as the two ends of a foreign key do, is copied with it. */
    private Stream<Action> withinSwap(Step step) {
        return step.rewrite() == null ? Stream.empty() : rewriting(step);
    }

    /** The step's clauses that may rewrite an existing table, and whose online form is wanted. */
    private Stream<Action> askedFor(Step step) {
        return rewriting(step).filter(action -> inputs.options().has(PlanOptions.Switch.ONLINE) || isMarked(action));
    }

    private Stream<Action> rewriting(Step step) {
        return Stream.ofNullable(step.action())
                .filter(action -> !(action instanceof RewriteAction))
                .<Action>flatMap(action -> action.parts().stream())
                .filter(action -> mayRewrite(action) && current.table(tableOf(action)) != null);
    }

    private boolean isMarked(Action action) {
        Name table = tableOf(action);
        return Stream.of(action.subject(), ObjectId.of(Kind.TABLE, table), ObjectId.of(Kind.TABLE, root(table)))
                .anyMatch(id -> declared.hints(id).contains(Directive.Flag.ONLINE));
    }

    private static Name tableOf(Action action) {
        return action instanceof TableClause clause
                ? clause.table()
                : action.subject().qualifiedName();
    }

    /** A partition is copied with the whole of its table. */
    private Name root(Name name) {
        Table table = current.table(name);
        return table == null || table.partition() == null
                ? name
                : root(table.partition().parent());
    }

    private Step explainPlainForm(Step step) {
        Name table =
                askedFor(step).map(action -> root(tableOf(action))).findFirst().orElse(null);
        String reason =
                inputs.facts().isOffline() ? "only a plan for a database can copy a table" : declined.get(table);
        if (table == null || (reason == null && !empty.contains(table))) {
            return step;
        }
        return step.withoutOnlineEdit()
                .withCaution(new Caution(
                        Caution.Type.NO_ONLINE_FORM,
                        reason == null
                                ? "The table is empty, so it is changed in place."
                                : "No online form: " + reason + "."));
    }

    /** Under {@code --online} an apply stops before the blocking step. Nothing would stop it for a directive alone. */
    private Diagnostic refusal(Name table, String reason) {
        String message = "table " + table + " cannot be rewritten online: " + reason;
        Position position = declared.position(ObjectId.of(Kind.TABLE, table));
        if (!inputs.options().has(PlanOptions.Switch.ONLINE)) {
            throw new PistaException(List.of(
                    Diagnostic.error(message + ". To block its clients instead, remove -- pista:online", position)));
        }
        return Diagnostic.warning(message, position);
    }

    /** The steps that abandon the rewrites which this plan does not resume. */
    private List<Step> settleUnfinished(Blueprint blueprint, List<Diagnostic> warnings) {
        Set<String> resumed = blueprint.plan().rewrites().stream()
                .flatMap(rewrite -> rewrite.copies().stream())
                .filter(Rewrite.Copy::resumed)
                .map(Rewrite.Copy::schema)
                .collect(toSet());
        List<Step> steps = new ArrayList<>();
        for (UnfinishedRewrite rewrite :
                inputs.snapshot().unfinishedRewrites(inputs.options().scope().schemas())) {
            String fate;
            if (resumed.contains(rewrite.schema())) {
                fate = "this plan goes on with it";
            } else if (rewrite.table() != null && isLeftAlone(rewrite.table(), blueprint)) {
                fate = "this plan leaves it as it is";
            } else {
                fate = "this plan abandons it";
                steps.add(Abandoning.step(rewrite));
            }
            warnings.add(Diagnostic.warning(rewrite.message() + "; " + fate, null));
        }
        return steps;
    }

    /** Whether the plan is not about the table, or only lacks the consent to go on with its change. */
    private boolean isLeftAlone(Name inDatabase, Blueprint blueprint) {
        Name table = inputs.alignment().renames().apply(Kind.TABLE, inDatabase);
        Predicate<Difference> ofTable = change -> change.id().kind() == Kind.COLUMN
                ? change.id().parentName().equals(table)
                : change.id().equals(ObjectId.of(Kind.TABLE, table));
        if (blueprint.carriedOut().stream().anyMatch(ofTable)) {
            return false;
        }
        return declared.schema().table(table) == null
                || inputs.alignment().differences().stream().anyMatch(ofTable.and(change -> change.after() != null));
    }
}
