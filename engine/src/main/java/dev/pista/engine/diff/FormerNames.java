package dev.pista.engine.diff;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns each rename that the files make, and that the database has yet to make, into a {@code renamed-from} directive. */
final class FormerNames {
    private final Declarations declared;
    private final Schema database;
    private final Map<ObjectId, ObjectId> undone = new HashMap<>();
    private final Renames back = new Renames(undone, Map.of());
    private final Set<ObjectId> vacated = new HashSet<>();

    private FormerNames(Declarations declared, Schema database) {
        this.declared = declared;
        this.database = database;
    }

    static Declarations resolve(Declarations declared, Schema database) {
        boolean any = declared.hinted().values().stream()
                .flatMap(origin -> origin.hints().stream())
                .anyMatch(hint -> hint instanceof Directive.FormerName || hint instanceof Directive.FormerValue);
        return any ? new FormerNames(declared, database).resolve() : declared;
    }

    /** The names that the files say an object has had, the latest first. */
    static List<Name> of(Declarations declared, ObjectId id) {
        List<Name> names = new ArrayList<>();
        for (Directive hint : declared.hints(id)) {
            if (hint instanceof Directive.FormerName former) {
                names.add(0, former.old());
            } else if (hint instanceof Directive.RenamedFrom directive) {
                names.add(0, directive.old());
            }
        }
        return names;
    }

    private Declarations resolve() {
        List<ObjectId> ids = declared.hinted().keySet().stream()
                .sorted(Comparator.comparing(DeclaredRenames::depth))
                .toList();
        // One rename may free the name that another needs.
        for (int found = -1; found < undone.size(); ) {
            found = undone.size();
            ids.stream().filter(id -> !undone.containsKey(id)).forEach(this::findOldId);
        }
        Map<ObjectId, Origin> origins = new LinkedHashMap<>(declared.origins());
        for (ObjectId id : ids) {
            Origin origin = requireNonNull(origins.get(id));
            List<Directive> hints = new ArrayList<>(origin.hints());
            if (declared.hint(id, Directive.FormerName.class).isPresent()) {
                hints.removeIf(Directive.RenamedFrom.class::isInstance);
                Optional.ofNullable(undone.get(id))
                        .ifPresent(old -> hints.add(new Directive.RenamedFrom(old.qualifiedName())));
            }
            hints.addAll(valueRenames(id));
            origins.put(id, new Origin(origin.position(), origin.searchPath(), origin.generatedName(), hints));
        }
        List<Diagnostic> diagnostics = Stream.concat(
                        declared.diagnostics().stream(),
                        ids.stream().filter(this::isSwapped).map(this::swapWarning))
                .toList();
        return new Declarations(declared.schema(), origins, declared.executes(), diagnostics)
                .withUnread(declared.unread());
    }

    /** Whether the object and another have taken each other's names, which the database has before and after. */
    private boolean isSwapped(ObjectId id) {
        return !undone.containsKey(id)
                && DeclaredRenames.exists(database, inDatabase(id, id.qualifiedName()))
                && of(declared, id).stream()
                        .map(former -> named(id, former))
                        .anyMatch(other ->
                                !other.equals(id) && of(declared, other).contains(id.qualifiedName()));
    }

    private Diagnostic swapWarning(ObjectId id) {
        return Diagnostic.warning(
                id
                        + " swaps its name with another, and is not renamed, since the database may have done so already; if it has not, swap the two there",
                declared.position(id));
    }

    private void findOldId(ObjectId id) {
        ObjectId unrenamed = inDatabase(id, id.qualifiedName());
        boolean isFree = !DeclaredRenames.exists(database, unrenamed) || vacated.contains(unrenamed);
        for (Name former : of(declared, id)) {
            ObjectId old = inDatabase(id, former);
            // If the database has both names, the old one must not be dropped, so that becomes an error of the rename.
            if (!old.equals(unrenamed)
                    && DeclaredRenames.exists(database, old)
                    && !vacated.contains(old)
                    && (isFree || !DeclaredRenames.exists(declared.schema(), named(id, former)))) {
                undone.put(id, old);
                vacated.add(old);
                return;
            }
        }
    }

    /** The id that the database would know an object by, if it had this name. */
    private ObjectId inDatabase(ObjectId id, Name name) {
        if (declared.schema().get(id) instanceof Index index) {
            return ObjectId.of(Kind.INDEX, back.relationOrType(index.table()).sibling(name.name()));
        }
        ObjectId named = named(id, name);
        Name parent = id.isMember()
                ? back.relationOrType(id.parentName())
                : new Name(back.schema(named.schema()), id.parent());
        return new ObjectId(
                id.kind(),
                parent.schema(),
                parent.name(),
                name.name(),
                id.arguments().stream().map(back::apply).toList());
    }

    static ObjectId named(ObjectId id, Name name) {
        String schema = id.isMember() || name.schema().isEmpty() ? id.schema() : name.schema();
        return new ObjectId(id.kind(), schema, id.parent(), name.name(), id.arguments());
    }

    private List<Directive> valueRenames(ObjectId id) {
        Map<String, Directive> byValue = new LinkedHashMap<>();
        if (database.get(back.apply(id)) instanceof EnumType current
                && declared.schema().get(id) instanceof EnumType wanted) {
            for (Directive hint : declared.hints(id)) {
                if (hint instanceof Directive.FormerValue former
                        && current.values().contains(former.old())
                        && (!current.values().contains(former.value())
                                || !wanted.values().contains(former.old()))) {
                    byValue.put(former.value(), new Directive.ValueRenamedFrom(former.old(), former.value()));
                }
            }
        }
        return List.copyOf(byValue.values());
    }
}
