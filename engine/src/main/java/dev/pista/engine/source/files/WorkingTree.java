package dev.pista.engine.source.files;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What git knows about some schema files now. Outside a repository, or without git, all of it is empty.
 *
 * @param author git's {@code user.name}
 * @param commit the one that is checked out, in full
 * @param uncommitted the files that are not as that commit has them, by their paths in the repository
 */
public record WorkingTree(String author, String commit, List<String> uncommitted) {
    /** The repository is that of the first path. Relative paths start in the folder. */
    public static WorkingTree of(Path folder, List<Path> paths) {
        List<Path> real = paths.stream().map(path -> real(folder.resolve(path))).toList();
        Path first = real.isEmpty() ? folder : real.get(0);
        GitRevisions git = GitRevisions.withoutFetching(Files.isDirectory(first) ? first : first.resolveSibling(""));
        String author = answer(git, "config", "user.name");
        String commit = real.isEmpty() ? "" : answer(git, "rev-parse", "--verify", "HEAD");
        if (commit.isEmpty()) {
            return new WorkingTree(author, "", List.of());
        }
        try {
            return new WorkingTree(
                    author,
                    commit,
                    uncommitted(real(Path.of(answer(git, "rev-parse", "--show-toplevel"))), commit, real));
        } catch (PistaException unreadable) {
            // A commit alone would say that the files were as it has them.
            return new WorkingTree(author, "", List.of());
        }
    }

    /** It compares texts, since {@code git status} would run whatever filters the repository's own settings name. */
    private static List<String> uncommitted(Path top, String commit, List<Path> paths) {
        List<Path> inside = paths.stream().filter(path -> path.startsWith(top)).toList();
        Map<Path, String> committed = new HashMap<>();
        for (SourceFile file : GitRevisions.withoutFetching(top).read(commit, inside)) {
            committed.put(top.resolve(file.name().substring(commit.length() + 1)), file.text());
        }
        Set<String> changed = new TreeSet<>();
        for (Path file : SchemaFiles.expand(top, paths)) {
            String before = committed.remove(file);
            String now = SchemaFiles.read(file, file.toString()).text();
            if (before == null || !before.lines().toList().equals(now.lines().toList())) {
                changed.add(name(file, top));
            }
        }
        committed.keySet().forEach(deleted -> changed.add(name(deleted, top)));
        return List.copyOf(changed);
    }

    private static String name(Path file, Path top) {
        return (file.startsWith(top) ? top.relativize(file) : file).toString().replace(File.separatorChar, '/');
    }

    private static Path real(Path path) {
        return Path.of(SchemaFiles.identity(path));
    }

    private static String answer(GitRevisions git, String... arguments) {
        try {
            return git.git(arguments).strip();
        } catch (PistaException unknown) {
            return "";
        }
    }
}
