package dev.pista.engine.source.files;

import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;

/** Puts the failures of {@code java.nio.file} into words. */
public final class FileErrors {
    private FileErrors() {}

    /** As in {@code cannot read schema.sql: no such file or folder}. */
    public static PistaException of(String verb, Object file, IOException failure) {
        return new PistaException("cannot " + verb + " " + file + ": " + reason(failure), failure);
    }

    private static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        } else if (failure instanceof AccessDeniedException) {
            return "permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return "a file of that name is in the way";
        } else if (failure instanceof FileSystemLoopException) {
            return "symbolic links form a loop";
        } else if (failure instanceof FileSystemException system && system.getReason() != null) {
            return system.getReason();
        }
        return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    }
}
