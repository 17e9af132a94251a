package dev.pista.app.ui.workspace;

import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;

/**
 * What the window has open.
 *
 * @param path the project's folder, or a file that was opened alone
 */
public record OpenProject(Path path, Project project) {
    public Path folder() {
        return project.folder();
    }

    /** The options of {@code pista.yml}, as last saved. */
    public Config config() {
        return project.config();
    }

    public String name() {
        return String.valueOf(requireNonNullElse(path.getFileName(), path));
    }
}
