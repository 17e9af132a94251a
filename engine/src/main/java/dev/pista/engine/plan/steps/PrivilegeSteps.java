package dev.pista.engine.plan.steps;

import static dev.pista.engine.diff.AnnotationEquivalence.others;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.groupingBy;

import dev.pista.engine.diff.AnnotationEquivalence;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets owners and privileges, in the transaction that creates their object, and gives a rebuilt object its own back. */
final class PrivilegeSteps {
    private final PlanDraft draft;
    private final Annotated annotated;
    private final Schema current;
    private final Schema declared;
    private final DeclaredAccess access;
    private final AnnotationEquivalence annotations;
    /** The latest step of the transaction in which each object, with its columns, gets its access. */
    private final Map<ObjectId, PendingStep> transactions = new HashMap<>();

    private @Nullable Map<Name, List<ObjectId>> grantedColumns;

    PrivilegeSteps(PlanDraft draft, Annotated annotated) {
        this.draft = draft;
        this.annotated = annotated;
        current = draft.current;
        declared = draft.declared.schema();
        access = draft.access;
        annotations = draft.inputs.annotations();
    }

    void write() {
        Set<ObjectId> ids = new LinkedHashSet<>();
        draft.changes.all().stream().filter(Difference::creates).forEach(change -> ids.add(change.id()));
        for (PendingStep step : draft.steps()) {
            for (Fact fact : step.provides) {
                boolean created = fact.type() == Fact.Type.READY
                        && (fact.id().kind() == Kind.SEQUENCE || ids.contains(fact.id()));
                if (created && annotated.isFresh(fact.id()) && fact.id().kind() != Kind.COLUMN) {
                    transactions.putIfAbsent(fact.id(), step);
                    ids.add(fact.id());
                }
            }
        }
        if (draft.options.scope().manages(Scope.Managed.GRANTS) || !ids.isEmpty()) {
            Stream.of(declared, current)
                    .flatMap(schema ->
                            Stream.concat(schema.grants().keySet().stream(), schema.owners().keySet().stream()))
                    .filter(id -> annotated.isFresh(id) || differs(Aspect.OWNER, id) || differs(Aspect.GRANTS, id))
                    .forEach(ids::add);
        }
        for (ObjectId id : access.subjects()) {
            ids.add(id);
            if (id.kind() == Kind.TABLE || id.kind() == Kind.VIEW) {
                ids.addAll(grantedColumns(id.qualifiedName()));
            }
        }
        ids.stream()
                .filter(id ->
                        id.kind() != Kind.DEFAULT_PRIVILEGES && (annotated.stays(id) || access.isClosedUndeclared(id)))
                .forEach(this::write);
        ExtensionPrivileges.write(draft);
        access.report(draft);
    }

    private boolean differs(Aspect aspect, ObjectId id) {
        return draft.options.manages(aspect) && annotations.differs(aspect, id);
    }

    private void write(ObjectId id) {
        boolean fresh = annotated.isFresh(id);
        String now = fresh ? draft.inputs.user() : current.owners().get(id);
        String owner = access.ownerAfter(id);
        PendingStep previous = null;
        if (owner != null
                && !owner.equals(now)
                && draft.future.has(id)
                && AnnotationEquivalence.hasOwnOwner(id, draft.future)) {
            previous = add(
                            new ObjectAction.SetOwner(id, Designations.of(id, draft.future), owner),
                            "Change the owner of " + draft.describe(id) + " to " + quote(owner))
                    .follows(new Fact(Fact.Type.OWNED, id))
                    // What the old owner holds on the columns and sequences goes to the new one.
                    .provides(new Fact(Fact.Type.REVOKED, id));
        }
        ObjectId whole = AnnotationEquivalence.owning(id, draft.future);
        String holder = access.ownerAfter(whole);
        List<Grant> held = fresh ? initialGrants(id) : current.grantsOn(id);
        List<Grant> wanted = wanted(id, held);
        for (String sql : PrivilegeDdl.changes(id, draft.future, others(held, holder), others(wanted, holder))) {
            previous = add(
                            new ObjectAction.Privileges(id, sql, wanted),
                            "Change the privileges on " + draft.describe(id))
                    .after(previous);
            if (id.kind() == Kind.SEQUENCE && !fresh && !whole.equals(id)) {
                previous.follows(new Fact(Fact.Type.REVOKED, whole));
            }
            if (id.kind() == Kind.COLUMN) {
                previous.follows(new Fact(Fact.Type.REVOKED, relationOf(id)));
            } else if (sql.startsWith("REVOKE")) {
                previous.provides(new Fact(Fact.Type.REVOKED, id));
                if (!fresh) {
                    revokedFromColumns(id, held, wanted);
                }
            }
        }
    }

    private List<Grant> wanted(ObjectId id, List<Grant> held) {
        if (access.isManaged() && annotated.isDeclared(id)) {
            return annotations.grants(declared, id);
        }
        boolean existed = id.kind() == Kind.SEQUENCE
                ? current.has(id) || current.owners().containsKey(id)
                : current.has(annotated.backer(id));
        return access.unmanagedGrants(id, existed ? current.grantsOn(id) : held);
    }

    /** Revoking a privilege on a table takes it from the columns too, so those that should keep it get it again. */
    private void revokedFromColumns(ObjectId relation, List<Grant> held, List<Grant> wanted) {
        List<Grant> lost =
                held.stream().filter(grant -> !wanted.contains(grant)).toList();
        for (ObjectId id : grantedColumns(relation.qualifiedName())) {
            if (annotated.stays(id) && draft.claim(id.withKind(Kind.DEFAULT_PRIVILEGES))) {
                List<Grant> kept = wanted(id, current.grantsOn(id));
                List<Grant> again = kept.stream()
                        .filter(grant -> current.grantsOn(id).stream().anyMatch(grant::isSamePrivilege)
                                && lost.stream().anyMatch(grant::isSamePrivilege))
                        .toList();
                PrivilegeDdl.changes(id, draft.future, List.of(), again)
                        .forEach(sql -> add(
                                        new ObjectAction.Privileges(id, sql, kept),
                                        "Keep the privileges on " + id.label())
                                .follows(new Fact(Fact.Type.REVOKED, relation)));
            }
        }
    }

    private PendingStep add(Action action, String reason) {
        ObjectId whole = action.subject().kind() == Kind.COLUMN ? relationOf(action.subject()) : action.subject();
        PendingStep step = annotated.add(action, reason).provides(Fact.usable(whole));
        if (!draft.changes.creates(whole) && draft.changes.get(whole) != null && whole.kind() == Kind.ROUTINE) {
            // A routine that becomes SECURITY DEFINER must not run for a moment under its old access.
            draft.steps().stream()
                    .filter(other -> other.provides.contains(Fact.ready(whole)))
                    .forEach(step::alongWith);
        }
        return step.alongWith(transactions.put(whole, step));
    }

    private ObjectId relationOf(ObjectId column) {
        return draft.future.relationId(column.parentName());
    }

    private List<ObjectId> grantedColumns(Name relation) {
        if (grantedColumns == null) {
            grantedColumns = Stream.concat(current.grants().keySet().stream(), declared.grants().keySet().stream())
                    .filter(id -> id.kind() == Kind.COLUMN)
                    .distinct()
                    .collect(groupingBy(ObjectId::parentName));
        }
        return grantedColumns.getOrDefault(relation, List.of());
    }

    /** What the database's default privileges give to an object that this plan creates. */
    private List<Grant> initialGrants(ObjectId id) {
        String user = draft.inputs.user();
        if (user == null || (id.kind() == Kind.ROUTINE && !draft.future.has(id))) {
            return Grant.builtIn(id.kind());
        }
        return DefaultPrivileges.grantsOnNew(id, user, current);
    }
}
