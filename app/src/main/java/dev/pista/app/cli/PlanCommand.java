package dev.pista.app.cli;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.locks.BlockingSteps;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.RefusedException;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.preflight.Preflight;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.saved.PlanFile;
import dev.pista.engine.workflow.saved.SavedPlan;
import dev.pista.engine.workflow.session.PlanningSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code pista plan} */
final class PlanCommand implements Command {
    @Override
    public String name() {
        return "plan";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                OptionGroups.CONNECTION,
                List.of(ConfigKey.NO_READ_ONLY),
                OptionGroups.SCOPE,
                OptionGroups.NAMING,
                OptionGroups.PLANNING,
                OptionGroups.CHECKING,
                OptionGroups.PRE_SQL,
                OptionGroups.PRINTING,
                OptionGroups.TARGETING,
                List.of(
                        ConfigKey.WITH_TX,
                        ConfigKey.OUT,
                        ConfigKey.REVERSE,
                        ConfigKey.PREFLIGHT,
                        ConfigKey.PREFLIGHT_ROWS));
    }

    @Override
    public List<String> formats() {
        return List.of("text", "json", "script", "html", "markdown");
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        if (invocation.sources().usesEnvironments()) {
            return new FleetPlanPrinter(invocation).plan();
        }
        if (isReport(invocation.config()) && invocation.config().isOn(ConfigKey.REVERSE)) {
            throw new UsageException("--reverse cannot be used with --format=html or --format=markdown");
        }
        List<SourceFile> files = invocation.readFiles();
        PreSql preSql = invocation.preSql();
        invocation.config().path(ConfigKey.OUT).map(invocation::resolve).ifPresent(PlanCommand::spareSchemaFile);
        Target target = invocation.target();
        try (EarlySession early = new EarlySession(invocation, target)) {
            DesiredSchema desired = invocation.parse(files).after(preSql);
            PlanningSession session = early.await();
            return plan(invocation, target, session, desired.declarations(session), preSql);
        }
    }

    private static boolean isReport(Config config) {
        String format = config.text(ConfigKey.FORMAT).orElse("");
        return format.equals("html") || format.equals("markdown");
    }

    /** {@code plan --out schema/*.sql} must not cost the first of those files. */
    private static void spareSchemaFile(Path out) {
        if (out.toString().toLowerCase(Locale.ROOT).endsWith(".sql") && Files.isRegularFile(out)) {
            String text = SchemaFiles.read(out, out.toString()).text();
            if (!text.isEmpty() && !text.startsWith("{")) {
                throw new UsageException(
                        "--out would overwrite the SQL in " + out.getFileName() + "; name a file such as plan.json");
            }
        }
    }

    private static Exit plan(
            Invocation invocation, Target target, PlanningSession session, Declarations declarations, PreSql preSql) {
        Config config = invocation.config();
        boolean reverse = config.isOn(ConfigKey.REVERSE);
        Blueprint forward = reverse ? null : session.blueprint(declarations, config.planOptions());
        Plan plan = asApplied(
                invocation, forward == null ? session.reverse(declarations, config.planOptions()) : forward.plan());
        plan = withEstimates(invocation, plan, target);
        Optional<Hazards.Refusal> refusal = Hazards.refused(
                plan, config.refusedHazards(), declarations, session.snapshot().schema());
        Optional<Path> out = config.path(ConfigKey.OUT);
        if (out.isPresent() && refusal.isEmpty()) {
            PlanFile.write(
                    invocation.resolve(out.get()), SavedPlan.of(plan, preSql, config.planOptions(), target, session));
        }

        PlanPrinter printer = new PlanPrinter(invocation);
        Set<Step> refused = refusal.isPresent() ? RefusedException.steps(plan, refusal.get()) : Set.of();
        PreflightReport preflight = forward == null ? null : preflight(invocation, session, forward);
        Exit exit = forward != null && isReport(config)
                ? new ReportPrinter(invocation)
                        .print(target, session, forward.withPlan(plan), preSql, preflight, refusal)
                : printer.print(
                        PlanText.header(target.describe(), reverse ? "Reverse plan for" : "Plan for", plan),
                        new PlanText(plan, printer.detail(), preSql, refused),
                        preflight);
        if (refusal.isPresent()) {
            throw new RefusedException(refusal.get().message());
        }
        if (config.isOn(ConfigKey.ONLINE) && !config.isOn(ConfigKey.ALLOW_BLOCKING) && !reverse) {
            invocation.output().warnings(BlockingSteps.warnings(plan, session.facts()));
        }
        return exit;
    }

    /** Reading History takes time, which is not worth spending on small tables unless a program asks. */
    private static Plan withEstimates(Invocation invocation, Plan plan, Target target) {
        Config config = invocation.config();
        boolean wanted = (config.isOn(ConfigKey.EXPLAIN) || isReport(config))
                && (config.text(ConfigKey.FORMAT).orElse("").equals("json") || Estimates.mayTakeLong(plan));
        return wanted ? Estimates.from(invocation.history()).addTo(plan, target) : plan;
    }

    static Plan asApplied(Invocation invocation, Plan plan) {
        if (!invocation.config().isOn(ConfigKey.WITH_TX)) {
            return plan;
        }
        plan.obstacles().stream()
                .findFirst()
                .ifPresent(obstacle ->
                        invocation.output().warnings(List.of(Diagnostic.warning(obstacle.refusal(), null))));
        return plan.obstacles().isEmpty() ? LockAnalyzer.asOneTransaction(plan) : plan;
    }

    private static @Nullable PreflightReport preflight(
            Invocation invocation, PlanningSession session, Blueprint blueprint) {
        Optional<Duration> rowTimeout = invocation.config().duration(ConfigKey.PREFLIGHT_ROWS);
        return rowTimeout.isPresent() || invocation.config().isOn(ConfigKey.PREFLIGHT)
                ? Preflight.check(session, blueprint, rowTimeout.orElse(null), invocation.cancellation())
                : null;
    }
}
