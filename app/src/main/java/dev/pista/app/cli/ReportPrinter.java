package dev.pista.app.cli;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.workflow.preflight.CheckResults;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.report.PlanReport;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.session.PlanningSession;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Prints a plan as {@code --format=html} or {@code --format=markdown}. */
final class ReportPrinter {
    private final Invocation invocation;
    private final Config config;

    ReportPrinter(Invocation invocation) {
        this.invocation = invocation;
        config = invocation.config();
    }

    Exit print(
            Target target,
            PlanningSession session,
            Blueprint blueprint,
            PreSql preSql,
            @Nullable PreflightReport preflight,
            Optional<Hazards.Refusal> refusal) {
        Plan plan = blueprint.plan();
        List<String> remarks = new ArrayList<>();
        refusal.ifPresent(refused -> remarks.add(refused.message()));
        CheckResults checks = CheckResults.NONE;
        if (preflight != null) {
            checks = checks.after(
                    preflight,
                    config.isOn(ConfigKey.PREFLIGHT_ROWS),
                    plan,
                    blueprint.alignment().declared());
            remarks.addAll(preflight.notes());
        }
        List<String> files = invocation.fileNames();
        PlanReport report = new PlanReport(
                Words.list(files, 3),
                target.describe(),
                Instant.now(),
                invocation.provenance(files).describeFiles(),
                PlanReview.of(session.snapshot(), blueprint, config.planOptions()),
                preSql,
                checks,
                remarks);
        invocation.output().warnings(plan.warnings());
        invocation
                .output()
                .text(config.text(ConfigKey.FORMAT).orElse("").equals("html") ? report.html() : report.markdown());
        return config.isOn(ConfigKey.CHECK) && !plan.isEmpty() ? Exit.CHANGES : Exit.SUCCESS;
    }
}
