package dev.pista.engine.parse;

import dev.pista.engine.files.SchemaFiles;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.parse.draft.Outside;
import dev.pista.engine.parse.read.FileSettings;
import dev.pista.engine.parse.read.Reading;
import dev.pista.engine.parse.script.Script;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads schema files. It remembers the statements of the last call, so an editor that keeps one parser pays only for
 * those that changed.
 */
public final class SchemaParser {
    private Map<String, Script<CachedStatement>> scripts = Map.of();

    /**
     * Reads the files as one schema. Mistakes in them are diagnostics of the result, not exceptions.
     *
     * @param searchPath the path at the start of each file; its first schema takes what has a bare name
     */
    public synchronized ParsedFiles parse(List<SourceFile> files, List<String> searchPath) {
        FirstPass pass = new FirstPass(List.copyOf(searchPath));
        Map<String, Script<CachedStatement>> latest = new HashMap<>();
        List<Script<CachedStatement>> ordered = new ArrayList<>();
        for (SourceFile file : files) {
            if (file.text().length() > SchemaFiles.MAX_FILE_BYTES) {
                throw new PistaException(
                        file.name() + " is larger than the limit of " + (SchemaFiles.MAX_FILE_BYTES >> 20) + " MB");
            }
            pass.startFile();
            Script<CachedStatement> script = scripts.getOrDefault(file.name(), Script.empty())
                    .withText(file.text(), CachedStatement::new, pass::visit);
            latest.put(file.name(), script);
            ordered.add(script);
        }
        scripts = latest;
        return new ParsedFiles(files, ordered, pass.initial, pass.declared);
    }

    /** Collects the declared names. Each statement is read with those so far, which for most are all that it needs. */
    private static final class FirstPass {
        private final Set<ObjectId> declared = new HashSet<>();
        private final FileSettings initial;
        private final Outside outside;
        private FileSettings settings;

        FirstPass(List<String> searchPath) {
            initial = FileSettings.initial(searchPath);
            settings = initial;
            outside = new Outside(searchPath, null, declared);
        }

        void startFile() {
            settings = initial;
        }

        void visit(CachedStatement statement) {
            Reading reading = statement.anyReading(settings, outside);
            declared.addAll(reading.declares());
            settings = reading.after();
        }
    }
}
