package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.edit.DirectiveEdits;
import dev.pista.engine.workflow.edit.RenameEdits;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.review.Findings;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The edits that the plan offers. Each is worked out from the text that was planned, and made only to that text. */
record PlanEdits(Workspace workspace, ProjectEdits edits, Services services, Consumer<String> announce) {
    void makeOnline(Step.OnlineEdit edit) {
        edits.writeAbove(edit.position(), DirectiveKind.PREFIX + edit.directive());
    }

    /** Writes the start of a directive, and puts the caret where the user goes on. */
    void begin(Findings.Fix.Line line) {
        Position at = line.position();
        edits.writeAbove(at, line.text());
        workspace.documents().named(at.file()).map(Document::text).ifPresent(text -> {
            int start = text.indexOf(line.text(), Math.max(0, at.offset() - at.column()));
            if (start >= 0) {
                int end = start + line.text().length();
                int number = (int) text.substring(0, end).lines().count();
                workspace
                        .showInEditor()
                        .send(new Position(at.file(), number, end - text.lastIndexOf('\n', start), end, 0));
            }
        });
    }

    void fix(Diagnostic error) {
        edits.fix(error);
    }

    void declare(RenameSuggestion rename) {
        Config config = requireNonNull(workspace.projectProperty().get()).config();
        SchemaParser parser = new SchemaParser();
        rewrite(
                "Could not declare the rename",
                files -> RenameEdits.declare(
                        rename,
                        files,
                        some -> DesiredSchema.parse(parser, some, config).parsed()),
                names -> {
                    workspace.showInEditor().send(requireNonNull(rename.position()));
                    announce.accept("Declared the rename in " + names);
                });
    }

    void remove(List<SpentDirective> spent) {
        rewrite(
                "Could not remove the directives",
                files -> DirectiveEdits.without(spent, files),
                names -> announce.accept("Removed " + Words.count(spent.size(), "directive") + " from " + names));
    }

    private void rewrite(String failure, Function<List<SourceFile>, Map<String, String>> edit, Consumer<String> done) {
        Analysis analysis = workspace.analysisProperty().get();
        services.background()
                .run(
                        () -> edit.apply(analysis.files()),
                        texts -> {
                            if (analysis.files().equals(workspace.documents().sources())) {
                                done.accept(edits.rewrite(texts));
                            } else {
                                announce.accept(failure + ", because the files were edited meanwhile");
                            }
                        },
                        thrown -> services.errors().report(failure, thrown));
    }
}
