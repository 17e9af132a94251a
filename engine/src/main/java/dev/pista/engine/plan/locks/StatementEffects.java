package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers what one statement does, relation by relation, and sums it up as an {@link Impact}. */
final class StatementEffects {
    private static final class Touch {
        Name name;
        LockMode lock = LockMode.ACCESS_SHARE;
        Work work = Work.NONE;
        int indexesRebuilt;
        /** The parent through which the statement reached it, unless the statement names it too. */
        @Nullable
        SimulatedRelation through;

        Touch(Name name) {
            this.name = name;
        }
    }

    private final Map<SimulatedRelation, Touch> touches = new LinkedHashMap<>();
    private final Map<Name, LockMode> otherLocks = new LinkedHashMap<>();

    void lock(SimulatedRelation relation, LockMode mode) {
        lock(List.of(relation), mode);
    }

    /** Locks the first relation and, through it, the others, which are partitions or children of it. */
    void lock(List<SimulatedRelation> family, LockMode mode) {
        for (SimulatedRelation relation : family) {
            boolean reachedBefore = touches.containsKey(relation);
            Touch touch = touch(relation);
            touch.lock = stronger(touch.lock, mode);
            if (!reachedBefore && relation != family.get(0)) {
                touch.through = family.get(0);
            }
        }
    }

    /** Lists the relation under another name than it has for the moment. */
    void announce(SimulatedRelation relation, Name name) {
        touch(relation).name = name;
    }

    /** Locks an index, view or sequence. */
    void lockOther(Name name, LockMode mode) {
        otherLocks.merge(name, mode, StatementEffects::stronger);
    }

    void lock(KnownIndex index, LockMode mode) {
        if (index.table.existed) {
            lockOther(index.qualifiedName(), mode);
        }
    }

    void scan(SimulatedRelation relation) {
        work(relation, Work.SCAN);
    }

    /** Notes work on the relation's own rows, if it has any. A rewrite builds all its indexes anew. */
    void work(SimulatedRelation relation, Work work) {
        if (relation.hasRows()) {
            Touch touch = touch(relation);
            touch.work = stronger(touch.work, work);
            if (work.compareTo(Work.SCAN) > 0) {
                touch.indexesRebuilt = relation.indexes.size();
            }
        }
    }

    /** Notes that the relation's file is copied block by block, which leaves its indexes as they are. */
    void copy(SimulatedRelation relation) {
        if (relation.hasRows()) {
            touch(relation).work = Work.REWRITE;
        }
    }

    void rebuildIndex(SimulatedRelation relation) {
        if (relation.hasRows()) {
            scan(relation);
            Touch touch = touch(relation);
            touch.indexesRebuilt = Math.min(touch.indexesRebuilt + 1, relation.indexes.size());
        }
    }

    boolean rewrites(SimulatedRelation relation) {
        Touch touch = touches.get(relation);
        return touch != null && touch.work == Work.REWRITE;
    }

    Impact impact(Sizes sizes) {
        Map<SimulatedRelation, List<SimulatedRelation>> entries = new LinkedHashMap<>();
        touches.forEach((relation, touch) -> {
            if (relation.existed && relation.form == SimulatedRelation.Form.VIEW) {
                lockOther(touch.name, touch.lock);
            } else if (relation.existed) {
                entries.computeIfAbsent(speaker(relation), speaker -> new ArrayList<>())
                        .add(relation);
            }
        });
        List<Effect> effects = entries.entrySet().stream()
                .map(entry -> effect(entry.getKey(), entry.getValue(), sizes))
                .filter(effect ->
                        effect.work() != Work.NONE || effect.lock().compareTo(LockMode.SHARE_UPDATE_EXCLUSIVE) >= 0)
                .toList();
        List<RelationLock> others = otherLocks.entrySet().stream()
                .map(entry -> new RelationLock(entry.getKey(), entry.getValue()))
                .toList();
        return new Impact(effects, others, List.of());
    }

    /** A parent speaks for what it reaches, unless it is new or is locked more weakly. */
    private SimulatedRelation speaker(SimulatedRelation relation) {
        Touch touch = touch(relation);
        SimulatedRelation parent = touch.through;
        return parent != null && parent.existed && touch(parent).lock.compareTo(touch.lock) >= 0
                ? speaker(parent)
                : relation;
    }

    private Effect effect(SimulatedRelation speaker, List<SimulatedRelation> members, Sizes sizes) {
        Work work = members.stream().map(member -> touch(member).work).reduce(Work.NONE, StatementEffects::stronger);
        List<SimulatedRelation> worked = members.stream()
                .filter(member -> touch(member).work != Work.NONE)
                .toList();
        int reached = members.size() - 1;
        return new Effect(
                touch(speaker).name,
                touch(speaker).lock,
                work,
                work == Work.NONE ? sizes.whole(speaker) : Sizes.sum(worked),
                members.stream()
                        .mapToInt(member -> touch(member).indexesRebuilt)
                        .sum(),
                speaker.isPartitioned() ? reached : 0,
                speaker.isPartitioned() ? 0 : reached);
    }

    private Touch touch(SimulatedRelation relation) {
        return touches.computeIfAbsent(relation, key -> new Touch(key.name));
    }

    static <T extends Comparable<T>> T stronger(T one, T other) {
        return one.compareTo(other) >= 0 ? one : other;
    }
}
