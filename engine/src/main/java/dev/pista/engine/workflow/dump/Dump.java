package dev.pista.engine.workflow.dump;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Census;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A schema as SQL, to be had as one text or as files. */
public final class Dump {
    /** Files are read in name order, and default privileges apply to what is declared after them. */
    private static final String LAST_FILE = "zzz_default_privileges";

    private final Census census;
    private final List<String> settings;
    private final List<DumpBlock> entries;
    private final List<Diagnostic> warnings;
    private final Source source;

    /**
     * What a dump was taken from, in the names that it writes.
     *
     * @param database all that was read, whether or not the dump shows it
     * @param schemas those that were read
     */
    record Source(Schema database, List<String> schemas) {}

    /** The settings are statements that each file must start with. */
    Dump(Census census, List<String> settings, List<DumpBlock> entries, List<Diagnostic> warnings, Source source) {
        this.source = source;
        this.census = census;
        this.settings = settings;
        this.entries = entries;
        this.warnings = List.copyOf(warnings);
    }

    public Census census() {
        return census;
    }

    /** What was left out, and why. */
    public List<Diagnostic> warnings() {
        return warnings;
    }

    /** All objects, with an empty line between them. It ends in a line break, unless there are none. */
    public String text() {
        return text(entries);
    }

    /** One file for each object, called {@code <schema>.<name>.sql}. */
    public List<SourceFile> files() {
        return files(object -> List.of(), object -> fileName(object, object.id().schema()));
    }

    /** What {@link #files} calls the file of an object, before it is made safe. The schema may be empty. */
    static String fileName(SchemaObject object, String schema) {
        ObjectId id = object.id();
        if (object instanceof DefaultPrivileges) {
            return LAST_FILE;
        }
        return isGlobal(object)
                ? id.kind().label() + "." + ownName(object)
                : schema.isEmpty() ? id.name() : schema + "." + id.name();
    }

    Source source() {
        return source;
    }

    /** The objects that have a file of their own. */
    List<SchemaObject> subjects() {
        return entries.stream().map(DumpBlock::subject).toList();
    }

    /** One file for each object, in folders: {@code tables/users.sql}, below the schema's own if there are several. */
    public List<SourceFile> tidyFiles() {
        boolean severalSchemas = entries.stream()
                        .map(entry -> entry.subject().id().schema())
                        .filter(schema -> !schema.isEmpty())
                        .distinct()
                        .count()
                > 1;
        return files(
                object -> {
                    String kind = Section.of(object).folder();
                    return severalSchemas && !isGlobal(object)
                            ? List.of(object.id().schema(), kind)
                            : List.of(kind);
                },
                Dump::ownName);
    }

    private List<SourceFile> files(Function<SchemaObject, List<String>> folders, Function<SchemaObject, String> name) {
        Map<ObjectId, List<DumpBlock>> bySubject = new LinkedHashMap<>();
        List<DumpBlock> last = new ArrayList<>();
        for (DumpBlock entry : entries) {
            List<DumpBlock> file = entry.subject() instanceof DefaultPrivileges
                    ? last
                    : bySubject.computeIfAbsent(entry.subject().id(), id -> new ArrayList<>());
            file.add(entry);
        }
        FileNames names = new FileNames();
        List<SourceFile> files = new ArrayList<>();
        for (List<DumpBlock> file : bySubject.values()) {
            SchemaObject subject = file.get(0).subject();
            files.add(new SourceFile(names.next(folders.apply(subject), name.apply(subject)), text(file)));
        }
        if (!last.isEmpty()) {
            files.add(new SourceFile(names.next(List.of(), LAST_FILE), text(last)));
        }
        return files;
    }

    private String text(List<DumpBlock> part) {
        String start = settings.isEmpty() || part.isEmpty() ? "" : String.join("\n", settings) + "\n\n";
        return part.stream().map(DumpBlock::text).collect(joining("\n", start, ""));
    }

    static boolean isGlobal(SchemaObject object) {
        return switch (Section.of(object)) {
            case SCHEMAS, EXTENSIONS, WRAPPERS, SERVERS, CASTS, PUBLICATIONS, EVENT_TRIGGERS -> true;
            default -> false;
        };
    }

    static String ownName(SchemaObject object) {
        ObjectId id = object.id();
        return id.kind() == Kind.CAST
                ? id.arguments().stream().map(TypeRef::sql).collect(joining(" as "))
                : id.name();
    }
}
