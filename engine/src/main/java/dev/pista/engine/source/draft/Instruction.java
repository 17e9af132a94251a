package dev.pista.engine.source.draft;

import dev.pista.engine.source.script.Span;
import java.util.function.Consumer;

/**
 * One thing that a statement does. It is kept while the statement's text stays, so it holds values and no parse tree.
 *
 * @param effect looks up all that it needs before it changes anything, since it is run again after an {@link Undeclared}
 */
public record Instruction(Phase phase, Span span, Consumer<SchemaDraft> effect) {
    /** All instructions of a phase run before those of the next. */
    public enum Phase {
        OBJECTS,
        /** These run among the objects, each at its place. */
        RENAMES,
        DEFINITIONS,
        DEFINITION_CHANGES,
        DEFAULT_PRIVILEGES,
        /** Comments, owners and grants. */
        ANNOTATIONS,
        /** What declares nothing itself. */
        NOTES
    }
}
