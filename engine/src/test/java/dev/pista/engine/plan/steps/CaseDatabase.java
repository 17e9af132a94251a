package dev.pista.engine.plan.steps;

import dev.pista.engine.apply.Applier;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.rehearse.Trials;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** A database that holds one end of a migration case, with a session in it. */
public final class CaseDatabase implements AutoCloseable {
    private static final String EMPTY_ALL_TABLES = """
            DO $$ BEGIN EXECUTE coalesce((SELECT 'TRUNCATE ' || string_agg(oid::regclass::text, ', ') FROM pg_class
                WHERE relkind IN ('r', 'p') AND relnamespace::regnamespace::text !~ '^(pg_|information_schema)'), ''); END $$""";

    private final MigrationCase migration;
    private final TestDatabase database;
    private final Connection connection;
    private final Runnable release;

    CaseDatabase(MigrationCase migration, TestDatabase database, Connection connection, Runnable release) {
        this.migration = migration;
        this.database = database;
        this.connection = connection;
        this.release = release;
    }

    static CaseDatabase create(MigrationCase migration, String script) throws SQLException {
        TestDatabase database = TestPostgres.create("");
        if (!migration.setup().isBlank()) {
            // It has a session of its own, since it may change the database's settings.
            try (Connection setup = database.connect()) {
                Trials.runScript(setup, migration.name() + " (setup)", migration.setup());
            } catch (SQLException | RuntimeException failure) {
                database.close();
                throw failure;
            }
        }
        return new CaseDatabase(migration, database, database.session(""), database::close).loaded(script);
    }

    static CaseDatabase before(MigrationCase migration) throws SQLException {
        return create(migration, migration.before());
    }

    static CaseDatabase reference(MigrationCase migration) throws SQLException {
        return create(migration, migration.reference());
    }

    /** Runs the script, and closes the database if that fails. */
    CaseDatabase loaded(String script) {
        try {
            Trials.runScript(connection, migration.name(), script);
            return this;
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    Target target() {
        return database.target();
    }

    Connection connection() {
        return connection;
    }

    PlanningSession planning() {
        return PlanningSession.on(connection, migration.options().scope());
    }

    /** What takes it to the case's schema file. */
    Plan plan() {
        try (PlanningSession session = planning()) {
            return session.plan(migration.parse(), migration.options());
        }
    }

    /** Runs the plan as {@code pista apply} does, and gives its error if there is one. */
    List<String> apply(Plan plan) {
        PistaException error = new Applier(target(), ApplyOptions.DEFAULTS)
                .apply(working -> plan, new Cancellation(), event -> {})
                .error();
        return error == null ? List.of() : List.of(String.valueOf(error.getMessage()));
    }

    void emptyTables() throws SQLException {
        Connections.execute(connection, EMPTY_ALL_TABLES);
    }

    /** The case's check, unless it holds. */
    List<String> falseCheck() throws SQLException {
        // A check may start with a SET.
        int query = migration.check().startsWith("SET ") ? migration.check().indexOf(';') + 1 : 0;
        Connections.execute(connection, "RESET search_path;" + migration.check().substring(0, query));
        return migration.check().isBlank()
                        || Rows.firstColumn(connection, migration.check().substring(query))
                                .equals(List.of("t"))
                ? List.of()
                : List.of(migration.check());
    }

    Set<String> listing() throws SQLException {
        Set<String> listing = SchemaListing.of(connection);
        Connections.execute(connection, "RESET search_path");
        return listing;
    }

    @Override
    public void close() {
        release.run();
    }
}
