package dev.pista.engine.diff;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The part of the declarations that a plan is about, and the part of the database that it may drop. */
public final class Selection {
    private final Scope scope;
    private final Declarations all;
    private final Set<ObjectId> ignored = new LinkedHashSet<>();
    /** The old ids of the objects that the files rename and the plan is not about. */
    private final Set<ObjectId> renamedAway = new HashSet<>();

    private final Declarations selected;

    public Selection(Declarations all, Scope scope) {
        this.scope = scope;
        this.all = all;
        ScopeFilter filter = new ScopeFilter(scope, all.schema());
        all.hinted().keySet().stream()
                .filter(id -> id.kind() != Kind.COLUMN
                        && all.schema().has(id)
                        && all.hints(id).contains(Directive.Flag.IGNORE))
                .forEach(ignored::add);
        List<SchemaObject> objects = new ArrayList<>();
        Map<String, List<SchemaObject>> elsewhere = new LinkedHashMap<>();
        for (SchemaObject object : all.schema().objects()) {
            if (isIgnored(object) || (object instanceof DefaultPrivileges && !scope.manages(Scope.Managed.GRANTS))) {
                continue;
            }
            if (object instanceof Namespace || filter.inScope(object)) {
                objects.add(object);
                continue;
            }
            String schema = object.id().schema();
            boolean outside = !schema.isEmpty() && !scope.schemas().contains(schema);
            if (outside && isGuest(object)) {
                objects.add(object);
            } else if (outside) {
                elsewhere.computeIfAbsent(schema, name -> new ArrayList<>()).add(object);
            }
        }
        List<Diagnostic> diagnostics = new ArrayList<>(all.diagnostics());
        elsewhere.forEach((schema, left) -> diagnostics.add(outsideWarning(schema, left)));
        selected = new Declarations(
                all.schema().withObjects(objects),
                all.origins(),
                all.executes(),
                diagnostics,
                all.hinted(),
                all.unread());
        all.hinted().keySet().stream()
                .filter(id -> all.schema().has(id) && !selected.schema().has(id))
                .flatMap(id -> FormerNames.of(all, id).stream().map(name -> FormerNames.named(id, name)))
                .filter(old -> !all.schema().has(old))
                .forEach(renamedAway::add);
    }

    Scope scope() {
        return scope;
    }

    public Declarations declarations() {
        return selected;
    }

    public List<String> ignoredNames() {
        ScopeFilter filter = new ScopeFilter(scope, all.schema());
        return ignored.stream()
                .filter(id -> filter.inScope(requireNonNull(all.schema().get(id))))
                .map(ObjectId::label)
                .sorted()
                .toList();
    }

    /** The objects of a database that are in scope and not ignored. */
    public Schema visible(Schema database) {
        ScopeFilter filter = new ScopeFilter(scope, database);
        return database.withObjects(database.objects().stream()
                .filter(object -> filter.inScope(object) && !isIgnored(object))
                .toList());
    }

    /** Tells the objects of a database that should go because the files leave them out. */
    Predicate<SchemaObject> omitted(Schema database) {
        ScopeFilter filter = new ScopeFilter(scope, database);
        return object -> !all.schema().has(object.id())
                && filter.inScope(object)
                && filter.managesUndeclared(object)
                && !isIgnored(object)
                && !belongsTo(object, renamedAway);
    }

    /** A trigger or policy on another project's table, such as the users table of a hosted service. */
    private boolean isGuest(SchemaObject object) {
        return scope.manages(Scope.Managed.OTHER_KINDS)
                && (object instanceof Trigger || object instanceof Policy)
                && all.schema().table(((TableMember) object).table()) == null;
    }

    private boolean isIgnored(SchemaObject object) {
        return belongsTo(object, ignored);
    }

    private static boolean belongsTo(SchemaObject object, Set<ObjectId> ids) {
        if (ids.isEmpty()) {
            return false;
        }
        Name name = object instanceof TableMember member
                ? member.table()
                : object instanceof Sequence sequence && sequence.owner() != null
                        ? sequence.owner().parentName()
                        : object.id().isMember()
                                ? object.id().parentName()
                                : object.id().qualifiedName();
        return ids.contains(object.id())
                || Stream.of(Kind.TABLE, Kind.VIEW, Kind.TYPE).anyMatch(kind -> ids.contains(ObjectId.of(kind, name)));
    }

    private Diagnostic outsideWarning(String schema, List<SchemaObject> left) {
        ObjectId first = left.get(0).id();
        String what = left.size() == 1 ? first + " is" : first + " and " + (left.size() - 1) + " more are";
        return Diagnostic.warning(
                what + " left out, since --schemas does not name " + quote(schema), all.position(first));
    }
}
