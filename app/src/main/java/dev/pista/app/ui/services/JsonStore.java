package dev.pista.app.ui.services;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.PistaException;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.UnaryOperator;

/**
 * One record in one JSON file, beside a {@code version} key. Its methods wait for the disk, so they are not for the FX
 * thread. A damaged file is set aside and reported, and one of a later version is never written over.
 */
public final class JsonStore<T> {
    private static final String VERSION = "version";
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /** File locks keep other processes out, but not other threads. */
    private static final Object THREADS = new Object();

    private final Path file;
    private final int version;
    private final Class<T> type;
    private final T empty;
    private final Errors errors;

    /** Makes a store that holds {@code empty} for as long as there is no file. */
    public JsonStore(Path file, int version, Class<T> type, T empty, Errors errors) {
        this.file = file.toAbsolutePath();
        this.version = version;
        this.type = type;
        this.empty = empty;
        this.errors = errors;
    }

    /** What the file holds. If it cannot be read, that is reported and the result is the empty value. */
    public T read() {
        try {
            synchronized (THREADS) {
                return load();
            }
        } catch (IOException | PistaException failure) {
            errors.report("Could not read " + file.getFileName(), failure);
            return empty;
        }
    }

    /** Changes what the file holds now, which another window may have written, and returns the result. */
    public T update(UnaryOperator<T> change) {
        Path folder = requireNonNull(file.getParent());
        try {
            Files.createDirectories(folder);
            synchronized (THREADS) {
                try (FileChannel lock = FileChannel.open(
                        folder.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    lock.lock();
                    T changed = change.apply(load());
                    ObjectNode document = JSON.createObjectNode().put(VERSION, version);
                    document.setAll(JSON.<ObjectNode>valueToTree(changed));
                    AtomicFiles.write(file, JSON.writeValueAsString(document) + "\n");
                    return changed;
                }
            }
        } catch (IOException failure) {
            throw new PistaException(errors.describe(failure), failure);
        }
    }

    private T load() throws IOException {
        try {
            JsonNode document = JSON.readTree(Files.readAllBytes(file));
            if (!document.path(VERSION).isInt()) {
                return setAside();
            }
            if (document.path(VERSION).intValue() > version) {
                throw new PistaException(file + " was written by a later version of Pista, and is left as it is.");
            }
            return JSON.treeToValue(document, type);
        } catch (NoSuchFileException absent) {
            return empty;
        } catch (JacksonException | CharConversionException damaged) {
            return setAside();
        }
    }

    private T setAside() throws IOException {
        Path kept = file.resolveSibling(file.getFileName() + ".damaged");
        for (int number = 2; Files.exists(kept); number++) {
            kept = file.resolveSibling(file.getFileName() + ".damaged-" + number);
        }
        Files.move(file, kept);
        errors.report(
                file.getFileName() + " is damaged", "It was kept as " + kept + ", and a new one takes its place.");
        return empty;
    }
}
