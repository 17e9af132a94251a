package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Empties a database for the next case and keeps its session, which costs much less than new ones with cold caches. It
 * suits cases that have no setup, and that change neither a setting of the database nor anything built in.
 */
public final class ReusedDatabases implements CaseDatabases, AutoCloseable {
    /** Nothing else vacuums the catalogs, and each plan reads them whole. */
    private static final int USES_BETWEEN_VACUUMS = 10;

    private static final String VACUUM =
            "VACUUM pg_class, pg_attribute, pg_depend, pg_type, pg_proc, pg_constraint, pg_index, pg_rewrite, pg_namespace,"
                    + " pg_trigger, pg_attrdef, pg_inherits, pg_description, pg_statistic, pg_shdepend, pg_sequence";

    private static final String EMPTY = """
            DO $$ DECLARE command text; BEGIN
                FOR command IN
                    SELECT format('DROP EVENT TRIGGER %I', evtname) FROM pg_event_trigger
                    UNION ALL SELECT format('DROP PUBLICATION %I', pubname) FROM pg_publication
                    UNION ALL SELECT format('DROP FOREIGN DATA WRAPPER %I CASCADE', fdwname) FROM pg_foreign_data_wrapper
                    UNION ALL SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)'
                    UNION ALL SELECT format('ALTER DEFAULT PRIVILEGES REVOKE ALL ON %s FROM pg_monitor', kind)
                        FROM unnest('{TABLES,FUNCTIONS}'::text[]) kind WHERE EXISTS (SELECT FROM pg_default_acl)
                LOOP EXECUTE command; END LOOP;
            END $$;
            CREATE SCHEMA public;
            COMMENT ON SCHEMA public IS 'standard public schema';
            RESET ALL;
            """;

    private record Idle(TestDatabase database, Connection connection, int uses) {}

    /** What is known of the last pair of schemas, which is often judged in several modes in a row. */
    private static final class Pair {
        final List<String> scripts;
        Set<String> listing = Set.of();

        @Nullable
        PlanningSession session;

        @Nullable
        Plan passed;

        Pair(List<String> scripts) {
            this.scripts = scripts;
        }
    }

    private final Deque<Idle> idle = new ArrayDeque<>();
    private Pair last = new Pair(List.of());

    @Override
    public CaseDatabase load(MigrationCase migration, String script) {
        Idle taken = idle.isEmpty() ? create() : idle.pop();
        return new CaseDatabase(migration, taken.database(), taken.connection(), () -> giveBack(taken)).loaded(script);
    }

    /** The database holds again what the last session has read in it. */
    @Override
    public Plan plan(CaseDatabase database, MigrationCase migration) {
        Pair pair = pair(migration);
        if (pair.session == null || !pair.session.connection().equals(database.connection())) {
            pair.session = database.planning();
        }
        return pair.session.plan(migration.parse(), migration.options());
    }

    @Override
    public Optional<Plan> passed(MigrationCase migration) {
        return Optional.ofNullable(pair(migration).passed);
    }

    @Override
    public void notePassed(Plan plan) {
        last.passed = plan;
    }

    @Override
    public Set<String> expectedSchema(MigrationCase migration) throws SQLException {
        Pair pair = pair(migration);
        if (pair.listing.isEmpty()) {
            pair.listing = CaseDatabases.super.expectedSchema(migration);
        }
        return pair.listing;
    }

    @Override
    public void close() {
        idle.forEach(one -> one.database().close());
    }

    private Pair pair(MigrationCase migration) {
        List<String> scripts = List.of(migration.before(), migration.after(), migration.reference(), migration.check());
        if (!scripts.equals(last.scripts)) {
            last = new Pair(scripts);
        }
        return last;
    }

    private static Idle create() {
        TestDatabase database = TestPostgres.create("");
        Connection connection = database.session("");
        // The listing tells the original schema public from one that was made again.
        empty(connection);
        return new Idle(database, connection, 0);
    }

    private void giveBack(Idle used) {
        empty(used.connection());
        if (used.uses() % USES_BETWEEN_VACUUMS == 0) {
            TestDatabase.execute(used.connection(), VACUUM);
        }
        idle.push(new Idle(used.database(), used.connection(), used.uses() + 1));
    }

    private static void empty(Connection connection) {
        String original = TestPostgres.majorVersion() >= 15
                ? "ALTER SCHEMA public OWNER TO pg_database_owner; GRANT USAGE ON SCHEMA public TO PUBLIC"
                : "GRANT ALL ON SCHEMA public TO PUBLIC";
        TestDatabase.execute(connection, EMPTY + original);
    }
}
