package dev.pista.engine.source.draft;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renamer;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.schema.mapping.RenamedTexts;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries a rename through all that is declared so far, as PostgreSQL does by keeping numbers rather than names. */
public final class Renaming {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");

    /** A rename that was made, for the comments and grants above it, which are placed only in the end. */
    private record Made(Renames renames, Position position) {}

    /** A rename out of a schema that the files are not read for. */
    private record Arrival(String schema, ObjectId old, Position position) {}

    private record Drafted(SchemaDraft draft) implements RenamedTexts.Objects {
        @Override
        public @Nullable SchemaObject find(ObjectId id) {
            return draft.find(id);
        }

        @Override
        public List<String> searchPath(ObjectId id) {
            Origin origin = id.kind() == Kind.COLUMN ? draft.origin(id.withKind(Kind.DEFAULT)) : null;
            origin = origin != null ? origin : draft.origin(id);
            return origin == null ? List.of() : origin.searchPath();
        }

        @Override
        public List<ObjectId> overloads(Name routine) {
            return List.copyOf(draft.overloads(routine));
        }

        @Override
        public boolean hasRelation(Name name) {
            return draft.names().holder(name) != null;
        }
    }

    private final SchemaDraft draft;
    private final List<Arrival> arrivals = new ArrayList<>();
    private final List<Made> made = new ArrayList<>();
    /** The objects that may hold each word, so that a rename looks at few. It is built at the first one. */
    private final Map<String, Set<ObjectId>> byWord = new HashMap<>();

    private @Nullable Set<ObjectId> unindexed;

    Renaming(SchemaDraft draft) {
        this.draft = draft;
    }

    void changed(ObjectId id) {
        if (unindexed != null) {
            unindexed.add(id);
        }
    }

    boolean hasObjectsIn(String schema) {
        return holding(schema).stream().anyMatch(object -> object.id().schema().equals(schema));
    }

    /** Makes the renames that one statement calls for. The subject is what it names, by its old id. */
    void apply(Renames renames, ObjectId subject) {
        Set<SchemaObject> affected = new LinkedHashSet<>();
        if (subject.kind() == Kind.SCHEMA) {
            affected.addAll(draft.objects());
        }
        Stream.concat(Stream.of(subject), renames.objects().keySet().stream())
                .forEach(id -> affected.addAll(holding(id.isMember() ? id.parent() : id.name())));
        if (subject.kind() == Kind.COLUMN && draft.find(ObjectId.of(Kind.TYPE, subject.parentName())) != null) {
            affected.addAll(holding(subject.name()));
        }
        renames.enumValues()
                .values()
                .forEach(values -> values.keySet().forEach(value -> affected.addAll(holding(value))));

        RenamedTexts texts = new RenamedTexts(new Drafted(draft), renames, subject);
        Renamer renamer = new Renamer(renames);
        Map<SchemaObject, SchemaObject> changes = new LinkedHashMap<>();
        for (SchemaObject object : affected) {
            SchemaObject renamed = renamer.rename(follow(texts, object));
            if (!renamed.equals(object) || subject.kind() == Kind.SCHEMA) {
                changes.put(object, renamed);
            }
        }
        draft.rename(changes, renames);
        made.add(new Made(renames, draft.position()));
    }

    /** Notes that a plan can rename the object only if it reads the schema of the old name. */
    void needs(ObjectId old, ObjectId renamed) {
        String schema = old.kind() == Kind.SCHEMA ? old.name() : old.schema();
        String target = renamed.kind() == Kind.SCHEMA ? renamed.name() : renamed.schema();
        if (draft.outside().isForeignSchema(schema) && !draft.outside().isForeignSchema(target)) {
            arrivals.add(new Arrival(schema, old, draft.position()));
        }
    }

    /** Without the old schema, a plan would make an empty object and leave the rows behind. */
    void checkReach() {
        for (Arrival arrival : arrivals) {
            Schema database = draft.outside().database(arrival.schema());
            if (database != null && database.has(arrival.old()) && draft.find(arrival.old()) == null) {
                draft.report(Diagnostic.error(
                        "the database still has " + arrival.old() + "; add " + quote(arrival.schema())
                                + " to --schemas to have it renamed",
                        arrival.position()));
            }
        }
    }

    /** What the running instruction calls an object, after the renames below it. */
    public ObjectRef follow(ObjectRef ref) {
        ObjectId id = ref.id();
        for (Renames renames : below()) {
            ObjectId named = id;
            // Such a statement need not say what kind of relation it means, or which arguments a routine has.
            id = renames.objects().entrySet().stream()
                    .filter(rename -> rename.getKey().qualifiedName().equals(named.qualifiedName()))
                    .filter(rename -> isRelation(named)
                            ? isRelation(rename.getKey())
                            : !ref.hasArguments() && rename.getKey().kind() == named.kind())
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElseGet(() -> renames.apply(named));
        }
        return new ObjectRef(id, ref.hasArguments());
    }

    public String followSchema(String schema) {
        return follow(new ObjectRef(ObjectId.global(Kind.SCHEMA, schema), true))
                .id()
                .name();
    }

    /** The last name of a column that the running instruction names, given the last id of its relation. */
    String followColumn(ObjectId relation, String column) {
        ObjectId then = relation;
        List<Renames> later = below();
        for (int i = later.size() - 1; i >= 0; i--) {
            then = later.get(i).inverse().apply(then);
        }
        return follow(new ObjectRef(ObjectId.member(Kind.COLUMN, then.qualifiedName(), column), true))
                .id()
                .name();
    }

    static <T> void replaceAll(Set<T> set, UnaryOperator<T> change) {
        List<T> changed = set.stream().map(change).toList();
        set.clear();
        set.addAll(changed);
    }

    private static SchemaObject follow(RenamedTexts texts, SchemaObject object) {
        try {
            return texts.in(object);
        } catch (QueryText.Unclear unclear) {
            throw new Mistake(
                    unclear.getMessage() + "; declare the new name under -- pista:renamed-from, or use pista import");
        }
    }

    private List<Renames> below() {
        return made.isEmpty()
                ? List.of()
                : made.stream()
                        .filter(rename -> draft.fileOrder().compare(rename.position(), draft.position()) > 0)
                        .map(Made::renames)
                        .toList();
    }

    private static boolean isRelation(ObjectId id) {
        return Set.of(Kind.TABLE, Kind.VIEW, Kind.INDEX, Kind.SEQUENCE).contains(id.kind());
    }

    private List<SchemaObject> holding(String name) {
        if (unindexed == null) {
            unindexed =
                    draft.objects().stream().map(SchemaObject::id).collect(Collectors.toCollection(LinkedHashSet::new));
        }
        for (ObjectId id : unindexed) {
            words(String.valueOf(draft.find(id)) + " " + id)
                    .forEach(word -> byWord.computeIfAbsent(word, key -> new LinkedHashSet<>())
                            .add(id));
        }
        unindexed.clear();
        return words(name)
                .findFirst()
                .map(word -> byWord.getOrDefault(word, Set.of()).stream()
                        .map(draft::find)
                        .filter(Objects::nonNull)
                        .toList())
                .orElseGet(() -> List.copyOf(draft.objects()));
    }

    private static Stream<String> words(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group);
    }
}
