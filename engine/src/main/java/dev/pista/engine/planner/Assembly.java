package dev.pista.engine.planner;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.action.Action;
import dev.pista.engine.action.ColumnClause;
import dev.pista.engine.action.IndexAction;
import dev.pista.engine.action.ObjectAction;
import dev.pista.engine.action.TypeAction;
import dev.pista.engine.catalog.Snapshot;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Selection;
import dev.pista.engine.model.EnumType;
import dev.pista.engine.model.ExecuteStatement;
import dev.pista.engine.model.Index;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.Scope;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Census;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Puts ordered moves together as a plan. */
final class Assembly {
    private final Draft draft;
    private final Selection selection;
    private final List<List<Move>> blocks;
    private final Gates gates;
    private final List<Step> steps = new ArrayList<>();

    private int groups;

    Assembly(Draft draft, MoveGraph graph, List<List<Move>> blocks, Selection selection) {
        this.draft = draft;
        this.selection = selection;
        this.blocks = blocks;
        gates = new Gates(draft, graph, blocks);
    }

    Blueprint blueprint() {
        List<List<Move>> transactions = blocks.stream()
                .filter(block -> !gates.holds(block.get(0)))
                .flatMap(block -> transactions(block).stream())
                .toList();
        executes(true);
        BulkAlters.merge(transactions, draft).forEach(this::addTransaction);
        executes(false);

        List<Move> moves = transactions.stream().flatMap(List::stream).toList();
        Set<ObjectId> held = draft.moves().stream()
                .filter(gates::holds)
                .map(move -> move.action.subject())
                .collect(toSet());
        Snapshot snapshot = draft.situation.snapshot();
        Scope scope = draft.options.scope();
        Schema visible = selection.visible(snapshot.schema());
        List<Diagnostic> warnings = Stream.of(
                        draft.declared.diagnostics(), UnreadParts.warnings(draft), draft.warnings(), gates.warnings())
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
                gates.skipped(),
                selection.ignoredNames(),
                invalid,
                warnings,
                obstacles(moves));
        return new Blueprint(
                plan,
                draft.situation.alignment(),
                draft.changes.all().stream()
                        .filter(change -> !held.contains(change.id()))
                        .toList());
    }

    /** Cuts a block wherever one of its moves cannot share a transaction. */
    private static List<List<Move>> transactions(List<Move> block) {
        // In one transaction, the lock of the drop would block reads for the whole build, and all for a mere speed-up.
        if (block.get(0).action instanceof IndexAction.DropIndex drop
                && !drop.index().unique()
                && block.stream().allMatch(move -> move.action.subject().equals(drop.subject()))) {
            return block.stream().map(List::of).toList();
        }
        List<List<Move>> transactions = new ArrayList<>();
        boolean cut = true;
        for (Move move : block) {
            if (cut || move.commitsAlone()) {
                transactions.add(new ArrayList<>());
            }
            transactions.get(transactions.size() - 1).add(move);
            cut = move.commitsAlone();
        }
        return transactions;
    }

    private void addTransaction(List<Move> moves) {
        int group = moves.size() == 1 ? 0 : ++groups;
        for (Move move : moves) {
            ObjectId subject = move.action.subject();

            List<Caution> cautions = new ArrayList<>(move.cautions);
            if (draft.equivalence.isUnverified(subject) && move.provides.contains(Fact.ready(subject))) {
                cautions.add(new Caution(
                        Caution.Type.UNVERIFIED,
                        "No server could compare the two texts of " + subject.label()
                                + "; they may differ only in spelling."));
            }
            steps.add(new Step(
                    move.action,
                    move.action.sql(),
                    move.reason,
                    subject,
                    draft.position(subject),
                    move.isConcurrent() ? Step.Role.CONCURRENT_INDEX : Step.Role.DDL,
                    group,
                    ownPath(move.searchPath),
                    null,
                    move.guards,
                    Impact.NONE,
                    cautions,
                    move.onlineEdit));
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
                        null));
            }
        }
    }

    private List<String> ownPath(List<String> path) {
        return path.equals(draft.options.scope().searchPath()) ? List.of() : path;
    }

    private List<TransactionObstacle> obstacles(List<Move> moves) {
        Set<TransactionObstacle> obstacles = EnumSet.noneOf(TransactionObstacle.class);
        Set<String> newValues = new HashSet<>();
        for (Move move : moves) {
            if (move.isConcurrent()) {
                obstacles.add(TransactionObstacle.CONCURRENT_INDEX);
            } else if (move.obstacle != null) {
                obstacles.add(move.obstacle);
            }
            if (move.action instanceof TypeAction.AddEnumValue added) {
                newValues.add(added.value());
            } else if (!newValues.isEmpty() && mayUse(move.action, newValues)) {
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
