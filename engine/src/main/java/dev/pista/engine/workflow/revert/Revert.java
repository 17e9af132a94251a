package dev.pista.engine.workflow.revert;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.plan.steps.Losses;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Table;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Takes one recorded run back, however far it got. It declares the database as it is now, but for the objects that the
 * run has changed, and the planner does the rest. So it can be planned any number of times, and is empty once it is done.
 */
public final class Revert {
    private static final int FIRST_VERSION = 3;
    private static final int MOST_NAMES = 5;

    private final RecordedRun run;

    Revert(RecordedRun run) {
        this.run = run;
    }

    /** Why the run cannot be reverted, in a sentence for the user, if its record shows that. */
    public static Optional<String> obstacle(ApplyRecord record) {
        if (record.status() == ApplyRecord.Status.RUNNING) {
            return Optional.of("This run is still going on.");
        } else if (statements(record).stream().noneMatch(RecordedRun.Statement::mayHaveRun)) {
            return Optional.of("No step of this run took effect, so there is nothing to revert.");
        } else if (record.version() < FIRST_VERSION) {
            return Optional.of(
                    "An earlier version recorded this run, without the definitions that its objects had before it.");
        }
        return record.hasBaseline()
                ? Optional.empty()
                : Optional.of("History holds no definitions for this run, as when it had only execute statements.");
    }

    /** Reads the record's file. It fails if there is an {@link #obstacle}. */
    public static Revert of(ApplyRecord record) {
        obstacle(record).ifPresent(reason -> {
            throw new PistaException(reason);
        });
        History.RunDefinitions definitions = History.definitions(record);
        return new Revert(new RecordedRun(definitions.before(), definitions.after(), statements(record)));
    }

    /** Whether the run went to the same host, port and database, through the same tunnel and under whatever role. */
    public static boolean ranOn(ApplyRecord record, Target target) {
        Target same = target.with(Keyword.DBNAME, target.database()).with(Keyword.USER, record.role());
        return same.describe().equals(record.target())
                && target.value(Keyword.SSH).orElse("").equals(record.tunnel());
    }

    /**
     * The options to plan it with. Every drop is allowed, since the declarations omit only what the run has created.
     *
     * @param asked only its ways to avoid locks count, and its leave to round values
     */
    public PlanOptions options(PlanOptions asked) {
        Set<DropKind> drops = EnumSet.allOf(DropKind.class);
        if (!asked.allowedDrops().contains(DropKind.PRECISION)) {
            // Values that were written since the run may need the wider type.
            drops.remove(DropKind.PRECISION);
        }
        Set<PlanOptions.Switch> switches = EnumSet.of(
                PlanOptions.Switch.ONLINE,
                PlanOptions.Switch.FORCE_INDEX_CONCURRENTLY,
                PlanOptions.Switch.DISABLE_INDEX_CONCURRENTLY,
                PlanOptions.Switch.NOT_NULL_VIA_CHECK);
        switches.retainAll(asked.switches());
        return new PlanOptions(
                Scope.of(run.schemas(), EnumSet.allOf(Scope.Managed.class)), drops, asked.allowedObjects(), switches);
    }

    /** For the database as the session sees it now. The session has the scope of {@link #options}. */
    public Declarations declarations(PlanningSession session) {
        return new Restoration(run, session.snapshot()).declarations();
    }

    /** The plan to review, with its marks. The options come from {@link #options}. */
    public Plan plan(PlanningSession session, PlanOptions options) {
        Restoration restoration = new Restoration(run, session.snapshot());
        return marked(session.plan(restoration.declarations(), options), restoration);
    }

    /** Marks a plan that the session has made from {@link #declarations}, or from a part of them. */
    public Plan mark(Plan plan, PlanningSession session) {
        return marked(plan, new Restoration(run, session.snapshot()));
    }

    private Plan marked(Plan plan, Restoration restoration) {
        Schema now = restoration.now();
        Losses losses = new Losses(plan, run.before(), run::convertedLossily);
        List<Step> steps = new ArrayList<>();
        Map<ObjectId, Integer> lastOn = new HashMap<>();
        for (Step step : plan.steps()) {
            ObjectId subject = requireNonNull(step.subject());
            if (!(step.action() instanceof ObjectAction.Rename)) {
                lastOn.put(subject, steps.size());
            }
            // What is there now, and is only rebuilt, keeps its data.
            boolean creates = step.action() instanceof ObjectAction.Create
                    || step.action() instanceof ObjectAction.CreateTable
                    || step.action() instanceof ColumnClause.AddColumn;
            boolean rebuilds = creates && (now.has(subject) || !run.before().has(subject));
            steps.add(rebuilds ? step.withoutSource() : withPlace(losses.note(step.withoutSource()), now));
        }
        List<String> changed = new ArrayList<>();
        for (ObjectId id : restoration.changedSince()) {
            Integer own = lastOn.get(id);
            ObjectId root = Footprint.root(id, now);
            Integer index =
                    own != null || now.backer(id).isEmpty() ? own : lastOn.get(now.relationId(root.qualifiedName()));
            if (index != null && (own != null || steps.get(index).action() instanceof ObjectAction.Drop)) {
                changed.add(id.toString());
                String change = now.backer(id).isEmpty()
                        ? " has been dropped since the run. This step creates it again."
                        : " has changed since the run. This step discards that change too.";
                steps.set(
                        index,
                        steps.get(index).withCaution(new Caution(Caution.Type.CHANGED_SINCE, "The " + id + change)));
            }
        }
        List<Diagnostic> warnings = new ArrayList<>(plan.warnings());
        if (!changed.isEmpty()) {
            warnings.add(Diagnostic.warning(
                    "this revert also undoes later changes to " + Words.list(changed, MOST_NAMES), null));
        }
        return plan.withSteps(steps).withWarnings(warnings);
    }

    /** PostgreSQL adds a column only at the end of its table. */
    private Step withPlace(Step step, Schema now) {
        if (step.action() instanceof ColumnClause.AddColumn add && stoodBeforeOneThatStayed(add.column(), now)) {
            return step.withCaution(new Caution(
                    Caution.Type.SIDE_EFFECT,
                    add.column().id().label() + " comes back at the end of its table, not in its old place."));
        }
        return step;
    }

    private boolean stoodBeforeOneThatStayed(Column column, Schema now) {
        Table table = run.before().table(column.table());
        return table != null
                && table.columns().stream()
                        .dropWhile(other -> !other.name().equals(column.name()))
                        .anyMatch(later -> now.has(later.id()));
    }

    private static List<RecordedRun.Statement> statements(ApplyRecord record) {
        return record.steps().stream()
                .map(step -> new RecordedRun.Statement(step.sql(), step.result().status()))
                .toList();
    }
}
