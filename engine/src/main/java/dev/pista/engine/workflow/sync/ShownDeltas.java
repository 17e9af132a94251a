package dev.pista.engine.workflow.sync;

import static java.util.stream.Collectors.toCollection;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.schema.ObjectId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The deltas that can be chosen, without the aspects that the user hides or the scope does not manage. */
public final class ShownDeltas {
    private static final String BY_NAME = "by name";
    private static final String UNMANAGED = "kinds that are not managed";

    final Deltas deltas;
    private final Hiding hiding;
    private final Map<ObjectId, Delta> shown = new LinkedHashMap<>();
    private final Map<String, Integer> hidden = new LinkedHashMap<>();

    public ShownDeltas(Deltas deltas, Hiding hiding) {
        this.deltas = deltas;
        this.hiding = hiding;
        Predicate<Delta> byName = hiding.byName();
        for (Delta delta : deltas.all()) {
            Set<Aspect> left = EnumSet.noneOf(Aspect.class);
            boolean named = byName.test(delta);
            for (Aspect aspect : delta.aspects()) {
                if (named || hides(aspect, delta.id()) || !deltas.isManaged(delta)) {
                    hidden.merge(named ? BY_NAME : aspect.canBeHidden() ? aspect.label() : UNMANAGED, 1, Integer::sum);
                } else {
                    left.add(aspect);
                }
            }
            if (!left.isEmpty()) {
                shown.put(delta.id(), delta.withAspects(left));
            }
        }
    }

    private ShownDeltas(ShownDeltas other, Predicate<Delta> stays) {
        deltas = other.deltas;
        hiding = other.hiding;
        other.all().stream().filter(stays).forEach(delta -> shown.put(delta.id(), delta));
    }

    /** Only some of them, such as those that a plan carries out. */
    public ShownDeltas only(Predicate<Delta> stays) {
        return new ShownDeltas(this, stays);
    }

    public Collection<Delta> all() {
        return Collections.unmodifiableCollection(shown.values());
    }

    public Optional<Delta> delta(ObjectId id) {
        return Optional.ofNullable(shown.get(id));
    }

    /** The ids of the deltas that discard data, and of those that would pull one of them in. */
    public Set<ObjectId> discarding() {
        if (shown.values().stream().noneMatch(deltas::discardsData)) {
            return Set.of();
        }
        Map<ObjectId, List<ObjectId>> dependents = new HashMap<>();
        for (Delta delta : shown.values()) {
            deltas.needed(delta)
                    .forEach(needed -> dependents
                            .computeIfAbsent(needed.id(), id -> new ArrayList<>())
                            .add(delta.id()));
        }
        Set<ObjectId> found = shown.values().stream()
                .filter(deltas::discardsData)
                .map(Delta::id)
                .collect(toCollection(LinkedHashSet::new));
        Deque<ObjectId> open = new ArrayDeque<>(found);
        while (!open.isEmpty()) {
            dependents.getOrDefault(open.remove(), List.of()).stream()
                    .filter(found::add)
                    .forEach(open::add);
        }
        return found;
    }

    /** How many aspects of objects are hidden for each reason. */
    public Map<String, Integer> hidden() {
        return Collections.unmodifiableMap(hidden);
    }

    public Hiding hiding() {
        return hiding;
    }

    /** Whether a switch, or the scope, keeps this aspect of the object out of sight and out of plans. */
    public boolean hides(Aspect aspect, ObjectId id) {
        return hiding.hides(aspect) || !deltas.manages(aspect, id);
    }

    public Set<Aspect> hiddenAspects(ObjectId id) {
        Set<Aspect> aspects = EnumSet.allOf(Aspect.class);
        aspects.removeIf(aspect -> !hides(aspect, id));
        return aspects;
    }
}
