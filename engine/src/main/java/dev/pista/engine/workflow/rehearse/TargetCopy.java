package dev.pista.engine.workflow.rehearse;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.database.connect.ServerErrors;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.dump.SchemaCopy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that a rehearsal needs of its target, read in one go so that no connection to it is open while the plan runs. */
final class TargetCopy {
    private final Snapshot snapshot;
    private final List<String> roles;
    private final List<String> tablespaces;
    private final TargetSettings settings;

    /** The scratch database, whose sessions now have the target's settings, and what the user should know about it. */
    record Built(Target database, Uncopied leftOut, List<String> warnings) {}

    TargetCopy(Connection target, Scope scope) throws SQLException {
        Snapshot whole = CatalogReader.read(target, CatalogReader.schemaNames(target));
        snapshot = scope.manages(Scope.Managed.GRANTS) ? whole : withoutPrivileges(whole);
        roles = Rows.firstColumn(target, "SELECT rolname FROM pg_catalog.pg_roles WHERE rolname !~ '^pg_'");
        tablespaces = Rows.firstColumn(target, "SELECT spcname FROM pg_catalog.pg_tablespace WHERE spcname !~ '^pg_'");
        settings = new TargetSettings(target);
    }

    /**
     * Builds the schema in the scratch database.
     *
     * @param desired the declared schema, whose extensions the scratch server must have too
     */
    Built build(ScratchDatabase database, Schema desired, Plan plan, Cancellation cancellation) throws SQLException {
        try (Connection scratch = Connections.open(database.target(), false, cancellation)) {
            return build(database, scratch, desired, plan, cancellation);
        }
    }

    private Built build(
            ScratchDatabase database, Connection scratch, Schema desired, Plan plan, Cancellation cancellation)
            throws SQLException {
        boolean embedded = database.isEmbedded();
        List<String> warnings = new ArrayList<>(versionWarning(scratch, embedded));
        requireExtensions(scratch, embedded, desired);
        if (embedded) {
            createRolesAndTablespaces(scratch);
        }
        settings.prepareForCopy(scratch);
        Copying copying = new Copying(snapshot, plan, scratch, cancellation);
        SchemaCopy copy = copying.run(warnings::add);
        Target imitation = settings.imitate(database.target(), scratch, warnings::add);
        for (String refresh : copy.refreshes()) {
            try {
                Connections.execute(scratch, refresh);
            } catch (SQLException e) {
                cancellation.throwIfRequested();
                warnings.add(refresh + " fails on the empty copy: " + ServerErrors.describe(e));
            }
        }
        snapshot.unread().forEach(unread -> warnings.add("not copied: " + unread.message()));
        return new Built(imitation, copying.leftOut(), warnings);
    }

    private List<String> versionWarning(Connection scratch, boolean embedded) throws SQLException {
        int theirs = requireNonNull(snapshot.server()).majorVersion();
        int ours = scratch.getMetaData().getDatabaseMajorVersion();
        return ours == theirs
                ? List.of()
                : List.of(serverName(embedded) + " is PostgreSQL " + ours + " and the target is " + theirs
                        + ", so locks and errors may differ; use --scratch with a server of version " + theirs);
    }

    private void requireExtensions(Connection scratch, boolean embedded, Schema desired) throws SQLException {
        List<String> available = Rows.firstColumn(scratch, "SELECT name FROM pg_catalog.pg_available_extensions");
        List<String> missing = Stream.of(snapshot.schema(), desired)
                .flatMap(schema -> schema.all(Extension.class).stream())
                .map(Extension::name)
                .filter(name -> !available.contains(name))
                .distinct()
                .toList();
        if (!missing.isEmpty()) {
            throw new PistaException(serverName(embedded) + " lacks the extension" + (missing.size() == 1 ? " " : "s ")
                    + String.join(", ", missing) + "; use --scratch with a server that has "
                    + (missing.size() == 1 ? "it" : "them"));
        }
    }

    private void createRolesAndTablespaces(Connection scratch) throws SQLException {
        for (String role : roles) {
            ScratchDatabase.ensureRole(scratch, role);
        }
        for (String tablespace : tablespaces) {
            Connections.execute(scratch, "CREATE TABLESPACE " + quote(tablespace) + " LOCATION ''");
        }
    }

    private static String serverName(boolean embedded) {
        return embedded ? "the embedded server" : "the scratch server";
    }

    /** Owners and grants that no plan looks at would only ask for roles that the scratch server may lack. */
    private static Snapshot withoutPrivileges(Snapshot snapshot) {
        Schema schema = snapshot.schema();
        List<SchemaObject> objects = schema.objects().stream()
                .filter(object -> !(object instanceof DefaultPrivileges))
                .toList();
        return snapshot.withSchema(new Schema(objects, schema.comments(), Map.of(), Map.of()));
    }
}
