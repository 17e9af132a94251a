package dev.pista.app.ui.compare;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.compare.ComparedObject;
import dev.pista.engine.workflow.compare.Counts;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A row of the tree of differences, with all below it.
 *
 * @param status null for a schema or a kind
 * @param focus what selecting it shows; null for a schema or a kind
 * @param deltas all at or below it, in the order of the tree
 */
record Branch(
        String title,
        String remark,
        @Nullable Status status,
        @Nullable Focus focus,
        List<Delta> deltas,
        Counts counts,
        List<Branch> children) {
    /** An object whose definitions are shown, and the part of it that is meant, which may be the whole. */
    record Focus(ObjectId object, ObjectId part) {}

    /** The objects by schema and kind. One schema alone gets no row. */
    static Branch tree(List<ComparedObject> objects) {
        Map<String, Map<String, List<Branch>>> schemas = new LinkedHashMap<>();
        for (ComparedObject object : objects) {
            schemas.computeIfAbsent(object.id().schema(), schema -> new LinkedHashMap<>())
                    .computeIfAbsent(heading(object.id().kind()), kind -> new ArrayList<>())
                    .add(of(object));
        }
        boolean several =
                schemas.keySet().stream().filter(schema -> !schema.isEmpty()).count() > 1;
        List<Branch> top = new ArrayList<>();
        schemas.forEach((schema, kinds) -> {
            List<Branch> groups = kinds.entrySet().stream()
                    .map(kind -> group(kind.getKey(), "", kind.getValue()))
                    .toList();
            top.addAll(several && !schema.isEmpty() ? List.of(group(schema, "schema", groups)) : groups);
        });
        return group("", "", top);
    }

    // Trees compare their values, and comparing all that is below a row would take long.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return title.hashCode();
    }

    @Override
    public String toString() {
        return title;
    }

    private static Branch group(String title, String remark, List<Branch> children) {
        List<Delta> deltas =
                children.stream().flatMap(child -> child.deltas().stream()).toList();
        return new Branch(title, remark, null, null, deltas, Counts.of(deltas), children);
    }

    private static Branch of(ComparedObject object) {
        List<Delta> deltas = object.deltas();
        ObjectId id = object.id();
        boolean whole = deltas.size() == 1 && deltas.get(0).id().equals(id);
        List<Branch> parts = whole ? List.of() : deltas.stream().map(Branch::of).toList();
        String remark =
                whole && object.status() == Status.CHANGED ? deltas.get(0).summary() : "";
        return new Branch(name(id), remark, object.status(), new Focus(id, id), deltas, Counts.of(deltas), parts);
    }

    private static Branch of(Delta delta) {
        boolean own = delta.id().equals(delta.holder());
        boolean plain = delta.status() != Status.CHANGED || delta.aspects().equals(Set.of(Aspect.DEFINITION));
        String remark = own ? delta.summary() : plain ? delta.noun() : delta.noun() + ": " + delta.summary();
        return new Branch(
                own ? "The " + delta.noun() + " itself" : name(delta.id()),
                remark,
                delta.status(),
                new Focus(delta.holder(), delta.id()),
                List.of(delta),
                Counts.of(List.of(delta)),
                List.of());
    }

    private static String name(ObjectId id) {
        return switch (id.kind()) {
            case ROUTINE, OPERATOR -> id.name() + id.argumentList();
            case CAST, DEFAULT_PRIVILEGES -> id.label();
            default -> id.name();
        };
    }

    private static String heading(Kind kind) {
        String label = kind.label();
        String plural = switch (kind) {
            case STATISTICS, DEFAULT_PRIVILEGES -> label;
            case INDEX, OPERATOR_CLASS -> label + "es";
            case POLICY, OPERATOR_FAMILY, TEXT_SEARCH_DICTIONARY -> label.substring(0, label.length() - 1) + "ies";
            default -> label + "s";
        };
        return Character.toUpperCase(plural.charAt(0)) + plural.substring(1);
    }
}
