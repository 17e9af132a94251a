package dev.pista.engine.workflow.session;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.catalog.DatabaseSurroundings;
import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.SharedCatalog;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.Selection;
import dev.pista.engine.diff.spelling.ServerSpeller;
import dev.pista.engine.diff.spelling.Speller;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.rewrite.Abandoning;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.plan.steps.Planner;
import dev.pista.engine.plan.steps.Reversal;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans against one database. It keeps the catalog, and what the server has answered, until {@link #refresh}, so that
 * planning again after an edit is quick. It never writes, and is for one thread at a time.
 */
public final class PlanningSession implements AutoCloseable {
    private static final String LOCK_TIMEOUT = "5s";

    /** What is known of the database since it was last read. */
    private record Reading(
            Snapshot snapshot,
            Surroundings surroundings,
            ServerFacts facts,
            ExecuteChecks checks,
            PlanCheck planCheck) {}

    private final Connection connection;
    private final boolean ownsConnection;
    private final Set<String> schemas;
    private final @Nullable SharedCatalog shared;
    private Speller speller;
    private @Nullable Reading reading;

    private PlanningSession(
            Connection connection, boolean ownsConnection, Scope scope, @Nullable SharedCatalog shared) {
        this.shared = shared;
        this.connection = connection;
        this.ownsConnection = ownsConnection;
        schemas = new LinkedHashSet<>(scope.schemas());
        speller = new ServerSpeller(connection);
    }

    /** Opens a read-only connection of its own. The cancellation stops whatever runs on it. */
    public static PlanningSession open(Target target, Scope scope, Cancellation cancellation) {
        Connection connection = Connections.open(target, true, cancellation);
        try {
            Connections.setForSession(connection, "lock_timeout", LOCK_TIMEOUT);
        } catch (SQLException e) {
            Connections.close(connection);
            throw new PistaException("failed to connect to database: " + ServerErrors.describe(e), e);
        }
        return new PlanningSession(connection, true, scope, null);
    }

    /** Borrows a connection in autocommit mode, and leaves it as it was. */
    public static PlanningSession on(Connection connection, Scope scope) {
        return new PlanningSession(connection, false, scope, null);
    }

    /** A session for one schema of a catalog that has been read on this session's connection. It cannot be refreshed. */
    public PlanningSession forSchema(SharedCatalog catalog, String schema) {
        return new PlanningSession(connection, false, Scope.of(List.of(schema), Set.of()), catalog);
    }

    public Connection connection() {
        return connection;
    }

    public Snapshot snapshot() {
        return reading().snapshot();
    }

    public ServerFacts facts() {
        return reading().facts();
    }

    /** Reads the database again. */
    public void refresh() {
        reading = null;
        speller = new ServerSpeller(connection);
        reading();
    }

    /** Reads these schemas too from now on. */
    public void include(Collection<String> more) {
        if (schemas.addAll(more)) {
            reading = null;
        }
    }

    /** Reads every schema of the database from now on. */
    public void includeAllSchemas() {
        include(CatalogReader.schemaNames(connection));
    }

    /** The database and the declarations, lined up as a plan would have them. */
    public Alignment align(Declarations declared, PlanOptions options) {
        return new Planner(speller, facts()).align(snapshot(), new Selection(declared, options.scope()), options);
    }

    /** What files may lean on in this database. */
    public Surroundings surroundings() {
        return reading().surroundings();
    }

    public Declarations declarations(ParsedFiles files) {
        return files.declarations(surroundings());
    }

    public Plan plan(ParsedFiles files, PlanOptions options) {
        return plan(declarations(files), options);
    }

    /** The plan to review, without the {@code execute} statements whose check is false now. */
    public Plan plan(Declarations declared, PlanOptions options) {
        return blueprint(declared, options).plan();
    }

    public Plan planForApply(ParsedFiles files, PlanOptions options) {
        return planForApply(declarations(files), options);
    }

    /** The plan to run, with every {@code execute} statement, since each is checked at its turn. */
    public Plan planForApply(Declarations declared, PlanOptions options) {
        return explained(unexplained(declared, options), snapshot()).plan();
    }

    public Blueprint blueprint(Declarations declared, PlanOptions options) {
        Blueprint blueprint = explained(unexplained(declared, options), snapshot());
        return blueprint.withPlan(reading().checks().settle(blueprint.plan()));
    }

    /** The steps alone, for a plan that is not to be run: they have no locks, and nobody has asked whether they can run. */
    public Blueprint sketch(Declarations declared, PlanOptions options) {
        return new Planner(speller, facts()).plan(snapshot(), declared, options);
    }

    public Plan reverse(ParsedFiles files, PlanOptions options) {
        return reverse(declarations(files), options);
    }

    /** The plan that would undo {@link #plan}. */
    public Plan reverse(Declarations declared, PlanOptions options) {
        Blueprint forward = unexplained(declared, options);
        Reversal reversal =
                new Reversal(snapshot(), forward.withPlan(reading().checks().settle(forward.plan())), options.scope());
        // A table that was too busy to be rewritten in place is just as busy on the way back.
        Set<PlanOptions.Switch> switches =
                forward.plan().rewrites().isEmpty() ? Set.of() : Set.of(PlanOptions.Switch.ONLINE);
        return explained(reversal.blueprint(facts(), options, switches), reversal.start())
                .plan();
    }

    /** The plan that takes away the helpers of the unfinished online rewrites in the scope's schemas. */
    public Plan abandonRewrites(Scope scope) {
        return LockAnalyzer.explain(Abandoning.plan(snapshot(), scope), snapshot(), facts());
    }

    @Override
    public void close() {
        if (ownsConnection) {
            Connections.close(connection);
        }
    }

    private Blueprint unexplained(Declarations declared, PlanOptions options) {
        List<String> unread =
                requireNonNull(snapshot().server()).unreadSchemas().stream().toList();
        if (!unread.isEmpty()
                && schemas.addAll(neighbours(declared, options.scope())
                        .filter(unread::contains)
                        .toList())) {
            reading = null;
        }
        Blueprint blueprint = sketch(declared, options);
        reading().planCheck().require(blueprint, options);
        return blueprint;
    }

    private Blueprint explained(Blueprint blueprint, Snapshot snapshot) {
        return blueprint.withPlan(LockAnalyzer.explain(blueprint.plan(), snapshot, facts()));
    }

    /** The schemas of the tables that a plan may change or lock. */
    private static Stream<String> neighbours(Declarations declared, Scope scope) {
        Stream<Name> tables = declared.schema().objects().stream().flatMap(object -> {
            if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.ForeignKey key) {
                return Stream.of(key.target());
            }
            if (object instanceof Publication publication) {
                return publication.tables().stream().map(Publication.Published::table);
            }
            if (object instanceof View view && view.materialized()) {
                return Tokens.words(view.query().sql()).stream().map(word -> new Name(word, ""));
            }
            boolean guest =
                    (object instanceof Trigger || object instanceof Policy) && scope.manages(Scope.Managed.OTHER_KINDS);
            return guest
                    ? Stream.of(((TableMember) object).table())
                    : object instanceof Table table ? table.parents().stream() : Stream.empty();
        });
        return Stream.concat(scope.schemas().stream(), tables.map(Name::schema));
    }

    private Snapshot read(List<String> names) {
        return shared == null
                ? CatalogReader.read(connection, names)
                : shared.snapshot(schemas.iterator().next(), names);
    }

    private Reading reading() {
        if (reading == null) {
            Snapshot snapshot = read(List.copyOf(schemas));
            ServerFacts facts = shared == null ? new ServerFacts(connection) : shared.facts();
            Surroundings surroundings = new DatabaseSurroundings(facts, snapshot, this::read);
            reading = new Reading(
                    snapshot,
                    surroundings,
                    facts,
                    new ExecuteChecks(connection),
                    new PlanCheck(connection, snapshot, surroundings));
        }
        return reading;
    }
}
