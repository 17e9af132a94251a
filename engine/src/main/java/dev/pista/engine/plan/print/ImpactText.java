package dev.pista.engine.plan.print;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What a step locks and reads, as the lines of {@code --explain} without their dashes. */
public final class ImpactText {
    /** A long transaction holds a lock on everything before it, which nobody wants listed above each step. */
    private static final int MOST_HELD_LOCKS = 5;

    private ImpactText() {}

    /** The work, heaviest first, then the blocking locks that come without any. */
    public static List<String> lines(Impact impact, boolean sizes) {
        List<String> lines = new ArrayList<>(work(impact, sizes));
        List<RelationLock> tables = impact.effects().stream()
                .filter(effect -> effect.work() == Work.NONE)
                .map(effect -> new RelationLock(effect.table(), effect.lock()))
                .toList();
        lines.addAll(locks(lines.isEmpty() ? "brief" : "also locks", tables, Integer.MAX_VALUE));
        lines.addAll(locks(lines.isEmpty() ? "brief" : "also locks", impact.otherLocks(), Integer.MAX_VALUE));
        lines.addAll(locks("still holds", heldBeyondItsOwn(impact), MOST_HELD_LOCKS));
        if (sizes && impact.estimate() != null && impact.estimate().time().toSeconds() > 0) {
            lines.add("estimate: " + impact.estimate().textWithBasis());
        }
        return lines;
    }

    /** Without the locks that the step would take anyway. */
    private static List<RelationLock> heldBeyondItsOwn(Impact impact) {
        Map<Name, LockMode> own = new HashMap<>();
        impact.effects().forEach(effect -> own.put(effect.table(), effect.lock()));
        impact.otherLocks().forEach(other -> own.put(other.relation(), other.lock()));
        return impact.heldLocks().stream()
                .filter(held -> !own.containsKey(held.relation())
                        || own.get(held.relation()).compareTo(held.lock()) < 0)
                .toList();
    }

    /** One line for each kind of work and what it blocks: {@code scan, blocks writes: public.a, public.b}. */
    public static List<String> work(Impact impact, boolean sizes) {
        Map<String, StringJoiner> tables = new LinkedHashMap<>();
        impact.effects().stream()
                .filter(effect -> effect.work() != Work.NONE)
                .sorted(Comparator.comparing(Effect::work)
                        .thenComparing(effect -> effect.lock().blocksReads())
                        .thenComparing(effect -> effect.lock().blocksWrites())
                        .reversed())
                .forEach(effect -> tables.computeIfAbsent(
                                effect.work().label() + ", " + effect.lock().consequence(),
                                head -> new StringJoiner(", ", head + ": ", ""))
                        .add(table(effect, sizes)));
        return tables.values().stream().map(StringJoiner::toString).toList();
    }

    /** {@code ~5,000 rows, 216 kB, 3 indexes rebuilt, 2 partitions}; empty if there is nothing to say. */
    public static String details(Effect effect, boolean sizes) {
        StringJoiner details = new StringJoiner(", ");
        if (sizes) {
            details.add(Words.size(effect.size()));
        }
        if (effect.indexesRebuilt() > 0) {
            String verb = effect.work() == Work.MAY_REWRITE ? " may be rebuilt" : " rebuilt";
            details.add(Words.count(effect.indexesRebuilt(), "index") + verb);
        }
        if (effect.partitions() > 0) {
            details.add(Words.count(effect.partitions(), "partition"));
        }
        if (effect.children() > 0) {
            details.add(Words.count(effect.children(), "child table"));
        }
        return details.toString();
    }

    private static String table(Effect effect, boolean sizes) {
        String details = details(effect, sizes);
        return details.isEmpty() ? effect.table().sql() : effect.table().sql() + " (" + details + ")";
    }

    private static List<String> locks(String verb, List<RelationLock> locks, int most) {
        List<String> lines = new ArrayList<>();
        for (LockMode example : List.of(LockMode.ACCESS_EXCLUSIVE, LockMode.SHARE)) {
            List<RelationLock> alike = locks.stream()
                    .filter(lock -> lock.lock().consequence().equals(example.consequence()))
                    .toList();
            if (!alike.isEmpty()) {
                String names = alike.stream()
                        .limit(most)
                        .map(lock -> lock.relation().sql())
                        .collect(joining(", "));
                String rest = alike.size() > most ? " and " + (alike.size() - most) + " more" : "";
                lines.add(verb + ", " + example.consequence() + ": " + names + rest);
            }
        }
        return lines;
    }
}
