package dev.pista.engine.workflow.dump;

import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.source.script.LineEnds;
import dev.pista.engine.text.Quoting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A block of a dump.
 *
 * @param subject the object whose file it goes in
 * @param heading the comment above it; null for what had to be set apart from its subject's own block
 * @param lines statements, with comments and empty lines between them
 */
record DumpBlock(SchemaObject subject, @Nullable String heading, List<String> lines) {
    String text() {
        return (heading == null ? "" : Quoting.comment(heading) + "\n")
                + LineEnds.withEscapedReturns(String.join("\n", lines)) + "\n";
    }
}
