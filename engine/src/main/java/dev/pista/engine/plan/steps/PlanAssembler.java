package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Selection;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Census;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Puts ordered steps together as a plan. */
final class PlanAssembler {
    private final PlanDraft draft;
    private final Selection selection;
    private final List<List<PendingStep>> blocks;
    private final DropConsent consent;
    private final List<Step> steps = new ArrayList<>();

    private int groups;

    PlanAssembler(PlanDraft draft, StepGraph graph, List<List<PendingStep>> blocks, Selection selection) {
        this.draft = draft;
        this.selection = selection;
        consent = new DropConsent(draft, graph, blocks);
        this.blocks = draft.rewrites == null ? blocks : draft.rewrites.spellOut(blocks, consent);
    }

    Blueprint blueprint() {
        List<List<PendingStep>> transactions = blocks.stream()
                .filter(block -> !consent.holds(block.get(0)))
                .flatMap(block -> transactions(block).stream())
                .toList();
        transactions.forEach(this::refuseIfRowsAreStranded);
        executes(true);
        BulkAlters.merge(transactions, draft).forEach(this::addTransaction);
        executes(false);

        List<PendingStep> pendingSteps =
                transactions.stream().flatMap(List::stream).toList();
        Set<ObjectId> held = draft.steps().stream()
                .filter(consent::holds)
                .map(pending -> pending.action.subject())
                .collect(toSet());
        Snapshot snapshot = draft.inputs.snapshot();
        Scope scope = draft.options.scope();
        Schema visible = selection.visible(snapshot.schema());
        List<Diagnostic> warnings = Stream.of(
                        draft.declared.diagnostics(), UnreadParts.warnings(draft), draft.warnings(), consent.warnings())
                .flatMap(List::stream)
                .toList();
        List<String> invalid = visible.all(Index.class).stream()
                .filter(index -> !index.valid())
                .map(index -> index.name().sql())
                .sorted()
                .toList();
        Plan plan = new Plan(
                scope.schemas(),
                scope.searchPath(),
                Census.of(visible, scope),
                steps,
                consent.skipped(),
                selection.ignoredNames(),
                invalid,
                warnings,
                obstacles(pendingSteps));
        return new Blueprint(
                plan,
                draft.inputs.alignment(),
                draft.changes.all().stream()
                        .filter(change -> !held.contains(change.id()))
                        .filter(change ->
                                draft.repartitionOf(change.id()) == null || !held.contains(draft.unitOf(change.id())))
                        .toList(),
                draft.rebuilds(),
                draft.helpers());
    }

    /** Cuts a block wherever one of its steps cannot share a transaction. */
    private static List<List<PendingStep>> transactions(List<PendingStep> block) {
        // In one transaction, the lock of the drop would block reads for the whole build, and all for a mere speed-up.
        if (block.get(0).action instanceof IndexAction.DropIndex drop
                && !drop.index().unique()
                && block.stream().allMatch(pending -> pending.action.subject().equals(drop.subject()))) {
            return block.stream().map(List::of).toList();
        }
        List<List<PendingStep>> transactions = new ArrayList<>();
        boolean cut = true;
        for (PendingStep pending : block) {
            if (cut || pending.commitsAlone()) {
                transactions.add(new ArrayList<>());
            }
            transactions.get(transactions.size() - 1).add(pending);
            cut = pending.commitsAlone();
        }
        return transactions;
    }

    /** A table that is set aside must have its successor in place, with all its rows, by the next commit. */
    private void refuseIfRowsAreStranded(List<PendingStep> transaction) {
        for (Repartition repartition : draft.repartitions.all()) {
            Predicate<PendingStep> part = step -> repartition.unit().equals(step.unit);
            if (transaction.stream().anyMatch(part)
                    && !transaction.containsAll(
                            draft.steps().stream().filter(part).toList())) {
                throw new PistaException(List.of(Diagnostic.error(
                        "cannot change how " + repartition.oldRoot().name() + " is partitioned: another change would"
                                + " have to commit in the middle of it. Make the other changes in an earlier apply",
                        draft.position(repartition.unit()))));
            }
        }
    }

    private void addTransaction(List<PendingStep> pendingSteps) {
        int group = pendingSteps.size() == 1 ? 0 : ++groups;
        for (PendingStep pending : pendingSteps) {
            ObjectId subject = pending.action.subject();

            List<Caution> cautions = new ArrayList<>(pending.cautions);
            if (draft.equivalence.isUnverified(subject) && pending.provides.contains(Fact.ready(subject))) {
                cautions.add(new Caution(
                        Caution.Type.UNVERIFIED,
                        "No server could compare the two texts of " + subject.label()
                                + "; they may differ only in spelling."));
            }
            steps.add(new Step(
                            pending.action,
                            pending.action.sql(),
                            pending.reason,
                            subject,
                            draft.position(subject),
                            pending.isConcurrent() ? Step.Role.CONCURRENT_INDEX : Step.Role.DDL,
                            group,
                            ownPath(pending.searchPath),
                            null,
                            pending.guards,
                            Impact.NONE,
                            cautions,
                            pending.onlineEdit,
                            null)
                    .withRewrite(pending.rewrite));
        }
    }

    private void executes(boolean first) {
        for (ExecuteStatement execute : draft.declared.executes()) {
            if (execute.first() == first) {
                steps.add(new Step(
                        null,
                        execute.sql(),
                        first ? "Run a statement before the changes" : "Run a statement after the changes",
                        null,
                        execute.position(),
                        first ? Step.Role.EXECUTE_FIRST : Step.Role.EXECUTE,
                        0,
                        ownPath(execute.searchPath()),
                        execute.check(),
                        List.of(),
                        Impact.NONE,
                        List.of(),
                        null,
                        null));
            }
        }
    }

    private List<String> ownPath(List<String> path) {
        return path.equals(draft.options.scope().searchPath()) ? List.of() : path;
    }

    private List<TransactionObstacle> obstacles(List<PendingStep> pendingSteps) {
        Set<TransactionObstacle> obstacles = EnumSet.noneOf(TransactionObstacle.class);
        Set<String> newValues = new HashSet<>();
        for (PendingStep pending : pendingSteps) {
            if (pending.isConcurrent()) {
                obstacles.add(
                        pending.action instanceof IndexAction
                                ? TransactionObstacle.CONCURRENT_INDEX
                                : TransactionObstacle.CONCURRENT_DETACH);
            } else if (pending.obstacle != null) {
                obstacles.add(pending.obstacle);
            }
            if (pending.action instanceof TypeAction.AddEnumValue added) {
                newValues.add(added.value());
            } else if (!newValues.isEmpty() && mayUse(pending.action, newValues)) {
                obstacles.add(TransactionObstacle.NEW_ENUM_VALUE);
            }
        }
        if (!newValues.isEmpty()
                && steps.stream()
                        .anyMatch(step -> step.role() == Step.Role.EXECUTE && mentions(step.sql(), newValues))) {
            obstacles.add(TransactionObstacle.NEW_ENUM_VALUE);
        }
        return List.copyOf(obstacles);
    }

    private boolean mayUse(Action action, Set<String> values) {
        if (action instanceof ColumnClause.ChangeType change
                && change.using() != null
                && draft.changes.is(
                        ObjectId.of(
                                Kind.TYPE,
                                draft.future.baseType(change.column().type()).name()),
                        Difference.Change.ALTER)) {
            return true; // Its rows may hold the new value.
        }
        boolean onlyText = action instanceof ObjectAction.Comment
                || (action instanceof ObjectAction.Create create && create.object() instanceof EnumType);
        return !onlyText && mentions(action.sql(), values);
    }

    /** Whether a string in the statement is one of the values, or an array or row with one. */
    private static boolean mentions(String sql, Set<String> values) {
        return Tokens.of(sql).stream()
                .filter(token -> token.type() == Token.Type.STRING)
                .map(Token::value)
                .anyMatch(text -> values.contains(text)
                        || ((text.startsWith("{") || text.startsWith("("))
                                && values.stream().anyMatch(text::contains)));
    }
}
