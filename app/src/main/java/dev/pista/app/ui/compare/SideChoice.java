package dev.pista.app.ui.compare;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.engine.workflow.project.Config;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the user has picked for a side. */
sealed interface SideChoice {
    /** Stays the same from one run of the window to the next. */
    String key();

    String name();

    record Database(SavedConnection saved) implements SideChoice {
        @Override
        public String key() {
            return "connection " + saved.id();
        }

        @Override
        public String name() {
            return saved.name();
        }
    }

    /** A target of one of the project's environments. The config says how the files stand for it. */
    record Member(ActiveConnection connection, Config config) implements SideChoice {
        @Override
        public String key() {
            return "target " + connection.saved().id();
        }

        @Override
        public String name() {
            return connection.saved().name();
        }
    }

    /**
     * The files of the open project.
     *
     * @param revision null for the files as they are in the editor
     */
    record ProjectFiles(Path project, @Nullable String revision) implements SideChoice {
        @Override
        public String key() {
            return "project " + project;
        }

        @Override
        public String name() {
            return revision == null ? "Project files" : "Files at " + revision;
        }
    }
}
