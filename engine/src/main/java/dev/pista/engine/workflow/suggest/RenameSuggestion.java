package dev.pista.engine.workflow.suggest;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Position;
import org.jspecify.annotations.Nullable;

/**
 * An object that the files lack beside a similar one that they add, which may be the same one under a new name.
 *
 * @param position where the new one is declared, which is where the directive goes; null if no file declares it
 * @param discardsData whether planning the two as a drop and a creation loses stored values
 */
public record RenameSuggestion(
        ObjectId from, ObjectId to, @Nullable Position position, boolean discardsData) {
    /** What follows {@code pista:} in the directive that declares the rename. */
    public String directive() {
        return "renamed-from " + quote(from.name());
    }
}
