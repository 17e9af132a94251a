package dev.pista.engine.workflow.compare;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Deltas;
import dev.pista.engine.workflow.sync.DifferenceTexts;
import dev.pista.engine.workflow.sync.Hiding;
import dev.pista.engine.workflow.sync.ShownDeltas;
import dev.pista.engine.workflow.sync.Sync;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A comparison without its hidden differences. */
public final class Listing {
    private static final Comparator<ObjectId> ORDER = Comparator.comparing(ObjectId::schema)
            .thenComparing(ObjectId::kind)
            .thenComparing(Comparator.naturalOrder());

    private final Comparison comparison;
    final ShownDeltas shown;
    private final List<ComparedObject> objects = new ArrayList<>();
    private final DifferenceTexts definitions;

    Listing(Comparison comparison, Hiding hiding) {
        this.comparison = comparison;
        Deltas deltas = comparison.deltas;
        shown = new ShownDeltas(deltas, hiding);
        Predicate<Delta> byName = hiding.byName();
        Map<ObjectId, List<Delta>> byHolder = new HashMap<>();
        shown.all()
                .forEach(delta -> byHolder.computeIfAbsent(delta.holder(), holder -> new ArrayList<>())
                        .add(delta));
        for (SchemaObject object : deltas.source.schema().objects()) {
            ObjectId id = object.id();
            boolean alike = deltas.holder(id).equals(id)
                    && deltas.target.schema().has(id)
                    && deltas.changing(id).filter(byName).isEmpty();
            if (alike) {
                byHolder.putIfAbsent(id, new ArrayList<>());
            }
        }
        byHolder.forEach((holder, own) -> {
            own.sort(Comparator.comparing((Delta delta) -> !delta.id().equals(holder))
                    .thenComparing(delta -> delta.id().kind()));
            objects.add(new ComparedObject(holder, deltas.noun(holder), own));
        });
        objects.sort(Comparator.comparing(ComparedObject::id, ORDER));
        definitions = new DifferenceTexts(shown);
    }

    public Comparison comparison() {
        return comparison;
    }

    /** Identical ones too, by schema, kind and name. */
    public List<ComparedObject> objects() {
        return Collections.unmodifiableList(objects);
    }

    public Collection<Delta> deltas() {
        return shown.all();
    }

    public Optional<Delta> delta(ObjectId id) {
        return shown.delta(id);
    }

    /** Whether an earlier listing had just this difference: the same status, aspects and definitions on both sides. */
    public boolean differsAsIn(Listing earlier, ObjectId id) {
        Delta now = delta(id).orElse(null);
        Delta then = earlier.delta(id).orElse(null);
        return now != null
                && then != null
                && comparison.sides().pairs().equals(earlier.comparison.sides().pairs())
                && DeltaContent.of(this, now).equals(DeltaContent.of(earlier, then));
    }

    /** Each aspect of an object counts as one. */
    public int hiddenCount() {
        return shown.hidden().values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Such as {@code owner: 12, by name: 3}. */
    public String hiddenReasons() {
        return shown.hidden().entrySet().stream()
                .map(reason -> reason.getKey() + ": " + Words.number(reason.getValue()))
                .collect(joining(", "));
    }

    /** The DDL of an object on both sides. What is hidden, or is only spelled differently, reads the same in both. */
    public SideBySide definitions(ObjectId object) {
        return SideBySide.of(definitions.of(object, true), definitions.of(object, false));
    }

    /** The differences whose sync would discard data, by itself or by what it pulls in. It can take long. */
    public Set<ObjectId> discarding() {
        return shown.discarding();
    }

    /** The ticked differences with those that they depend on. Ids that are not listed are passed over. */
    public Sync sync(Collection<ObjectId> ticked) {
        return new Sync(shown, ticked);
    }
}
