package dev.pista.engine.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads text files: UTF-8, of bounded size, with a folder standing for its {@code .sql} files. */
public final class SchemaFiles {
    public static final int MAX_FILE_BYTES = 64 * 1024 * 1024;

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private SchemaFiles() {}

    /** Each file is named as its path is written. */
    public static List<SourceFile> read(List<Path> paths) {
        return read(Path.of(""), paths);
    }

    /** Reads paths that may be relative to a folder, and names each file as its path is written. */
    public static List<SourceFile> read(Path base, List<Path> paths) {
        return expand(base, paths).stream().map(path -> readScript(base, path)).toList();
    }

    /** Reads one file, which may include others. A relative path starts in the working directory. */
    public static SourceFile readScript(Path workingDirectory, Path path) {
        return at(workingDirectory, path, read(workingDirectory.resolve(path), path.toString()));
    }

    /** The text, able to include files as if it lay at the path. */
    public static SourceFile at(Path workingDirectory, Path path, SourceFile file) {
        return new SourceFile(file.name(), file.text(), new DiskPlace(workingDirectory, path));
    }

    /** The same for a file under any of its names. */
    public static String identity(Path file) {
        try {
            return file.toRealPath().toString();
        } catch (IOException notOnDisk) {
            return file.toAbsolutePath().normalize().toString();
        }
    }

    /**
     * The files that the paths stand for, each once. A folder without schema files is an error, since it would
     * otherwise mean "drop everything".
     */
    public static List<Path> expand(Path base, List<Path> paths) {
        Map<Path, Path> files = new LinkedHashMap<>();
        for (Path path : paths) {
            Path actual = base.resolve(path).toAbsolutePath();
            if (!Files.isDirectory(actual)) {
                files.putIfAbsent(actual.normalize(), path);
                continue;
            }
            List<Path> found = list(actual);
            if (found.isEmpty()) {
                throw new PistaException(
                        "there is no .sql file in " + (path.toString().isEmpty() ? actual : path));
            }
            for (Path file : found) {
                Path inside = file.subpath(actual.getNameCount(), file.getNameCount());
                files.putIfAbsent(file.normalize(), path.resolve(inside));
            }
        }
        return List.copyOf(files.values());
    }

    /** The {@code .sql} files in and under a folder, sorted by path, without hidden files and folders. */
    public static List<Path> list(Path folder) {
        List<Path> found = new ArrayList<>();
        FileVisitor<Path> collector = new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                boolean hidden = !directory.equals(folder) && nameOf(directory).startsWith(".");
                return hidden ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (isSchemaFile(nameOf(file))) {
                    // Opening a pipe waits for a writer, and passing it over would drop what it was to declare.
                    if (attributes.isOther()) {
                        throw new PistaException(
                                "cannot read " + file + ": it is a pipe, socket or device, not a file");
                    }
                    found.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                if (!file.equals(folder) && nameOf(file).startsWith(".")) {
                    return FileVisitResult.CONTINUE;
                }
                throw FileErrors.of("read", file, failure);
            }
        };
        try {
            Files.walkFileTree(folder, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, collector);
        } catch (IOException e) {
            throw FileErrors.of("read", folder, e);
        }
        found.sort(Comparator.comparing(Path::toString));
        return found;
    }

    /** Whether a file of this name, found in a folder, is part of the schema. */
    public static boolean isSchemaFile(String fileName) {
        return !fileName.startsWith(".") && fileName.toLowerCase(Locale.ROOT).endsWith(".sql");
    }

    /** Reads one file under the given name. Line endings stay; a byte order mark does not. */
    public static SourceFile read(Path file, String name) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, name);
        } catch (IOException e) {
            throw FileErrors.of("read", name, e);
        }
    }

    /** Gives a file that was read from the disk another text. A byte order mark stays. */
    public static void rewrite(SourceFile file, String text) {
        Path path = Path.of(file.place().identity());
        byte[] mark = BYTE_ORDER_MARK.getBytes(UTF_8);
        boolean marked;
        try (InputStream in = Files.newInputStream(path)) {
            marked = Arrays.equals(in.readNBytes(mark.length), mark);
        } catch (IOException e) {
            throw FileErrors.of("read", file.name(), e);
        }
        AtomicFiles.write(path, marked ? BYTE_ORDER_MARK + text : text);
    }

    /** Reads a stream to its end, and leaves it open. */
    public static SourceFile read(InputStream in, String name) {
        try {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new PistaException(name + " is larger than the limit of " + (MAX_FILE_BYTES >> 20) + " MB");
            }
            return new SourceFile(name, decode(bytes, name));
        } catch (IOException e) {
            throw FileErrors.of("read", name, e);
        }
    }

    private static String decode(byte[] bytes, String name) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        String text;
        try {
            text = UTF_8.newDecoder().decode(input).toString();
        } catch (CharacterCodingException e) {
            throw notText(name, new String(bytes, 0, input.position(), UTF_8), "is not valid UTF-8");
        }
        // PostgreSQL takes no NUL, and it is what UTF-16 without a byte order mark looks like.
        int nul = text.indexOf('\0');
        if (nul >= 0) {
            throw notText(name, text.substring(0, nul), "holds a NUL character");
        }
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    private static PistaException notText(String name, String before, String problem) {
        long line = 1 + before.chars().filter(c -> c == '\n').count();
        return new PistaException(name + ":" + line + ": the file " + problem + "; save it as UTF-8");
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }
}
