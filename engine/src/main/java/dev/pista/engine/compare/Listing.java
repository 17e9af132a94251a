package dev.pista.engine.compare;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.report.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A comparison without its hidden differences. */
public final class Listing {
    private static final String BY_NAME = "by name";
    private static final String UNMANAGED = "kinds that are not managed";
    private static final Comparator<ObjectId> ORDER = Comparator.comparing(ObjectId::schema)
            .thenComparing(ObjectId::kind)
            .thenComparing(Comparator.naturalOrder());

    private final Comparison comparison;
    private final Hiding hiding;
    private final Map<ObjectId, Delta> shown = new LinkedHashMap<>();
    private final Map<String, Integer> hidden = new LinkedHashMap<>();
    private final List<ComparedObject> objects = new ArrayList<>();
    private final Definitions definitions;

    Listing(Comparison comparison, Hiding hiding) {
        this.comparison = comparison;
        this.hiding = hiding;
        Deltas deltas = comparison.deltas;
        Predicate<Delta> byName = hiding.byName();
        Map<ObjectId, List<Delta>> byHolder = new HashMap<>();
        for (Delta delta : deltas.all()) {
            Set<Aspect> left = EnumSet.noneOf(Aspect.class);
            boolean named = byName.test(delta);
            for (Aspect aspect : delta.aspects()) {
                if (named || hides(aspect, delta.id()) || !deltas.isManaged(delta)) {
                    hidden.merge(named ? BY_NAME : aspect.canBeHidden() ? aspect.label() : UNMANAGED, 1, Integer::sum);
                } else {
                    left.add(aspect);
                }
            }
            if (!left.isEmpty()) {
                shown.put(delta.id(), delta.withAspects(left));
                byHolder.computeIfAbsent(delta.holder(), holder -> new ArrayList<>())
                        .add(shown.get(delta.id()));
            }
        }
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
        definitions = new Definitions(this);
    }

    public Comparison comparison() {
        return comparison;
    }

    /** Identical ones too, by schema, kind and name. */
    public List<ComparedObject> objects() {
        return Collections.unmodifiableList(objects);
    }

    public Collection<Delta> deltas() {
        return Collections.unmodifiableCollection(shown.values());
    }

    public Optional<Delta> delta(ObjectId id) {
        return Optional.ofNullable(shown.get(id));
    }

    /** Whether an earlier listing had just this difference: the same status, aspects and definitions on both sides. */
    public boolean differsAsIn(Listing earlier, ObjectId id) {
        Delta now = shown.get(id);
        Delta then = earlier.shown.get(id);
        return now != null
                && then != null
                && comparison.sides().pairs().equals(earlier.comparison.sides().pairs())
                && DeltaContent.of(this, now).equals(DeltaContent.of(earlier, then));
    }

    /** Each aspect of an object counts as one. */
    public int hiddenCount() {
        return hidden.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Such as {@code owner: 12, by name: 3}. */
    public String hiddenReasons() {
        return hidden.entrySet().stream()
                .map(reason -> reason.getKey() + ": " + Words.number(reason.getValue()))
                .collect(joining(", "));
    }

    /** The DDL of an object on both sides. What is hidden, or is only spelled differently, reads the same in both. */
    public SideBySide definitions(ObjectId object) {
        return SideBySide.of(definitions.of(object, true), definitions.of(object, false));
    }

    /** The ticked differences with those that they depend on. Ids that are not listed are passed over. */
    public Sync sync(Collection<ObjectId> ticked) {
        return new Sync(this, ticked);
    }

    Hiding hiding() {
        return hiding;
    }

    /** Whether a switch, or the scope, keeps this aspect of the object out of sight and out of plans. */
    boolean hides(Aspect aspect, ObjectId id) {
        return hiding.hides(aspect) || !comparison.manages(aspect, id);
    }

    Set<Aspect> hiddenAspects(ObjectId id) {
        Set<Aspect> aspects = EnumSet.allOf(Aspect.class);
        aspects.removeIf(aspect -> !hides(aspect, id));
        return aspects;
    }

    /** How an object or column differs, as far as that is shown. */
    Status status(ObjectId id) {
        Deltas deltas = comparison.deltas;
        boolean differs = shown.containsKey(id)
                || deltas.changing(id)
                        .flatMap(delta -> delta(delta.id()))
                        .filter(Delta::isStructural)
                        .isPresent();
        return !differs
                ? Status.IDENTICAL
                : !deltas.target.schema().has(id)
                        ? Status.ADDED
                        : deltas.source.schema().has(id) ? Status.CHANGED : Status.REMOVED;
    }
}
