package dev.pista.engine.apply.history;

import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of records. Several processes may use it at once, and nothing in it is ever overwritten or deleted. */
public final class History {

    private final Path folder;

    /**
     * What the folder holds.
     *
     * @param items newest first. The runs of a rollout are inside it
     * @param damaged a sentence for each file that could not be read, which names it
     */
    public record Listing(List<HistoryItem> items, List<String> damaged) {
        /** Every apply to one database, those of rollouts included. */
        public List<ApplyRecord> records() {
            return runsOf(items);
        }
    }

    /**
     * The definitions of a run's objects.
     *
     * @param after null if the run could not read them at its end
     */
    public record RunDefinitions(Baseline before, @Nullable Definitions after) {}

    public History(Path folder) {
        this.folder = folder;
    }

    /**
     * Fails if the record cannot be started.
     *
     * @param label the name by which the user knows the connection
     * @param part null unless the apply belongs to a rollout
     */
    public Recording start(Target target, String label, Provenance provenance, ApplyRecord.@Nullable Part part) {
        RecordWriter writer = open(label, target.describe(), target.user(), provenance);
        target.value(Keyword.SSH).ifPresent(via -> writer.write(new Entry.Tunnel(via), false));
        if (part != null) {
            writer.write(new Entry.Member(part.rollout(), part.target()), false);
        }
        return new Recording(writer);
    }

    /** Fails if the record cannot be started. Each target has a name of its own, which is shown to the user. */
    public RolloutRecording startRollout(
            String label, String environment, List<String> targets, Provenance provenance) {
        RecordWriter writer = open(label, environment, "", provenance);
        writer.write(new Entry.Rollout(targets), true);
        return new RolloutRecording(writer);
    }

    public Listing list() {
        List<HistoryItem> items = new ArrayList<>();
        List<String> damaged = new ArrayList<>();
        for (Path file : files()) {
            try {
                items.add(RecordFile.read(file));
            } catch (PistaException failure) {
                damaged.add(String.valueOf(failure.getMessage()));
            }
        }
        items.sort(Comparator.comparing(HistoryItem::started).reversed());
        return new Listing(gatherRollouts(items), List.copyOf(damaged));
    }

    /** The applies in the newest files, newest first. A damaged file is passed over, since {@link #list} names it. */
    public List<ApplyRecord> recent(int mostFiles) {
        List<Path> files = files();
        List<ApplyRecord> runs = new ArrayList<>();
        for (int i = files.size() - 1; i >= Math.max(0, files.size() - mostFiles); i--) {
            try {
                if (RecordFile.read(files.get(i)) instanceof ApplyRecord run) {
                    runs.add(run);
                }
            } catch (PistaException damaged) {
                // It has nothing to tell.
            }
        }
        return runs;
    }

    /** Reads them from the run's file, since they are too big to come with every listing. */
    public static RunDefinitions definitions(ApplyRecord run) {
        return RecordFile.definitions(run.file());
    }

    public static List<ApplyRecord> runsOf(List<? extends HistoryItem> items) {
        return items.stream()
                .flatMap(item ->
                        item instanceof RolloutRecord rollout ? rollout.runs().stream() : Stream.of((ApplyRecord) item))
                .toList();
    }

    /** A run whose rollout has lost its file stands alone. */
    private static List<HistoryItem> gatherRollouts(List<HistoryItem> items) {
        Map<String, List<ApplyRecord>> members = new HashMap<>();
        items.stream()
                .filter(RolloutRecord.class::isInstance)
                .forEach(item -> members.put(item.id(), new ArrayList<>()));
        List<HistoryItem> listed = new ArrayList<>();
        for (HistoryItem item : items) {
            if (item instanceof ApplyRecord run
                    && run.part() != null
                    && members.containsKey(run.part().rollout())) {
                members.get(run.part().rollout()).add(run);
            } else {
                listed.add(item);
            }
        }
        return listed.stream()
                .map(item -> item instanceof RolloutRecord rollout
                        ? rollout.with(members.getOrDefault(rollout.id(), List.of()))
                        : item)
                .toList();
    }

    private RecordWriter open(String label, String target, String role, Provenance source) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        ProcessHandle self = ProcessHandle.current();
        AtomicFiles.createFolder(folder);
        try {
            // It gets a name that no other file has, and only its owner may read it.
            RecordWriter writer = new RecordWriter(
                    Files.createTempFile(folder, now.toString().replace(":", "") + "-", RecordFile.SUFFIX));
            writer.write(
                    new Entry.Started(
                            Entry.VERSION,
                            now.toString(),
                            label,
                            target,
                            role,
                            self.pid(),
                            RecordFile.startMillis(self)),
                    true);
            if (writer.problem().isPresent()) {
                throw writer.problem().orElseThrow();
            }
            String note = Secrets.hideInMessage(source.note());
            writer.write(
                    new Entry.Source(source.person(), source.commit(), source.uncommitted(), note, source.reverts()),
                    false);
            return writer;
        } catch (IOException failure) {
            throw FileErrors.of("write a record in", folder, failure);
        }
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
