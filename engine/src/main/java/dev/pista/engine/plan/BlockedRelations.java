package dev.pista.engine.plan;

import dev.pista.engine.schema.Name;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The relations whose clients a plan blocks, in the order in which it reaches them.
 *
 * @param reads those that cannot be read or written while some step scans or rewrites a table
 * @param writes the others that cannot be written for as long
 * @param readsBriefly those, apart from {@code reads}, that cannot be read or written during a catalog change
 * @param writesBriefly the rest
 */
public record BlockedRelations(List<Name> reads, List<Name> writes, List<Name> readsBriefly, List<Name> writesBriefly) {
    /** A lock that is still held from an earlier step lasts as long as the step that holds it. */
    public static BlockedRelations of(Plan plan) {
        Map<Name, Boolean> lasting = new LinkedHashMap<>();
        Map<Name, Boolean> brief = new LinkedHashMap<>();
        for (Step step : plan.steps()) {
            Impact impact = step.impact();
            boolean lasts = impact.heaviestWork() != Work.NONE;
            Stream.of(
                            impact.effects().stream().map(effect -> new RelationLock(effect.table(), effect.lock())),
                            impact.otherLocks().stream(),
                            lasts ? impact.heldLocks().stream() : Stream.<RelationLock>empty())
                    .flatMap(locks -> locks)
                    .filter(lock -> lock.lock().blocksWrites())
                    .forEach(lock -> (lasts ? lasting : brief)
                            .merge(lock.relation(), lock.lock().blocksReads(), Boolean::logicalOr));
        }
        brief.entrySet()
                .removeIf(entry -> lasting.containsKey(entry.getKey())
                        && (lasting.getOrDefault(entry.getKey(), false) || !entry.getValue()));
        return new BlockedRelations(
                names(lasting, true), names(lasting, false), names(brief, true), names(brief, false));
    }

    private static List<Name> names(Map<Name, Boolean> relations, boolean blocksReads) {
        return relations.entrySet().stream()
                .filter(entry -> entry.getValue() == blocksReads)
                .map(Map.Entry::getKey)
                .toList();
    }
}
