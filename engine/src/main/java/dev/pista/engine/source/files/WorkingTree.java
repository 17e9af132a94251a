package dev.pista.engine.source.files;

import dev.pista.engine.text.PistaException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What git knows about some schema files now. Outside a repository, or without git, all of it is empty.
 *
 * @param author git's {@code user.name}
 * @param commit the one that is checked out, in full
 * @param uncommitted the files that are not as that commit has them, by their paths in the repository
 */
public record WorkingTree(String author, String commit, List<String> uncommitted) {
    /** Each line of {@code git status} starts with two letters and a blank. */
    private static final int STATUS_WIDTH = 3;

    /** The repository is that of the first path. Relative paths start in the folder. */
    public static WorkingTree of(Path folder, List<Path> paths) {
        List<Path> absolute = paths.stream()
                .map(path -> folder.resolve(path).toAbsolutePath().normalize())
                .toList();
        Path first = absolute.isEmpty() ? folder : absolute.get(0);
        GitRevisions git = new GitRevisions(Files.isDirectory(first) ? first : first.resolveSibling(""));
        String author = answer(git, "config", "user.name").strip();
        String commit = absolute.isEmpty()
                ? ""
                : answer(git, "rev-parse", "--verify", "HEAD").strip();
        return new WorkingTree(author, commit, commit.isEmpty() ? List.of() : uncommitted(git, absolute));
    }

    /** Git is asked about folders, since a project may have more files than a command line can hold. */
    private static List<String> uncommitted(GitRevisions git, List<Path> paths) {
        Path top = real(Path.of(answer(git, "rev-parse", "--show-toplevel").strip()));
        List<Path> wanted = paths.stream().map(WorkingTree::real).toList();
        List<Path> inside = wanted.stream().filter(path -> path.startsWith(top)).toList();
        List<String> command = new ArrayList<>(List.of(
                "--no-optional-locks",
                "status",
                "--porcelain",
                "-z",
                "--no-renames",
                "--ignored",
                "--untracked-files=all",
                "--"));
        command.add(commonFolder(inside, top).toString());
        Stream<String> changed = Stream.of(
                        answer(git, command.toArray(String[]::new)).split("\0", -1))
                .filter(line -> line.length() > STATUS_WIDTH)
                .filter(line -> isAmong(
                        top.resolve(line.substring(STATUS_WIDTH)),
                        line.substring(0, 2).contains("D"),
                        inside))
                .map(line -> line.substring(STATUS_WIDTH));
        Stream<String> outside =
                wanted.stream().filter(path -> !path.startsWith(top)).map(Path::toString);
        return Stream.concat(changed, outside).sorted().toList();
    }

    /** A deleted schema file is in no list of the files, but it is missed where it lay beside one of them. */
    private static boolean isAmong(Path file, boolean deleted, List<Path> paths) {
        boolean isSchemaFile = SchemaFiles.isSchemaFile(String.valueOf(file.getFileName()));
        return paths.stream()
                .anyMatch(path -> file.equals(path)
                        || (isSchemaFile
                                && file.startsWith(deleted && Files.isRegularFile(path) ? path.getParent() : path)));
    }

    private static Path commonFolder(List<Path> paths, Path top) {
        Path common = paths.isEmpty() ? top : paths.get(0);
        while (!common.equals(top) && !(Files.isDirectory(common) && startWith(paths, common))) {
            common = common.resolve("..").normalize();
        }
        return common;
    }

    private static boolean startWith(List<Path> paths, Path folder) {
        return paths.stream().allMatch(path -> path.startsWith(folder));
    }

    private static Path real(Path path) {
        return Path.of(SchemaFiles.identity(path));
    }

    private static String answer(GitRevisions git, String... arguments) {
        try {
            return git.git(arguments);
        } catch (PistaException unknown) {
            return "";
        }
    }
}
