package dev.pista.app.ui.controls;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.workflow.review.Risk;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What the window says about steps and their locks. */
public final class StepWords {
    private static final int MAX_NAMES = 4;
    private static final int FRESH_DAYS = 7;

    private StepWords() {}

    /** The reason, the strongest lock, and what that blocks for how long. */
    public static String summary(Step step) {
        Risk risk = Risk.of(step);
        return step.reason()
                + (risk.lock() == null ? "" : " · " + risk.lock().label())
                + (risk.level() == Risk.Level.NONE ? "" : " · " + risk.sentence());
    }

    static String effect(Effect effect) {
        String table = effect.table().sql();
        String work = switch (effect.work()) {
            case NONE -> "brief, on " + table;
            case SCAN -> "scans " + table + size(effect);
            case MAY_REWRITE -> "may rewrite " + table + size(effect);
            case REWRITE -> "rewrites " + table + size(effect);
        };
        return effect.lock().consequence() + " · " + work;
    }

    static String lock(RelationLock lock) {
        return lock.lock().consequence() + " · on " + lock.relation().sql();
    }

    static String relations(List<RelationLock> locks) {
        String names = locks.stream()
                .limit(MAX_NAMES)
                .map(lock -> lock.relation().sql())
                .collect(joining(", "));
        return locks.size() > MAX_NAMES ? names + " and " + (locks.size() - MAX_NAMES) + " more" : names;
    }

    /** For the first step of a transaction of several, which steps it holds. */
    static Optional<String> transaction(List<Step> steps, int index) {
        int group = steps.get(index).group();
        if (group == 0 || (index > 0 && steps.get(index - 1).group() == group)) {
            return Optional.empty();
        }
        int end = index;
        while (end < steps.size() && steps.get(end).group() == group) {
            end++;
        }
        return end - index < 2
                ? Optional.empty()
                : Optional.of("Steps " + (index + 1) + " to " + end + " run as one transaction");
    }

    /** The day of an estimate matters only once it is old. */
    private static @Nullable TableSize undatedIfFresh(@Nullable TableSize size) {
        LocalDate fresh = LocalDate.now(ZoneId.systemDefault()).minusDays(FRESH_DAYS);
        return size != null
                        && size.asOf() != null
                        && LocalDate.parse(size.asOf()).isAfter(fresh)
                ? new TableSize(size.rows(), size.bytes(), null, size.partial())
                : size;
    }

    private static String size(Effect effect) {
        StringJoiner facts = new StringJoiner(", ", ": ", "").add(Words.size(undatedIfFresh(effect.size())));
        if (effect.size() != null && effect.size().partial()) {
            facts.add("and more that was never analyzed");
        }
        if (effect.partitions() > 0) {
            facts.add(Words.count(effect.partitions(), "partition"));
        }
        if (effect.children() > 0) {
            facts.add(Words.count(effect.children(), "child table"));
        }
        if (effect.indexesRebuilt() > 0) {
            facts.add(Words.count(effect.indexesRebuilt(), "index") + " rebuilt");
        }
        // A line may wrap between the facts, but not between a number and its unit.
        return facts.toString().replaceAll("(?<=\\d) ", "\u00a0");
    }
}
