package dev.pista.engine.planner;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.pista.engine.action.Action;
import dev.pista.engine.action.ObjectAction;
import dev.pista.engine.catalog.BuiltIns;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.ColumnValue;
import dev.pista.engine.model.CompositeType;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.DefaultPrivileges;
import dev.pista.engine.model.DomainConstraint;
import dev.pista.engine.model.Extension;
import dev.pista.engine.model.Grant;
import dev.pista.engine.model.Indexes;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.Namespace;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Scope;
import dev.pista.engine.model.Sequence;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.model.UserType;
import dev.pista.engine.model.View;
import dev.pista.engine.sql.Designations;
import dev.pista.engine.sql.PrivilegeDdl;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets comments, owners and grants as declared, and gives a rebuilt object back those that nobody declares. */
final class AnnotationMoves {
    private static final ObjectId PUBLIC_SCHEMA = BuiltIns.PUBLIC_SCHEMA;

    private final Draft draft;
    private final Schema current;
    private final Schema declared;
    private final boolean managesGrants;
    /** The key or column behind each index and sequence that is no object of its own. */
    private final Map<ObjectId, ObjectId> backers = new HashMap<>();

    private @Nullable Map<Name, List<ObjectId>> grantedColumns;

    AnnotationMoves(Draft draft) {
        this.draft = draft;
        current = draft.current;
        declared = draft.declared.schema();
        managesGrants = draft.options.scope().manages(Scope.Managed.GRANTS);
    }

    void write() {
        Set<ObjectId> ids = new LinkedHashSet<>();
        Stream.of(declared.comments(), current.comments()).forEach(map -> ids.addAll(map.keySet()));
        Set<ObjectId> privileged = new LinkedHashSet<>();
        draft.changes.all().stream().filter(Difference::creates).forEach(change -> privileged.add(change.id()));
        if (managesGrants || !privileged.isEmpty()) {
            Stream.of(declared, current)
                    .flatMap(schema ->
                            Stream.concat(schema.grants().keySet().stream(), schema.owners().keySet().stream()))
                    .filter(id -> managesGrants || isFresh(id))
                    .forEach(privileged::add);
        }
        ids.stream().filter(this::stays).forEach(this::comment);
        privileged.stream().filter(this::stays).forEach(this::privileges);
    }

    private void comment(ObjectId id) {
        String now = isFresh(id) ? null : current.comments().get(id);
        String wanted = (isDeclared(id) ? declared : current).comments().get(id);
        if (wanted != null && wanted.isEmpty()) {
            wanted = null;
        } else if (wanted == null && (id.equals(PUBLIC_SCHEMA) || id.kind() == Kind.EXTENSION)) {
            wanted = isFresh(id) || draft.situation.snapshot().server() == null
                    ? now
                    : BuiltIns.comment(id, draft.situation.snapshot().server());
        }
        if (!Objects.equals(now, wanted)) {
            add(
                    new ObjectAction.Comment(id, Designations.of(id, draft.future), wanted),
                    (wanted == null ? "Remove" : "Set") + " the comment on " + draft.describe(id));
        }
    }

    private void privileges(ObjectId id) {
        boolean fresh = isFresh(id);
        boolean asDeclared = managesGrants && isDeclared(id);
        if (!asDeclared && !(fresh && current.has(backer(id)))) {
            return;
        }
        String now = fresh ? draft.situation.user() : current.owners().get(id);
        String owner = asDeclared && declared.owners().containsKey(id)
                ? declared.owners().get(id)
                : current.owners().getOrDefault(id, now);
        Move setOwner = null;
        if (owner != null && !owner.equals(now) && hasOwnOwner(id)) {
            setOwner = add(
                            new ObjectAction.SetOwner(id, Designations.of(id, draft.future), owner),
                            "Give " + draft.describe(id) + " to " + quote(owner))
                    .follows(new Fact(Fact.Type.OWNED, id));
        }
        String holder = id.kind() == Kind.COLUMN ? ownerOf(draft.future.relationId(id.parentName())) : owner;
        List<Grant> held = fresh ? initialGrants(id) : current.grantsOn(id);
        List<Grant> wanted = !asDeclared
                ? current.grantsOn(id)
                : id.equals(PUBLIC_SCHEMA) && !declared.grants().containsKey(id)
                        ? BuiltIns.grants(id, draft.situation.majorVersion())
                        : declared.grantsOn(id);
        Move previous = setOwner;
        for (String sql : PrivilegeDdl.changes(id, draft.future, others(held, holder), others(wanted, holder))) {
            previous = add(new ObjectAction.Privileges(id, sql), "Change who may use " + draft.describe(id))
                    .after(previous);
            if (id.kind() != Kind.COLUMN && sql.startsWith("REVOKE") && !fresh) {
                revokedFromColumns(id, held, wanted, previous);
            }
            if (id.kind() == Kind.COLUMN) {
                previous.follows(new Fact(Fact.Type.REVOKED, draft.future.relationId(id.parentName())));
            }
        }
    }

    /** Revoking a privilege on a table takes it from the columns too, so those that should keep it get it again. */
    private void revokedFromColumns(ObjectId relation, List<Grant> held, List<Grant> wanted, Move revoke) {
        revoke.provides(new Fact(Fact.Type.REVOKED, relation));
        List<Grant> lost =
                held.stream().filter(grant -> !wanted.contains(grant)).toList();
        grantedColumns(relation.qualifiedName()).forEach(id -> {
            if (stays(id) && draft.claim(id.withKind(Kind.DEFAULT_PRIVILEGES))) {
                List<Grant> again = current.grantsOn(id).stream()
                        .filter(grant -> declared.grantsOn(id).contains(grant)
                                && lost.stream()
                                        .anyMatch(other -> other.grantee().equals(grant.grantee())
                                                && other.privilege().equals(grant.privilege())))
                        .toList();
                PrivilegeDdl.changes(id, draft.future, List.of(), again)
                        .forEach(
                                sql -> add(new ObjectAction.Privileges(id, sql), "Keep the privileges on " + id.label())
                                        .follows(new Fact(Fact.Type.REVOKED, relation)));
            }
        });
    }

    private List<ObjectId> grantedColumns(Name relation) {
        if (grantedColumns == null) {
            grantedColumns = current.grants().keySet().stream()
                    .filter(id -> id.kind() == Kind.COLUMN)
                    .collect(groupingBy(ObjectId::parentName));
        }
        return grantedColumns.getOrDefault(relation, List.of());
    }

    /** What the database's default privileges give to an object that this plan creates. */
    private List<Grant> initialGrants(ObjectId id) {
        String user = draft.situation.user();
        if (user == null || (id.kind() == Kind.ROUTINE && !draft.future.has(id))) {
            return Grant.builtIn(id.kind());
        }
        return DefaultPrivileges.grantsOnNew(id, user, current);
    }

    private @Nullable String ownerOf(ObjectId id) {
        return declared.owners().getOrDefault(id, current.owners().getOrDefault(id, draft.situation.user()));
    }

    private static List<Grant> others(List<Grant> grants, @Nullable String owner) {
        return grants.stream().filter(grant -> !grant.grantee().equals(owner)).toList();
    }

    /** An index, and a sequence that a column owns, go with their table. */
    private boolean hasOwnOwner(ObjectId id) {
        return draft.future.has(id)
                && id.kind() != Kind.INDEX
                && id.kind() != Kind.EXTENSION
                && !id.isMember()
                && !(draft.future.get(id) instanceof Sequence sequence && sequence.owner() != null);
    }

    private Move add(Action action, String reason) {
        ObjectId id = action.subject();
        ObjectId backer = backer(id);
        SchemaObject object = draft.future.get(backer);
        Name holder = draft.holder(backer);
        Phase phase = object instanceof UserType || object instanceof DomainConstraint
                ? Phase.TYPE
                : object instanceof Sequence
                        ? Phase.SEQUENCE
                        : draft.future.view(holder) != null
                                ? Phase.VIEW_MEMBER
                                : object instanceof Table || object instanceof TableMember
                                        ? Phase.TABLE_ANNOTATION
                                        : object instanceof Namespace || object instanceof Extension
                                                ? Phase.EXTENSION
                                                : Phase.ROUTINE;
        Move move = draft.add(action, phase, reason)
                .needs(Fact.ready(id))
                .needs(Fact.ready(backer))
                .inUnit(draft.unitOf(backer));
        if (phase != Phase.EXTENSION) {
            move.sortName = holder;
        }
        return move;
    }

    private boolean stays(ObjectId id) {
        ObjectId backer = backer(id);
        return draft.future.has(backer)
                && !draft.changes.is(backer, Difference.Change.DROP)
                && (isDeclared(id) || isFresh(id));
    }

    private boolean isDeclared(ObjectId id) {
        boolean annotated = (id.kind() == Kind.SCHEMA || id.kind() == Kind.EXTENSION)
                && (declared.comments().containsKey(id)
                        || declared.grants().containsKey(id)
                        || declared.owners().containsKey(id));
        return declared.has(backer(id))
                || annotated
                || (id.equals(PUBLIC_SCHEMA)
                        && draft.options.scope().schemas().contains("public")
                        && draft.options.scope().manages(Scope.Managed.OTHER_KINDS));
    }

    /** Whether the plan makes it, so that it starts without whatever it had. */
    private boolean isFresh(ObjectId id) {
        ObjectId backer = backer(id);
        boolean newIdentity = id.kind() == Kind.SEQUENCE
                && current.get(backer) instanceof Column column
                && !(column.value() instanceof ColumnValue.Identity);
        return draft.changes.creates(backer)
                || newIdentity
                || (id.kind() == Kind.COLUMN && draft.isNew(id.parentName()));
    }

    /** The object itself, or the one that it is a part of. */
    private ObjectId backer(ObjectId id) {
        if (draft.future.has(id) || id.kind() == Kind.SCHEMA) {
            return id;
        }
        if (id.kind() == Kind.COLUMN) {
            SchemaObject whole = draft.future.get(draft.future.relationId(id.parentName()));
            boolean listed = whole instanceof CompositeType type
                    ? type.attributes().stream()
                            .anyMatch(attribute -> attribute.name().equals(id.name()))
                    : whole instanceof View
                            && (declared.comments().containsKey(id)
                                    || declared.grants().containsKey(id)
                                    || keepsColumn(id));
            return listed ? draft.future.relationId(id.parentName()) : id;
        }
        if (backers.isEmpty()) {
            findBackers();
        }
        return backers.getOrDefault(id, id);
    }

    /** Only a catalog lists a view's columns, so a changed view is taken to keep one that it still mentions. */
    private boolean keepsColumn(ObjectId id) {
        View view = requireNonNull(draft.future.view(id.parentName()));
        if (!draft.changes.isAsked(view.id())) {
            return true;
        }
        Mentions mentions = new Mentions(view.query().sql());
        return view.columnNames().contains(id.name())
                || mentions.has(id.name())
                || (mentions.takesWholeRows()
                        && draft.references.of(view).wholeRows().stream()
                                .anyMatch(relation ->
                                        draft.future.has(ObjectId.member(Kind.COLUMN, relation, id.name()))));
    }

    private void findBackers() {
        backers.put(PUBLIC_SCHEMA, PUBLIC_SCHEMA);
        for (SchemaObject object : draft.future.objects()) {
            if (object instanceof Constraint constraint && constraint.body() instanceof Constraint.Indexed) {
                backers.put(Indexes.indexId(constraint), constraint.id());
            } else if (object instanceof Table table) {
                table.columns().stream()
                        .filter(column -> column.value() instanceof ColumnValue.Identity)
                        .forEach(column -> backers.put(
                                ObjectId.of(Kind.SEQUENCE, ((ColumnValue.Identity) column.value()).sequence()),
                                column.id()));
            }
        }
    }
}
