package dev.pista.app.ui.plan;

import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.Config;
import java.util.List;

/**
 * Everything that one plan of the project is made from.
 *
 * @param problems why the project could not be read whole
 */
record PlanRequest(List<SourceFile> files, List<Diagnostic> problems, Config config, Wishes wishes) {}
