package dev.pista.app.ui.environments;

import dev.pista.engine.workflow.project.Environment;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What {@code environments.json} holds: for each project's folder, the connections of its {@code pista.yml} that the user
 * has agreed to. The file comes with the project, and a connection may run ssh, run a password command or read the keychain.
 */
record Approvals(Map<String, List<String>> projects) {
    static final int VERSION = 1;
    static final Approvals NONE = new Approvals(Map.of());

    Approvals {
        projects = Collections.unmodifiableMap(new TreeMap<>(projects));
        projects.values().forEach(Objects::requireNonNull);
    }

    /** How the connections of an environment are stored, and shown to the user. */
    static List<String> entriesOf(Environment environment) {
        return Stream.concat(
                        environment.connectionStrings().stream(),
                        environment.savedConnections().stream().map(Approvals::saved))
                .toList();
    }

    static String saved(String name) {
        return "the saved connection " + name;
    }

    List<String> of(Path folder) {
        return projects.getOrDefault(folder.toString(), List.of());
    }

    Approvals with(Path folder, List<String> entries) {
        Map<String, List<String>> all = new TreeMap<>(projects);
        all.put(
                folder.toString(),
                Stream.concat(of(folder).stream(), entries.stream()).distinct().toList());
        return new Approvals(all);
    }
}
