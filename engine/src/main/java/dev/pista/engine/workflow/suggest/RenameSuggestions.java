package dev.pista.engine.workflow.suggest;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the drops and creations of a plan that look like renames. */
public final class RenameSuggestions {
    private static final Set<Kind> RENAMEABLE =
            EnumSet.of(Kind.TABLE, Kind.VIEW, Kind.TYPE, Kind.SEQUENCE, Kind.INDEX, Kind.POLICY, Kind.TRIGGER);

    /** Each dropped object is held against each added one, and nobody renames more than this at once. */
    private static final int MAX_CANDIDATES = 100;

    private static final Pattern NAME = Pattern.compile("\"((?:[^\"]|\"\")++)\"|[\\p{L}\\p{N}_$]+");

    private final Schema current;
    private final Declarations desired;
    private final List<RenameSuggestion> found = new ArrayList<>();

    private record Pair(SchemaObject gone, SchemaObject added, double likeness) {}

    private RenameSuggestions(Schema current, Declarations desired) {
        this.current = current;
        this.desired = desired;
    }

    /** The likely renames behind a plan from the current schema to the desired one. No object is in two of them. */
    public static List<RenameSuggestion> find(Schema current, Declarations desired, Plan plan) {
        Set<ObjectId> subjects = new LinkedHashSet<>();
        plan.steps().stream().map(Step::subject).filter(Objects::nonNull).forEach(subjects::add);
        plan.skipped().forEach(drop -> subjects.add(drop.subject()));
        return among(subjects, current, desired);
    }

    /**
     * The likely renames whose old name an error complains of, as when an index still names a column that the table no
     * longer declares. There is no plan then, and declaring the rename is what mends the files.
     */
    public static List<RenameSuggestion> behind(List<Diagnostic> errors, Schema current, Declarations desired) {
        Set<String> named = errors.stream()
                .flatMap(error -> NAME.matcher(error.message()).results())
                .map(name -> name.group(1) != null ? name.group(1).replace("\"\"", "\"") : name.group())
                .collect(toSet());
        Set<ObjectId> subjects = new LinkedHashSet<>();
        for (SchemaObject object : current.objects()) {
            boolean suspect = desired.schema().has(object.id())
                    ? object instanceof Table table
                            && table.columns().stream()
                                    .anyMatch(column -> named.contains(column.name())
                                            && !desired.schema().has(column.id()))
                    : named.contains(object.id().name());
            if (suspect) {
                subjects.add(object.id());
            }
        }
        if (subjects.isEmpty()) {
            return List.of();
        }
        desired.schema().objects().stream()
                .map(SchemaObject::id)
                .filter(id -> !current.has(id))
                .forEach(subjects::add);
        return among(subjects, current, desired).stream()
                .filter(rename -> named.contains(rename.from().name()))
                .toList();
    }

    private static List<RenameSuggestion> among(Set<ObjectId> subjects, Schema current, Declarations desired) {
        RenameSuggestions suggestions = new RenameSuggestions(current, desired);
        suggestions.amongObjects(subjects);
        subjects.stream()
                .filter(id -> id.kind() == Kind.COLUMN || id.kind() == Kind.TABLE)
                .map(id -> id.kind() == Kind.COLUMN ? id.parentName() : id.qualifiedName())
                .distinct()
                .forEach(suggestions::amongColumns);
        return List.copyOf(suggestions.found);
    }

    private void amongObjects(Set<ObjectId> subjects) {
        List<ObjectId> ids =
                subjects.stream().filter(id -> RENAMEABLE.contains(id.kind())).toList();
        Set<ObjectId> renamed =
                ids.stream().filter(id -> !current.has(id)).map(this::formerId).collect(toSet());
        List<SchemaObject> gone =
                objects(current, ids.stream().filter(id -> !desired.schema().has(id) && !renamed.contains(id)));
        List<SchemaObject> added = objects(
                desired.schema(),
                ids.stream().filter(id -> !current.has(formerId(id)) && !desired.hasGeneratedName(id)));
        offerBest(gone, added, (before, after) -> canBeRenamed(before, after) ? Likeness.ofObjects(before, after) : 0);
    }

    private void amongColumns(Name table) {
        Table after = desired.schema().table(table);
        Table before = after == null ? null : current.table(formerId(after.id()).qualifiedName());
        if (after == null || before == null) {
            return;
        }
        Set<String> kept = after.columns().stream()
                .flatMap(
                        column -> Stream.of(column.name(), formerId(column.id()).name()))
                .filter(name -> before.column(name).isPresent())
                .collect(toSet());
        List<Column> gone = before.columns().stream()
                .filter(column -> column.local() && !kept.contains(column.name()))
                .limit(MAX_CANDIDATES)
                .toList();
        List<Column> added = after.columns().stream()
                .filter(column -> column.local()
                        && !kept.contains(column.name())
                        && !kept.contains(formerId(column.id()).name()))
                .limit(MAX_CANDIDATES)
                .toList();
        boolean onlyPair = gone.size() == 1 && added.size() == 1;
        offerBest(
                gone,
                added,
                (old, other) -> Likeness.ofColumns(
                        old,
                        other,
                        before.columns().indexOf(old) == after.columns().indexOf(other),
                        onlyPair));
    }

    /** Offers the pairs that are alike at all, the closest first. */
    private <T extends SchemaObject> void offerBest(List<T> gone, List<T> added, ToDoubleBiFunction<T, T> likeness) {
        List<Pair> pairs = new ArrayList<>();
        gone.forEach(old ->
                added.forEach(other -> pairs.add(new Pair(old, other, likeness.applyAsDouble(old, other)))));
        pairs.removeIf(pair -> pair.likeness() == 0);
        pairs.sort(Comparator.comparingDouble(Pair::likeness).reversed());
        Set<ObjectId> taken = new HashSet<>();
        for (Pair pair : pairs) {
            ObjectId from = pair.gone().id();
            ObjectId to = pair.added().id();
            if (!taken.contains(from) && taken.add(to)) {
                taken.add(from);
                found.add(new RenameSuggestion(
                        from, to, desired.position(to), from.kind() == Kind.TABLE || from.kind() == Kind.COLUMN));
            }
        }
    }

    /** The id under which the object's directive says that the database has it; otherwise its own. */
    private ObjectId formerId(ObjectId id) {
        return desired.hint(id, Directive.RenamedFrom.class)
                .map(hint -> id.withName(hint.old().name()))
                .orElse(id);
    }

    private static boolean canBeRenamed(SchemaObject before, SchemaObject after) {
        if (before instanceof TableMember old
                && after instanceof TableMember other
                && !old.table().equals(other.table())) {
            return false;
        }
        return before.getClass() == after.getClass()
                && before.id().schema().equals(after.id().schema());
    }

    private static List<SchemaObject> objects(Schema schema, Stream<ObjectId> ids) {
        return ids.flatMap(id -> Stream.ofNullable(schema.get(id)))
                .limit(MAX_CANDIDATES)
                .toList();
    }
}
