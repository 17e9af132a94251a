package dev.pista.engine.workflow.review;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.sync.DifferenceTexts;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A plan with all that a review shows of it. It asks no server once it is made, and any thread may read it. */
public final class PlanReview {
    private final Snapshot snapshot;
    private final Blueprint blueprint;
    private final DeclaredChanges changes;
    private final @Nullable PartialPlan partial;
    private final List<Risk> risks;
    private final List<Item> items;
    private final List<Item> itemsByStep;
    private final List<TableSummary> tables;

    /** Takes time in proportion to the whole schema, so it waits until it is asked for. */
    private @Nullable DifferenceTexts definitions;

    /** An object's DDL as a dump prints it; empty where it does not exist. What is only spelled differently reads the same. */
    public record BeforeAndAfter(String before, String after) {}

    private PlanReview(Snapshot snapshot, Blueprint blueprint, DeclaredChanges changes, @Nullable PartialPlan partial) {
        this.snapshot = snapshot;
        this.blueprint = blueprint;
        this.changes = changes;
        this.partial = partial;
        risks = plan().steps().stream().map(Risk::of).toList();
        items = new Items(blueprint, changes, risks).all();
        Item[] byStep = new Item[risks.size()];
        items.forEach(item -> item.steps().forEach(step -> byStep[step] = item));
        itemsByStep = List.of(byStep);
        tables = new TableSummaries(snapshot, blueprint.alignment(), changes).of(plan(), items);
    }

    /** Of a plan that was made from the snapshot under the options. Call it while the plan's session is still open. */
    public static PlanReview of(Snapshot snapshot, Blueprint blueprint, PlanOptions options) {
        return new PlanReview(snapshot, blueprint, new DeclaredChanges(snapshot, blueprint.alignment(), options), null);
    }

    /** Plans the declarations without the asked changes and what depends on them. */
    public static PlanReview of(
            PlanningSession session, Declarations declared, PlanOptions options, Set<Change> leftOut) {
        if (leftOut.isEmpty()) {
            Blueprint blueprint = session.blueprint(declared, options);
            return of(session.snapshot(), blueprint, options);
        }
        PartialPlan partial = PartialPlan.of(session, declared, options, leftOut);
        Blueprint blueprint = session.blueprint(partial.declarations(), options);
        DeclaredChanges planned = new DeclaredChanges(session.snapshot(), blueprint.alignment(), options);
        partial.requireOnlyKept(planned);
        return new PlanReview(session.snapshot(), blueprint, planned, partial);
    }

    /** The same steps with other locks or cautions, as when all of them run as one transaction. */
    @SuppressWarnings("ReferenceEquality") // Only a short cut.
    public PlanReview showing(Plan other) {
        return other == plan() ? this : new PlanReview(snapshot, blueprint.withPlan(other), changes, partial);
    }

    public Plan plan() {
        return blueprint.plan();
    }

    public Blueprint blueprint() {
        return blueprint;
    }

    public Risk risk(int step) {
        return risks.get(step);
    }

    /** In the order of their first steps. Each step is in just one. */
    public List<Item> items() {
        return items;
    }

    public Item itemOf(int step) {
        return itemsByStep.get(step);
    }

    /** Each table and view that the plan changes or locks, riskiest first. Types and routines are only in the items. */
    public List<TableSummary> tables() {
        return tables;
    }

    /** All that could be in the plan, whether or not it is left out. */
    public DeclaredChanges changes() {
        return partial == null ? changes : partial.all();
    }

    public List<LeftOut> leftOut() {
        return partial == null ? List.of() : partial.leftOut();
    }

    /** Whether the item's object is in the database already. */
    public boolean exists(Item item) {
        return item.object() != null && blueprint.alignment().current().has(item.object());
    }

    /** The table, view or domain in whose definition the object is printed, or else the object itself. */
    public ObjectId holder(ObjectId object) {
        return changes.deltas.holder(object);
    }

    /** Any object alone, or a table or view with all that hangs on it. They differ only in what the plan carries out. */
    public synchronized BeforeAndAfter definitions(ObjectId object) {
        if (definitions == null) {
            Set<Change> planned =
                    items.stream().flatMap(item -> item.changes().stream()).collect(toSet());
            definitions =
                    new DifferenceTexts(changes.shown.only(delta -> planned.contains(new Change.OfObject(delta.id()))));
        }
        String before = definitions.of(object, false);
        String after = definitions.of(object, true);
        // What the files do not manage can still be in the way, and then comes back as it was.
        boolean stays = after.isEmpty() && blueprint.alignment().future().has(object);
        return new BeforeAndAfter(Secrets.hideInSql(before), Secrets.hideInSql(stays ? before : after));
    }
}
