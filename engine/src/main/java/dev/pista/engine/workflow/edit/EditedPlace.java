package dev.pista.engine.workflow.edit;

import dev.pista.engine.text.SourceFile;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds included files where they are, but with the edits that are not saved yet. The texts are by file name. */
record EditedPlace(SourceFile.Place saved, Map<String, String> texts) implements SourceFile.Place {
    static SourceFile edited(SourceFile file, Map<String, String> texts) {
        return new SourceFile(
                file.name(), texts.getOrDefault(file.name(), file.text()), new EditedPlace(file.place(), texts));
    }

    @Override
    public String identity() {
        return saved.identity();
    }

    @Override
    public @Nullable SourceFile beside(Path path) {
        return editedOrNull(saved.beside(path));
    }

    @Override
    public @Nullable SourceFile inWorkingDirectory(Path path) {
        return editedOrNull(saved.inWorkingDirectory(path));
    }

    private @Nullable SourceFile editedOrNull(@Nullable SourceFile file) {
        return file == null ? null : edited(file, texts);
    }
}
