package dev.pista.app.cli;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.steps.Blueprint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.RefusedException;
import dev.pista.engine.workflow.migration.MigrationExport;
import dev.pista.engine.workflow.migration.MigrationFolder;
import dev.pista.engine.workflow.migration.MigrationTool;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.session.PlanningSession;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** {@code pista export} */
final class ExportCommand implements Command {
    @Override
    public String name() {
        return "export";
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
                List.of(
                        ConfigKey.MIGRATION_DIR,
                        ConfigKey.MIGRATION_TOOL,
                        ConfigKey.MIGRATION_NAME,
                        ConfigKey.FORCE,
                        ConfigKey.WITH_TX,
                        ConfigKey.TRY_TX,
                        ConfigKey.LOCK_TIMEOUT,
                        ConfigKey.STATEMENT_TIMEOUT));
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        Config config = invocation.config();
        Path named = config.path(ConfigKey.MIGRATION_DIR)
                .orElseThrow(() -> new UsageException("export needs --migration-dir, the folder of the migrations"));
        MigrationExport.Request request = request(invocation, MigrationFolder.read(invocation.resolve(named)));
        List<String> excluded = new ArrayList<>(config.list(ConfigKey.EXCLUDE));
        excluded.add(request.tool().historyTable());
        PlanOptions options = config.with(ConfigKey.EXCLUDE, excluded).planOptions();
        List<SourceFile> files = invocation.readFiles();
        try (EarlySession early = new EarlySession(invocation, invocation.target())) {
            DesiredSchema desired = invocation.parse(files).after(request.preSql());
            PlanningSession session = early.await();
            Declarations declarations = desired.declarations(session);
            Blueprint blueprint = session.blueprint(declarations, options);
            Plan plan = blueprint.plan();
            Output output = invocation.output();
            output.warnings(plan.warnings());
            Hazards.refused(
                            plan,
                            config.refusedHazards(),
                            declarations,
                            session.snapshot().schema())
                    .ifPresent(refusal -> {
                        throw new RefusedException(refusal.message());
                    });
            MigrationExport export = MigrationExport.of(session, blueprint, options, request, Instant.now());
            export.write();
            export.files()
                    .forEach(file -> output.sql(
                            Quoting.comment("Wrote " + named.resolve(file.name()) + " (" + file.summary() + ")")));
            output.sql(plan.isEmpty() ? PlanText.of(plan, PlanText.Detail.PLAIN).body() : PlanText.omissions(plan));
            export.warnings().forEach(warning -> output.note("warning: " + warning));
        }
        return Exit.SUCCESS;
    }

    private static MigrationExport.Request request(Invocation invocation, MigrationFolder folder) {
        Config config = invocation.config();
        MigrationTool tool = config.text(ConfigKey.MIGRATION_TOOL)
                .map(MigrationTool::of)
                .or(folder::tool)
                .orElseThrow(() -> new UsageException("the files in " + folder.path()
                        + " do not show which tool runs them; add --migration-tool="
                        + String.join("|", ConfigKey.MIGRATION_TOOL.choices())));
        ApplyOptions applying = config.applyOptions(ApplyOptions.DEFAULTS);
        return new MigrationExport.Request(
                folder,
                tool,
                config.text(ConfigKey.MIGRATION_NAME).orElse(MigrationExport.DEFAULT_NAME),
                applying.transaction(),
                applying.timeouts(),
                invocation.preSql(),
                config.isOn(ConfigKey.FORCE));
    }
}
