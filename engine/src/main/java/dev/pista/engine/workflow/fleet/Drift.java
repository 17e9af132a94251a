package dev.pista.engine.workflow.fleet;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object in which a target differs from the files.
 *
 * @param name without the schema, if that is a tenant's own
 */
public record Drift(Change change, String kind, String name) {
    /** What the target has, as against the files. */
    public enum Change {
        MISSING,
        EXTRA,
        DIFFERENT;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code extra index public.hotfix} */
    public String text() {
        return change.label() + " " + kind + " " + name;
    }

    /**
     * Empty if and only if a plan that may drop anything would do nothing. {@code execute} statements do not count, since
     * they are no part of the schema. It fails if the declarations cannot be read against this database.
     */
    static List<Drift> find(
            PlanningSession session, Declarations declared, PlanOptions given, @Nullable String tenant) {
        if (!declared.errors().isEmpty()) {
            throw new PistaException(declared.errors());
        }
        PlanOptions options = new PlanOptions(
                given.scope(),
                EnumSet.allOf(DropKind.class),
                Set.of(),
                given.switches().stream()
                        .filter(one -> one == PlanOptions.Switch.ASSUME_VALIDATED
                                || one == PlanOptions.Switch.IGNORE_PRIVILEGES)
                        .collect(toSet()));
        Map<ObjectId, Change> found;
        try {
            found = of(session.sketch(declared, options));
        } catch (PistaException unplannable) {
            // A difference that no plan can remove, such as an enum's extra value, is a difference all the same.
            found = unplannable.getCause() == null ? of(session.align(declared, options)) : Map.of();
            if (found.isEmpty()) {
                throw unplannable;
            }
        }
        SchemaMap bare = tenant == null ? SchemaMap.NONE : new SchemaMap(Map.of(tenant, ""));
        return found.entrySet().stream()
                .map(each -> {
                    ObjectId id = bare.applyTo(each.getKey());
                    return new Drift(
                            each.getValue(),
                            id.kind().label(),
                            id.kind() == Kind.SCHEMA && id.name().isEmpty() ? "of the tenant" : id.label());
                })
                .toList();
    }

    private static Map<ObjectId, Change> of(Blueprint blueprint) {
        List<ObjectId> subjects = Stream.concat(
                        blueprint.plan().actions().stream().map(Action::subject),
                        blueprint.plan().skipped().stream().map(SkippedDrop::subject))
                .toList();
        if (subjects.isEmpty()) {
            return Map.of();
        }
        Alignment alignment = blueprint.alignment();
        Map<ObjectId, Change> found = of(alignment);
        // What is only rebuilt on the way has its comment and grants restored, and is no difference of its own.
        Set<ObjectId> carriedOut =
                blueprint.carriedOut().stream().map(Difference::id).collect(toSet());
        for (Action action : blueprint.plan().actions()) {
            boolean annotation = action instanceof ObjectAction.Comment
                    || action instanceof ObjectAction.Privileges
                    || action instanceof ObjectAction.SetOwner;
            ObjectId id = action.subject();
            if (annotation
                    && !carriedOut.contains(id)
                    && alignment.current().backer(id).isPresent()) {
                found.putIfAbsent(id, Change.DIFFERENT);
            }
        }
        if (found.isEmpty()) {
            subjects.forEach(id -> found.put(id, Change.DIFFERENT));
        }
        return found;
    }

    /** What comes or goes with its table is left out. */
    private static Map<ObjectId, Change> of(Alignment alignment) {
        Map<ObjectId, Change> found = new LinkedHashMap<>();
        alignment.renames().objects().keySet().forEach(old -> found.put(old, Change.DIFFERENT));
        alignment
                .renames()
                .enumValues()
                .keySet()
                .forEach(type -> found.put(ObjectId.of(Kind.TYPE, type), Change.DIFFERENT));
        List<Difference> differences = alignment.differences();
        Set<ObjectId> whole = differences.stream()
                .filter(each -> each.before() == null || each.after() == null)
                .map(Difference::id)
                .collect(toSet());
        for (Difference difference : differences) {
            Schema side = difference.after() == null
                    ? alignment.current()
                    : alignment.declared().schema();
            ObjectId holder = side.holder(difference.object()).id();
            if (holder.equals(difference.id()) || !whole.contains(holder)) {
                found.put(
                        difference.id(),
                        difference.before() == null
                                ? Change.MISSING
                                : difference.after() == null ? Change.EXTRA : Change.DIFFERENT);
            }
        }
        return found;
    }
}
