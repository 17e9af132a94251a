package dev.pista.engine.workflow.rehearse;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts what was announced for a step beside what was measured. */
final class Observations {
    private final Map<Name, Effect> announced = new LinkedHashMap<>();
    private final Map<Name, LockMode> announcedOthers = new LinkedHashMap<>();
    private final List<Measurement> measurements;

    private Observations(Impact impact, List<Measurement> measurements) {
        impact.effects().forEach(effect -> announced.put(effect.table(), effect));
        impact.otherLocks().forEach(other -> announcedOthers.put(other.relation(), other.lock()));
        this.measurements = measurements;
    }

    /** One for each relation that was announced, and for each table that should have been. */
    static List<Rehearsal.Observation> of(Impact impact, List<Measurement> measurements) {
        Observations both = new Observations(impact, measurements);
        return Stream.concat(both.tables(), both.others()).toList();
    }

    private Stream<Rehearsal.Observation> tables() {
        Map<Name, List<Measurement>> bySpeaker = new LinkedHashMap<>();
        announced.keySet().forEach(table -> bySpeaker.put(table, new ArrayList<>()));
        for (Measurement measured : measurements) {
            if (measured.table()
                    && measured.existed()
                    && (matters(measured.lock())
                            || measured.work() != Work.NONE
                            || announced.containsKey(speaker(measured)))) {
                bySpeaker
                        .computeIfAbsent(speaker(measured), table -> new ArrayList<>())
                        .add(measured);
            }
        }
        return bySpeaker.entrySet().stream().map(entry -> table(entry.getKey(), entry.getValue()));
    }

    /** The table itself, unless it is not announced and a parent is, with a lock at least as strong. */
    private Name speaker(Measurement measured) {
        Stream<Name> parents = measured.ancestors().stream().filter(parent -> {
            Effect effect = announced.get(parent);
            return effect != null && effect.lock().compareTo(measured.lock()) >= 0;
        });
        return Stream.concat(measured.names().stream().filter(announced::containsKey), parents)
                .findFirst()
                .orElse(measured.name());
    }

    private Rehearsal.Observation table(Name name, List<Measurement> members) {
        Effect effect = announced.get(name);
        LockMode said = effect == null ? null : effect.lock();
        Work saidWork = effect == null ? Work.NONE : effect.work();
        LockMode took = members.stream()
                .filter(member -> member.names().contains(name))
                .map(Measurement::lock)
                .findFirst()
                .orElse(null);
        Work did = members.stream()
                .map(Measurement::work)
                .max(Comparator.naturalOrder())
                .orElse(Work.NONE);
        boolean locksAgree = said == took || (!matters(said) && !matters(took));
        return new Rehearsal.Observation(name, said, saidWork, took, did, locksAgree && agree(saidWork, did));
    }

    /** A join with an empty table may or may not open its other side, so such a scan proves nothing either way. */
    private boolean agree(Work said, Work did) {
        if (said == did || said == Work.MAY_REWRITE) {
            return true;
        }
        Stream<Measurement> scanned = measurements.stream().filter(measured -> measured.work() != Work.NONE);
        return (said == Work.SCAN && did == Work.NONE && scanned.findAny().isPresent())
                || (said == Work.NONE && did == Work.SCAN && scanned.anyMatch(measured -> !measured.existed()));
    }

    private Stream<Rehearsal.Observation> others() {
        return announcedOthers.entrySet().stream().map(entry -> {
            LockMode took = measurements.stream()
                    .filter(measured -> measured.names().contains(entry.getKey()))
                    .map(Measurement::lock)
                    .max(Comparator.naturalOrder())
                    .orElse(null);
            return new Rehearsal.Observation(
                    entry.getKey(), entry.getValue(), Work.NONE, took, Work.NONE, took == entry.getValue());
        });
    }

    private static boolean matters(@Nullable LockMode lock) {
        return lock != null && lock.compareTo(LockMode.SHARE_UPDATE_EXCLUSIVE) >= 0;
    }
}
