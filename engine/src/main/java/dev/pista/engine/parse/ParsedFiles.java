package dev.pista.engine.parse;

import dev.pista.engine.model.Declarations;
import dev.pista.engine.model.Surroundings;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import java.util.List;

/** Files that have been read. */
public final class ParsedFiles {
    private final List<SourceFile> files;

    ParsedFiles(List<SourceFile> files) {
        this.files = List.copyOf(files);
    }

    public List<SourceFile> files() {
        return files;
    }
    /** The errors and warnings that need no database. */
    public List<Diagnostic> diagnostics() {
        return declarations().diagnostics();
    }
    /** What the files say when no database can be asked. */
    public Declarations declarations() {
        return new Declarations(
                dev.pista.engine.model.Schema.EMPTY,
                java.util.Map.of(),
                List.of(),
                List.of(Diagnostic.error("the parser is not built yet", null)));
    }

    public Declarations declarations(Surroundings surroundings) {
        return declarations();
    }
}
