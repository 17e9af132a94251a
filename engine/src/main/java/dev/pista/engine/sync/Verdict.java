package dev.pista.engine.sync;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.diff.Equivalence;
import dev.pista.engine.diff.Masks;
import dev.pista.engine.mapping.SchemaMap;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Scope;
import dev.pista.engine.model.ScopeFilter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * How one object or column differs, annotations aside.
 *
 * @param rebuilt whether it cannot be changed in place
 * @param managed false for an object that plans leave alone because the scope does not manage its kind
 */
record Verdict(ObjectId id, Status status, Set<Aspect> aspects, boolean rebuilt, boolean managed) {
    private static final Set<Aspect> SETTINGS = EnumSet.of(Aspect.TABLESPACE, Aspect.STORAGE);

    /** Reads an alignment that was made with every kind managed. */
    static List<Verdict> all(Alignment alignment, Scope scope) {
        ScopeFilter filter = new ScopeFilter(scope, alignment.current());
        List<Verdict> verdicts = new ArrayList<>();
        for (Difference difference : alignment.differences()) {
            SchemaObject before = difference.before();
            SchemaObject after = difference.after();
            Status status = before == null ? Status.ADDED : after == null ? Status.REMOVED : Status.CHANGED;
            Set<Aspect> aspects = difference.id().kind() == Kind.DEFAULT_PRIVILEGES
                    ? Set.of(Aspect.GRANTS)
                    : before == null || after == null
                            ? Set.of(Aspect.DEFINITION)
                            : aspects(before, after, alignment.equivalence());
            boolean managed = after != null || filter.managesUndeclared(difference.object());
            verdicts.add(new Verdict(
                    difference.id(), status, aspects, difference.change() == Difference.Change.RECREATE, managed));
        }
        return verdicts;
    }

    /** The same with source and target swapped, and under the new target's names. */
    Verdict reversed(SchemaMap pairs) {
        Status other = status == Status.ADDED ? Status.REMOVED : status == Status.REMOVED ? Status.ADDED : status;
        return new Verdict(pairs.applyTo(id), other, aspects, rebuilt, managed);
    }

    private static Set<Aspect> aspects(SchemaObject before, SchemaObject after, Equivalence equivalence) {
        SchemaObject bare = Masks.apply(SETTINGS, after, before);
        if (bare.equals(after)) {
            return Set.of(Aspect.DEFINITION);
        }
        Set<Aspect> aspects = EnumSet.noneOf(Aspect.class);
        for (Aspect setting : SETTINGS) {
            // Files may spell a setting otherwise than the catalog, so the records alone do not tell.
            if (!equivalence.same(before, Masks.apply(Set.of(setting), before, after))) {
                aspects.add(setting);
            }
        }
        if (!equivalence.same(before, bare)) {
            aspects.add(Aspect.DEFINITION);
        }
        // A toast. parameter counts only once the table has the source's columns.
        return aspects.isEmpty() ? Set.of(Aspect.STORAGE) : aspects;
    }
}
