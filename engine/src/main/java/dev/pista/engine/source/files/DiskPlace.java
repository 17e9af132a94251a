package dev.pista.engine.source.files;

import dev.pista.engine.text.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file on the disk, at a path that may be relative to the working directory. */
record DiskPlace(Path workingDirectory, Path path) implements SourceFile.Place {
    @Override
    public String identity() {
        return SchemaFiles.identity(workingDirectory.resolve(path));
    }

    @Override
    public @Nullable SourceFile beside(Path other) {
        return inWorkingDirectory(path.resolveSibling(other));
    }

    @Override
    public @Nullable SourceFile inWorkingDirectory(Path other) {
        Path actual = workingDirectory.resolve(other);
        return Files.exists(actual)
                ? new SourceFile(
                        other.normalize().toString(),
                        SchemaFiles.read(actual, other.toString()).text(),
                        new DiskPlace(workingDirectory, other))
                : null;
    }
}
