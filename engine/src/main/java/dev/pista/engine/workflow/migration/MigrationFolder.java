package dev.pista.engine.workflow.migration;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder of migrations as it was when it was read. It need not exist yet. */
public final class MigrationFolder {
    private static final Pattern FLYWAY_UNDO = Pattern.compile("U\\d.*__.*\\.sql");
    private static final Pattern GOOSE_MARK = Pattern.compile("(?mi)^--\\s*\\+goose up");
    private static final Pattern DBMATE_MARK = Pattern.compile("(?m)^--\\s*migrate:up");

    private final Path path;
    /** With those of its subfolders, which only Flyway reads. */
    private final List<Path> files;

    private MigrationFolder(Path path, List<Path> files) {
        this.path = path;
        this.files = files;
    }

    public static MigrationFolder read(Path path) {
        if (!Files.exists(path)) {
            return new MigrationFolder(path, List.of());
        } else if (!Files.isDirectory(path)) {
            throw new PistaException(path + " is not a folder");
        }
        try (Stream<Path> found = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return new MigrationFolder(
                    path, found.filter(Files::isRegularFile).sorted().toList());
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        } catch (UncheckedIOException e) {
            throw FileErrors.of("read", path, requireNonNull(e.getCause()));
        }
    }

    public Path path() {
        return path;
    }

    /** The tool that the migrations are written for, if there are any and they show it. */
    public Optional<MigrationTool> tool() {
        Set<MigrationTool> tools = EnumSet.noneOf(MigrationTool.class);
        Stream.of(MigrationTool.FLYWAY, MigrationTool.GOLANG_MIGRATE)
                .filter(tool -> last(tool).isPresent())
                .forEach(tools::add);
        // The other two name their files alike.
        migrations(MigrationTool.DBMATE)
                .reduce((earlier, later) -> later)
                .map(MigrationFolder::text)
                .ifPresent(text -> {
                    if (GOOSE_MARK.matcher(text).find()) {
                        tools.add(MigrationTool.GOOSE);
                    } else if (DBMATE_MARK.matcher(text).find()) {
                        tools.add(MigrationTool.DBMATE);
                    }
                });
        return tools.size() == 1 ? tools.stream().findFirst() : Optional.empty();
    }

    Optional<Version> last(MigrationTool tool) {
        return migrations(tool)
                .flatMap(file -> tool.versionOf(name(file)).stream())
                .max(Comparator.naturalOrder());
    }

    /** Undo migrations need a paid edition of Flyway, so they are written only where there are some already. */
    boolean takesDownScripts(MigrationTool tool) {
        return tool != MigrationTool.FLYWAY
                || files.stream()
                        .anyMatch(file -> FLYWAY_UNDO.matcher(name(file)).matches());
    }

    /** The versions that follow the last one, in its scheme. An empty folder starts as the tool itself would. */
    List<Version> nextVersions(MigrationTool tool, int count, Instant now) {
        Optional<Version> last = last(tool);
        Version first = last.map(version -> version.next(now))
                .orElse(tool == MigrationTool.FLYWAY ? new Version("1") : Version.timestamp(now));
        List<Version> versions =
                Stream.iterate(first, version -> version.next(now)).limit(count).toList();
        if (tool == MigrationTool.DBMATE) {
            String before = migrations(tool)
                    .map(MigrationFolder::name)
                    .max(Comparator.naturalOrder())
                    .orElse("");
            for (Version version : versions) {
                if (version.text().compareTo(before) <= 0) {
                    throw new PistaException(
                            "dbmate sorts migrations as text, so it would run version " + version.text() + " before "
                                    + before + ". Name the last migration with a timestamp or with more digits");
                }
                before = version.text();
            }
        }
        return versions;
    }

    /** Writes all the files or none. It never replaces one. */
    void add(List<MigrationFile> added) {
        AtomicFiles.createFolder(path);
        List<Path> written = new ArrayList<>();
        Path file = path;
        try {
            for (MigrationFile each : added) {
                file = path.resolve(each.name());
                written.add(Files.createFile(file));
                Files.writeString(file, each.text());
            }
        } catch (IOException e) {
            PistaException failure = FileErrors.of("write", file, e);
            written.forEach(ours -> remove(ours, failure));
            throw failure;
        }
    }

    private static void remove(Path file, PistaException failure) {
        try {
            Files.delete(file);
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }

    private Stream<Path> migrations(MigrationTool tool) {
        return files.stream()
                .filter(file ->
                        tool == MigrationTool.FLYWAY || path.relativize(file).getNameCount() == 1)
                .filter(file -> tool.versionOf(name(file)).isPresent());
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }

    /** The marks are ASCII, whatever the encoding of the rest. */
    private static String text(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw FileErrors.of("read", file, e);
        }
    }
}
