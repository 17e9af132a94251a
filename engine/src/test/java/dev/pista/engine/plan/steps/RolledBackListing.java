package dev.pista.engine.plan.steps;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the schema that a script builds in a transaction that is rolled back, which spares making a database for it. */
final class RolledBackListing {
    /** Nothing vacuums the catalogs, and each listing reads them whole. */
    private static final int USES_OF_A_DATABASE = 40;

    private static final String TRANSACTION_ID = "SELECT pg_catalog.pg_current_xact_id()";

    private static @Nullable TestDatabase database;
    private static @Nullable Connection connection;
    private static int uses;

    private RolledBackListing() {}

    /** Empty if the script does not run in one transaction, or does not run at all. */
    static synchronized Optional<Set<String>> of(String script) throws SQLException {
        if (connection == null || uses >= USES_OF_A_DATABASE) {
            Optional.ofNullable(database).ifPresent(TestDatabase::close);
            database = TestPostgres.create("");
            connection = database.session("");
            uses = 0;
        }
        Connections.execute(connection, "BEGIN");
        String transaction = Connections.value(connection, TRANSACTION_ID);
        try {
            Connections.execute(connection, script);
            Connections.execute(
                    connection, "SET CONSTRAINTS ALL IMMEDIATE; RESET SESSION AUTHORIZATION; RESET ROLE; RESET ALL");
            if (Connections.value(connection, TRANSACTION_ID).equals(transaction)) {
                Set<String> listing = SchemaListing.of(connection);
                Connections.execute(connection, "ROLLBACK");
                uses++;
                return Optional.of(listing);
            }
        } catch (SQLException needsItsOwnDatabase) {
            // The caller runs it again, and reports a real mistake.
        }
        // The script may have ended the transaction by itself, and what it has made then stays.
        Connections.execute(connection, "ROLLBACK");
        uses = USES_OF_A_DATABASE;
        return Optional.empty();
    }
}
