package dev.pista.app.ui.problems;

import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Inspected;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.lint.Fix;
import dev.pista.engine.workflow.lint.Fixes;
import dev.pista.engine.workflow.project.Config;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** The errors and warnings of the last analysis, errors first, and then what lint and advice have found. */
public final class ProblemsViewModel {
    final BooleanProperty showsUnusedIndexes = new SimpleBooleanProperty();
    final IntegerProperty unusedIndexes = new SimpleIntegerProperty();
    /** How many findings have one right answer. */
    final IntegerProperty certainFixes = new SimpleIntegerProperty();

    private final Workspace workspace;
    private final Services services;
    private final ProjectEdits edits;
    private final Consumer<String> announce;
    private final Inspector inspector;
    private final ObservableList<Problem> problems = FXCollections.observableArrayList();
    private int visited = -1;

    public ProblemsViewModel(Workspace workspace, Services services, ProjectEdits edits, Consumer<String> announce) {
        this.workspace = workspace;
        this.services = services;
        this.edits = edits;
        this.announce = announce;
        inspector = new Inspector(workspace, services);
        workspace.analysisProperty().addListener((property, old, analysis) -> list());
        workspace.inspectedProperty().addListener((property, old, inspected) -> list());
        showsUnusedIndexes.addListener((property, old, shown) -> list());
    }

    void close() {
        inspector.close();
    }

    ObservableList<Problem> problems() {
        return problems;
    }

    /** Such as {@code 1 error, 2 warnings, 3 findings}; empty if there are none. */
    String summary() {
        long findings =
                problems.stream().filter(Problem.Found.class::isInstance).count();
        long errors = workspace.analysisProperty().get().errors().size();
        long warnings = problems.size() - findings - errors;
        return Stream.of(
                        errors > 0 ? Words.count(errors, "error") : "",
                        warnings > 0 ? Words.count(warnings, "warning") : "",
                        findings > 0 ? Words.count(findings, "finding") : "")
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
    }

    void goTo(Problem problem) {
        if (problem.position() != null) {
            workspace.showInEditor().send(problem.position());
        }
    }

    /** Goes to the next problem that has a place, going round at the end, and returns it. */
    Optional<Problem> goToNext() {
        List<Problem> placed =
                problems.stream().filter(problem -> problem.position() != null).toList();
        if (placed.isEmpty()) {
            return Optional.empty();
        }
        visited = (visited + 1) % placed.size();
        goTo(placed.get(visited));
        return Optional.of(placed.get(visited));
    }

    /** The first problem on the line of a position. */
    Optional<Problem> at(Position place) {
        return problems.stream()
                .filter(problem -> problem.position() != null
                        && problem.position().file().equals(place.file())
                        && problem.position().line() == place.line())
                .findFirst();
    }

    /** Makes the fix that the problem offers, or says that it has none. */
    void fix(Problem problem) {
        if (problem instanceof Problem.Reported reported
                && reported.diagnostic().fix() != null) {
            edits.fix(reported.diagnostic());
        } else if (problem instanceof Problem.Found found && found.finding().fix() != null) {
            make(found, found.finding().fix());
        } else {
            announce.accept("This problem has no quick fix.");
        }
    }

    void make(Problem.Found problem, Fix fix) {
        if (isCurrent(workspace.inspectedProperty().get().analysis())) {
            goTo(problem);
            edit(fix.label(), (files, config) -> Fixes.apply(fix, files, config));
        }
    }

    /** As {@code pista lint --fix}. */
    void fixCertain() {
        edit(
                "Fix " + Words.count(certainFixes.get(), "finding"),
                (files, config) -> Fixes.applyCertain(files, config).texts());
    }

    /** The files are read again for an edit, which is no work for the FX thread. */
    private void edit(String label, BiFunction<List<SourceFile>, Config, Map<String, String>> change) {
        Analysis analysis = workspace.analysisProperty().get();
        OpenProject project = workspace.projectProperty().get();
        if (project == null) {
            return;
        }
        services.background()
                .run(
                        () -> change.apply(analysis.files(), project.config()),
                        texts -> {
                            if (isCurrent(analysis)) {
                                announce.accept(
                                        texts.isEmpty()
                                                ? "There was nothing to change."
                                                : label + ": edited " + edits.rewrite(texts));
                            }
                        },
                        failure -> services.errors().report("Could not make the fix", failure));
    }

    /** Says so if it is not. */
    private boolean isCurrent(Analysis analysis) {
        boolean current =
                workspace.documents().all().stream().filter(Document::isSchema).allMatch(analysis::isCurrent);
        if (!current) {
            announce.accept("The text has changed since it was checked. Try again.");
        }
        return current;
    }

    private void list() {
        Inspected inspected = workspace.inspectedProperty().get();
        Stream<Problem> reported = Stream.concat(
                        workspace.analysisProperty().get().diagnostics().stream(), inspected.warnings().stream())
                .map(Problem.Reported::new);
        Stream<Problem> found = Stream.concat(
                        inspected.findings().stream(),
                        showsUnusedIndexes.get() ? inspected.unusedIndexes().stream() : Stream.empty())
                .map(Problem.Found::new);
        List<Problem> all = Stream.concat(reported, found).toList();
        unusedIndexes.set(inspected.unusedIndexes().size());
        certainFixes.set((int) inspected.findings().stream()
                .filter(finding -> finding.fix() != null && finding.fix().isCertain())
                .count());
        if (!problems.equals(all)) {
            problems.setAll(all);
            visited = -1;
        }
    }
}
