package dev.pista.engine.connect;

import dev.pista.engine.text.PistaException;
import java.io.File;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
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

    static List<String> lines(Path file) {
        try {
            String text = Files.readString(file);
            return (text.startsWith("\uFEFF") ? text.substring(1) : text)
                    .lines()
                    .toList();
        } catch (CharacterCodingException notText) {
            throw new PistaException(file + " is not UTF-8", notText);
        } catch (IOException unreadable) {
            throw new PistaException("cannot read " + file, unreadable);
        }
    }
}
