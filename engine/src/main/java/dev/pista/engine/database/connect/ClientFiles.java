package dev.pista.engine.database.connect;

import dev.pista.engine.text.PistaException;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where libpq keeps a user's files, and how we read them. */
record ClientFiles(Path home, boolean windows) {
    static ClientFiles of(Map<String, String> environment) {
        String appData = environment.get("APPDATA");
        return File.separatorChar == '\\' && appData != null
                ? new ClientFiles(Path.of(appData), true)
                : new ClientFiles(Path.of(environment.getOrDefault("HOME", System.getProperty("user.home"))), false);
    }

    Path passwordFile() {
        return home.resolve(windows ? "postgresql/pgpass.conf" : ".pgpass");
    }

    Path serviceFile() {
        return home.resolve(windows ? "postgresql/.pg_service.conf" : ".pg_service.conf");
    }

    Path tlsFile(String name) {
        return home.resolve(windows ? "postgresql" : ".postgresql").resolve(name);
    }

    /** libpq reads bytes, so a line that is not UTF-8 does no harm until it is used: see {@link #requireText}. */
    static List<String> lines(Path file) {
        try {
            String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
            if (text.indexOf('\0') >= 0) {
                throw new PistaException(file + " is not UTF-8");
            }
            return (text.startsWith("\uFEFF") ? text.substring(1) : text)
                    .lines()
                    .toList();
        } catch (IOException unreadable) {
            throw new PistaException("cannot read " + file, unreadable);
        }
    }

    /** @param place the file and line */
    static String requireText(String value, String place) {
        if (value.indexOf('\uFFFD') >= 0) {
            throw new PistaException(place + ": the line is not UTF-8");
        }
        return value;
    }
}
