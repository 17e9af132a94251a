package dev.pista.app.ui.problems;

import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** The errors and warnings of the last analysis, errors first. */
public final class ProblemsViewModel {
    private final Workspace workspace;
    private final ObservableList<Diagnostic> problems = FXCollections.observableArrayList();
    private int visited = -1;

    public ProblemsViewModel(Workspace workspace) {
        this.workspace = workspace;
        workspace.analysisProperty().addListener((property, old, analysis) -> {
            if (!problems.equals(analysis.diagnostics())) {
                problems.setAll(analysis.diagnostics());
                visited = -1;
            }
        });
    }

    ObservableList<Diagnostic> problems() {
        return problems;
    }

    /** Such as {@code 1 error, 2 warnings}; empty if there are none. */
    String summary() {
        long errors = problems.stream().filter(Diagnostic::isError).count();
        StringJoiner summary = new StringJoiner(", ");
        if (errors > 0) {
            summary.add(Words.count(errors, "error"));
        }
        if (problems.size() > errors) {
            summary.add(Words.count(problems.size() - errors, "warning"));
        }
        return summary.toString();
    }

    void goTo(Diagnostic problem) {
        if (problem.position() != null) {
            workspace.showInEditor().send(problem.position());
        }
    }

    /** Goes to the next problem that has a place, going round at the end, and returns it. */
    Optional<Diagnostic> goToNext() {
        List<Diagnostic> placed =
                problems.stream().filter(problem -> problem.position() != null).toList();
        if (placed.isEmpty()) {
            return Optional.empty();
        }
        visited = (visited + 1) % placed.size();
        goTo(placed.get(visited));
        return Optional.of(placed.get(visited));
    }
}
