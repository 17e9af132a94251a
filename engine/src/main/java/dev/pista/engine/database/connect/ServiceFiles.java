package dev.pista.engine.database.connect;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.PistaException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The named connections of {@code ~/.pg_service.conf} and the system's {@code pg_service.conf}. */
public final class ServiceFiles {
    private ServiceFiles() {}

    /** Every name that {@code service=} can take. */
    public static List<String> names(Map<String, String> environment) {
        return files(environment).stream()
                .flatMap(file -> ClientFiles.lines(file).stream())
                .flatMap(line -> heading(line.strip()).stream())
                .distinct()
                .toList();
    }

    static Map<Keyword, String> read(String service, Map<String, String> environment) {
        List<Path> files = files(environment);
        return files.stream()
                .flatMap(file -> section(file, service).stream())
                .findFirst()
                .orElseThrow(() -> new PistaException("definition of service \"" + service + "\" not found"
                        + (files.isEmpty()
                                ? ": there is no " + userFile(environment)
                                : " in " + files.stream().map(Path::toString).collect(joining(" or ")))));
    }

    private static Path userFile(Map<String, String> environment) {
        String named = environment.getOrDefault("PGSERVICEFILE", "");
        return named.isEmpty() ? ClientFiles.of(environment).serviceFile() : Path.of(named);
    }

    private static List<Path> files(Map<String, String> environment) {
        Path system = Path.of(environment.getOrDefault("PGSYSCONFDIR", "/etc/postgresql-common"), "pg_service.conf");
        return Stream.of(userFile(environment), system).filter(Files::exists).toList();
    }

    private static Optional<String> heading(String line) {
        int end = line.indexOf(']');
        return line.startsWith("[") && end > 0 ? Optional.of(line.substring(1, end)) : Optional.empty();
    }

    private static Optional<Map<Keyword, String>> section(Path file, String service) {
        List<String> lines = ClientFiles.lines(file).stream().map(String::strip).toList();
        int heading = lines.stream().map(ServiceFiles::heading).toList().indexOf(Optional.of(service));
        if (heading < 0) {
            return Optional.empty();
        }
        Map<Keyword, String> values = new EnumMap<>(Keyword.class);
        for (int i = heading + 1; i < lines.size() && !lines.get(i).startsWith("["); i++) {
            if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                readSetting(lines.get(i), file + ":" + (i + 1), values);
            }
        }
        return Optional.of(values);
    }

    private static void readSetting(String line, String place, Map<Keyword, String> values) {
        String[] parts = line.split("=", 2);
        if (parts.length < 2) {
            throw new PistaException(place + ": expected key=value");
        }
        Keyword keyword = Keyword.named(parts[0].strip())
                .orElseThrow(() -> new PistaException(place + ": unknown or unsupported parameter"));
        if (keyword == Keyword.SERVICE) {
            throw new PistaException(place + ": a service cannot name another service");
        }
        values.putIfAbsent(keyword, ClientFiles.requireText(parts[1].strip(), place));
    }
}
