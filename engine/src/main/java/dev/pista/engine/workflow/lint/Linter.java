package dev.pista.engine.workflow.lint;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import java.util.List;

/** Holds declarations against some rules. */
public interface Linter {
    /** The warnings are about directives that name no rule. */
    record Report(List<Finding> findings, List<Diagnostic> warnings) {}

    /**
     * Checks all that is declared, in whatever schema, except what is under {@code -- pista:ignore}.
     *
     * @param files the texts that the declarations' positions point into
     */
    Report lint(Declarations declared, List<SourceFile> files);
}
