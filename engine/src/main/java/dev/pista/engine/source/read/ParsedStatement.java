package dev.pista.engine.source.read;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.source.draft.Instruction;
import dev.pista.engine.source.draft.Outside;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.text.Diagnostic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one statement means. It holds for as long as the statement's text, the settings ahead of it and the answers to
 * its look-ups stay the same.
 *
 * @param declares the names that it creates, as {@link Outside} takes them
 * @param unreadNames the names that it might have created if it could have been read
 * @param skipped set for a statement that has no bearing on the schema; its message is the kind of statement
 * @param renamedSchema set if it renames a schema, which gives new names to all that is in it
 */
public record ParsedStatement(
        FileSettings before,
        FileSettings after,
        List<Lookup> lookups,
        List<ObjectId> declares,
        List<Instruction> instructions,
        List<Problem> problems,
        List<String> unreadNames,
        @Nullable Problem skipped,
        @Nullable Renames renamedSchema) {
    public boolean changesSchema() {
        return !instructions.isEmpty()
                && instructions.get(instructions.size() - 1).phase() != Instruction.Phase.NOTES;
    }

    /** A search for a bare name, in the files alone or in the database too. */
    public record Search(Kind kind, String name, List<String> path, boolean filesOnly) {
        String schemaIn(Outside outside) {
            return filesOnly ? outside.declaringSchema(kind, name, path) : outside.schemaOf(kind, name, path);
        }
    }

    /** The schema that a search found. */
    public record Lookup(Search search, String schema) {}

    public record Problem(Diagnostic.Severity severity, String message, Span span) {}

    public boolean holdsFor(Outside outside) {
        for (Lookup lookup : lookups) {
            if (!lookup.search().schemaIn(outside).equals(lookup.schema())) {
                return false;
            }
        }
        return true;
    }
}
