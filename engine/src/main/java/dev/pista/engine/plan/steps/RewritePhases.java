package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.plan.rewrite.CaptureSql;
import dev.pista.engine.plan.rewrite.HelperFunctions;
import dev.pista.engine.plan.rewrite.Helpers;
import dev.pista.engine.plan.rewrite.Shadow;
import dev.pista.engine.plan.rewrite.ShadowDdl;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the steps that lead up to one swap, for all the tables that share it, and marks each step with its phase. */
final class RewritePhases {
    private static final int MOST_CHANGES_IN_TITLE = 3;

    private final PlanDraft draft;
    private final Map<RewriteSteps, Rewrite.Copy> copies = new LinkedHashMap<>();
    private final Rewrite rewrite;
    private final List<List<PendingStep>> blocks = new ArrayList<>();

    RewritePhases(PlanDraft draft, List<RewriteSteps> swaps) {
        this.draft = draft;
        for (RewriteSteps swap : swaps) {
            String schema = swap.shadow().helpers().schema();
            Name inDatabase = draft.inputs.nameInDatabase(swap.table().oldRoot().id());
            boolean resumed = draft.inputs
                    .snapshot()
                    .unfinishedRewrites()
                    .contains(new UnfinishedRewrite(schema, inDatabase, true));
            copies.put(
                    swap,
                    new Rewrite.Copy(
                            swap.table().name(),
                            schema,
                            draft.inputs.facts().diskUse(inDatabase).orElse(null),
                            resumed));
        }
        rewrite = new Rewrite(title(swaps), List.copyOf(copies.values()));
    }

    private String title(List<RewriteSteps> swaps) {
        List<String> changes =
                new ArrayList<>(swaps.stream().flatMap(this::changes).distinct().toList());
        for (int i = changes.size() - 1; i > 0; i--) {
            String verb = changes.get(i).substring(0, changes.get(i).indexOf(' ') + 1);
            if (changes.get(i - 1).startsWith(verb)) {
                changes.set(i, changes.get(i).substring(verb.length()));
            }
        }
        String all = Words.list(changes, MOST_CHANGES_IN_TITLE);
        return Character.toUpperCase(all.charAt(0)) + all.substring(1) + ", online";
    }

    private Stream<String> changes(RewriteSteps swap) {
        String root = quote(swap.table().name().name());
        Stream<String> converted = swap.conversions().stream()
                .map(change -> "change " + root + "." + quote(change.column().name()) + " to "
                        + change.column().type());
        Stream<String> others = swap.replacedActions().stream()
                .filter(OnlineRewrites::mayRewrite)
                .filter(action -> !(action instanceof ColumnClause.ChangeType))
                .map(action -> describe(action, root));
        List<String> all = Stream.concat(converted, others).toList();
        return all.isEmpty() ? Stream.of("rewrite " + root) : all.stream();
    }

    private String describe(Action action, String root) {
        String name = quote(action.subject().name());
        if (action instanceof ColumnClause) {
            return (draft.current.has(action.subject()) ? "compute " : "add ") + root + "." + name;
        } else if (action instanceof TableSetting.SetLogged set) {
            return "make " + name + (set.logged() ? " logged" : " unlogged");
        } else if (action instanceof TableSetting.SetTablespace set) {
            return "move " + name + " to tablespace " + quote(set.tablespace());
        } else if (action instanceof TableSetting.SetAccessMethod set) {
            return "move " + name + " to access method " + quote(set.method());
        }
        return "change how " + name + " is partitioned";
    }

    /** The blocks up to and including the swap, whose own steps are given. */
    List<List<PendingStep>> around(List<PendingStep> block) {
        PrebuiltViews views = new PrebuiltViews(draft, List.copyOf(copies.keySet()), block);
        List<PendingStep> swap = views.swap();
        copies.keySet().forEach(this::prepare);
        copies.keySet().forEach(this::fill);
        for (RewriteSteps each : copies.keySet()) {
            alone(
                    each,
                    Rewrite.Phase.VERIFY,
                    new RewriteAction.Compare(
                            each.table().name(), each.shadow().helpers().compare()),
                    "Compare the rows of " + each.table().name() + " with their copies");
        }
        if (!views.builds().isEmpty()) {
            views.builds().forEach(build -> build.rewrite = new Rewrite.Part(rewrite, Rewrite.Phase.VIEWS, null, null));
            blocks.add(views.builds());
        }
        for (RewriteSteps each : copies.keySet()) {
            String call = each.shadow().helpers().catchUp();
            blocks.add(List.of(step(
                    each,
                    Rewrite.Phase.CATCH_UP,
                    new RewriteAction.CatchUp(each.table().name(), Helpers.repeating(call)),
                    "Have clients write to both versions of " + each.table().name() + ", and wait for older snapshots",
                    call)));
        }
        List<PendingStep> steps = new ArrayList<>(lockViews(swap));
        for (RewriteSteps each : copies.keySet()) {
            steps.add(step(
                    each,
                    Rewrite.Phase.SWAP,
                    new RewriteAction.Seal(
                            each.table().name(), each.shadow().helpers().seal()),
                    "Lock " + each.table().name() + ", and check that its copy is complete",
                    null));
            if (each.conversions().stream()
                    .anyMatch(change -> !change.from().equals(change.column().type()))) {
                each.exchange()
                        .caution(
                                Caution.Type.SIDE_EFFECT,
                                "A prepared statement whose result changes its type fails once (SQLSTATE 0A000), as it would after ALTER TABLE.");
            }
        }
        swap.forEach(step -> step.rewrite = new Rewrite.Part(rewrite, Rewrite.Phase.SWAP, null, null));
        steps.addAll(swap);
        for (RewriteSteps each : copies.keySet()) {
            steps.add(step(
                    each,
                    Rewrite.Phase.SWAP,
                    new RewriteAction.OnHelpers(
                            each.table().name(), each.shadow().helpers().drop()),
                    "Drop the helpers of " + each.table().name(),
                    null));
        }
        blocks.add(steps);
        return blocks;
    }

    private void prepare(RewriteSteps swap) {
        Name name = swap.table().name();
        Shadow shadow = swap.shadow();
        Rewrite.Copy copy = requireNonNull(copies.get(swap));
        List<String> types = swap.conversions().stream()
                .map(change -> new RetypeGuard(
                                draft,
                                change.column(),
                                swap.table()
                                        .oldRoot()
                                        .column(change.column().name())
                                        .orElseThrow()
                                        .type(),
                                name)
                        .hasPlannedType())
                .toList();
        CaptureSql capture = new CaptureSql(shadow, knownNames(swap.table()), types);
        if (copy.resumed()) {
            alone(
                    swap,
                    Rewrite.Phase.PREPARE,
                    new RewriteAction.OnHelpers(name, capture.resume()),
                    "Go on with the unfinished rewrite of " + name);
            return;
        }
        PendingStep create = step(swap, Rewrite.Phase.PREPARE, swap.prepare().action, swap.prepare().reason, null);
        create.caution(
                Caution.Type.SIDE_EFFECT,
                "The copy of " + name + " needs "
                        + (copy.bytes() == null
                                ? "as much disk space as the table and its indexes"
                                : "about " + Words.bytes(copy.bytes()) + " of disk space")
                        + " until the swap"
                        + (swap.table().newRoot().storage().unlogged() ? "." : ", and writes about as much WAL."));
        blocks.add(List.of(
                create,
                step(
                        swap,
                        Rewrite.Phase.PREPARE,
                        new RewriteAction.OnHelpers(name, new HelperFunctions(shadow).create()),
                        "Create the functions that fill the new " + name + " and keep it in step",
                        null),
                step(
                        swap,
                        Rewrite.Phase.PREPARE,
                        new RewriteAction.Capture(name, capture.start()),
                        "Note each change to " + name + " from now on",
                        null)));
    }

    /** A member that is rebuilt under another name has its old one until the swap. */
    private Set<String> knownNames(RewrittenTable table) {
        Renames back = draft.inputs.alignment().renames().inverse();
        Set<String> names = new TreeSet<>();
        for (Table old : table.before()) {
            names.add(old.name().name());
            old.columns().forEach(column -> names.add(column.name()));
            draft.current
                    .members(old.name())
                    .forEach(member -> names.addAll(
                            List.of(member.id().name(), back.apply(member.id()).name())));
        }
        return names;
    }

    private void fill(RewriteSteps swap) {
        Name name = swap.table().name();
        Helpers helpers = swap.shadow().helpers();
        ShadowDdl ddl = new ShadowDdl(swap.shadow());
        PendingStep copy = step(
                swap,
                Rewrite.Phase.COPY,
                new RewriteAction.CopyRows(name, Helpers.repeating(helpers.copy()), swap.replacedActions()),
                "Copy the rows of " + name + " while clients use it",
                helpers.copy());
        swap.conversions().stream()
                .filter(change -> change.changesValue() != null)
                .forEach(change -> copy.caution(
                        Caution.Type.CHECKS_VALUES,
                        "Stops if a value of " + change.column().id().label() + " would be rounded or lose a part."));
        copy.cautions.addAll(swap.rounding());
        blocks.add(List.of(copy));
        alone(
                swap,
                Rewrite.Phase.COPY,
                new RewriteAction.OnHelpers(name, helpers.drain()),
                "Copy the rows of " + name + " that have changed meanwhile");
        for (TableMember member : swap.shadow().members()) {
            if (Indexes.of(member) != null) {
                alone(
                                        swap,
                                        Rewrite.Phase.INDEX,
                                        new RewriteAction.OnHelpers(name, ddl.build(member)),
                                        "Build " + PlanDraft.describe(member) + " for the new table")
                                .searchPath =
                        draft.declared.searchPath(member.id());
            }
        }
        ddl.keyIndex()
                .ifPresent(sql -> alone(
                        swap,
                        Rewrite.Phase.INDEX,
                        new RewriteAction.OnHelpers(name, sql),
                        "Build the index that finds the copy of a row"));
        alone(
                swap,
                Rewrite.Phase.INDEX,
                new RewriteAction.OnHelpers(name, ddl.analyze()),
                "Gather statistics on the new " + name);
    }

    /** Queries lock a view before what it reads, and so does the swap. */
    private List<PendingStep> lockViews(List<PendingStep> swap) {
        RewriteSteps first = copies.keySet().iterator().next();
        Map<ObjectId, Integer> heights = new HashMap<>();
        return swap.stream()
                .map(step -> step.action instanceof ObjectAction.Drop drop
                        ? drop.object()
                        : step.action instanceof ObjectAction.Replace replace ? replace.object() : null)
                .filter(object -> object instanceof View view && !view.materialized())
                .map(SchemaObject::id)
                .sorted(Comparator.comparing(
                        view -> -height(draft.inputs.alignment().renames().apply(view), heights)))
                .map(view -> step(
                        first,
                        Rewrite.Phase.SWAP,
                        new RewriteAction.LockView(first.table().name(), view.qualifiedName()),
                        "Lock view " + view.label() + " ahead of its tables, as queries do",
                        null))
                .toList();
    }

    private int height(ObjectId view, Map<ObjectId, Integer> known) {
        if (known.putIfAbsent(view, 0) == null) {
            known.put(
                    view,
                    draft.inputs.dependencies().needs(view).stream()
                            .filter(needed -> needed.kind() == Kind.VIEW)
                            .mapToInt(needed -> 1 + height(needed, known))
                            .max()
                            .orElse(0));
        }
        return requireNonNull(known.get(view));
    }

    /** Counts a later step towards this rewrite if it finishes what the swap has begun. */
    void adoptIfValidation(PendingStep step) {
        Stream<Name> tables = step.action instanceof ConstraintClause clause
                        && clause.constraint().body() instanceof Constraint.ForeignKey key
                ? Stream.of(clause.table(), key.target())
                : step.action instanceof ObjectAction.Analyze analyze ? Stream.of(analyze.table()) : Stream.empty();
        if (tables.anyMatch(
                table -> copies.keySet().stream().anyMatch(swap -> swap.table().covers(table)))) {
            step.rewrite = new Rewrite.Part(rewrite, Rewrite.Phase.VALIDATE, null, null);
        }
    }

    private PendingStep alone(RewriteSteps swap, Rewrite.Phase phase, Action action, String reason) {
        PendingStep step = step(swap, phase, action, reason, null);
        blocks.add(List.of(step));
        return step;
    }

    private PendingStep step(
            RewriteSteps swap, Rewrite.Phase phase, Action action, String reason, @Nullable String call) {
        PendingStep step = new PendingStep(
                        action, reason, Phase.ALTER_COLUMN, swap.table().name(), swap.prepare().number)
                .standingAlone();
        step.searchPath = swap.prepare().searchPath;
        step.obstacle = TransactionObstacle.ONLINE_REWRITE;
        step.rewrite = new Rewrite.Part(rewrite, phase, copies.get(swap), call == null ? null : "SELECT " + call);
        return step;
    }
}
