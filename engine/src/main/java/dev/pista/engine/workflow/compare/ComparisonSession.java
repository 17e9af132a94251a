package dev.pista.engine.workflow.compare;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.DaemonThreads;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Selection;
import dev.pista.engine.diff.spelling.TokenSpeller;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.steps.Planner;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.session.OfflinePlanner;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.sync.Deltas;
import dev.pista.engine.workflow.sync.Portability;
import dev.pista.engine.workflow.sync.State;
import dev.pista.engine.workflow.sync.Sync;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads two sides once, and then compares them and plans between them. It never writes, and is for one thread at a time. */
public final class ComparisonSession implements AutoCloseable {
    /** Hears how far each side has got, on the thread that reads it. */
    public interface Progress {
        void report(boolean isSource, String words);
    }

    private final Sides sides;
    private final OpenSide source;
    private final OpenSide target;
    private final Scope scope;
    private final State from;
    private final State to;
    private final List<Diagnostic> warnings = new ArrayList<>();

    private ComparisonSession(Sides sides, OpenSide source, OpenSide target) {
        this.sides = sides;
        this.source = source;
        this.target = target;
        List<String> present = Stream.concat(
                        source.schemas().stream().filter(this::takesPart).map(sides.pairs()::apply),
                        target.schemas().stream().filter(name -> !isPairedAway(name)))
                .distinct()
                .sorted()
                .toList();
        scope = sides.scope().schemas().isEmpty() ? sides.scope().withSchemas(present) : sides.scope();
        if (target.session() != null) {
            target.session().include(scope.schemas());
        }
        to = target.state(source, scope);
        from = readSource();
        warnOfSchemas(present);
        warnOfUnread("source", source);
        warnOfUnread("target", target);
    }

    /** Reads both sides at once. The cancellation stops that, and whatever the session runs later. */
    public static ComparisonSession open(Sides sides, Cancellation cancellation, Progress progress) {
        List<String> schemas = sides.scope().schemas();
        // When one side fails, nobody should wait for the other.
        Cancellation both = new Cancellation();
        cancellation.onRequest(both::request);
        CompletableFuture<OpenSide> source = start(() -> OpenSide.open(
                sides.source(), sides.pairs().inverse().apply(schemas), both, words -> progress.report(true, words)));
        CompletableFuture<OpenSide> target =
                start(() -> OpenSide.open(sides.target(), schemas, both, words -> progress.report(false, words)));
        try {
            CompletableFuture.anyOf(source, target).join();
            return new ComparisonSession(sides, source.join(), target.join());
        } catch (RuntimeException failure) {
            both.request();
            Stream.of(source, target).forEach(ComparisonSession::closeWhenOpen);
            cancellation.throwIfRequested();
            if (failure instanceof CompletionException && failure.getCause() instanceof Error error) {
                throw error;
            }
            throw failure instanceof CompletionException && failure.getCause() instanceof RuntimeException cause
                    ? cause
                    : failure;
        }
    }

    /** What makes the target match the source, as files that declare all of the source would. */
    public Plan plan(PlanOptions options) {
        Plan plan = plan(
                from.declarations(),
                new PlanOptions(scope, options.allowedDrops(), options.allowedObjects(), options.switches()));
        return plan.withWarnings(Stream.concat(warnings.stream(), plan.warnings().stream())
                .distinct()
                .toList());
    }

    /** What removes the chosen differences, and no others. */
    public Plan plan(Sync sync, Set<PlanOptions.Switch> switches) {
        return plan(sync.declarations(), sync.options(switches));
    }

    /** Every difference, of whatever kind. A server settles what is only spelling: the target's, or else the source's. */
    public Comparison compare() {
        PlanOptions everything = Deltas.everything(scope, Set.of());
        if (target.session() == null && source.session() != null) {
            return compareThroughSource(source.session(), everything);
        }
        Alignment alignment = target.session() != null
                ? target.session().align(from.declarations(), everything)
                : new Planner(new TokenSpeller(), ServerFacts.NONE)
                        .align(
                                Planner.snapshotOf(to.declarations(), scope),
                                new Selection(from.declarations(), everything.scope()),
                                everything);
        return new Comparison(sides, Deltas.of(alignment, from, to, scope), notes(alignment));
    }

    @Override
    public void close() {
        source.close();
        target.close();
    }

    /** The files are lined up with the database as for a plan, and the result is read backwards. */
    private Comparison compareThroughSource(PlanningSession session, PlanOptions everything) {
        SchemaMap pairs = sides.pairs();
        Declarations files = pairs.inverse().applyTo(withoutRenames(to.declarations()));
        Scope ownScope = pairs.inverse().applyTo(scope);
        Alignment alignment = session.align(files, Deltas.everything(ownScope, everything.switches()));
        Schema database = Portability.declared(alignment.current(), requireNonNull(from.server()));
        State read = from.withSchema(pairs.apply(restricted(database)));
        State declared = new State(pairs.applyTo(alignment.declared()), to.dependencies(), null);
        return new Comparison(sides, Deltas.reversed(alignment, read, declared, scope, pairs), notes(alignment));
    }

    private Plan plan(Declarations declared, PlanOptions options) {
        return target.session() != null
                ? target.session().plan(declared, options)
                : OfflinePlanner.plan(to.declarations(), declared, options);
    }

    private State readSource() {
        State state = source.state(target, sides.pairs().inverse().applyTo(scope));
        if (state.server() == null) {
            return state.mapped(sides.pairs());
        }
        state = state.withSchema(restricted(state.schema())).mapped(sides.pairs());
        if (target.session() == null) {
            return state;
        }
        Schema schema = Portability.acrossVersions(
                state.schema(),
                requireNonNull(state.server()).majorVersion(),
                to.schema(),
                requireNonNull(to.server()).majorVersion());
        return state.withSchema(Portability.withReachableVersions(schema, target.session(), warnings::add));
    }

    /** The source database without what lies outside the compared schemas, but with the schemas of its extensions. */
    private Schema restricted(Schema database) {
        Set<String> compared = Set.copyOf(sides.pairs().inverse().apply(scope.schemas()));
        Set<String> needed = new HashSet<>(compared);
        database.all(Extension.class).forEach(extension -> needed.add(extension.schema()));
        Predicate<ObjectId> stays = id -> id.kind() == Kind.SCHEMA
                ? needed.contains(id.name()) && takesPart(id.name())
                : id.schema().isEmpty() || (compared.contains(id.schema()) && takesPart(id.schema()));
        return new Schema(
                database.objects().stream()
                        .filter(object -> stays.test(object.id()))
                        .toList(),
                only(database.comments(), stays),
                only(database.owners(), stays),
                only(database.grants(), stays));
    }

    /** With {@code app} paired to {@code public}, the source's own {@code public} has nothing to be compared with. */
    private boolean takesPart(String sourceSchema) {
        Map<String, String> pairs = sides.pairs().pairs();
        return pairs.containsKey(sourceSchema) || !pairs.containsValue(sourceSchema);
    }

    private boolean isPairedAway(String targetSchema) {
        Map<String, String> pairs = sides.pairs().pairs();
        return pairs.containsKey(targetSchema) && !pairs.containsValue(targetSchema);
    }

    /** "No differences" must never stand for "did not look". */
    private void warnOfSchemas(List<String> present) {
        Stream<String> displaced = Stream.concat(
                source.schemas().stream().filter(name -> !takesPart(name)).map(name -> quote(name) + " of the source"),
                target.schemas().stream().filter(this::isPairedAway).map(name -> quote(name) + " of the target"));
        List<String> left = Stream.concat(
                        present.stream()
                                .filter(name -> !scope.schemas().contains(name))
                                .map(Quoting::quote),
                        displaced)
                .toList();
        if (!left.isEmpty()) {
            warn((left.size() == 1 ? "this schema is" : "these schemas are") + " not compared: "
                    + String.join(", ", left));
        }
        if (source.session() != null && target.session() != null) {
            scope.schemas().stream()
                    .filter(name -> !present.contains(name))
                    .forEach(name -> warn("neither database has a schema " + quote(name)));
        }
        sides.pairs().pairs().forEach((own, other) -> {
            if (source.session() != null && !source.schemas().contains(own)) {
                // Its partner would be compared with nothing, and all that it holds be dropped.
                throw new PistaException("the source has no schema " + quote(own) + " to pair with " + quote(other));
            }
        });
    }

    private void warnOfUnread(String role, OpenSide side) {
        if (side.session() != null) {
            side.session().snapshot().unread().forEach(unread -> warn("in the " + role + ", " + unread.message()));
            side.session()
                    .snapshot()
                    .unfinishedRewrites()
                    .forEach(rewrite -> warn("in the " + role + ", " + rewrite.message()));
        }
    }

    private void warn(String message) {
        warnings.add(Diagnostic.warning(message, null));
    }

    private List<Diagnostic> notes(Alignment alignment) {
        Set<Diagnostic> notes = new LinkedHashSet<>(warnings);
        notes.addAll(to.declarations().diagnostics());
        notes.addAll(alignment.declared().diagnostics());
        if (!alignment.declared().executes().isEmpty()) {
            notes.add(Diagnostic.warning("the execute statements of the files are neither compared nor synced", null));
        }
        if (source.session() == null && target.session() == null) {
            notes.add(Diagnostic.warning(
                    "with no server to ask, expressions that are spelled differently count as different", null));
        }
        return List.copyOf(notes);
    }

    /** Files that should change to match a database cannot also rename what is in it. */
    private static Declarations withoutRenames(Declarations declared) {
        Map<ObjectId, Origin> origins = new LinkedHashMap<>(declared.origins());
        origins.replaceAll((id, origin) -> new Origin(
                origin.position(),
                origin.searchPath(),
                origin.generatedName(),
                origin.hints().stream()
                        .filter(hint ->
                                !(hint instanceof Directive.RenamedFrom || hint instanceof Directive.ValueRenamedFrom))
                        .toList()));
        return new Declarations(declared.schema(), origins, declared.executes(), declared.diagnostics());
    }

    private static <T> Map<ObjectId, T> only(Map<ObjectId, T> annotations, Predicate<ObjectId> stays) {
        Map<ObjectId, T> kept = new LinkedHashMap<>(annotations);
        kept.keySet().removeIf(stays.negate());
        return kept;
    }

    private static CompletableFuture<OpenSide> start(Supplier<OpenSide> work) {
        return CompletableFuture.supplyAsync(work, task -> DaemonThreads.start("pista-compare", task));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static void closeWhenOpen(CompletableFuture<OpenSide> side) {
        side.thenAccept(OpenSide::close);
    }
}
