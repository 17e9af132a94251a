package dev.pista.engine.workflow.migration;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.action.TypeAction;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The steps of a plan that make one migration: one transaction, or one statement that cannot run in any. So a migration
 * that fails leaves the database at a version that the tool knows.
 *
 * @param start the index of its first step
 * @param end just past its last step
 */
record MigrationSteps(int start, int end, boolean transactional) {
    /** Every object that a transaction creates takes a few of the server's limited lock slots. */
    private static final int MOST_STEPS = 500;

    /**
     * Cuts a plan as seldom as it can, and never inside one of its own transactions. No step reads or rewrites a table
     * while an earlier one still holds a lock that blocks more than the step's own label says.
     */
    static List<MigrationSteps> of(Plan plan) {
        List<MigrationSteps> parts = new ArrayList<>();
        Map<Name, LockMode> held = new HashMap<>();
        int start = 0;
        int end = 0;
        for (List<Step> transaction : plan.transactions()) {
            boolean cut = end > start
                    && (end - start >= MOST_STEPS
                            || mustCommit(plan, plan.steps().get(end - 1), transaction.get(0))
                            || transaction.stream().anyMatch(step -> worksUnder(held, step.impact())));
            if (cut) {
                parts.add(between(plan, start, end));
                held.clear();
                start = end;
            }
            transaction.forEach(step -> blockingLocks(step.impact())
                    .forEach((name, mode) -> held.merge(name, mode, MigrationSteps::stronger)));
            end += transaction.size();
        }
        parts.add(between(plan, start, end));
        return parts;
    }

    /** All of a plan as one transaction, or why it cannot be. */
    static Optional<String> obstacle(Plan plan) {
        return plan.obstacles().stream()
                .map(TransactionObstacle::reason)
                .findFirst()
                .or(() -> plan.steps().stream()
                        .filter(step -> !fitsInTransaction(step))
                        .map(step -> "a statement that cannot run in a transaction")
                        .findFirst());
    }

    static MigrationSteps whole(Plan plan) {
        return new MigrationSteps(0, plan.steps().size(), true);
    }

    /** {@code step 3} or {@code steps 3 to 7} */
    String label() {
        return end - start == 1 ? "step " + end : "steps " + (start + 1) + " to " + end;
    }

    private static MigrationSteps between(Plan plan, int start, int end) {
        return new MigrationSteps(start, end, fitsInTransaction(plan.steps().get(start)));
    }

    /** Nothing is known of what the user's own statements lock, or of the triggers that they leave pending. */
    private static boolean mustCommit(Plan plan, Step last, Step next) {
        return last.role() != Step.Role.DDL
                || next.role() != Step.Role.DDL
                || !fitsInTransaction(last)
                || !fitsInTransaction(next)
                || (plan.obstacles().contains(TransactionObstacle.NEW_ENUM_VALUE)
                        && last.action() instanceof TypeAction.AddEnumValue
                        && !(next.action() instanceof TypeAction.AddEnumValue));
    }

    private static boolean worksUnder(Map<Name, LockMode> held, Impact impact) {
        if (impact.heaviestWork() == Work.NONE) {
            return false;
        }
        Map<Name, LockMode> own = blockingLocks(impact);
        return held.entrySet().stream().anyMatch(lock -> {
            LockMode mode = own.get(lock.getKey());
            return mode == null || (lock.getValue().blocksReads() && !mode.blocksReads());
        });
    }

    private static Map<Name, LockMode> blockingLocks(Impact impact) {
        return Stream.of(
                        impact.effects().stream().map(effect -> new RelationLock(effect.table(), effect.lock())),
                        impact.otherLocks().stream(),
                        impact.heldLocks().stream())
                .flatMap(locks -> locks)
                .filter(lock -> lock.lock().blocksWrites())
                .collect(toMap(RelationLock::relation, RelationLock::lock, MigrationSteps::stronger));
    }

    private static LockMode stronger(LockMode one, LockMode other) {
        return one.compareTo(other) >= 0 ? one : other;
    }

    /** A procedure may commit, and so may a block that says so. */
    private static boolean fitsInTransaction(Step step) {
        if (!step.role().isExecute()) {
            return step.role() == Step.Role.DDL;
        }
        List<Token> tokens = Tokens.of(step.sql());
        Set<String> words = tokens.stream()
                .flatMap(token ->
                        token.type() == Token.Type.STRING ? Tokens.of(token.value()).stream() : Stream.of(token))
                .filter(token -> token.type() == Token.Type.WORD)
                .map(Token::value)
                .collect(toSet());
        return switch (tokens.get(0).value()) {
            case "vacuum", "call", "reindex", "cluster", "discard" -> false;
            case "do" -> Stream.of("commit", "rollback", "call").noneMatch(words::contains);
            case "create", "drop", "alter" ->
                tokens.stream().noneMatch(token -> token.is("concurrently"))
                        && Stream.of("database", "tablespace", "subscription", "system")
                                .noneMatch(kind ->
                                        tokens.size() > 1 && tokens.get(1).is(kind));
            default -> true;
        };
    }
}
