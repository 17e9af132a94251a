package dev.pista.engine.workflow.sync;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * One difference that can be ticked. It covers what comes and goes with its object, such as the indexes of a new
 * table, or the partitions' copies of a new index.
 *
 * @param holder the table, view or domain that the object hangs on, or else the object itself
 * @param noun its kind in plain words, such as {@code foreign key}
 */
public record Delta(ObjectId id, ObjectId holder, String noun, Status status, Set<Aspect> aspects) {
    public Delta {
        aspects = Collections.unmodifiableSet(EnumSet.copyOf(aspects));
    }

    /** Such as {@code only in the source} or {@code definition, comment}. */
    public String summary() {
        return switch (status) {
            case ADDED -> "only in the source";
            case REMOVED -> "only in the target";
            case CHANGED, IDENTICAL -> aspects.stream().map(Aspect::label).collect(joining(", "));
        };
    }

    /** Such as {@code index public.orders_at_idx}. */
    public String label() {
        return noun + " " + id.label();
    }

    Delta withAspects(Set<Aspect> others) {
        return new Delta(id, holder, noun, status, others);
    }

    public boolean isStructural() {
        // Default privileges are an object of their own, although all that can differ in them is grants.
        return status != Status.CHANGED
                || id.kind() == Kind.DEFAULT_PRIVILEGES
                || aspects.stream().anyMatch(Aspect::isStructural);
    }
}
