package dev.pista.app.ui.export;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.plan.Planned;
import dev.pista.app.ui.review.ShownReview;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.migration.MigrationExport;
import dev.pista.engine.workflow.migration.MigrationFolder;
import dev.pista.engine.workflow.migration.MigrationTool;
import dev.pista.engine.workflow.preflight.CheckResults;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.report.PlanReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a report or a migration of the plan that is shown. Each step that waits runs on another thread. */
final class ExportViewModel {
    private static final int MOST_LINES = 6;

    private final Services services;
    private final Workspace workspace;
    private final PlanChecks checks;
    private final Consumer<String> announce;

    ExportViewModel(Services services, Workspace workspace, PlanChecks checks, Consumer<String> announce) {
        this.services = services;
        this.workspace = workspace;
        this.checks = checks;
        this.announce = announce;
    }

    void saveReport(ShownReview shown, String suggestedName, Function<PlanReport, String> format) {
        Supplier<PlanReport> report = report(shown);
        services.dialogs()
                .chooseSaveFile("Export a report", suggestedName)
                .ifPresent(file -> services.background()
                        .runInOrder(
                                () -> {
                                    AtomicFiles.write(file, format.apply(report.get()));
                                    return file;
                                },
                                saved -> announce.accept("Saved " + saved),
                                failure -> services.errors().report("Could not save " + file.getFileName(), failure)));
    }

    void copyMarkdown(ShownReview shown, Consumer<String> clipboard) {
        Supplier<PlanReport> report = report(shown);
        services.background().run(() -> report.get().markdown(), text -> {
            clipboard.accept(text);
            announce.accept("Copied the report as Markdown");
        });
    }

    /** Asks for what {@code pista.yml} and the folder do not say, and shows the files before it writes them. */
    void exportMigration(ShownReview shown) {
        OpenProject project = workspace.projectProperty().get();
        Config config = project == null ? Config.EMPTY : project.config();
        config.path(ConfigKey.MIGRATION_DIR)
                .map(named -> requireNonNull(project).folder().resolve(named))
                .or(() -> services.dialogs().chooseFolder("The folder of the migrations"))
                .ifPresent(path -> inBackground(
                        () -> {
                            requireOutside(project, path);
                            MigrationFolder folder = MigrationFolder.read(path);
                            return new Found(
                                    folder,
                                    config.text(ConfigKey.MIGRATION_TOOL)
                                            .map(MigrationTool::of)
                                            .or(folder::tool));
                        },
                        found -> found.tool
                                .or(this::askForTool)
                                .ifPresent(tool -> services.dialogs()
                                        .askText(
                                                "Export as a " + tool.label() + " migration",
                                                "Name",
                                                MigrationExport.DEFAULT_NAME)
                                        .ifPresent(name -> prepare(shown, found.folder, tool, name)))));
    }

    private record Found(MigrationFolder folder, Optional<MigrationTool> tool) {}

    private static void requireOutside(@Nullable OpenProject project, Path folder) {
        if (project != null
                && !project.config().isOn(ConfigKey.FILES)
                && folder.toAbsolutePath().normalize().startsWith(project.path())) {
            throw new PistaException(
                    "Migrations in " + folder
                            + " would be read as schema files. Choose a folder outside the project, or list the schema files under files in pista.yml.");
        }
    }

    private Optional<MigrationTool> askForTool() {
        return services.dialogs()
                .choose(
                        "Which tool runs these migrations?",
                        "The files in the folder do not show it.",
                        Stream.of(MigrationTool.values())
                                .map(MigrationTool::label)
                                .toList())
                .map(MigrationTool::of);
    }

    private void prepare(ShownReview shown, MigrationFolder folder, MigrationTool tool, String name) {
        ReviewedPlan reviewed = shown.planned().reviewed();
        Hazards.Refusal refusal = shown.planned().refusal();
        Supplier<PreSql> preSql = preSql(shown);
        Timeouts timeouts = workspace.timeoutsProperty().get();
        ApplyOptions.Transaction transaction =
                workspace.oneTransactionProperty().get()
                        ? ApplyOptions.Transaction.IF_POSSIBLE
                        : ApplyOptions.Transaction.PER_STATEMENT;
        announce.accept("Preparing the migration…");
        inBackground(
                () -> {
                    if (refusal != null) {
                        throw new PistaException(refusal.message());
                    }
                    return MigrationExport.ofReviewed(
                            reviewed.target().target(),
                            reviewed.source(),
                            reviewed.plan(),
                            new MigrationExport.Request(
                                    folder, tool, name, transaction, timeouts, preSql.get(), false));
                },
                export -> confirm(export, folder.path()));
    }

    private void confirm(MigrationExport export, Path folder) {
        String files = Labels.firstLines(
                export.files().stream()
                        .map(file -> file.name() + " (" + file.summary() + ")")
                        .toList(),
                MOST_LINES);
        String warnings = Labels.firstLines(
                export.warnings().stream()
                        .map(warning -> "Warning: " + warning + ".")
                        .toList(),
                MOST_LINES);
        String count = Words.count(export.files().size(), "file");
        String title = "Add " + count + " to " + folder.getFileName() + "?";
        if (services.dialogs()
                .choose(title, (files + "\n\n" + warnings).strip(), List.of("Add"))
                .isPresent()) {
            inBackground(
                    () -> {
                        export.write();
                        return folder.resolve(export.files().get(0).name());
                    },
                    first -> workspace.warnIfReadAsSchema(
                            first, () -> announce.accept("Added " + count + " to " + folder)));
        }
    }

    private <T> void inBackground(Callable<T> work, Consumer<T> done) {
        services.background()
                .run(work, done, failure -> services.errors().report("Could not export the migration", failure));
    }

    /** Takes what the window knows now. The result asks git and reads files. */
    private Supplier<PlanReport> report(ShownReview shown) {
        Planned planned = shown.planned();
        ActiveTarget target = planned.reviewed().target();
        OpenProject project = shown.ofProject() ? workspace.projectProperty().get() : null;
        List<String> unsaved =
                workspace.documents().unsaved().stream().map(Document::name).toList();
        CheckResults results = checks.of(target.target());
        Supplier<PreSql> preSql = preSql(shown);
        return () -> new PlanReport(
                shown.title(),
                target.name() + " (" + target.target().describe() + ")",
                planned.readAt(),
                project == null
                        ? ""
                        : Provenance.of(project.folder(), List.of(project.path()))
                                .withUnsaved(unsaved)
                                .describeFiles(),
                planned.review(),
                preSql.get(),
                results,
                Stream.ofNullable(planned.refusal())
                        .map(Hazards.Refusal::message)
                        .toList());
    }

    private Supplier<PreSql> preSql(ShownReview shown) {
        OpenProject project = shown.ofProject() ? workspace.projectProperty().get() : null;
        return () -> project == null ? PreSql.NONE : project.config().preSql(project.folder());
    }
}
