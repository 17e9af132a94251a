package dev.pista.engine.model;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Which objects cannot exist without which. */
public final class Dependencies {
    private final Map<ObjectId, Set<ObjectId>> needs = new LinkedHashMap<>();
    private final Map<ObjectId, Set<ObjectId>> dependents = new HashMap<>();

    public Dependencies(Map<ObjectId, ? extends Collection<ObjectId>> needs) {
        needs.forEach((object, needed) -> {
            this.needs.put(object, new LinkedHashSet<>(needed));
            needed.forEach(other -> dependents
                    .computeIfAbsent(other, id -> new LinkedHashSet<>())
                    .add(object));
        });
    }

    public Set<ObjectId> needs(ObjectId id) {
        return Collections.unmodifiableSet(needs.getOrDefault(id, Set.of()));
    }

    public Set<ObjectId> dependents(ObjectId id) {
        return Collections.unmodifiableSet(dependents.getOrDefault(id, Set.of()));
    }

    public Dependencies renamed(Renames renames) {
        return renames.objects().isEmpty() ? this : mapped(renames::apply);
    }

    public Dependencies mapped(UnaryOperator<ObjectId> rename) {
        Map<ObjectId, List<ObjectId>> renamed = new LinkedHashMap<>();
        needs.forEach((object, needed) ->
                renamed.put(rename.apply(object), needed.stream().map(rename).toList()));
        return new Dependencies(renamed);
    }
}
