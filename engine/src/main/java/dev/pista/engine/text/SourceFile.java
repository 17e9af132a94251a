package dev.pista.engine.text;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A schema file, saved or not, under the name that messages call it by.
 *
 * @param place where it lies, which is where the files that it includes are looked for
 */
public record SourceFile(String name, String text, Place place) {
    /** A place on a disk, in a revision, or among an editor's texts. */
    public interface Place {
        /** The same for a file under any of its names. */
        String identity();

        /** The file at a path that starts in this file's folder, or null if there is none. */
        @Nullable
        SourceFile beside(Path path);

        /** The file at a path that starts in the working directory, or null if there is none. */
        @Nullable
        SourceFile inWorkingDirectory(Path path);
    }

    private record Nowhere(String identity) implements Place {
        @Override
        public @Nullable SourceFile beside(Path path) {
            return null;
        }

        @Override
        public @Nullable SourceFile inWorkingDirectory(Path path) {
            return null;
        }
    }

    /** A text that has no other file within reach. */
    public SourceFile(String name, String text) {
        this(name, text, new Nowhere(name));
    }

    public SourceFile withText(String other) {
        return new SourceFile(name, other, place);
    }

    /** Whether it holds not even a comment, as when the command that should have written it has failed. */
    public boolean isBlank() {
        return text.chars().allMatch(c -> Character.isWhitespace(c) || c == '\uFEFF');
    }
}
