package dev.pista.app.ui.compare;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.compare.ComparedObject;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.sync.Delta;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The differences that match the search, the one in focus, and those that are ticked. */
final class TreeViewModel {
    private static final int MOST_NAMED = 3;

    final StringProperty search = new SimpleStringProperty("");
    final BooleanProperty showIdentical = new SimpleBooleanProperty();
    final ObjectProperty<Branch> root = new SimpleObjectProperty<>(Branch.tree(List.of()));
    final ObjectProperty<Branch.@Nullable Focus> focus = new SimpleObjectProperty<>();

    /** Only ids that are listed, whether or not they match the search. */
    final ObjectProperty<Set<ObjectId>> ticked = new SimpleObjectProperty<>(Set.of());

    /** Says which ticks were cleared because their differences had changed, or were not set; empty if none. */
    final StringProperty cleared = new SimpleStringProperty("");

    private final CompareViewModel compare;
    private @Nullable Listing tickedOn;
    private List<ComparedObject> matching = List.of();

    TreeViewModel(CompareViewModel compare) {
        this.compare = compare;
        compare.listing.addListener((property, before, listing) -> {
            if (listing != null) {
                keepTicksIn(listing);
            }
            rebuild();
        });
        // A tick is consent to one change in one direction.
        compare.sides.source.addListener((property, before, now) -> ticked.set(Set.of()));
        compare.sides.target.addListener((property, before, now) -> ticked.set(Set.of()));
        ticked.addListener((property, before, now) -> cleared.set(""));
        search.addListener((property, before, now) -> rebuild());
        showIdentical.addListener((property, before, now) -> rebuild());
    }

    /** The objects in the tree. */
    List<ComparedObject> matching() {
        return matching;
    }

    int tickedIn(Branch branch) {
        Set<ObjectId> ids = ticked.get();
        return ids.isEmpty()
                ? 0
                : (int) branch.deltas().stream()
                        .filter(delta -> ids.contains(delta.id()))
                        .count();
    }

    /**
     * Ticks all at or below the row, or unticks them if they all are. What discards data is ticked only by its own row
     * or its table's, and never along with a whole schema or kind.
     */
    void toggle(Branch branch) {
        Listing listing = compare.listing.get();
        if (branch.focus() != null || listing == null) {
            toggle(branch, Set.of());
            return;
        }
        compare.run()
                .ifPresent(run -> run.withSession(
                        session -> listing.discarding(),
                        discarding -> {
                            if (listing.equals(compare.listing.get())) {
                                toggle(branch, discarding);
                            }
                        },
                        compare::fail));
    }

    private void toggle(Branch branch, Set<ObjectId> spared) {
        Set<ObjectId> own =
                branch.deltas().stream().map(Delta::id).collect(Collectors.toCollection(LinkedHashSet::new));
        Set<ObjectId> now = ticked.get();
        if (own.stream().anyMatch(now::contains)
                && own.stream().allMatch(id -> now.contains(id) || spared.contains(id))) {
            setTicked(now.stream().filter(id -> !own.contains(id)));
            return;
        }
        setTicked(Stream.concat(now.stream(), own.stream().filter(id -> !spared.contains(id))));
        List<String> left = branch.deltas().stream()
                .filter(delta -> spared.contains(delta.id()) && !now.contains(delta.id()))
                .map(Delta::label)
                .toList();
        if (!left.isEmpty()) {
            cleared.set("Not ticked, because that would discard data: " + Words.list(left, MOST_NAMED)
                    + ". Tick each in its own row.");
        }
    }

    /** Moves the focus to the next difference, or for -1 to the one before, going round. */
    void step(int direction) {
        List<Delta> deltas = root.get().deltas();
        if (deltas.isEmpty()) {
            return;
        }
        Branch.Focus now = focus.get();
        int exact = indexOf(deltas, delta -> now != null && delta.id().equals(now.part()));
        int first = indexOf(deltas, delta -> now != null && delta.holder().equals(now.object()));
        int next = exact >= 0 ? exact + direction : Math.max(first, 0) + Math.min(direction, 0);
        focusOn(deltas.get(Math.floorMod(next, deltas.size())));
    }

    /** A tick is consent to one difference. It ends when that is hidden, gone or another one. */
    private void keepTicksIn(Listing listing) {
        Listing earlier = tickedOn;
        tickedOn = listing;
        Map<Boolean, List<ObjectId>> kept = ticked.get().stream()
                .collect(Collectors.partitioningBy(id -> earlier != null && listing.differsAsIn(earlier, id)));
        setTicked(kept.getOrDefault(true, List.of()).stream());
        List<String> changed = kept.getOrDefault(false, List.of()).stream()
                .flatMap(id -> listing.delta(id).stream())
                .map(Delta::label)
                .toList();
        cleared.set(
                changed.isEmpty()
                        ? ""
                        : "What differs has changed for " + Words.list(changed, MOST_NAMED)
                                + (changed.size() == 1
                                        ? ", so its tick was cleared."
                                        : ", so their ticks were cleared."));
    }

    private void focusOn(Delta delta) {
        focus.set(new Branch.Focus(delta.holder(), delta.id()));
    }

    private void rebuild() {
        Listing listing = compare.listing.get();
        String wanted = search.get().strip().toLowerCase(Locale.ROOT);
        matching = listing == null
                ? List.of()
                : listing.objects().stream()
                        .filter(object ->
                                showIdentical.get() || !object.deltas().isEmpty())
                        .flatMap(object -> matching(object, wanted).stream())
                        .toList();
        root.set(Branch.tree(matching));
        Branch.Focus now = focus.get();
        if (listing != null
                && (now == null
                        || matching.stream().noneMatch(object -> object.id().equals(now.object())))) {
            root.get().deltas().stream().findFirst().ifPresentOrElse(this::focusOn, () -> focus.set(null));
        }
    }

    /** The whole object if its own name matches, and otherwise with just the parts that do. */
    private static Optional<ComparedObject> matching(ComparedObject object, String wanted) {
        if (wanted.isEmpty() || matches(object.id(), wanted)) {
            return Optional.of(object);
        }
        List<Delta> parts = object.deltas().stream()
                .filter(delta -> matches(delta.id(), wanted))
                .toList();
        return parts.isEmpty() ? Optional.empty() : Optional.of(new ComparedObject(object.id(), object.noun(), parts));
    }

    private static boolean matches(ObjectId id, String wanted) {
        return (id.schema() + "." + (id.isMember() ? id.parent() + "." : "") + id.name())
                .toLowerCase(Locale.ROOT)
                .contains(wanted);
    }

    private void setTicked(Stream<ObjectId> ids) {
        Set<ObjectId> all = ids.collect(Collectors.toCollection(LinkedHashSet::new));
        ticked.set(Collections.unmodifiableSet(all));
    }

    private static int indexOf(List<Delta> deltas, Predicate<Delta> test) {
        return IntStream.range(0, deltas.size())
                .filter(index -> test.test(deltas.get(index)))
                .findFirst()
                .orElse(-1);
    }
}
