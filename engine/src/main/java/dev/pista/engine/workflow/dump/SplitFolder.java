package dev.pista.engine.workflow.dump;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a dump's files into a folder, where an earlier dump may have left the files of objects that are gone. */
public final class SplitFolder {
    /** What to do about such files. The next apply would bring their objects back. */
    public enum Stale {
        REFUSE,
        REMOVE,
        KEEP
    }

    /** How many files were written, and the names of those that were removed. */
    public record Written(int files, List<String> removed, List<Diagnostic> warnings) {}

    /** A file that a dump would call so, and whether all in it may be a dump's work. */
    private record Leftover(String name, boolean removable) {}

    private final Dump.Source source;
    private final Set<ObjectId> existing;
    private final Set<ObjectId> dumped;

    private SplitFolder(Dump dump) {
        source = dump.source();
        existing = source.database().objects().stream().map(this::key).collect(toSet());
        dumped = dump.subjects().stream().map(this::key).collect(toSet());
    }

    /** Changes nothing if it refuses. A file that no dump wrote is never removed. */
    public static Written write(Dump dump, Path folder, Stale stale) {
        List<SourceFile> files = dump.files();
        List<Leftover> leftovers = stale == Stale.KEEP || !Files.isDirectory(folder)
                ? List.of()
                : new SplitFolder(dump).leftovers(folder, files);
        if (stale == Stale.REFUSE && !leftovers.isEmpty()) {
            throw new PistaException(folder
                    + " holds the files of objects that are gone, which the next apply would bring back:\n"
                    + leftovers.stream().map(file -> "  " + file.name() + "\n").collect(joining())
                    + "Nothing was written. Use --stale=remove to remove these files, or --stale=keep to keep them.");
        }
        AtomicFiles.createFolder(folder);
        files.forEach(file -> AtomicFiles.write(folder.resolve(file.name()), file.text()));
        List<String> removed = leftovers.stream()
                .filter(Leftover::removable)
                .map(Leftover::name)
                .toList();
        removed.forEach(name -> remove(folder.resolve(name)));
        List<Diagnostic> warnings = leftovers.stream()
                .filter(file -> !file.removable())
                .map(file -> Diagnostic.warning(
                        file.name()
                                + " declares an object that is gone, but is kept since it is not as a dump wrote it",
                        null))
                .toList();
        return new Written(files.size(), removed, warnings);
    }

    private List<Leftover> leftovers(Path folder, List<SourceFile> files) {
        Set<String> rewritten = files.stream()
                .map(file -> SchemaFiles.identity(folder.resolve(file.name())))
                .collect(toSet());
        return SchemaFiles.list(folder).stream()
                .filter(path -> folder.equals(path.getParent()) && !rewritten.contains(SchemaFiles.identity(path)))
                .flatMap(path -> leftover(path).stream())
                .toList();
    }

    private Optional<Leftover> leftover(Path path) {
        String name = String.valueOf(path.getFileName());
        SourceFile file;
        try {
            file = SchemaFiles.read(path, name);
        } catch (PistaException notText) {
            return Optional.empty();
        }
        Schema declared = new SchemaParser()
                .parse(List.of(file), source.schemas())
                .declarations()
                .schema();
        return declared.objects().stream()
                .filter(object -> Stream.of(object.id().schema(), "")
                        .anyMatch(schema -> FileNames.isFor(name, Dump.fileName(object, schema))))
                .findFirst()
                .filter(this::isGoneOrElsewhere)
                .map(subject -> new Leftover(
                        name,
                        hasHeading(file, subject)
                                && declared.objects().stream().allMatch(object -> isPartOf(object, subject))));
    }

    /** An object that a filter leaves out of this dump is not gone, and neither is one in a schema that was not read. */
    private boolean isGoneOrElsewhere(SchemaObject object) {
        String schema =
                object instanceof Namespace ? object.id().name() : object.id().schema();
        return dumped.contains(key(object))
                || (!existing.contains(key(object))
                        && (schema.isEmpty() || source.schemas().contains(schema)));
    }

    private static boolean hasHeading(SourceFile file, SchemaObject subject) {
        String name = Quoting.comment(
                        subject instanceof DefaultPrivileges
                                ? ""
                                : subject.id().name().replace("\"", "\"\""))
                .substring("-- ".length());
        return file.text()
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("SET "))
                .findFirst()
                .filter(line -> line.startsWith("-- ") && line.contains(name))
                .isPresent();
    }

    private static boolean isPartOf(SchemaObject object, SchemaObject subject) {
        return object.equals(subject)
                || object instanceof TableMember
                || object instanceof DomainConstraint
                || object instanceof DefaultPrivileges
                || object.id().kind() == Kind.OPERATOR_FAMILY
                || (object instanceof Sequence sequence && sequence.owner() != null);
    }

    /** A file read alone does not know the schemas of other files' types, and a dump may leave out its own schema. */
    private ObjectId key(SchemaObject object) {
        ObjectId id = object.id();
        return new ObjectId(
                id.kind(),
                source.schemas().size() == 1 && source.schemas().contains(id.schema()) ? "" : id.schema(),
                id.parent(),
                id.name(),
                id.arguments().stream()
                        .map(type -> type.withName(Name.bare(type.name().name())))
                        .toList());
    }

    private static void remove(Path file) {
        try {
            Files.delete(file);
        } catch (IOException e) {
            throw FileErrors.of("remove", file, e);
        }
    }
}
