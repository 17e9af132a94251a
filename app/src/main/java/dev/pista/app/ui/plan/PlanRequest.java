package dev.pista.app.ui.plan;

import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.suggest.Consent;
import java.util.List;
import java.util.Set;

/**
 * Everything that one plan is made from.
 *
 * @param problems why the project could not be read whole
 * @param oneTransaction whether to show the locks that steps hold when the whole plan is one transaction
 */
record PlanRequest(
        List<SourceFile> files,
        List<Diagnostic> problems,
        Config config,
        PlanOptions options,
        Set<Consent> consents,
        boolean oneTransaction) {}
