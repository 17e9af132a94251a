package dev.pista.engine.plan.locks;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The functions of the snapshot and of the plan so far. */
final class KnownRoutines {
    private final Map<Name, Map<ObjectId, Routine>> byName = new HashMap<>();
    /** The names under which the server would give an answer that no longer holds. */
    private final Set<Name> changed = new HashSet<>();

    void load(Routine routine) {
        overloads(routine.name()).put(routine.id(), routine);
    }

    void put(Routine routine) {
        load(routine);
        changed.add(routine.name());
    }

    void remove(ObjectId id) {
        overloads(id.qualifiedName()).remove(id);
        changed.add(id.qualifiedName());
    }

    void rename(ObjectId from, ObjectId to) {
        Routine routine = overloads(from.qualifiedName()).remove(from);
        if (routine != null) {
            overloads(to.qualifiedName()).put(to, routine);
            changed.add(to.qualifiedName());
        }
    }

    void renameSchema(String from, String to) {
        byName.values().stream()
                .flatMap(overloads -> overloads.keySet().stream())
                .filter(id -> id.schema().equals(from))
                .toList()
                .forEach(id -> rename(id, ObjectId.routine(new Name(to, id.name()), id.arguments())));
    }

    boolean isChanged(Name name) {
        return changed.contains(name);
    }

    /** The functions of this name that take so many arguments. */
    List<Routine> candidates(Name name, int arguments) {
        return byName.getOrDefault(name, Map.of()).values().stream()
                .filter(routine -> routine.accepts(arguments))
                .toList();
    }

    private Map<ObjectId, Routine> overloads(Name name) {
        return byName.computeIfAbsent(name, key -> new LinkedHashMap<>());
    }
}
