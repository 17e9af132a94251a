package dev.pista.app.ui.services;

import dev.dirs.ProjectDirectories;
import java.nio.file.Path;
import java.util.Map;

/**
 * Where the workbench keeps its own files. Neither folder need exist yet.
 *
 * @param config for what the user chose: settings and connections
 * @param data for what the workbench recorded: history, unsaved text and the error log
 */
public record UserDirectories(Path config, Path data) {
    /** The platform's folders, unless {@code PISTA_HOME} names one for everything. */
    public static UserDirectories locate(Map<String, String> environment) {
        String home = environment.getOrDefault("PISTA_HOME", "");
        if (!home.isEmpty()) {
            return under(Path.of(home));
        }
        ProjectDirectories platform = ProjectDirectories.from("dev", "pista", "Pista");
        return new UserDirectories(Path.of(platform.configDir), Path.of(platform.dataLocalDir));
    }

    public static UserDirectories under(Path home) {
        return new UserDirectories(home.resolve("config"), home.resolve("data"));
    }

    /** Where the window and the command line record their applies. */
    public Path history() {
        return data.resolve("history");
    }
}
