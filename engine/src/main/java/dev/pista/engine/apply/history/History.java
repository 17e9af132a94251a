package dev.pista.engine.apply.history;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A folder of records. Several processes may use it at once, and nothing in it is ever overwritten or deleted. */
public final class History {

    private final Path folder;

    /**
     * What the folder holds.
     *
     * @param records newest first
     * @param damaged a sentence for each file that could not be read, which names it
     */
    public record Listing(List<ApplyRecord> records, List<String> damaged) {}

    public History(Path folder) {
        this.folder = folder;
    }

    /** Fails if the record cannot be started. The label is the name by which the user knows the connection. */
    public Recording start(Target target, String label) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        ProcessHandle self = ProcessHandle.current();
        AtomicFiles.createFolder(folder);
        try {
            // It gets a name that no other file has, and only its owner may read it.
            Path file = Files.createTempFile(folder, now.toString().replace(":", "") + "-", RecordFile.SUFFIX);
            Recording recording = new Recording(
                    file,
                    new Entry.Started(
                            Entry.VERSION,
                            now.toString(),
                            label,
                            target.describe(),
                            target.user(),
                            self.pid(),
                            RecordFile.startMillis(self)));
            if (recording.problem().isPresent()) {
                recording.close();
                throw recording.problem().orElseThrow();
            }
            return recording;
        } catch (IOException failure) {
            throw FileErrors.of("write a record in", folder, failure);
        }
    }

    public Listing list() {
        List<ApplyRecord> records = new ArrayList<>();
        List<String> damaged = new ArrayList<>();
        for (Path file : files()) {
            try {
                records.add(RecordFile.read(file));
            } catch (PistaException failure) {
                damaged.add(String.valueOf(failure.getMessage()));
            }
        }
        records.sort(Comparator.comparing(ApplyRecord::started).reversed());
        return new Listing(List.copyOf(records), List.copyOf(damaged));
    }

    private List<Path> files() {
        if (Files.notExists(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(RecordFile.SUFFIX))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw FileErrors.of("read", folder, failure);
        }
    }
}
