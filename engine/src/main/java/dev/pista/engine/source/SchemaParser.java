package dev.pista.engine.source;

import dev.pista.engine.source.draft.Outside;
import dev.pista.engine.source.read.FileSettings;
import dev.pista.engine.source.script.LineEnds;
import dev.pista.engine.source.script.Script;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads schema files. It remembers the statements of the last call, so an editor that keeps one parser pays only for
 * those that changed.
 */
public final class SchemaParser {
    /** A file's statements hold for as long as its kind of line end stays. */
    private record Key(String file, String lineEnd) {
        /** Written out for speed, as in {@link dev.pista.engine.schema.ObjectId}. */
        @Override
        public int hashCode() {
            return file.hashCode();
        }
    }

    private Map<Key, Script<CachedStatement>> scripts = Map.of();

    /**
     * Reads the files, and those that they include, as one schema. Mistakes in them are diagnostics of the result, not
     * exceptions.
     *
     * @param searchPath the path at the start of each file; its first schema takes what has a bare name
     */
    public synchronized ParsedFiles parse(List<SourceFile> files, List<String> searchPath) {
        List<String> path = FileSettings.initial(searchPath).searchPath();
        Map<Key, Script<CachedStatement>> latest = new HashMap<>();
        ScriptWalk.Cutter cutter = (file, each) -> {
            Key key = new Key(file.name(), LineEnds.of(file.text()));
            Script<CachedStatement> known = latest.getOrDefault(key, scripts.getOrDefault(key, Script.empty()));
            latest.put(key, known.withText(file.text(), chunk -> new CachedStatement(chunk, key.lineEnd()), each));
        };
        ScriptWalk walk = new ScriptWalk(files, path, cutter);
        if (!walk.includedLater.isEmpty()) {
            // Such a file belongs where it is included, with the variables and settings of that place.
            Set<String> included = walk.includedLater;
            Comparator<SourceFile> includedLast =
                    Comparator.comparing(file -> included.contains(file.place().identity()));
            walk = new ScriptWalk(files.stream().sorted(includedLast).toList(), path, cutter);
        }
        scripts = latest;
        return new ParsedFiles(walk, path);
    }

    /** The errors of one file that show whatever it includes, whatever its variables are and whichever branch is taken. */
    public static List<Diagnostic> errorsAsWritten(SourceFile file) {
        List<String> path = List.of("public");
        return ParsedFiles.errors(ScriptWalk.asWritten(file, path), new Outside(path, null, Set.of()));
    }
}
