package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.Plan;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;

/** Where the judges get their databases. */
public interface CaseDatabases {
    /** A new database each time, which is right for any case. */
    CaseDatabases FRESH = new CaseDatabases() {
        @Override
        public CaseDatabase load(MigrationCase migration, String script) throws SQLException {
            return CaseDatabase.create(migration, script);
        }

        @Override
        public Set<String> expectedSchema(MigrationCase migration) throws SQLException {
            Optional<Set<String>> quick =
                    migration.setup().isBlank() ? RolledBackListing.of(migration.reference()) : Optional.empty();
            return quick.isPresent() ? quick.get() : CaseDatabases.super.expectedSchema(migration);
        }
    };

    /** A database in which the case's setup and then the script have run. */
    CaseDatabase load(MigrationCase migration, String script) throws SQLException;

    default CaseDatabase before(MigrationCase migration) throws SQLException {
        return load(migration, migration.before());
    }

    /** The plan for a database that {@link #before} has just given. */
    default Plan plan(CaseDatabase database, MigrationCase migration) {
        return database.plan();
    }

    /** The plan that has passed for the same pair of schemas in another mode, so that what it has shown need not be run again. */
    default Optional<Plan> passed(MigrationCase migration) {
        return Optional.empty();
    }

    default void notePassed(Plan plan) {}

    /** The {@link SchemaListing} that the case must end with. */
    default Set<String> expectedSchema(MigrationCase migration) throws SQLException {
        try (CaseDatabase reference = load(migration, migration.reference())) {
            return reference.listing();
        }
    }
}
