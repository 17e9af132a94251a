package dev.pista.app.ui.workspace;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The files of one project on the disk. Only the thread for files reads and writes through it. */
final class ProjectDisk {
    private final Path path;
    private final Path folder;
    private final Map<Path, Stored> known = new HashMap<>();
    private final Map<Path, String> written = new HashMap<>();
    private final Set<Path> watched = ConcurrentHashMap.newKeySet();
    private Project project;

    /** A file, and the size, time and identity that it had when it was read. */
    record Stored(Path path, String name, DiskText text, String stamp) {}

    /**
     * The project at one moment.
     *
     * @param problems why some of it could not be read
     * @param includedOnly those of the files that count only where another includes them
     */
    record Scan(OpenProject project, List<Stored> files, List<Diagnostic> problems, Set<Path> includedOnly) {}

    private ProjectDisk(Path path, Path folder) {
        this.path = path;
        this.folder = folder;
        this.project = new Project(folder, Config.EMPTY);
    }

    /** A file of a project opens the whole project, since alone it would mean that all the rest should go. */
    static ProjectDisk at(Path path) {
        if (Files.isDirectory(path)) {
            return new ProjectDisk(path, path);
        }
        if (!Files.exists(path)) {
            throw new PistaException(path + ": no such file or folder");
        }
        for (Path above = path.getParent(); above != null; above = above.getParent()) {
            if (Files.exists(above.resolve(Project.FILE_NAME))) {
                ProjectDisk whole = new ProjectDisk(above, above);
                if (whole.scan().files().stream().anyMatch(file -> file.path().equals(path))) {
                    return whole;
                }
                break;
            }
        }
        return new ProjectDisk(path, requireNonNull(path.getParent()));
    }

    /** Reads what has changed since the last scan. */
    Scan scan() {
        List<Diagnostic> problems = new ArrayList<>();
        List<Stored> files = new ArrayList<>();
        List<Path> listed = list(problems);
        for (Path file : listed) {
            try {
                files.add(read(file));
            } catch (PistaException unreadable) {
                problems.addAll(unreadable.diagnostics());
            }
        }
        Set<Path> includedOnly = new TreeSet<>(watched);
        listed.forEach(includedOnly::remove);
        for (Path file : includedOnly) {
            try {
                if (Files.isRegularFile(file)) {
                    files.add(read(file));
                }
            } catch (PistaException unreadable) {
                // It is an error only while a file includes it, and then the reading of that file reports it.
            }
        }
        known.clear();
        files.forEach(file -> known.put(file.path(), file));
        return new Scan(new OpenProject(path, project), files, problems, includedOnly);
    }

    /** Has later scans read a file that another includes, whether or not it exists yet. Any thread may call it. */
    void watch(Path file) {
        watched.add(file);
    }

    Path folder() {
        return folder;
    }

    /** Writes the file and says so, unless someone else has changed it since it held the expected text. */
    boolean write(Path file, DiskText expected, DiskText text) {
        if (Files.exists(file)) {
            String found = DiskText.read(file, nameOf(file)).stored();
            if (!found.equals(expected.stored()) && !found.equals(written.get(file))) {
                return false;
            }
        }
        AtomicFiles.createFolder(requireNonNull(file.getParent()));
        AtomicFiles.write(file, text.stored());
        // A second save may have been asked for before the document heard of this one.
        written.put(file, text.stored());
        return true;
    }

    private List<Path> list(List<Diagnostic> problems) {
        if (!path.equals(folder)) {
            return Files.exists(path) ? List.of(path) : List.of();
        }
        try {
            project = Project.load(folder);
        } catch (PistaException invalid) {
            problems.addAll(invalid.diagnostics());
        }
        Set<Path> files = new LinkedHashSet<>();
        try {
            files.addAll(project.files());
        } catch (PistaException unlisted) {
            problems.addAll(unlisted.diagnostics());
            known.keySet().stream().filter(Files::exists).sorted().forEach(files::add);
        }
        if (Files.exists(folder.resolve(Project.FILE_NAME))) {
            files.add(folder.resolve(Project.FILE_NAME));
        }
        return List.copyOf(files);
    }

    private Stored read(Path file) {
        String stamp = stamp(file);
        Stored before = known.get(file);
        if (before != null && before.stamp().equals(stamp)) {
            return before;
        }
        return new Stored(file, nameOf(file), DiskText.read(file, nameOf(file)), stamp);
    }

    private String stamp(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.size() + " " + attributes.lastModifiedTime() + " " + attributes.fileKey();
        } catch (IOException failure) {
            throw FileErrors.of("read", nameOf(file), failure);
        }
    }

    String nameOf(Path file) {
        return (file.startsWith(folder) ? folder.relativize(file) : file)
                .toString()
                .replace(File.separatorChar, '/');
    }
}
