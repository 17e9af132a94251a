package dev.pista.app.ui.workspace;

import dev.pista.engine.text.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file of the open project. What it includes comes with its unsaved edits, and becomes a document if it is none yet.
 *
 * @param texts those of all documents at one moment, by their paths
 */
record ProjectPlace(ProjectDisk disk, Map<Path, String> texts, Path path) implements SourceFile.Place {
    @Override
    public String identity() {
        return path.toString();
    }

    @Override
    public @Nullable SourceFile beside(Path other) {
        return inWorkingDirectory(path.resolveSibling(other));
    }

    @Override
    public @Nullable SourceFile inWorkingDirectory(Path other) {
        Path file = disk.folder().resolve(other).normalize();
        disk.watch(file);
        String text = texts.get(file);
        if (text == null && Files.exists(file)) {
            text = DiskText.asSource(DiskText.read(file, disk.nameOf(file)).text());
        }
        return text == null ? null : new SourceFile(disk.nameOf(file), text, new ProjectPlace(disk, texts, file));
    }
}
