package dev.pista.engine.workflow.sync;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Declarations without some of their differences from the target. Where a {@link Sync} starts from the target and adds
 * what is ticked, this starts from the source, so that its directives and all that it leaves unsaid stay in force.
 */
public final class Reduction {
    private final Deltas deltas;
    private final Set<ObjectId> leftOut;
    private final Renames undone;

    /** The ids are those of deltas. They must include each delta that {@linkplain Reliance relies on} one of them. */
    public Reduction(Deltas deltas, Set<ObjectId> leftOut) {
        this.deltas = deltas;
        this.leftOut = Set.copyOf(leftOut);
        Map<ObjectId, ObjectId> objects = new LinkedHashMap<>(deltas.renames.objects());
        objects.values().removeIf(id -> !leftOut.contains(deltas.backer(id)));
        Map<Name, Map<String, String>> values = new LinkedHashMap<>(deltas.renames.enumValues());
        values.keySet().removeIf(type -> !leftOut.contains(ObjectId.of(Kind.TYPE, type)));
        undone = new Renames(objects, values).inverse();
    }

    /** The declarations, which are the source's and may hold more, with what is left out as the target has it. */
    public Declarations of(Declarations whole) {
        Schema base = whole.schema();
        Schema target = deltas.target.schema();
        Set<ObjectId> taken = taken();
        Predicate<ObjectId> isLeftOut = id -> deltas.annotating(id)
                .filter(delta -> leftOut.contains(delta.id()))
                .isPresent();
        Schema reduced = new Schema(
                // The target of the deltas has already left the parents that it should leave.
                Overlay.objects(
                        base,
                        new Renamer(deltas.renames).rename(deltas.unrenamed),
                        taken,
                        object -> Overlay.withOwnDefault(object, target)),
                Overlay.annotations(base.comments(), target.comments(), isLeftOut),
                Overlay.annotations(base.owners(), target.owners(), isLeftOut),
                Overlay.annotations(base.grants(), target.grants(), isLeftOut));
        Map<ObjectId, Origin> origins = new LinkedHashMap<>();
        whole.origins().forEach((id, origin) -> {
            ObjectId backer = deltas.backer(id);
            if (reduced.has(backer) || !base.has(backer)) {
                origins.put(
                        undone.apply(id),
                        taken.contains(backer) ? bare(origin) : isLeftOut.test(id) ? withoutRevokes(origin) : origin);
            }
        });
        return new Declarations(new Renamer(undone).rename(reduced), origins, whole.executes(), whole.diagnostics())
                .withUnread(whole.unread());
    }

    private Set<ObjectId> taken() {
        Schema source = deltas.source.schema();
        Schema target = deltas.target.schema();
        Set<ObjectId> taken = new HashSet<>();
        for (Delta delta : deltas.all()) {
            if (leftOut.contains(delta.id()) && delta.isStructural()) {
                taken.addAll(deltas.parts(delta));
                // Files need not declare a schema that holds something of theirs, and this may have been the last.
                ObjectId namespace = ObjectId.global(Kind.SCHEMA, delta.id().schema());
                if (!source.has(namespace)
                        && target.has(namespace)
                        && deltas.changing(namespace).isEmpty()) {
                    taken.add(namespace);
                }
            }
        }
        if (leftOut.stream().anyMatch(deltas.needs()::followsRename)) {
            // The source's texts have the new names, so what is otherwise the same needs the target's.
            deltas.unchanged(target).forEach(taken::add);
        }
        return taken;
    }

    private static Origin withoutRevokes(Origin origin) {
        List<Directive> hints = origin.hints().stream()
                .filter(hint -> !(hint instanceof Directive.Revoked))
                .toList();
        return new Origin(origin.position(), origin.searchPath(), origin.generatedName(), hints);
    }

    /** The target's text needs no search path, and no directive that says how to convert or rename it. */
    private static Origin bare(Origin origin) {
        List<Directive> hints = origin.hints().stream()
                .filter(hint -> hint instanceof Directive.Flag || hint instanceof Directive.RefuseHazards)
                .toList();
        return new Origin(origin.position(), List.of(), false, hints);
    }
}
