package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The differences that a plan sets out to remove. They grow as objects turn out to stand in each other's way. */
final class Changes {
    private final Schema current;
    private final Schema future;
    private final Map<ObjectId, Difference> differences = new LinkedHashMap<>();
    private final Map<ObjectId, Set<ObjectId>> causes = new HashMap<>();
    private final Set<ObjectId> asked = new HashSet<>();
    private final Set<ObjectId> resets = new HashSet<>();
    private final Set<ObjectId> separate = new HashSet<>();
    private final Set<ObjectId> droppedFirst = new HashSet<>();
    private final Set<Name> plainlyKeyed = new HashSet<>();

    private final Map<ObjectId, Set<ObjectId>> stale = new LinkedHashMap<>();

    private final Set<ObjectId> validatedAfterSwap = new HashSet<>();
    private List<Name> rewritten = List.of();
    private @Nullable Changes plain;

    Changes(Alignment alignment) {
        current = alignment.current();
        future = alignment.future();
        alignment.differences().forEach(this::put);
        asked.addAll(differences.keySet());
    }

    List<Difference> all() {
        return List.copyOf(differences.values());
    }

    @Nullable
    Difference get(ObjectId id) {
        return differences.get(id);
    }

    void put(Difference difference) {
        differences.put(difference.id(), difference);
    }

    void remove(ObjectId id) {
        differences.remove(id);
    }

    boolean is(ObjectId id, Difference.Change change) {
        Difference difference = differences.get(id);
        return difference != null && difference.change() == change;
    }

    boolean creates(ObjectId id) {
        return is(id, Difference.Change.CREATE) || rebuilds(id);
    }

    boolean drops(ObjectId id) {
        return is(id, Difference.Change.DROP) || rebuilds(id);
    }

    boolean rebuilds(ObjectId id) {
        return is(id, Difference.Change.RECREATE);
    }

    /** Whether the files differ from the database here, as opposed to the object being in the way. */
    boolean isAsked(ObjectId id) {
        return asked.contains(id);
    }

    /** The objects whose drop or change of type this one makes way for. */
    Set<ObjectId> causes(ObjectId id) {
        return causes.getOrDefault(id, Set.of());
    }

    void addCause(ObjectId id, ObjectId cause) {
        causes.computeIfAbsent(id, key -> new LinkedHashSet<>()).add(cause);
    }

    /** Notes that an object rests on the results of a routine, and that those may change. */
    void markStale(ObjectId id, ObjectId routine) {
        stale.computeIfAbsent(id, key -> new LinkedHashSet<>()).add(routine);
    }

    boolean isStale(ObjectId id) {
        return stale.containsKey(id);
    }

    /** Each stale object, with the routines that make it so. */
    Map<ObjectId, Set<ObjectId>> stale() {
        return stale;
    }

    /** Has an object that stays changed in the given way, and says whether that is news. */
    boolean force(ObjectId id, Difference.Change change) {
        SchemaObject before = current.get(id);
        SchemaObject after = future.get(id);
        Difference planned = differences.get(id);
        if (before == null
                || after == null
                || (planned != null
                        && (planned.change() != Difference.Change.ALTER || change == Difference.Change.ALTER))) {
            return false;
        }
        put(new Difference(id, change, before, after));
        return true;
    }

    /** Has a column or domain go without its default, or a publication without its filtered tables, for a while. */
    boolean reset(ObjectId id) {
        force(id, Difference.Change.ALTER);
        return resets.add(id);
    }

    boolean resets(ObjectId id) {
        return resets.contains(id);
    }

    /** Gives a statement of its own to a default or member that would come or go with its table. */
    boolean separate(ObjectId part) {
        return separate.add(part);
    }

    boolean isSeparate(ObjectId part) {
        return separate.contains(part);
    }

    /** Has a changed index or constraint dropped before its successor is built, and says whether that is news. */
    boolean dropFirst(ObjectId id) {
        return droppedFirst.add(id);
    }

    boolean isDroppedFirst(ObjectId id) {
        return droppedFirst.contains(id);
    }

    /** Has the unique indexes of a table built and dropped inside transactions, and says whether that is news. */
    boolean keyPlainly(Name table) {
        return plainlyKeyed.add(table);
    }

    boolean isKeyedPlainly(Name table) {
        return plainlyKeyed.contains(table);
    }

    /** Has these tables rewritten online. The other changes are those of the plan that rewrites them in place. */
    Changes rewriting(Collection<Name> tables, Changes plainChanges) {
        rewritten = List.copyOf(tables);
        plain = plainChanges;
        return this;
    }

    List<Name> rewritten() {
        return rewritten;
    }

    boolean isRebuiltOnlyForRewrite(ObjectId id) {
        return plain != null && rebuilds(id) && !plain.rebuilds(id);
    }

    /** Has a foreign key added as {@code NOT VALID} in the swap of an online rewrite. */
    void validateAfterSwap(ObjectId key) {
        validatedAfterSwap.add(key);
    }

    boolean isValidatedAfterSwap(ObjectId key) {
        return validatedAfterSwap.contains(key);
    }
}
