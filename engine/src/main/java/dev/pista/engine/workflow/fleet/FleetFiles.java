package dev.pista.engine.workflow.fleet;

import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.source.files.GitRevisions;
import dev.pista.engine.source.files.GitRevisions.Commit;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.project.Project;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The schema files, as they are now and as git has them. Each version is parsed once, whatever number of threads ask. */
public final class FleetFiles {
    private static final Pattern NOT_A_WORD = Pattern.compile("[^\\p{L}\\p{N}_]+");

    /** The files at one time, with their words in lower case. */
    record Version(ParsedFiles parsed, Set<String> words) {
        /** True in doubt: it does not tell a name from a comment or a string. */
        boolean mayName(String schema) {
            return words.containsAll(wordsOf(schema));
        }
    }

    /**
     * The commits that changed the files, newest first.
     *
     * @param limit why there are no older ones, as a sentence; empty if the history ends there
     */
    record Log(List<Commit> commits, String limit) {}

    private record Key(@Nullable Commit commit, List<String> searchPath, PreSql preSql) {}

    private final List<SourceFile> files;
    private final List<Path> paths;
    private final Predicate<Path> isPreSql;
    private final GitRevisions git;
    private final SchemaParser parser = new SchemaParser();
    private final Map<Key, Version> present = new HashMap<>();
    /** Fifty versions of a large schema may not fit in memory. */
    private final Map<Key, SoftReference<Version>> past = new HashMap<>();

    private final Map<Integer, Log> logs = new HashMap<>();
    private final Map<Commit, Boolean> sameAsNow = new HashMap<>();

    /**
     * Takes the files as they are now.
     *
     * @param paths the files and folders to look for in git, relative to the folder
     */
    public FleetFiles(List<SourceFile> files, Path folder, List<Path> paths, Predicate<Path> isPreSql) {
        this.files = List.copyOf(files);
        this.paths = List.copyOf(paths);
        this.isPreSql = isPreSql;
        git = GitRevisions.withoutFetching(folder);
    }

    /** The texts are those of the project's files, saved or not. */
    public static FleetFiles of(Project project, List<SourceFile> files) {
        List<Path> named = project.config().list(ConfigKey.FILES).stream()
                .map(Config::expandHome)
                .toList();
        return new FleetFiles(
                files, project.folder(), named.isEmpty() ? List.of(Path.of("")) : named, project::isPreSql);
    }

    public List<SourceFile> files() {
        return files;
    }

    /** What the paths held at the commit. The names are the same at every commit, so that the parser knows them again. */
    public List<SourceFile> at(Commit commit) {
        return git.read(commit.id(), paths).stream()
                .map(file -> new SourceFile(file.name().substring(commit.id().length() + 1), file.text(), file.place()))
                .filter(file -> !isPreSql.test(Path.of(file.name())))
                .toList();
    }

    synchronized Version version(@Nullable Commit commit, List<String> searchPath, PreSql preSql) {
        Key key = new Key(commit, searchPath, preSql);
        if (commit == null) {
            return present.computeIfAbsent(key, unread -> parse(files, key));
        }
        Version version = past.containsKey(key) ? past.get(key).get() : null;
        if (version == null) {
            version = parse(at(commit), key);
            past.put(key, new SoftReference<>(version));
        }
        return version;
    }

    private Version parse(List<SourceFile> texts, Key key) {
        ParsedFiles parsed = new DesiredSchema(
                        parser.parse(texts, key.searchPath()).refusingBlankInput(), SchemaMap.NONE)
                .requireValid()
                .after(key.preSql())
                .parsed();
        Set<String> words = new HashSet<>();
        parsed.files().forEach(file -> words.addAll(wordsOf(file.text())));
        return new Version(parsed, words);
    }

    private static List<String> wordsOf(String text) {
        return NOT_A_WORD
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** The present version says which further files are included. */
    synchronized Log log(int depth, Version now) {
        return logs.computeIfAbsent(depth, unread -> depth == 0 ? new Log(List.of(), "") : readLog(depth, now));
    }

    private Log readLog(int depth, Version now) {
        List<Path> all = new ArrayList<>(paths);
        Set<SourceFile> given = Set.copyOf(files);
        now.parsed().files().stream()
                .filter(file -> !given.contains(file))
                .forEach(included -> all.add(Path.of(included.place().identity())));
        try {
            List<Commit> commits =
                    paths.isEmpty() ? List.of() : git.log(all, depth == Integer.MAX_VALUE ? depth : depth + 1);
            if (commits.size() > depth) {
                return new Log(
                        commits.subList(0, depth),
                        "The search stopped at its depth of " + Words.count(depth, "commit")
                                + ", so a drifted target may only be further behind. A greater depth looks further back.");
            } else if (commits.isEmpty()) {
                return new Log(commits, "The files have no git history, so a target that is behind counts as drifted.");
            }
            return new Log(
                    commits,
                    git.isShallow()
                            ? "This clone is shallow, so a drifted target may only be further behind. Fetch the whole history."
                            : "");
        } catch (PistaException failure) {
            return new Log(
                    List.of(),
                    "The files have no git history, so a target that is behind counts as drifted ("
                            + String.valueOf(failure.getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse("") + ").");
        }
    }

    /** Whether the files are as they were at the commit, line ends aside. */
    synchronized boolean areAt(Commit commit, Version now, Supplier<Version> then) {
        Boolean same = sameAsNow.get(commit);
        if (same == null) {
            boolean includes = now.parsed().files().size() > files.size();
            same = texts(now.parsed().files())
                    .equals(texts(includes ? then.get().parsed().files() : at(commit)));
            sameAsNow.put(commit, same);
        }
        return same;
    }

    private static List<String> texts(List<SourceFile> files) {
        return files.stream()
                .map(file -> file.text().replace("\r\n", "\n"))
                .sorted()
                .toList();
    }
}
