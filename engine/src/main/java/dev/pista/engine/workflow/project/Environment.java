package dev.pista.engine.workflow.project;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The databases, or tenant schemas, that get a change together, as {@code pista.yml} names them.
 *
 * @param after the environment that must be current before this one is changed
 * @param connectionStrings they hold no password
 * @param savedConnections the names of connections that the window has saved
 * @param databases patterns for the databases of those servers; none means the database that each connection names
 * @param tenants patterns for the schemas that each hold the files' bare names; none means no tenants
 * @param production whether the window wants its name typed before a rollout
 * @param options those that it sets for itself
 */
public record Environment(
        String name,
        @Nullable String after,
        List<String> connectionStrings,
        List<String> savedConnections,
        List<String> databases,
        List<String> tenants,
        boolean production,
        Config options) {

    public Environment {
        connectionStrings = List.copyOf(connectionStrings);
        savedConnections = List.copyOf(savedConnections);
        databases = List.copyOf(databases);
        tenants = List.copyOf(tenants);
    }

    /** Whether an environment of this name is production unless the file says otherwise. */
    public static boolean soundsLikeProduction(String name) {
        return name.toLowerCase(Locale.ROOT).matches("(?s).*(prod|prd|live).*");
    }

    /** The project's options with its own. The project's connection plays no part. */
    public Config optionsOver(Config project) {
        return project.without(ConfigKey.CONN_STRING).without(ConfigKey.DBNAME).overriddenBy(options);
    }

    Environment withAfter(@Nullable String other) {
        return new Environment(
                name, other, connectionStrings, savedConnections, databases, tenants, production, options);
    }
}
