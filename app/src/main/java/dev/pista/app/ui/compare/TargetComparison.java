package dev.pista.app.ui.compare;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.engine.workflow.project.Config;
import org.jspecify.annotations.Nullable;

/**
 * A target of an environment, to be compared with the project's files.
 *
 * @param config the options under which the files stand for that target
 * @param revision null for the files as they are in the editor
 */
public record TargetComparison(
        ActiveConnection connection,
        Config config,
        @Nullable String revision) {}
