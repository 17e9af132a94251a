package dev.pista.engine.parse;

import dev.pista.engine.text.SourceFile;
import java.util.List;

/** Reads schema files. */
public final class SchemaParser {
    public ParsedFiles parse(List<SourceFile> files, List<String> searchPath) {
        return new ParsedFiles(files);
    }
}
