package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.schema.mapping.RenamedObjects;
import dev.pista.engine.text.TextEdit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A materialized view that a swap makes again cannot be filled under the swap's locks. It is built beforehand on the
 * copy, in the private schema, together with the views between the two. The swap then only moves them to their places.
 */
final class PrebuiltViews {
    private final PlanDraft draft;
    private final List<RewriteSteps> swaps;
    private final RewrittenTable table;
    private final String schema;

    /** Where each relation is until the swap. */
    private final Map<ObjectId, Name> places = new LinkedHashMap<>();

    private final Set<ObjectId> views = new HashSet<>();
    private final List<PendingStep> builds = new ArrayList<>();
    private final List<PendingStep> revokes = new ArrayList<>();
    private final List<PendingStep> swap = new ArrayList<>();

    /** The block is the swap of these tables. */
    PrebuiltViews(PlanDraft draft, List<RewriteSteps> swaps, List<PendingStep> block) {
        this.draft = draft;
        this.swaps = swaps;
        table = swaps.get(0).table();
        schema = swaps.get(0).shadow().helpers().schema();
        swaps.forEach(each -> each.table()
                .after()
                .forEach(copy -> places.put(
                        copy.id(),
                        new Name(each.shadow().helpers().schema(), copy.name().name()))));
        block.stream()
                .filter(PrebuiltViews::fills)
                .forEach(step -> add(step.action.subject(), step.action.subject(), block));
        block.forEach(this::divide);
        builds.addAll(revokes);
    }

    static boolean buildsIndexOfView(PendingStep step, PlanDraft draft) {
        return step.action instanceof IndexAction.CreateIndex create
                && draft.future.view(create.index().table()) != null
                && draft.current.get(ObjectId.of(Kind.VIEW, create.index().table())) instanceof View old
                && old.populated();
    }

    private static boolean fills(PendingStep step) {
        return step.action instanceof ObjectAction.Refresh
                || (step.action instanceof ObjectAction.Create create
                        && create.object() instanceof View view
                        && view.materialized()
                        && view.populated());
    }

    /** The steps that come before the swap, in one transaction. */
    List<PendingStep> builds() {
        return builds;
    }

    /** What is left of the block. */
    List<PendingStep> swap() {
        return swap;
    }

    /** Adds a view that the swap creates, and those of its sources that the swap creates too. */
    private void add(ObjectId id, ObjectId filled, List<PendingStep> block) {
        if (!views.add(id)) {
            return;
        }
        Name place = new Name(schema, id.name());
        if (places.containsValue(place)) {
            throw declined(filled, "two relations called " + quote(id.name()) + " are involved");
        }
        places.put(id, place);
        Uses uses = draft.references.of(requireNonNull(draft.future.get(id)));
        for (RewriteSteps each : swaps) {
            if (each.shadow().rows().isByAddress() && uses.wholeRows().stream().anyMatch(each.table()::covers)) {
                throw declined(
                        filled, draft.describe(id) + " takes whole rows of a table that is matched without a key");
            }
        }
        for (ObjectId used : uses.all()) {
            ObjectId whole = used.kind() == Kind.COLUMN ? draft.future.relationId(used.parentName()) : used;
            if (whole.kind() == Kind.VIEW && block.stream().anyMatch(step -> creates(step, whole))) {
                add(whole, filled, block);
            } else if (!places.containsKey(whole)) {
                requireSettled(whole, filled, block);
            }
        }
    }

    private static boolean creates(PendingStep step, ObjectId id) {
        return step.action instanceof ObjectAction.Create
                && step.action.subject().equals(id);
    }

    /** Anything else is read as it is before the swap, so it must give the same afterwards. */
    private void requireSettled(ObjectId used, ObjectId filled, List<PendingStep> block) {
        if (draft.changes.get(used) != null
                && block.stream().anyMatch(step -> step.action.subject().equals(used))) {
            throw declined(filled, "it uses " + draft.describe(used) + ", which changes in the swap");
        }
        if (used.kind() == Kind.ROUTINE
                && draft.references.reach(List.of(used), false).stream().anyMatch(places::containsKey)) {
            throw declined(filled, "it reads the table through " + draft.describe(used));
        }
    }

    private OnlineRewrites.Declined declined(ObjectId filled, String why) {
        return table.declined(draft.describe(filled) + " cannot be filled ahead of the swap, since " + why
                + ". Drop it for as long as the change takes");
    }

    private void divide(PendingStep step) {
        Action action = step.action;
        if (action instanceof ObjectAction.Create create
                && create.object() instanceof View view
                && views.contains(view.id())) {
            create(step, view);
        } else if (action instanceof ObjectAction.Refresh refresh) {
            View view = placed(refresh.view(), step);
            build(step, new ObjectAction.Refresh(view));
        } else if (action instanceof IndexAction.CreateIndex create
                && views.contains(ObjectId.of(Kind.VIEW, create.index().table()))) {
            Index index = create.index();
            build(
                    step,
                    new IndexAction.CreateIndex(
                            (Index) Indexes.placed(
                                    index,
                                    new Name(schema, index.table().name()),
                                    index.name().name(),
                                    null),
                            false,
                            false));
        } else {
            swap.add(step);
        }
    }

    /** The other steps of the swap expect the privileges that it would have been created with in its own schema. */
    private void create(PendingStep step, View view) {
        View early = placed(view, step);
        String user = requireNonNull(draft.inputs.user());
        String designation = Designations.of(early);
        build(
                step,
                onHelpers("DROP " + Designations.keyword(early) + " IF EXISTS " + early.name() + " CASCADE;"),
                "Drop what an earlier apply may have built of " + view.name());
        PendingStep made =
                build(step, new ObjectAction.Create(early), "Build " + PlanDraft.describe(view) + " on the copy");
        if (view.materialized()) {
            made.caution(
                    Caution.Type.SIDE_EFFECT, "After the swap, " + view.name() + " holds the rows that it gets here.");
        }
        String owner = requireNonNullElse(draft.access.ownerAfter(view.id()), user);
        if (!owner.equals(user)) {
            lendAccess(step, view, owner);
            build(
                    step,
                    new ObjectAction.SetOwner(early.id(), designation, owner),
                    "Give the new " + view.name() + " its owner");
        }
        swap.add(like(
                step,
                new ObjectAction.Rename(early.id(), view.id(), designation),
                "Move the new " + view.name() + " to its schema"));
        List<Grant> initial = DefaultPrivileges.grantsOnNew(view.id(), user, draft.current);
        for (String sql : PrivilegeDdl.changes(
                view.id(), draft.future, DefaultPrivileges.grantsOnNew(early.id(), user, draft.current), initial)) {
            swap.add(like(
                    step,
                    new ObjectAction.Privileges(view.id(), sql, initial),
                    "Give " + view.name() + " the default privileges of its schema"));
        }
    }

    /** A copy has neither privileges nor policies yet. The owner of a view may use it within this one transaction. */
    private void lendAccess(PendingStep step, View view, String owner) {
        for (RewriteSteps each : swaps) {
            boolean ownsTable = owner.equals(
                    draft.current.owners().get(each.table().oldRoot().id()));
            if (each.table().after().stream()
                    .map(Table::rowSecurity)
                    .anyMatch(security -> security.enabled() && (security.forced() || !ownsTable))) {
                throw declined(
                        view.id(), "its owner is subject to the table's policies, which the copy does not have yet");
            }
            String helpers = each.shadow().helpers().schema();
            String copies = each.table().after().stream()
                    .map(copy -> requireNonNull(places.get(copy.id())).sql())
                    .collect(joining(", "));
            if (!ownsTable) {
                String role = quote(owner);
                build(
                        step,
                        onHelpers("GRANT USAGE, CREATE ON SCHEMA " + helpers + " TO " + role + ";"),
                        "Let " + role + " into the private schema");
                build(
                        step,
                        onHelpers("GRANT SELECT ON " + copies + " TO " + role + ";"),
                        "Let " + role + " read the copy");
                revokes.add(like(
                        step,
                        onHelpers("REVOKE ALL ON " + copies + " FROM " + role + ";"),
                        "Close the copy to " + role + " again"));
                revokes.add(like(
                        step,
                        onHelpers("REVOKE ALL ON SCHEMA " + helpers + " FROM " + role + ";"),
                        "Close the private schema to " + role + " again"));
            }
        }
    }

    private Action onHelpers(String sql) {
        return new RewriteAction.OnHelpers(table.name(), sql);
    }

    private View placed(View view, PendingStep step) {
        String sql = view.query().sql();
        QueryText.Context context = new QueryText.Context(
                draft.references.searchPath(view.id()),
                null,
                draft.future::get,
                name -> draft.future.has(draft.future.relationId(name)));
        List<TextEdit> edits = new ArrayList<>();
        try {
            places.forEach(
                    (id, place) -> edits.addAll(new RenamedObjects(sql, context, id, place).edits(call -> false)));
        } catch (QueryText.Unclear unclear) {
            throw declined(step.action.subject(), "it is not clear " + unclear.getMessage());
        }
        return new View(
                new Name(schema, view.name().name()),
                view.materialized(),
                view.columnNames(),
                new Expression(TextEdit.applyAll(edits, sql)),
                view.columns(),
                view.storage(),
                view.populated(),
                view.columnSettings());
    }

    private void build(PendingStep step, Action action) {
        build(step, action, step.reason);
    }

    private PendingStep build(PendingStep step, Action action, String reason) {
        PendingStep early = like(step, action, reason);
        builds.add(early);
        return early;
    }

    private static PendingStep like(PendingStep step, Action action, String reason) {
        PendingStep other = new PendingStep(action, reason, step.phase, step.sortName, step.number).standingAlone();
        other.searchPath = step.searchPath;
        return other;
    }
}
