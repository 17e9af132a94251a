package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses a plan in which an extension and an object of the database's own take each other's place. */
final class ExtensionClashes {
    private static final Set<Kind> NAMED = EnumSet.of(Kind.ROUTINE, Kind.OPERATOR, Kind.TYPE, Kind.TABLE, Kind.VIEW);

    /** The server skips these lines, which stop psql from running the script. */
    private static final Pattern ECHO = Pattern.compile("(?m)^\\\\echo.*$");

    private final PlanDraft draft;

    ExtensionClashes(PlanDraft draft) {
        this.draft = draft;
    }

    void beforeCreating(Extension extension) {
        String schema = draft.schemaOf(extension);
        List<ObjectId> own = draft.current.objects().stream()
                .map(SchemaObject::id)
                .filter(id -> NAMED.contains(id.kind())
                        && id.schema().equals(schema)
                        && !draft.declared.schema().has(id))
                .toList();
        // A statement that runs first may clear the way.
        if (!own.isEmpty() && !draft.executesFirst()) {
            clashing(own, futureMembers(extension, schema, own))
                    .forEach(id -> draft.refuse(
                            extension.id(),
                            "cannot create " + PlanDraft.describe(extension) + ": it has a member with the name of "
                                    + draft.describe(id)
                                    + ". Declare that under another name with -- pista:renamed-from,"
                                    + " and drop it in a later apply"));
        }
    }

    /** No catalog says what an extension would create, only its script. That is parsed if it holds one of the names. */
    private List<ObjectId> futureMembers(Extension extension, String schema, List<ObjectId> own) {
        String script = draft.inputs.facts().script(extension);
        String words = script.toLowerCase(Locale.ROOT);
        if (own.stream().noneMatch(id -> words.contains(id.name().toLowerCase(Locale.ROOT)))) {
            return List.of();
        }
        String sql = ECHO.matcher(script).replaceAll("").replace("@extschema@", Quoting.quote(schema));
        return new SchemaParser()
                        .parse(List.of(new SourceFile(extension.name(), sql)), List.of(schema))
                        .declarations()
                        .schema()
                        .objects()
                        .stream()
                        .map(SchemaObject::id)
                        .flatMap(id -> Stream.concat(Stream.of(id), baseTypes(id, schema)))
                        .toList();
    }

    /** The parser does not read the definition of a base type, which shows in the functions that take it. */
    private static Stream<ObjectId> baseTypes(ObjectId routine, String schema) {
        return routine.arguments().stream()
                .map(TypeRef::name)
                .filter(type -> BuiltInTypes.printed(BuiltInTypes.stored(type.name())) == null)
                .map(type -> ObjectId.of(Kind.TYPE, type.schema().isEmpty() ? new Name(schema, type.name()) : type));
    }

    /** {@code CREATE OR REPLACE} would only change the member, which then goes with its extension. */
    void beforeDropping(Extension extension) {
        List<ObjectId> created = draft.changes.all().stream()
                .filter(change -> change.change() == Difference.Change.CREATE)
                .map(Difference::id)
                .filter(id -> NAMED.contains(id.kind()))
                .toList();
        if (!created.isEmpty() && draft.mayDrop(extension)) {
            clashing(created, draft.inputs.facts().memberIds(extension.name()))
                    .forEach(
                            id -> draft.refuse(
                                    id,
                                    "cannot create " + draft.describe(id) + " while " + PlanDraft.describe(extension)
                                            + " has a member of that name: drop the extension in one apply, and declare this in the next"));
        }
    }

    private static List<ObjectId> clashing(List<ObjectId> objects, List<ObjectId> members) {
        Set<Fact> taken = members.stream().map(Fact::free).collect(Collectors.toSet());
        return objects.stream().filter(id -> taken.contains(Fact.free(id))).toList();
    }
}
