package dev.pista.engine.database.connect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A {@code .pgpass} file: lines of {@code host:port:database:user:password}, of which the first match counts. */
record PasswordFile(Path file) {
    private static final int PASSWORD_FIELD = 4;

    static PasswordFile of(Target target) {
        return new PasswordFile(target.value(Keyword.PASSFILE).map(Path::of).orElseGet(target.files()::passwordFile));
    }

    Optional<String> lookUp(Endpoint endpoint, Target target) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file) || isExposed()) {
            return Optional.empty();
        }
        String host = endpoint.isDefaultSocket() ? "localhost" : endpoint.host();
        List<String> wanted = List.of(host, String.valueOf(endpoint.port()), target.database(), target.user());
        List<String> lines = ClientFiles.lines(file);
        for (int i = 0; i < lines.size(); i++) {
            List<String> fields = fields(lines.get(i));
            if (!lines.get(i).startsWith("#") && matches(fields, wanted)) {
                return Optional.of(ClientFiles.requireText(unescape(fields.get(PASSWORD_FIELD)), file + ":" + (i + 1)));
            }
        }
        return Optional.empty();
    }

    /** libpq passes over a file that others have access to. */
    boolean isExposed() {
        try {
            return Files.getPosixFilePermissions(file).stream()
                    .anyMatch(permission -> !permission.name().startsWith("OWNER"));
        } catch (IOException | UnsupportedOperationException absentOrWindows) {
            return false;
        }
    }

    private static boolean matches(List<String> fields, List<String> wanted) {
        return fields.size() > PASSWORD_FIELD
                && IntStream.range(0, PASSWORD_FIELD)
                        .allMatch(i -> fields.get(i).equals("*")
                                || unescape(fields.get(i)).equals(wanted.get(i)));
    }

    private static List<String> fields(String line) {
        List<String> fields = new ArrayList<>();
        int start = 0;
        for (int at = 0; at < line.length(); at += line.charAt(at) == '\\' ? 2 : 1) {
            if (line.charAt(at) == ':') {
                fields.add(line.substring(start, at));
                start = at + 1;
            }
        }
        fields.add(line.substring(start));
        return fields;
    }

    private static String unescape(String field) {
        return field.replaceAll("\\\\(.)", "$1");
    }
}
