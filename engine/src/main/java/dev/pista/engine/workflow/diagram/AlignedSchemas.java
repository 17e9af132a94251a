package dev.pista.engine.workflow.diagram;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.workflow.compare.ComparedObject;
import dev.pista.engine.workflow.compare.Comparison;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.review.TableSummary;
import dev.pista.engine.workflow.sync.Status;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Two states of a schema in which the same object has the same id, and what is known of the way between them.
 *
 * @param changed the objects that come, go or change. Anything else that only one state has is not drawn
 * @param formerNames of the tables and columns that are renamed
 * @param risks of the tables that a plan changes or locks, riskiest first
 */
record AlignedSchemas(
        Schema before,
        Schema after,
        Scope scope,
        Set<ObjectId> changed,
        Map<ObjectId, ObjectId> formerNames,
        List<TableSummary> risks) {
    static AlignedSchemas none(Schema schema, Scope scope) {
        return new AlignedSchemas(schema, schema, scope, Set.of(), Map.of(), List.of());
    }

    static AlignedSchemas of(PlanReview review, Scope scope) {
        Alignment alignment = review.blueprint().alignment();
        Set<ObjectId> changed = new HashSet<>();
        review.blueprint().carriedOut().forEach(change -> changed.add(change.id()));
        review.items().stream().map(Item::object).filter(Objects::nonNull).forEach(changed::add);
        return new AlignedSchemas(
                alignment.current(),
                alignment.future(),
                scope,
                changed,
                alignment.renames().inverse().objects(),
                review.tables());
    }

    static AlignedSchemas of(Listing listing, List<ComparedObject> marked) {
        Comparison comparison = listing.comparison();
        Set<ObjectId> changed = new HashSet<>();
        marked.stream().flatMap(object -> object.deltas().stream()).forEach(delta -> {
            changed.add(delta.id());
            changed.addAll(comparison.parts(delta));
        });
        return new AlignedSchemas(
                comparison.schema(false),
                comparison.schema(true),
                comparison.scope(),
                changed,
                comparison.formerNames(),
                List.of());
    }

    /** The state after comes first, since it is the one to show where both have an object. */
    Stream<Schema> states() {
        return Stream.of(after, before).distinct();
    }

    Status status(ObjectId id) {
        if (!changed.contains(id)) {
            return Status.IDENTICAL;
        }
        return !before.has(id) ? Status.ADDED : after.has(id) ? Status.CHANGED : Status.REMOVED;
    }

    /** False for a change that is held back or hidden: a new object is then left out, and an old one stays as it is. */
    boolean exists(ObjectId id) {
        return before.has(id) || changed.contains(id);
    }
}
