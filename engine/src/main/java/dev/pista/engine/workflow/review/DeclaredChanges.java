package dev.pista.engine.workflow.review;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.steps.Planner;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Deltas;
import dev.pista.engine.workflow.sync.Hiding;
import dev.pista.engine.workflow.sync.Reliance;
import dev.pista.engine.workflow.sync.ShownDeltas;
import dev.pista.engine.workflow.sync.State;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes that declarations ask of a database, and which of them need which. It asks no server once it is made. */
public final class DeclaredChanges {
    private static final int MOST_SQL_CHARS = 60;

    final Deltas deltas;
    final ShownDeltas shown;
    private final Map<Change, String> labels = new LinkedHashMap<>();

    /** Takes long for a large schema, and few plans have something left out. */
    private @Nullable Links links;

    private record Links(Map<Change, List<Change>> needs, Map<Change, List<Change>> dependents) {}

    DeclaredChanges(Snapshot snapshot, Alignment alignment, PlanOptions options) {
        Declarations declared = alignment.declared();
        State source = new State(
                declared, () -> Planner.snapshotOf(declared, options.scope()).dependencies(), null);
        State target = new State(Declarations.of(snapshot.schema()), snapshot::dependencies, snapshot.server());
        deltas = Deltas.of(alignment, source, target, options.scope());
        Set<Aspect> unplanned = EnumSet.of(Aspect.COLUMN_ORDER);
        unplanned.addAll(options.leftAlone());
        shown = new ShownDeltas(deltas, new Hiding(unplanned, List.of()));
        shown.all().forEach(delta -> labels.put(new Change.OfObject(delta.id()), label(delta)));
        declared.executes().forEach(execute -> labels.put(new Change.Execute(execute.sql()), label(execute)));
    }

    /** The asked changes that are still there, and then all that depends on them. */
    public List<LeftOut> leftOutWith(Collection<Change> asked) {
        List<LeftOut> all = new ArrayList<>();
        reach(asked, Links::dependents)
                .forEach((change, cause) -> all.add(new LeftOut(
                        change, requireNonNull(labels.get(change)), cause.equals(change) ? null : labels.get(cause))));
        return all;
    }

    /** The changes with all that they depend on. */
    public Set<Change> withNeeded(Collection<Change> wanted) {
        return reach(wanted, Links::needs).keySet();
    }

    /** What to leave out so that only the wanted changes stay, with what they depend on. */
    public Set<Change> allBut(Collection<Change> wanted) {
        Set<Change> others = new LinkedHashSet<>(labels.keySet());
        others.removeAll(withNeeded(wanted));
        return others;
    }

    /** The change that creates, drops, alters or annotates the object. */
    Optional<Delta> about(ObjectId id) {
        return deltas.annotating(id).flatMap(delta -> shown.delta(delta.id()));
    }

    /** Each change that can be reached, with the one that it was reached from, or with itself. */
    private Map<Change, Change> reach(Collection<Change> start, Function<Links, Map<Change, List<Change>>> direction) {
        Map<Change, Change> reached = new LinkedHashMap<>();
        Set<Change> asked = new HashSet<>(start);
        labels.keySet().stream().filter(asked::contains).forEach(change -> reached.put(change, change));
        Deque<Change> open = new ArrayDeque<>(reached.keySet());
        while (!open.isEmpty()) {
            Change next = open.remove();
            for (Change other : direction.apply(links()).getOrDefault(next, List.of())) {
                if (reached.putIfAbsent(other, next) == null) {
                    open.add(other);
                }
            }
        }
        return reached;
    }

    private synchronized Links links() {
        if (links == null) {
            Reliance reliance = new Reliance(deltas);
            Links made = new Links(new HashMap<>(), new HashMap<>());
            for (Change change : labels.keySet()) {
                needed(change, reliance)
                        .map(delta -> new Change.OfObject(delta.id()))
                        .filter(labels::containsKey)
                        .forEach(needed -> {
                            made.needs
                                    .computeIfAbsent(change, key -> new ArrayList<>())
                                    .add(needed);
                            made.dependents
                                    .computeIfAbsent(needed, key -> new ArrayList<>())
                                    .add(change);
                        });
            }
            links = made;
        }
        return links;
    }

    /** Nothing records what the user's own SQL uses, so it is taken to need the changes to the objects that it names. */
    private Stream<Delta> needed(Change change, Reliance reliance) {
        if (change instanceof Change.OfObject own) {
            return shown.delta(own.id()).stream().flatMap(delta -> reliance.of(delta).stream());
        }
        Set<String> words = Tokens.words(((Change.Execute) change).sql());
        return shown.all().stream()
                .filter(delta ->
                        delta.isStructural() && words.contains(delta.id().name()))
                .filter(delta ->
                        !delta.id().isMember() || words.contains(delta.id().parent()));
    }

    private static String label(Delta delta) {
        return switch (delta.status()) {
            case ADDED -> "the new " + delta.label();
            case REMOVED -> "the drop of " + delta.label();
            case CHANGED, IDENTICAL ->
                (delta.aspects().contains(Aspect.NAME) ? "the rename to " : "the change to ") + delta.label();
        };
    }

    private static String label(ExecuteStatement execute) {
        String sql = Secrets.hideInSql(execute.sql()).strip().replaceAll("\\s+", " ");
        return "the statement " + (sql.length() > MOST_SQL_CHARS ? sql.substring(0, MOST_SQL_CHARS) + "…" : sql);
    }
}
