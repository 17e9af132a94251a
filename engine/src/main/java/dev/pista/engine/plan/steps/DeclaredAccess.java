package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.ScopeFilter;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The owners and privileges that a plan sets even where privileges are not managed, so that the database never ends up
 * more open than the files say: each {@code REVOKE} with its object's grants, and the owner of what runs with its
 * owner's rights. It also keeps clients working that such a change, or a new sequence, would lock out.
 */
final class DeclaredAccess {
    private final PlanInputs inputs;
    private final Schema current;
    private final Declarations declared;
    private final boolean ignored;
    /** The objects that get their declared owner. */
    private final Set<ObjectId> owned = new LinkedHashSet<>();
    /** For each object, the new owners of the views and routines that use it. */
    private final Map<ObjectId, Set<String>> definers = new LinkedHashMap<>();
    /** The identity column that each new serial's sequence takes over. */
    private final Map<ObjectId, Column> identities = new LinkedHashMap<>();
    /** The table whose rows each new partition takes over. */
    private final Map<ObjectId, ObjectId> predecessors = new HashMap<>();
    /** The roles that the server lacks, each with the first object that names it. */
    private final Map<String, ObjectId> missing = new LinkedHashMap<>();

    DeclaredAccess(PlanInputs inputs) {
        this.inputs = inputs;
        current = inputs.alignment().current();
        declared = inputs.alignment().declared();
        ignored = inputs.options().has(PlanOptions.Switch.IGNORE_PRIVILEGES);
        if (!ignored && !(isManaged() && inputs.options().manages(Aspect.OWNER))) {
            declared.schema().owners().forEach(this::noteDefiner);
        }
    }

    /** Whether all grants are made as declared. */
    boolean isManaged() {
        return inputs.options().manages(Aspect.GRANTS);
    }

    /** A definer that cannot use what the files let it use would fail for every client. */
    private void noteDefiner(ObjectId id, String owner) {
        SchemaObject object = declared.schema().get(id);
        if (object == null || !runsAsOwner(object) || runsAsOwner(current.get(id))) {
            return;
        }
        owned.add(id);
        for (ObjectId used : usedBy(object)) {
            definers.computeIfAbsent(used, key -> new HashSet<>()).add(owner);
            if (!current.has(used) && owner.equals(declared.schema().owners().get(used))) {
                owned.add(used);
            }
        }
    }

    /** The triggers and defaults of the tables that a routine writes to run with its rights too. */
    private Set<ObjectId> usedBy(SchemaObject definer) {
        References references = inputs.references();
        Set<ObjectId> used = new LinkedHashSet<>();
        List<ObjectId> open = List.of(definer.id());
        while (!open.isEmpty()) {
            List<ObjectId> next = new ArrayList<>();
            for (ObjectId id : references.reach(open, false)) {
                if (used.add(id)
                        && definer instanceof Routine
                        && declared.schema().get(id) instanceof Table table) {
                    declared.schema()
                            .members(table.name(), Trigger.class)
                            .forEach(trigger ->
                                    next.addAll(references.of(trigger).all()));
                    table.columns()
                            .forEach(column ->
                                    next.addAll(references.ofValue(column).all()));
                }
            }
            open = next;
        }
        return used;
    }

    private static boolean runsAsOwner(@Nullable SchemaObject object) {
        return object instanceof View
                || (object instanceof Routine routine && routine.traits().securityDefiner());
    }

    void succeedsIdentity(ObjectId sequence, Column column) {
        identities.put(sequence, column);
    }

    /** The rows keep their owner, unless the files name one for the table and none for the partition. */
    void succeedsTable(ObjectId partition, ObjectId table) {
        Map<ObjectId, String> owners = declared.schema().owners();
        if (owners.containsKey(partition) || !owners.containsKey(table)) {
            predecessors.put(partition, table);
        }
    }

    /** The objects whose access may have to change although they stay as they are. */
    Set<ObjectId> subjects() {
        Set<ObjectId> subjects = new LinkedHashSet<>(owned);
        subjects.addAll(definers.keySet());
        declared.hinted().keySet().stream().filter(id -> !revoked(id).isEmpty()).forEach(subjects::add);
        return subjects;
    }

    /** Null without a server, for an object that the files give no owner. */
    @Nullable
    String ownerAfter(ObjectId id) {
        String wanted = inputs.options().manages(Aspect.OWNER) || owned.contains(id)
                ? declared.schema().owners().get(id)
                : null;
        return wanted != null
                ? wanted
                : current.owners().getOrDefault(predecessors.getOrDefault(id, id), inputs.user());
    }

    /** What others should hold on an object whose privileges are not managed, given what they would hold otherwise. */
    List<Grant> unmanagedGrants(ObjectId id, List<Grant> held) {
        ObjectId whole = id.kind() == Kind.COLUMN ? declared.schema().relationId(id.parentName()) : id;
        List<Grant> revoked =
                Stream.concat(revoked(id).stream(), revoked(whole).stream()).toList();
        Set<String> needed = definers.getOrDefault(whole, Set.of());
        List<Grant> builtIn = BuiltIns.grants(id, inputs.majorVersion());
        Stream<Grant> written = declared.schema().grantsOn(id).stream()
                .filter(grant -> !revoked.isEmpty() || needed.contains(grant.grantee()))
                .filter(grant -> !builtIn.contains(grant) || revoked.contains(grant));
        return changed(id, held, revoked, Stream.concat(written, forInserters(id)));
    }

    /** The changes to default privileges that the files revoke. */
    List<Difference> defaultPrivileges() {
        List<Difference> differences = new ArrayList<>();
        for (ObjectId id : subjects()) {
            boolean inScope =
                    id.schema().isEmpty() || inputs.options().scope().schemas().contains(id.schema());
            if (id.kind() == Kind.DEFAULT_PRIVILEGES && inScope && exists(id.parent(), id)) {
                DefaultPrivileges builtIn = PrivilegeDdl.builtIn(DefaultPrivileges.empty(id));
                DefaultPrivileges before = current.get(id) instanceof DefaultPrivileges held ? held : builtIn;
                List<Grant> grants = changed(id, before.grants(), revoked(id), Stream.empty());
                DefaultPrivileges after =
                        new DefaultPrivileges(before.role(), before.schema(), before.objects(), grants);
                if (!after.equals(before)) {
                    differences.add(
                            before.equals(builtIn)
                                    ? Difference.create(after)
                                    : after.equals(builtIn)
                                            ? Difference.drop(before)
                                            : new Difference(id, Difference.Change.ALTER, before, after));
                }
            }
        }
        return differences;
    }

    /** Names what could not be done. */
    void report(PlanDraft draft) {
        missing.forEach((role, id) -> draft.warn(
                id, "the grants to role " + quote(role) + " are left out, since the server has no such role"));
        for (ObjectId id : owned) {
            String owner = requireNonNull(ownerAfter(id));
            if (runsAsOwner(declared.schema().get(id)) && !exists(owner, id)) {
                draft.refuse(
                        id,
                        draft.describe(id) + " runs with the rights of its owner, and the server has no role "
                                + quote(owner)
                                + "; create the role, or use --ignore-privileges to leave all owners and privileges out");
            }
        }
        if (isManaged()) {
            identities.forEach((sequence, column) -> refuseLockedOutInserter(draft, sequence, column));
        }
    }

    private void refuseLockedOutInserter(PlanDraft draft, ObjectId sequence, Column column) {
        Set<String> users = declared.schema().grantsOn(sequence).stream()
                .filter(grant -> !grant.privilege().equals("SELECT"))
                .map(Grant::grantee)
                .collect(toSet());
        Set<String> before = inserters(current, column.table());
        inserters(declared.schema(), column.table()).stream()
                .filter(role -> before.contains(role) && !users.contains(role) && !users.contains(Grant.PUBLIC))
                .forEach(role -> draft.refuse(
                        column.id(),
                        "role " + quote(role) + " could no longer insert into " + column.table()
                                + ", since a serial needs a privilege"
                                + " that an identity does not; declare GRANT USAGE ON SEQUENCE " + sequence.label()
                                + " TO " + quote(role)));
    }

    /** An identity's sequence serves whoever may insert, and a serial's only those who may use it. */
    private Stream<Grant> forInserters(ObjectId sequence) {
        Column column = identities.get(sequence);
        return column == null || ignored
                ? Stream.empty()
                : inserters(current, column.table()).stream().map(role -> new Grant(role, "USAGE", false));
    }

    /** The roles that may insert into the table, into a partition of it, or through a view on it. */
    private Set<String> inserters(Schema schema, Name table) {
        List<ObjectId> relations = new ArrayList<>(List.of(ObjectId.of(Kind.TABLE, table)));
        current.descendants(table).forEach(child -> relations.add(child.id()));
        for (int i = 0; i < relations.size(); i++) {
            inputs.dependents(relations.get(i)).stream()
                    .filter(id -> id.kind() == Kind.VIEW && !relations.contains(id))
                    .forEach(relations::add);
        }
        Set<Name> names = relations.stream().map(ObjectId::qualifiedName).collect(toSet());
        return schema.grants().entrySet().stream()
                .filter(held -> names.contains(
                        held.getKey().kind() == Kind.COLUMN
                                ? held.getKey().parentName()
                                : held.getKey().qualifiedName()))
                .flatMap(held -> held.getValue().stream())
                .filter(grant -> grant.privilege().equals("INSERT"))
                .map(Grant::grantee)
                .collect(toCollection(TreeSet::new));
    }

    private List<Grant> changed(ObjectId id, List<Grant> held, List<Grant> revoked, Stream<Grant> added) {
        Stream<Grant> kept = held.stream()
                .filter(grant -> !revoked.contains(new Grant(grant.grantee(), grant.privilege(), false)))
                .map(grant -> revoked.contains(grant) ? new Grant(grant.grantee(), grant.privilege(), false) : grant);
        Set<Grant> all = Stream.concat(kept, added.filter(grant -> held.contains(grant) || exists(grant.grantee(), id)))
                .collect(toCollection(TreeSet::new));
        return all.stream()
                .filter(grant ->
                        grant.grantable() || !all.contains(new Grant(grant.grantee(), grant.privilege(), true)))
                .toList();
    }

    /** Whether the files revoke something on an object in scope that they omit, and that stays all the same. */
    boolean isClosedUndeclared(ObjectId id) {
        SchemaObject object = inputs.alignment().future().get(id);
        return object != null
                && declared.hint(id, Directive.Revoked.class)
                        .filter(Directive.Revoked::undeclared)
                        .isPresent()
                && new ScopeFilter(inputs.options().scope(), current).inScope(object);
    }

    private List<Grant> revoked(ObjectId id) {
        return ignored || (isManaged() && !isClosedUndeclared(id))
                ? List.of()
                : declared.hint(id, Directive.Revoked.class)
                        .map(Directive.Revoked::grants)
                        .orElse(List.of());
    }

    /** A statement that runs before the plan may create the role. */
    boolean exists(String role, ObjectId namedBy) {
        boolean exists = role.equals(Grant.PUBLIC)
                || inputs.facts().role(role) != ServerFacts.Role.MISSING
                || declared.executes().stream()
                        .anyMatch(execute -> execute.first()
                                && Pattern.compile("(?i)\\b" + Pattern.quote(role) + "\\b")
                                        .matcher(execute.sql())
                                        .find());
        if (!exists) {
            missing.putIfAbsent(role, namedBy);
        }
        return exists;
    }
}
