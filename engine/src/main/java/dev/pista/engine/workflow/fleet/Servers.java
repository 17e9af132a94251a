package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns an environment's connection strings and saved connections into places to connect to. */
final class Servers {
    /** The failure says why there is no connection. */
    record Server(FleetTarget place, @Nullable PistaException failure) {}

    private record Resolved(
            String written,
            @Nullable Target target,
            @Nullable PistaException failure) {}

    private Servers() {}

    /** In the order in which they are written, and each once. */
    static List<Server> of(Fleet fleet) {
        List<Resolved> all = new ArrayList<>();
        fleet.environment()
                .connectionStrings()
                .forEach(text -> all.add(resolve(fleet, text, fleet.access()::connectionString)));
        fleet.environment()
                .savedConnections()
                .forEach(name -> all.add(resolve(fleet, name, fleet.access()::savedConnection)));
        boolean several = all.stream()
                        .map(Resolved::target)
                        .filter(Objects::nonNull)
                        .map(Servers::address)
                        .distinct()
                        .count()
                > 1;
        Map<List<String>, Server> servers = new LinkedHashMap<>();
        for (Resolved each : all) {
            Target target = each.target();
            FleetTarget place = target == null
                    ? new FleetTarget(fleet.name(), each.written(), "", each.written(), null, null)
                    : new FleetTarget(
                            fleet.name(),
                            (several ? address(target) + "/" : "") + target.database(),
                            address(target),
                            target.database(),
                            null,
                            target);
            servers.putIfAbsent(List.of(place.server(), place.database()), new Server(place, each.failure()));
        }
        return List.copyOf(servers.values());
    }

    /** Another database of the same server. */
    static FleetTarget beside(FleetTarget place, String database) {
        String prefix = place.label()
                .substring(0, place.label().length() - place.database().length());
        return new FleetTarget(
                place.environment(),
                prefix + database,
                place.server(),
                database,
                null,
                requireNonNull(place.connection()).withDatabase(database));
    }

    private static Resolved resolve(Fleet fleet, String written, Function<String, Target> access) {
        try {
            Target target = access.apply(written);
            return new Resolved(
                    written,
                    fleet.config().isOn(ConfigKey.DBNAME)
                            ? target.withDatabase(
                                    fleet.config().text(ConfigKey.DBNAME).orElseThrow())
                            : target,
                    null);
        } catch (CancelledException cancelled) {
            throw cancelled;
        } catch (PistaException failure) {
            return new Resolved(written, null, failure);
        }
    }

    /** Through different tunnels, {@code localhost:5432} is a different server each time. */
    private static String address(Target target) {
        return target.value(Keyword.SSH).map(tunnel -> tunnel + ">").orElse("")
                + target.endpoints().stream()
                        .map(endpoint ->
                                endpoint.isSocket() || endpoint.address().equals(endpoint.host())
                                        ? endpoint.toString()
                                        : endpoint.address() + ":" + endpoint.port())
                        .collect(joining(","));
    }
}
