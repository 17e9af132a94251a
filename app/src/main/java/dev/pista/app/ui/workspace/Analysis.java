package dev.pista.app.ui.workspace;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the files said when they were last read.
 *
 * @param files the texts that the positions point into
 * @param declarations incomplete if there are errors
 * @param diagnostics of the files, the project and the plan, errors first
 * @param plan null if there are errors or there is no database
 */
public record Analysis(
        List<SourceFile> files,
        Declarations declarations,
        List<Diagnostic> diagnostics,
        @Nullable Plan plan) {
    public static final Analysis NONE = new Analysis(List.of(), Declarations.of(Schema.EMPTY), List.of(), null);

    public Analysis {
        files = List.copyOf(files);
        diagnostics = diagnostics.stream()
                .distinct()
                .sorted(Comparator.comparing(Diagnostic::severity).reversed())
                .toList();
    }

    public List<Diagnostic> errors() {
        return diagnostics.stream().filter(Diagnostic::isError).toList();
    }

    /** Whether the document still has the text that was read, so that positions in it hold. */
    public boolean isCurrent(Document document) {
        String text = document.source();
        if (!files.isEmpty() && files.get(0).place() instanceof ProjectPlace place) {
            // It knows the texts of included files too.
            return text.equals(place.texts().get(document.path()));
        }
        return files.stream()
                .anyMatch(file ->
                        file.name().equals(document.name()) && file.text().equals(text));
    }
}
