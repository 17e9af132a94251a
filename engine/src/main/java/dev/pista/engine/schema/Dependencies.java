package dev.pista.engine.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Which objects cannot exist without which. Much work needs none of this, so it is put together on first use. */
public final class Dependencies {
    private final Supplier<? extends Map<ObjectId, ? extends Collection<ObjectId>>> source;
    private @Nullable Map<ObjectId, ? extends Collection<ObjectId>> needs;
    private @Nullable Map<ObjectId, List<ObjectId>> dependents;

    public Dependencies(Map<ObjectId, ? extends Collection<ObjectId>> needs) {
        this(() -> needs);
    }

    public Dependencies(Supplier<? extends Map<ObjectId, ? extends Collection<ObjectId>>> needs) {
        source = needs;
    }

    /** In the order of the ids. */
    public Set<ObjectId> needs(ObjectId id) {
        return sorted(allNeeds().get(id));
    }

    /** In the order of the ids. */
    public Set<ObjectId> dependents(ObjectId id) {
        return sorted(allDependents().get(id));
    }

    /** Puts it together now, for a thread that has time. */
    public void prepare() {
        allDependents();
    }

    public Dependencies renamed(Renames renames) {
        return renames.objects().isEmpty() ? this : mapped(renames::apply);
    }

    public Dependencies mapped(UnaryOperator<ObjectId> rename) {
        return new Dependencies(() -> {
            Map<ObjectId, List<ObjectId>> renamed = new HashMap<>();
            allNeeds()
                    .forEach((object, needed) -> renamed.put(
                            rename.apply(object), needed.stream().map(rename).toList()));
            return renamed;
        });
    }

    /** With the needs of further objects. */
    public Dependencies with(Map<ObjectId, List<ObjectId>> added) {
        return new Dependencies(() -> {
            Map<ObjectId, Collection<ObjectId>> all = new HashMap<>(allNeeds());
            all.putAll(added);
            return all;
        });
    }

    private synchronized Map<ObjectId, ? extends Collection<ObjectId>> allNeeds() {
        if (needs == null) {
            needs = source.get();
        }
        return needs;
    }

    private synchronized Map<ObjectId, List<ObjectId>> allDependents() {
        if (dependents == null) {
            Map<ObjectId, List<ObjectId>> inverse = new HashMap<>();
            allNeeds()
                    .forEach((object, needed) ->
                            needed.forEach(other -> inverse.computeIfAbsent(other, id -> new ArrayList<>(2))
                                    .add(object)));
            dependents = inverse;
        }
        return dependents;
    }

    private static Set<ObjectId> sorted(@Nullable Collection<ObjectId> ids) {
        return ids == null ? Collections.emptySet() : Collections.unmodifiableSet(new TreeSet<>(ids));
    }
}
