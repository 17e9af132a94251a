package dev.pista.app.ui.workspace;

import java.nio.file.Path;

/** The folder that the window has open. */
public record OpenProject(Path folder) {}
