package dev.pista.app.ui.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Errors;
import dev.pista.app.ui.services.JsonStore;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies of unsaved text, from which it comes back after a crash. Each window keeps its own in a folder that it holds a
 * lock on, so one whose lock is free was left by a window that is gone. Only the thread for files uses this.
 */
final class Drafts {
    private static final int VERSION = 1;
    private static final String OWNER_LOCK = "owner.lock";
    private static final String SUFFIX = ".json";

    private final Path root;
    private final Path own;
    private final Errors errors;
    private @Nullable FileChannel ownerLock;

    /**
     * The unsaved text of one file.
     *
     * @param base the {@link #fingerprint} of what the file held when the text was edited
     */
    record Draft(String project, String name, String base, String text) {
        static final Draft NONE = new Draft("", "", "", "");

        Draft {
            requireNonNull(project);
            requireNonNull(name);
            requireNonNull(base);
            requireNonNull(text);
        }
    }

    Drafts(Path root, Errors errors) {
        this.root = root;
        this.own = root.resolve(UUID.randomUUID().toString());
        this.errors = errors;
    }

    static String fingerprint(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    void write(Draft draft) throws IOException {
        if (ownerLock == null) {
            Files.createDirectories(own);
            ownerLock = FileChannel.open(own.resolve(OWNER_LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            ownerLock.lock();
        }
        store(fileOf(own, draft.project(), draft.name())).update(old -> draft);
    }

    void delete(String project, String name) throws IOException {
        Files.deleteIfExists(fileOf(own, project, name));
    }

    /** Takes over what windows that are gone left for the project. A second draft of one file waits for next time. */
    List<Draft> adopt(String project) throws IOException {
        Map<String, Draft> adopted = new LinkedHashMap<>();
        for (Path folder : list(root)) {
            if (folder.equals(own) || !Files.isDirectory(folder) || !isAbandoned(folder)) {
                continue;
            }
            for (Path file : draftsIn(folder)) {
                Draft draft = store(file).read();
                if (draft.project().equals(project) && adopted.putIfAbsent(draft.name(), draft) == null) {
                    write(draft);
                    Files.delete(file);
                }
            }
            removeIfSpent(folder);
        }
        return List.copyOf(adopted.values());
    }

    /** Lets go of this window's folder. Drafts still in it will be adopted. */
    void close() throws IOException {
        if (ownerLock != null) {
            ownerLock.close();
            ownerLock = null;
            removeIfSpent(own);
        }
    }

    private JsonStore<Draft> store(Path file) {
        return new JsonStore<>(file, VERSION, Draft.class, Draft.NONE, errors);
    }

    private static Path fileOf(Path folder, String project, String name) {
        return folder.resolve(fingerprint(project + "\n" + name) + SUFFIX);
    }

    private static boolean isAbandoned(Path folder) throws IOException {
        try (FileChannel lock = FileChannel.open(folder.resolve(OWNER_LOCK), StandardOpenOption.WRITE)) {
            return lock.tryLock() != null;
        } catch (NoSuchFileException unlocked) {
            return !draftsIn(folder).isEmpty();
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    private static void removeIfSpent(Path folder) throws IOException {
        List<Path> files = list(folder);
        if (files.stream().allMatch(file -> file.toString().endsWith(".lock"))) {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
            Files.deleteIfExists(folder);
        }
    }

    private static List<Path> draftsIn(Path folder) throws IOException {
        return list(folder).stream()
                .filter(file -> file.toString().endsWith(SUFFIX))
                .toList();
    }

    private static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
