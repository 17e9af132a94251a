package dev.pista.app.ui.workspace;

import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.lint.Finding;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What lint and advice have found. It follows each analysis a little later, so that the plan never waits for it.
 *
 * @param analysis the one whose texts the positions point into
 * @param findings those of the database first, and then those of the files
 * @param unusedIndexes apart, since on a database that nobody queries, every index is one
 * @param warnings about rules, and about what could not be looked at
 */
public record Inspected(
        Analysis analysis, List<Finding> findings, List<Finding> unusedIndexes, List<Diagnostic> warnings) {
    public static final Inspected NONE = new Inspected(Analysis.NONE, List.of(), List.of(), List.of());

    /** What an editor marks in one file, each with its rule and reason. */
    public List<Diagnostic> marks(String file) {
        Stream<Diagnostic> found = findings.stream()
                .filter(finding -> isIn(finding.position(), file))
                .map(finding -> Diagnostic.warning(
                        (finding.rule() + ": " + finding.message() + "\n" + finding.reason()).strip(),
                        finding.position()));
        return Stream.concat(found, warnings.stream().filter(warning -> isIn(warning.position(), file)))
                .toList();
    }

    private static boolean isIn(@Nullable Position position, String file) {
        return position != null && position.file().equals(file);
    }
}
