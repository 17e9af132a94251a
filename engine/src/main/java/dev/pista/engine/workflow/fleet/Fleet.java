package dev.pista.engine.workflow.fleet;

import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.source.files.GitRevisions;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An environment with all that working on it takes: its options, its files, and a way to its servers. */
public record Fleet(Environment environment, Config config, FleetFiles files, PreSql preSql, Access access) {
    public static final int DEFAULT_JOBS = 4;
    public static final int DEFAULT_DEPTH = 50;

    /** The schema in which the files' bare names are read, once for all tenants. */
    private static final String ANY_TENANT = "<tenant>";

    public Fleet {
        config.conflict(Set.of()).ifPresent(conflict -> {
            throw new PistaException("environment " + environment.name() + ": " + conflict);
        });
    }

    public String name() {
        return environment.name();
    }

    public int jobs() {
        return config.isOn(ConfigKey.JOBS) ? config.number(ConfigKey.JOBS) : DEFAULT_JOBS;
    }

    /** How many commits of the files a status looks through. */
    public int depth() {
        return config.text(ConfigKey.DEPTH).isPresent() ? config.number(ConfigKey.DEPTH) : DEFAULT_DEPTH;
    }

    /** The options under which a single plan, or a comparison, treats the target as this environment does. */
    public Config configFor(FleetTarget target) {
        String tenant = target.schema();
        if (tenant == null) {
            return config;
        }
        Map<String, String> pairs = new LinkedHashMap<>(tenantMap(tenant).pairs());
        pairs.remove(tenant, ANY_TENANT);
        return config.with(ConfigKey.SCHEMAS, Quoting.quote(tenant))
                .with(ConfigKey.SEARCH_PATH, Quoting.quoteAll(sharedPath()))
                .with(
                        ConfigKey.SCHEMA_MAP,
                        pairs.entrySet().stream()
                                .map(pair -> Quoting.quote(pair.getKey()) + "=" + Quoting.quote(pair.getValue()))
                                .toList());
    }

    PlanOptions planOptions(FleetTarget target) {
        return (target.schema() == null ? config : config.with(ConfigKey.SCHEMAS, Quoting.quote(target.schema())))
                .planOptions();
    }

    boolean hasTenants() {
        return !environment.tenants().isEmpty();
    }

    /** The files as they are now, or else at a commit. It fails on the errors that need no database. */
    FleetFiles.Version version(GitRevisions.@Nullable Commit commit) {
        List<String> path = hasTenants()
                ? tenantMap(ANY_TENANT)
                        .fileSearchPath(Stream.concat(Stream.of(ANY_TENANT), sharedPath().stream())
                                .toList())
                : config.schemaMap().fileSearchPath(config.fileSearchPath());
        FleetFiles.Version version = files.version(commit, path, preSql);
        if (hasTenants()) {
            requireBareNames(version.parsed().declarations().schema());
        }
        return version;
    }

    /** What the files declare, in the target's own names. */
    Declarations declarations(FleetFiles.Version version, FleetTarget target, PlanningSession session) {
        String tenant = target.schema();
        Declarations declared = new DesiredSchema(
                        version.parsed(), tenant == null ? config.schemaMap() : tenantMap(tenant))
                .declarations(session);
        return tenant == null
                ? declared
                : withSharedExtensions(declared, session.snapshot().schema());
    }

    /** A tenant takes the place of the first managed schema. The others are still looked in, but are not its to change. */
    private List<String> sharedPath() {
        String first = config.scope().schemas().get(0);
        return config.fileSearchPath().stream()
                .filter(schema -> schema.equals("public") || !schema.equals(first))
                .toList();
    }

    private SchemaMap tenantMap(String tenant) {
        Map<String, String> pairs = new LinkedHashMap<>(config.schemaMap().pairs());
        pairs.remove(config.scope().schemas().get(0));
        pairs.put(tenant, homeInFiles());
        return new SchemaMap(pairs);
    }

    private String homeInFiles() {
        return config.schemaMap().pairs().getOrDefault(config.scope().schemas().get(0), ANY_TENANT);
    }

    /** Files that qualify every name would leave nothing to a tenant, and so ask for all its tables to be dropped. */
    private void requireBareNames(Schema declared) {
        List<String> schemas = declared.objects().stream()
                .map(object -> object.id().schema())
                .filter(schema -> !schema.isEmpty())
                .distinct()
                .toList();
        if (!schemas.isEmpty() && !schemas.contains(homeInFiles())) {
            throw new PistaException(
                    "the tenants of " + name() + " hold the files' bare names, but the files put everything in schema "
                            + Quoting.quote(schemas.get(0))
                            + "; leave the schema out of the names, or give the environment \"schema-map: {"
                            + config.scope().schemas().get(0) + ": " + schemas.get(0) + "}\"");
        }
    }

    /** A database has an extension once. Left to the search path, it would go to the first tenant and be hidden from the others. */
    private static Declarations withSharedExtensions(Declarations declared, Schema database) {
        List<SchemaObject> objects = declared.schema().objects().stream()
                .map(object -> object instanceof Extension extension
                                && extension.schema() == null
                                && !database.has(extension.id())
                        ? new Extension(extension.name(), "public", extension.version(), extension.cascade())
                        : object)
                .toList();
        return new Declarations(
                declared.schema().withObjects(objects),
                declared.origins(),
                declared.executes(),
                declared.diagnostics(),
                declared.hinted(),
                declared.unread());
    }
}
