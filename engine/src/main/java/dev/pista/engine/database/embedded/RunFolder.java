package dev.pista.engine.database.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The temporary folder of one server. Its process holds a file lock, by which a later one tells that it has died. */
final class RunFolder {
    private static final String PREFIX = "pista-postgres-";
    private static final String OURS = PREFIX + ProcessHandle.current().pid() + "-";
    private static final String LOCK = "owner.lock";

    private final Path path;
    private final FileChannel lock;

    private RunFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static RunFolder create() throws IOException {
        Path path = Files.createTempDirectory(OURS).toAbsolutePath();
        // Locked before it gets its name, so that nobody takes a folder in the making for an abandoned one.
        Path unnamed = path.resolve(LOCK + ".new");
        FileChannel lock = FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        Files.move(unnamed, path.resolve(LOCK));
        return new RunFolder(path, lock);
    }

    Path path() {
        return path;
    }

    /** The folders that this user's dead processes left beside this one. */
    List<Path> abandonedNeighbours() throws IOException {
        List<Path> abandoned = new ArrayList<>();
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(requireNonNull(path.getParent()), PREFIX + "*")) {
            for (Path folder : folders) {
                // Merely opening and closing one of our own lock files would release its lock.
                if (!String.valueOf(folder.getFileName()).startsWith(OURS) && isAbandoned(folder)) {
                    abandoned.add(folder);
                }
            }
        }
        return abandoned;
    }

    private boolean isAbandoned(Path folder) {
        try {
            if (!Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
                return false;
            }
            try (FileChannel theirs = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
                return theirs.tryLock() != null;
            }
        } catch (IOException | OverlappingFileLockException goneOrBeingSwept) {
            return false;
        }
    }

    void delete() {
        try (lock) {
            deleteTree(path);
        } catch (IOException unclosed) {
            // The lock ends with the process.
        }
    }

    /** Deletes what it can, and follows no link. */
    static void deleteTree(Path root) {
        try (Stream<Path> files = Files.walk(root)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException | UncheckedIOException goneAlready) {
            // The next start sweeps up whatever is left.
        }
    }
}
