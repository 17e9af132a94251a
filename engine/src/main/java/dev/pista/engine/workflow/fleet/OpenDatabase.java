package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.SharedCatalog;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.mapping.SchemaShape;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One open database of an environment, with the targets in it. Its catalog is read once. For one thread at a time. */
final class OpenDatabase {
    /** A tenant's objects, and if they count its privileges, with its name left out. */
    private record Shape(String objects, String privileges) {}

    private final Fleet fleet;
    private final PlanningSession session;
    private final List<FleetTarget> targets;
    private final SchemaShape shapes = new SchemaShape();
    private final Map<String, String> objectShapes = new HashMap<>();
    private final Map<String, String> privilegeShapes = new HashMap<>();
    private final Map<String, String> distinctShapes = new HashMap<>();
    private final Map<String, PistaException> locked = new HashMap<>();
    private @Nullable SharedCatalog catalog;

    /** The schemas are all that the database has, if it has tenants. */
    OpenDatabase(Fleet fleet, PlanningSession session, List<FleetTarget> targets, List<String> schemas) {
        this.fleet = fleet;
        this.session = session;
        this.targets = targets;
        if (fleet.hasTenants()) {
            readTenants(schemas);
        } else {
            session.snapshot();
        }
    }

    /** A tenant whose table is locked against readers, as during its own migration, must not hide the others. */
    private void readTenants(List<String> schemas) {
        List<String> tenants =
                targets.stream().map(target -> requireNonNull(target.schema())).toList();
        try {
            // The few schemas beside many tenants cost less to read than to rule out.
            catalog = new SharedCatalog(
                    session.connection(), schemas.size() - tenants.size() <= tenants.size() / 10 ? schemas : tenants);
        } catch (PistaException failure) {
            Set<String> busy =
                    failure.getCause() == null ? SharedCatalog.lockedSchemas(session.connection()) : Set.of();
            if (busy.isEmpty()) {
                throw failure;
            }
            busy.forEach(schema -> locked.put(schema, failure));
            catalog = new SharedCatalog(
                    session.connection(),
                    tenants.stream().filter(tenant -> !busy.contains(tenant)).toList());
        }
    }

    Fleet fleet() {
        return fleet;
    }

    List<FleetTarget> targets() {
        return targets;
    }

    /** It need not be closed. */
    PlanningSession session(FleetTarget target) {
        return target.schema() == null ? session : session.forSchema(catalogOf(target.schema()), target.schema());
    }

    /** Gives keys that are equal for targets of which these files are bound to say the same, their names aside. */
    Function<FleetTarget, Object> likeness(FleetFiles.Version version) {
        Schema declared = version.parsed().declarations().schema();
        // A publication, say, holds the tables of one tenant and not those of its twin.
        boolean comparable = declared.objects().stream()
                .allMatch(object ->
                        !object.id().schema().isEmpty() || object instanceof Extension || object instanceof Namespace);
        boolean privileges = fleet.config().scope().manages(Scope.Managed.GRANTS)
                || !declared.grants().isEmpty()
                || !declared.owners().isEmpty();
        if (comparable && catalog != null && objectShapes.isEmpty()) {
            shapeAll();
        }
        return target -> {
            String tenant = target.schema();
            if (tenant == null || !comparable || locked.containsKey(tenant) || version.mayName(tenant)) {
                return target;
            }
            return new Shape(
                    requireNonNull(objectShapes.get(tenant)),
                    privileges
                            ? privilegeShapes.computeIfAbsent(
                                    tenant,
                                    name -> once(shapes.ofPrivileges(
                                            name, catalogOf(name).contents(name))))
                            : "");
        };
    }

    /** All at once, since the server is meanwhile looking for the ties that the first comparison will need. */
    private void shapeAll() {
        targets.stream()
                .map(target -> requireNonNull(target.schema()))
                .filter(tenant -> !locked.containsKey(tenant))
                .forEach(tenant -> objectShapes.put(
                        tenant, once(shapes.ofObjects(tenant, catalogOf(tenant).contents(tenant)))));
    }

    private String once(String shape) {
        return distinctShapes.computeIfAbsent(shape, first -> first);
    }

    private SharedCatalog catalogOf(String tenant) {
        PistaException failure = locked.get(tenant);
        if (failure != null) {
            throw failure;
        }
        return requireNonNull(catalog);
    }
}
