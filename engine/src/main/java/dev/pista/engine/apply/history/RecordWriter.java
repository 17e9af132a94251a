package dev.pista.engine.apply.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.text.PistaException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Appends entries to a record's file. After a failure it writes no more, and names the file as incomplete. */
final class RecordWriter {
    private final Path file;
    /** Not a channel, which an interrupt of the applying thread would close. */
    private final FileOutputStream out;

    private final long startNanos = System.nanoTime();
    private boolean ended;
    private @Nullable PistaException problem;

    RecordWriter(Path file) throws IOException {
        this.file = file;
        out = new FileOutputStream(file.toFile(), true);
    }

    String id() {
        return RecordFile.id(file);
    }

    synchronized Optional<PistaException> problem() {
        return Optional.ofNullable(problem);
    }

    /** Only the first call counts. */
    synchronized void end(ApplyRecord.Status status, String error, List<String> leftBehind) {
        if (ended) {
            return;
        }
        try (out) {
            write(new Entry.Ended(status, (System.nanoTime() - startNanos) / 1_000_000, error, leftBehind), true);
        } catch (IOException failure) {
            problem = FileErrors.of("write", file, failure);
        }
        ended = true;
    }

    synchronized void write(Entry entry, boolean toDisk) {
        if (problem != null || ended) {
            return;
        }
        try {
            out.write((RecordFile.JSON.writeValueAsString(entry) + "\n").getBytes(UTF_8));
            if (toDisk) {
                out.getFD().sync();
            }
        } catch (IOException failure) {
            problem = FileErrors.of("write", file, failure);
            giveUp(entry instanceof Entry.Started);
        }
    }

    /** A full disk still allows a new name. Without one, the steps that follow would be read as not run. */
    private void giveUp(boolean empty) {
        try {
            out.close();
            if (empty) {
                Files.delete(file);
            } else {
                Files.move(file, RecordFile.asIncomplete(file));
            }
        } catch (IOException beyondHelp) {
            // The caller still learns of the problem.
        }
    }
}
