package dev.pista.app.ui.problems;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.Inspected;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.advice.Advisor;
import dev.pista.engine.workflow.lint.AdviceRule;
import dev.pista.engine.workflow.lint.Finding;
import dev.pista.engine.workflow.lint.Linter;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.rulefiles.Linters;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lints each analysis, and asks the target for advice each time that it has been read. For the FX thread. */
final class Inspector {
    private static final Linter.Report NOTHING = new Linter.Report(List.of(), List.of());

    private final Workspace workspace;
    private final Services services;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Background.daemons("pista-lint"));
    private final AtomicLong revision = new AtomicLong();
    private final SchemaParser parser = new SchemaParser();
    private Linter.Report advice = NOTHING;
    private Cancellation advising = new Cancellation();
    /** For the lint thread. Compiling rule files takes a while, so it is done once for a config and on Refresh. */
    private @Nullable Chosen chosen;

    private record Chosen(OpenProject project, Linter linter) {}

    Inspector(Workspace workspace, Services services) {
        this.workspace = workspace;
        this.services = services;
        workspace.analysisProperty().addListener((property, old, analysis) -> lint());
        // Not a change listener: reading the same server again gives an equal value.
        workspace.serverProperty().addListener(property -> advise());
        workspace.projectProperty().addListener((property, old, project) -> advise());
        workspace.onRefresh(() -> thread.execute(() -> chosen = null));
    }

    void close() {
        revision.incrementAndGet();
        advising.request();
        thread.shutdown();
    }

    private void advise() {
        advising.request();
        Cancellation own = new Cancellation();
        advising = own;
        ActiveTarget target = workspace.targetProperty().get();
        OpenProject project = workspace.projectProperty().get();
        if (workspace.serverProperty().get() == null || target == null || project == null) {
            show(NOTHING, own);
            return;
        }
        services.background()
                .run(
                        () -> Advisor.advise(target.target(), project.config(), own),
                        report -> show(report, own),
                        failure -> show(
                                failed(
                                        "There is no advice from the database: ",
                                        services.errors().describe(failure)),
                                own));
    }

    private void show(Linter.Report report, Cancellation of) {
        if (!of.isRequested() && !report.equals(advice)) {
            advice = report;
            lint();
        }
    }

    private void lint() {
        long wanted = revision.incrementAndGet();
        Analysis analysis = workspace.analysisProperty().get();
        OpenProject project = workspace.projectProperty().get();
        if (project == null || thread.isShutdown()) {
            workspace.inspectedProperty().set(Inspected.NONE);
            return;
        }
        List<SourceFile> files = withIncluded(analysis.files());
        Linter.Report advised = advice;
        Background.runOn(
                thread,
                () -> revision.get() == wanted ? inspect(analysis, files, project, advised) : Inspected.NONE,
                inspected -> {
                    if (revision.get() == wanted) {
                        workspace.inspectedProperty().set(inspected);
                    }
                },
                failure -> services.errors().report("Could not lint the files", failure));
    }

    private List<SourceFile> withIncluded(List<SourceFile> given) {
        Set<String> names = given.stream().map(SourceFile::name).collect(toSet());
        Stream<SourceFile> others = workspace.documents().all().stream()
                .filter(document -> document.isSchema() && !names.contains(document.name()))
                .map(document -> new SourceFile(document.name(), document.source()));
        return Stream.concat(given.stream(), others).toList();
    }

    private Inspected inspect(Analysis analysis, List<SourceFile> files, OpenProject project, Linter.Report advised) {
        Config config = project.config();
        // A fix needs the files' own names, and under a schema map the analysis has those of the database.
        Declarations declared = config.schemaMap().isEmpty()
                ? analysis.declarations()
                : DesiredSchema.parse(parser, analysis.files(), config).parsed().declarations();
        Linter.Report linted;
        try {
            linted = linter(project).lint(declared, files);
        } catch (PistaException e) {
            linted = failed("Lint did not run: ", services.errors().describe(e));
        }
        Map<Boolean, List<Finding>> unused = Advisor.placed(advised.findings(), declared, config.schemaMap()).stream()
                .collect(partitioningBy(finding -> finding.rule().equals(AdviceRule.UNUSED_INDEX.label())));
        return new Inspected(
                analysis,
                Stream.concat(requireNonNull(unused.get(false)).stream(), linted.findings().stream())
                        .toList(),
                requireNonNull(unused.get(true)),
                Stream.concat(linted.warnings().stream(), advised.warnings().stream())
                        .toList());
    }

    private Linter linter(OpenProject project) {
        if (chosen == null || !chosen.project().equals(project)) {
            chosen = new Chosen(project, Linters.of(project.config(), project.folder(), debug -> {}));
        }
        return chosen.linter();
    }

    private static Linter.Report failed(String what, String why) {
        return new Linter.Report(List.of(), List.of(Diagnostic.warning(what + why, null)));
    }
}
