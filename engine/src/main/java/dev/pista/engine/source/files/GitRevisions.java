package dev.pista.engine.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads schema files as they were at a revision, through the user's own {@code git}. */
public final class GitRevisions {
    private static final String SYMBOLIC_LINK_MODE = "120000";

    private final Path folder;
    private final boolean mayFetch;

    /** Paths are relative to the folder, which is anywhere in a working tree. */
    public GitRevisions(Path folder) {
        this(folder, true);
    }

    private GitRevisions(Path folder, boolean mayFetch) {
        this.folder = folder.toAbsolutePath();
        this.mayFetch = mayFetch;
    }

    /**
     * For reading that the user has not asked for by name. A partial clone would fetch what it lacks, through whatever
     * command its configuration names.
     */
    public static GitRevisions withoutFetching(Path folder) {
        return new GitRevisions(folder, false);
    }

    /** The date is the committer's, as {@code 2026-09-30}. */
    public record Commit(String id, String date, String subject) {
        public String shortId() {
            return id.substring(0, 7);
        }
    }

    /** The commits up to {@code HEAD} that changed the files, or the schema files in the folders, newest first. */
    public List<Commit> log(List<Path> paths, int most) {
        // Unlike git log, this command heeds no setting that runs a program, such as log.showSignature.
        List<String> command = new ArrayList<>(List.of(
                "--no-literal-pathspecs",
                "rev-list",
                "--date-order",
                "--encoding=UTF-8",
                "--max-count=" + most,
                "--format=%H %cs %s",
                "HEAD",
                "--"));
        Path top = Path.of(git("rev-parse", "--show-toplevel").strip());
        int options = command.size();
        for (Path path : paths) {
            Path real = Path.of(SchemaFiles.identity(absolute(path)));
            if (real.startsWith(top)) {
                String name = top.relativize(real).toString().replace(File.separatorChar, '/');
                String glob = name.replaceAll("[\\\\*?\\[]", "\\\\$0") + (name.isEmpty() ? "" : "/") + "**/*.sql";
                command.add(Files.isDirectory(real) ? ":(top,glob,icase)" + glob : ":(top,literal)" + name);
            }
        }
        if (command.size() == options) {
            return List.of();
        }
        return Arrays.stream(git(command.toArray(String[]::new)).split("\n"))
                .filter(line -> !line.isEmpty() && !line.startsWith("commit "))
                .map(line -> line.split(" ", 3))
                .map(fields -> new Commit(fields[0], fields[1], fields[2]))
                .toList();
    }

    /** Whether the clone lacks the older part of its history. */
    public boolean isShallow() {
        return git("rev-parse", "--is-shallow-repository").strip().equals("true");
    }

    /** The two sides of a comparison of revisions. */
    public record Sides(List<SourceFile> current, List<SourceFile> desired) {}

    /**
     * Reads {@code A..B}, {@code A...B} (from their merge base) or {@code A} (up to the working tree). An empty side is
     * {@code HEAD}. A path may be missing on one side, but not on both.
     */
    public Sides range(String range, List<Path> paths) {
        int dots = range.indexOf("..");
        String from = orHead(dots < 0 ? range : range.substring(0, dots));
        String to = null;
        if (range.startsWith("...", dots)) {
            to = orHead(range.substring(dots + 3));
            from = git("merge-base", commit(from), commit(to)).strip();
        } else if (dots >= 0) {
            to = orHead(range.substring(dots + 2));
        }
        List<SourceFile> current = read(from, paths);
        List<Path> present = paths.stream().filter(this::isInWorkingTree).toList();
        List<SourceFile> desired = to == null ? SchemaFiles.read(folder, present) : read(to, paths);
        List<Path> known = new ArrayList<>(list(from, paths));
        known.addAll(to == null ? present : list(to, paths));
        for (Path path : paths) {
            if (known.stream().noneMatch(file -> absolute(file).startsWith(absolute(path)))) {
                throw new PistaException(path + " is on neither side of " + range);
            }
        }
        return new Sides(current, desired);
    }

    /** What the files and folders held at the revision, named {@code revision:path}. Missing ones are left out. */
    public List<SourceFile> read(String revision, List<Path> paths) {
        List<Entry> entries = entries(revision, paths);
        if (entries.isEmpty()) {
            return List.of();
        }
        String ids = entries.stream().map(Entry::blob).collect(joining("\n", "", "\n"));
        return run(List.of("cat-file", "--batch"), ids, out -> {
            List<SourceFile> files = new ArrayList<>();
            for (Entry entry : entries) {
                SourceFile blob = nextBlob(out, revision + ":" + entry.path());
                files.add(new SourceFile(blob.name(), blob.text(), new InRevision(this, revision, entry.path())));
            }
            return files;
        });
    }

    private record Entry(String blob, Path path) {}

    /** A file of a revision includes the files of that revision. */
    private record InRevision(GitRevisions git, String revision, Path path) implements SourceFile.Place {
        @Override
        public String identity() {
            return revision + ":" + git.absolute(path);
        }

        @Override
        public @Nullable SourceFile beside(Path other) {
            return inWorkingDirectory(path.resolveSibling(other));
        }

        @Override
        public @Nullable SourceFile inWorkingDirectory(Path other) {
            Path wanted = git.absolute(other);
            Path top = git.absolute(Path.of(git.git("rev-parse", "--show-cdup").strip()));
            return !wanted.startsWith(top)
                    ? null
                    : git.read(revision, List.of(other.normalize())).stream()
                            .filter(file -> file.place().identity().equals(revision + ":" + wanted))
                            .findFirst()
                            .orElse(null);
        }
    }

    private List<Path> list(String revision, List<Path> paths) {
        return entries(revision, paths).stream().map(Entry::path).toList();
    }

    /** In the order of the paths, and by name within a folder. */
    private List<Entry> entries(String revision, List<Path> paths) {
        List<String> command = new ArrayList<>(List.of("ls-tree", "-r", "-z", commit(revision), "--"));
        paths.forEach(path -> command.add(path.toString().isEmpty() ? "." : path.toString()));
        Map<Path, String[]> tree = new TreeMap<>();
        for (String line : git(command.toArray(String[]::new)).split("\0", -1)) {
            // mode, type, id, path
            String[] fields = line.split("[ \t]", 4);
            if (fields.length == 4 && fields[1].equals("blob")) {
                tree.put(absolute(Path.of(fields[3])), fields);
            }
        }
        Set<Entry> entries = new LinkedHashSet<>();
        for (Path path : paths) {
            Path wanted = absolute(path);
            tree.forEach((file, fields) -> {
                if (file.equals(wanted) || isSchemaFileUnder(wanted, file)) {
                    if (fields[0].equals(SYMBOLIC_LINK_MODE)) {
                        throw new PistaException(
                                fields[3] + " is a symbolic link at " + revision + "; name its target");
                    }
                    entries.add(new Entry(fields[2], Path.of(fields[3])));
                }
            });
        }
        return List.copyOf(entries);
    }

    private static boolean isSchemaFileUnder(Path parent, Path file) {
        if (!file.startsWith(parent)) {
            return false;
        }
        for (Path part : parent.relativize(file)) {
            if (part.toString().startsWith(".")) {
                return false;
            }
        }
        return SchemaFiles.isSchemaFile(String.valueOf(file.getFileName()));
    }

    private boolean isInWorkingTree(Path path) {
        Path actual = folder.resolve(path);
        return Files.isDirectory(actual) ? !SchemaFiles.list(actual).isEmpty() : Files.exists(actual);
    }

    private Path absolute(Path path) {
        return folder.resolve(path).normalize();
    }

    private String commit(String revision) {
        try {
            return git("rev-parse", "--verify", "--end-of-options", revision + "^{commit}")
                    .strip();
        } catch (PistaException e) {
            throw new PistaException("cannot read revision " + revision + ": " + e.getMessage(), e);
        }
    }

    private static String orHead(String revision) {
        return revision.isEmpty() ? "HEAD" : revision;
    }

    /** Reads one answer of {@code cat-file --batch}: a line that ends with the size, the content, and a line break. */
    private static SourceFile nextBlob(InputStream out, String name) throws IOException {
        StringBuilder header = new StringBuilder();
        for (int next = out.read(); next != '\n' && next >= 0; next = out.read()) {
            header.append((char) next);
        }
        String[] fields = header.toString().split(" ", -1);
        if (fields.length != 3) {
            throw new PistaException("git cannot read " + name);
        }
        int size = (int) Math.min(Long.parseLong(fields[2]), SchemaFiles.MAX_FILE_BYTES + 1L);
        SourceFile file = SchemaFiles.read(new ByteArrayInputStream(out.readNBytes(size)), name);
        out.skipNBytes(1);
        return file;
    }

    String git(String... arguments) {
        return run(List.of(arguments), "", out -> new String(out.readAllBytes(), UTF_8));
    }

    private interface OutputReader<T> {
        T read(InputStream out) throws IOException;
    }

    private <T> T run(List<String> arguments, String input, OutputReader<T> reader) {
        List<String> command = new ArrayList<>(List.of("git", "--literal-pathspecs", "-c", "core.fsmonitor=false"));
        command.addAll(arguments);
        Process process = null;
        try {
            ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
            if (!mayFetch) {
                builder.environment().put("GIT_ALLOW_PROTOCOL", "");
            }
            process = builder.start();
            OutputStream in = process.getOutputStream();
            // Git stops reading while its answers go unread, so the questions need a thread of their own.
            new Thread(() -> send(input, in), "git input").start();
            T result = reader.read(process.getInputStream());
            String errors = new String(process.getErrorStream().readAllBytes(), UTF_8).strip();
            if (process.waitFor() != 0) {
                throw new PistaException("git " + arguments.get(arguments.get(0).startsWith("--") ? 1 : 0) + " failed"
                        + (errors.isEmpty() ? "" : ": " + errors));
            }
            return result;
        } catch (IOException e) {
            throw new PistaException("cannot run git: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PistaException("interrupted while git ran", e);
        } finally {
            if (process != null) {
                process.destroy();
            }
        }
    }

    private static void send(String input, OutputStream in) {
        try (in) {
            in.write(input.getBytes(UTF_8));
        } catch (IOException gitHasEnded) {
            // Its exit code and its own message say why.
        }
    }
}
