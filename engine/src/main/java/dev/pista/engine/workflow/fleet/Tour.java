package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the targets of some environments, and visits each of their databases once, several at a time.
 *
 * @param <R> what is found out about one target
 */
final class Tour<R> {
    /** Tells a server from every other, under whatever name and role it is reached. It needs no privilege. */
    private static final String IDENTITY = """
            SELECT pg_catalog.concat_ws(' ', extract(epoch FROM pg_catalog.pg_postmaster_start_time()),
                                        pg_catalog.current_setting('port'), pg_catalog.current_database())""";

    private static final String DATABASES = """
            SELECT datname FROM pg_catalog.pg_database WHERE datallowconn AND NOT datistemplate ORDER BY datname""";

    /** Called on many threads at once. */
    interface Visitor<R> {
        /** One result for each of the site's targets. */
        List<R> visit(OpenDatabase site);

        R failed(FleetTarget target, PistaException failure);

        /** Stands for a database until it has answered. Null to leave it out. */
        @Nullable
        R pending(FleetTarget target);
    }

    /**
     * What is known so far, in the order of the targets.
     *
     * @param errors a sentence for each pattern that matches nothing
     */
    record Findings<R>(List<R> results, List<String> errors, List<String> notes) {}

    /** A connection, and later either the databases that it lists or the targets in its own. */
    private final class Stop {
        final Fleet fleet;
        final FleetTarget place;
        List<Stop> listed = List.of();
        List<String> names = List.of();
        List<FleetTarget> targets = List.of();
        List<R> results;

        @Nullable
        String identity;

        boolean failed;

        Stop(Fleet fleet, FleetTarget place) {
            this.fleet = fleet;
            this.place = place;
            results = Stream.ofNullable(visitor.pending(place)).toList();
        }
    }

    private final List<Fleet> fleets;
    private final TargetFilter filter;
    private final Visitor<R> visitor;
    private final Cancellation stop = new Cancellation();
    private final Lanes lanes;
    private final List<Stop> roots = new ArrayList<>();
    /** The databases that the filter has ruled out unseen, which may hold what a pattern seems not to match. */
    private final Set<String> passedOver = new HashSet<>();

    private int running;
    private boolean changed;
    private @Nullable Throwable crash;

    Tour(List<Fleet> fleets, TargetFilter filter, Visitor<R> visitor) {
        this.fleets = fleets;
        this.filter = filter;
        this.visitor = visitor;
        lanes = new Lanes(fleets.stream().mapToInt(Fleet::jobs).min().orElse(1), stop);
    }

    /**
     * Blocks until every database has answered or failed.
     *
     * @param meanwhile runs while the first databases are being read; its failure ends the tour
     * @param progress is told on this thread whenever more is known
     */
    Findings<R> run(Cancellation cancellation, Runnable meanwhile, Consumer<Findings<R>> progress) {
        Cancellation.Registration forwarding = cancellation.onRequest(this::cancel);
        try (forwarding;
                lanes) {
            fleets.forEach(this::start);
            meanwhile.run();
            while (awaitChange()) {
                progress.accept(findings(false));
            }
            cancellation.throwIfRequested();
            return findings(true);
        } finally {
            stop.request();
        }
    }

    private synchronized void cancel() {
        stop.request();
        notifyAll();
    }

    /** False once there is nothing to wait for. */
    private synchronized boolean awaitChange() {
        try {
            while (running > 0 && !changed && !stop.isRequested()) {
                wait();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
        if (crash instanceof Error error) {
            throw error;
        } else if (crash != null) {
            throw (RuntimeException) crash;
        }
        changed = false;
        return running > 0 && !stop.isRequested();
    }

    private void start(Fleet fleet) {
        List<Stop> stops = Servers.of(fleet).stream()
                .map(server -> {
                    Stop root = new Stop(fleet, server.place());
                    if (server.failure() != null) {
                        fail(root, server.failure());
                    }
                    return root;
                })
                .toList();
        synchronized (this) {
            boolean lists = !fleet.environment().databases().isEmpty();
            for (Stop root : stops) {
                if (root.failed || lists || isWanted(root)) {
                    roots.add(root);
                    if (!root.failed) {
                        submit(root, lists ? this::list : this::visit);
                    }
                }
            }
            changed = true;
        }
    }

    private boolean isWanted(Stop database) {
        boolean wanted = database.fleet.hasTenants()
                ? filter.mayHoldTenants(
                        database.place, matcher(database.fleet.environment().tenants()))
                : filter.accepts(database.place);
        if (!wanted) {
            passedOver.add(database.fleet.name());
        }
        return wanted;
    }

    private interface Work<S> {
        void run(S stop, PlanningSession session) throws SQLException;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The last stage only takes note of the others.
    private synchronized void submit(Stop at, Work<Stop> work) {
        running++;
        lanes.submit(requireNonNull(at.place.connection()), at.fleet.config().scope(), session -> {
                    try {
                        work.run(at, session);
                        return at;
                    } catch (SQLException failure) {
                        throw new PistaException(
                                "failed to read the catalog: " + ServerErrors.describe(failure), failure);
                    }
                })
                .whenComplete((done, failure) ->
                        finish(at, failure instanceof CompletionException ? failure.getCause() : failure));
    }

    private synchronized void finish(Stop at, @Nullable Throwable failure) {
        if (failure instanceof PistaException expected) {
            fail(at, expected);
        } else if (failure != null && crash == null) {
            crash = failure;
        }
        running--;
        changed = true;
        notifyAll();
    }

    private synchronized void fail(Stop at, PistaException failure) {
        at.failed = true;
        at.results = (at.targets.isEmpty() ? List.of(at.place) : at.targets)
                .stream().map(target -> visitor.failed(target, failure)).toList();
    }

    private void list(Stop server, PlanningSession session) throws SQLException {
        List<String> names = Rows.firstColumn(session.connection(), DATABASES).stream()
                .filter(matcher(server.fleet.environment().databases()))
                .toList();
        synchronized (this) {
            server.names = names;
            server.results = List.of();
            server.listed = names.stream()
                    .map(name -> new Stop(server.fleet, Servers.beside(server.place, name)))
                    .filter(this::isWanted)
                    .toList();
            server.listed.forEach(database -> submit(database, this::visit));
        }
    }

    private void visit(Stop database, PlanningSession session) throws SQLException {
        Fleet fleet = database.fleet;
        String identity = Connections.value(session.connection(), IDENTITY);
        List<String> schemas = fleet.hasTenants() ? CatalogReader.schemaNames(session.connection()) : List.of();
        List<String> tenants =
                schemas.stream().filter(matcher(fleet.environment().tenants())).toList();
        List<FleetTarget> targets = fleet.hasTenants()
                ? tenants.stream()
                        .map(database.place::tenant)
                        .filter(filter::accepts)
                        .toList()
                : List.of(database.place);
        synchronized (this) {
            database.identity = identity;
            database.names = tenants;
            database.targets = targets;
        }
        List<R> results =
                targets.isEmpty() ? List.of() : visitor.visit(new OpenDatabase(fleet, session, targets, schemas));
        synchronized (this) {
            database.results = results;
        }
    }

    private static Predicate<String> matcher(List<String> patterns) {
        List<Pattern> compiled = patterns.stream().map(ScopeFilter::pattern).toList();
        return name ->
                compiled.stream().anyMatch(pattern -> pattern.matcher(name).find());
    }

    private synchronized Findings<R> findings(boolean complete) {
        Findings<R> findings = new Findings<>(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<FleetTarget> targets = new ArrayList<>();
        boolean allAnswered = true;
        for (Fleet fleet : fleets) {
            List<Stop> servers = roots.stream()
                    .filter(root -> root.fleet.name().equals(fleet.name()))
                    .toList();
            List<Stop> stops = servers.stream()
                    .flatMap(root -> Stream.concat(Stream.of(root), root.listed.stream()))
                    .toList();
            Set<String> seen = new HashSet<>();
            for (Stop each : stops) {
                if (!each.results.isEmpty() && seen.add(requireNonNullElse(each.identity, each.place.label()))) {
                    findings.results().addAll(each.results);
                }
                targets.addAll(each.targets);
            }
            boolean answered = stops.stream().noneMatch(each -> each.failed);
            allAnswered &= answered;
            if (complete && answered) {
                List<Stop> databases =
                        stops.stream().filter(each -> each.identity != null).toList();
                checkPatterns(fleet, "databases", fleet.environment().databases(), servers, findings);
                if (!databases.isEmpty() && !passedOver.contains(fleet.name())) {
                    checkPatterns(fleet, "tenants", fleet.environment().tenants(), databases, findings);
                }
            }
        }
        if (complete && allAnswered && findings.errors().isEmpty()) {
            filter.unmatched(targets)
                    .forEach(pattern ->
                            findings.errors().add("--target: the pattern " + pattern + " matches no target"));
        }
        return findings;
    }

    /** A pattern that matches nowhere is an error. A place in which none matches is only worth a note. */
    private void checkPatterns(
            Fleet fleet, String key, List<String> patterns, List<Stop> places, Findings<R> findings) {
        String what = key.equals("tenants") ? "schema" : "database";
        List<String> unmatched = patterns.stream()
                .filter(pattern ->
                        places.stream().flatMap(each -> each.names.stream()).noneMatch(matcher(List.of(pattern))))
                .toList();
        unmatched.forEach(pattern -> findings.errors()
                .add("environment " + fleet.name() + ": the pattern " + pattern + " in " + key + " matches no "
                        + what));
        if (!patterns.isEmpty() && unmatched.isEmpty()) {
            places.stream()
                    .filter(each -> each.names.isEmpty())
                    .forEach(each -> findings.notes()
                            .add("In " + fleet.name() + ", "
                                    + (key.equals("tenants") ? each.place.label() : each.place.server()) + " has no "
                                    + what + " that matches " + String.join(", ", patterns) + "."));
        }
    }
}
