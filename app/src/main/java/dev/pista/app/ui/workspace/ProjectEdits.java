package dev.pista.app.ui.workspace;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.workflow.edit.DirectiveEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Edits that the window makes to the files on the user's behalf. They are not saved, and one Undo takes each back. */
public final class ProjectEdits {
    private static final int MOST_TABS = 8;
    private static final int MOST_NAMES = 4;

    private final Workspace workspace;
    private final Consumer<String> announce;
    private List<Rewrite> latest = List.of();

    private record Rewrite(Document document, String before, String after) {}

    public ProjectEdits(Workspace workspace, Consumer<String> announce) {
        this.workspace = workspace;
        this.announce = announce;
    }

    /** Gives the named files their new texts, and leaves the first in front. Returns their names, for a message. */
    public String rewrite(Map<String, String> texts) {
        List<Rewrite> rewrites = new ArrayList<>();
        texts.forEach((name, text) -> {
            Document document = workspace.documents().named(name).orElseThrow();
            if (rewrites.size() < MOST_TABS) {
                workspace.openInEditor().send(document);
            }
            String before = document.text();
            document.setText(text);
            rewrites.add(new Rewrite(document, before, document.text()));
        });
        rewrites.stream().findFirst().map(Rewrite::document).ifPresent(workspace.openInEditor()::send);
        latest = rewrites;
        return Words.list(List.copyOf(texts.keySet()), MOST_NAMES);
    }

    /** Like {@link #rewrite}, but it first creates those of the files that are new. They stay empty until they are saved. */
    public void rewriteOrCreate(Map<String, String> texts, Consumer<String> then) {
        texts.keySet().stream()
                .filter(name -> workspace.documents().named(name).isEmpty())
                .findFirst()
                .ifPresentOrElse(
                        name -> workspace.documents().create(name, "", created -> rewriteOrCreate(texts, then)),
                        () -> then.accept(rewrite(texts)));
    }

    /** Writes a directive's line above a declaration, unless the text has moved on since the position was found. */
    public void writeAbove(Position position, String line) {
        Optional<Document> found = workspace
                .documents()
                .named(position.file())
                .filter(workspace.analysisProperty().get()::isCurrent);
        found.ifPresent(document -> {
            workspace.showInEditor().send(position);
            TextEdit edit = DirectiveEdits.lineAbove(document.text(), position.offset(), line);
            document.replace(edit.start(), edit.end(), edit.text());
            announce.accept("Wrote " + line + " into " + document.name());
        });
    }

    /** Writes the line that settles the problem, if it has one. */
    public void fix(Diagnostic problem) {
        if (problem.fix() != null && problem.position() != null) {
            writeAbove(problem.position(), problem.fix().line());
        }
    }

    /** An Undo or Redo of the latest rewrite in one of its files reaches the others, unless they were edited since. */
    public void followUndo(Document changed) {
        for (Rewrite own : latest) {
            if (own.document().equals(changed)) {
                boolean undone = changed.text().equals(own.before());
                if (undone || changed.text().equals(own.after())) {
                    latest.stream()
                            .filter(other -> other.document().text().equals(undone ? other.after() : other.before()))
                            .forEach(other -> other.document().setText(undone ? other.before() : other.after()));
                }
            }
        }
    }
}
