package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Directive.MemberPrivileges;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectClass;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.ddl.ExtensionMemberDdl;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gives the members of an extension what {@code ALL ... IN SCHEMA} and default privileges give them in the files. */
final class ExtensionPrivileges {
    private static final List<Kind> WITH_DEFAULTS =
            List.of(Kind.TABLE, Kind.SEQUENCE, Kind.ROUTINE, Kind.TYPE, Kind.SCHEMA);

    private final PlanDraft draft;
    private final Extension extension;
    private final ObjectId id;
    private final List<MemberPrivileges> written;

    private ExtensionPrivileges(PlanDraft draft, Extension extension) {
        this.draft = draft;
        this.extension = extension;
        id = extension.id();
        List<MemberPrivileges> all = draft.declared.hints(id).stream()
                .filter(MemberPrivileges.class::isInstance)
                .map(MemberPrivileges.class::cast)
                .filter(change -> isInScope(change.schema()) && mayReach(change.schema()))
                .toList();
        written = all.stream()
                .filter(change -> draft.access.isManaged() || isNeededUnmanaged(change, all))
                .filter(change -> draft.access.exists(change.role(), id))
                .toList();
    }

    static void write(PlanDraft draft) {
        if (!draft.options.has(PlanOptions.Switch.IGNORE_PRIVILEGES)) {
            draft.declared
                    .schema()
                    .all(Extension.class)
                    .forEach(extension -> new ExtensionPrivileges(draft, extension).write());
        }
    }

    /** As for any other object, a {@code REVOKE} counts, and brings the grants on the same objects with it. */
    private static boolean isNeededUnmanaged(MemberPrivileges change, List<MemberPrivileges> all) {
        return all.stream()
                .anyMatch(other -> !other.grant()
                        && other.objects().kind() == change.objects().kind()
                        && (other.schema().isEmpty()
                                || change.schema().isEmpty()
                                || other.schema().equals(change.schema())));
    }

    private boolean isInScope(String schema) {
        return schema.isEmpty() || draft.options.scope().schemas().contains(schema);
    }

    private boolean mayReach(String schema) {
        return schema.isEmpty() || extension.schema() == null || schema.equals(extension.schema());
    }

    private void write() {
        boolean created = draft.changes.creates(id);
        if (!created && written.isEmpty()) {
            return;
        }
        List<PendingStep> installs = draft.steps().stream()
                .filter(step -> step.action.subject().equals(id)
                        && (step.action instanceof ObjectAction.Create || step.action instanceof ObjectAction.Alter))
                .toList();
        List<MemberPrivileges> changes = new ArrayList<>();
        if (created) {
            installs.forEach(this::createUnderDeclaredDefaults);
        } else {
            changes.addAll(effectsOfDefaults());
        }
        written.stream()
                .filter(change -> !change.byDefault())
                // The statement that gives a new member its privilege back is not planned, and it must not stay open.
                .map(change -> created && !change.grant() ? change.withoutExceptions() : change)
                .forEach(changes::add);
        if (!changes.isEmpty() && (!installs.isEmpty() || changesAMember(changes))) {
            PendingStep step = draft.add(
                            new ObjectAction.Privileges(id, ExtensionMemberDdl.change(names(), changes), List.of()),
                            Phase.EXTENSION,
                            "Change the privileges on the members of " + PlanDraft.describe(extension))
                    .provides(Fact.usable(id));
            installs.forEach(install -> step.after(install).alongWith(install));
        }
    }

    /** The extension, and those that only its {@code CASCADE} brings. */
    private List<String> names() {
        List<String> names = new ArrayList<>(List.of(extension.name()));
        for (int i = 0; extension.cascade() && i < names.size(); i++) {
            draft.inputs.facts().requiredExtensions(names.get(i)).stream()
                    .filter(name -> !names.contains(name)
                            && !draft.declared.schema().has(ObjectId.global(Kind.EXTENSION, name)))
                    .forEach(names::add);
        }
        return names;
    }

    /** Its script may itself revoke what the default privileges give, so they must be in force while that runs. */
    private void createUnderDeclaredDefaults(PendingStep create) {
        String user = draft.inputs.user();
        if (user == null) {
            return;
        }
        String home = draft.schemaOf(extension);
        for (String schema : isInScope(home) ? List.of("", home) : List.of("")) {
            for (Kind kind : WITH_DEFAULTS) {
                DefaultPrivileges builtIn = PrivilegeDdl.builtIn(new DefaultPrivileges(user, schema, kind, List.of()));
                DefaultPrivileges held =
                        draft.current.get(builtIn.id()) instanceof DefaultPrivileges set ? set : builtIn;
                DefaultPrivileges wanted = new DefaultPrivileges(
                        user,
                        schema,
                        kind,
                        defaults(schema, kind, (draft.access.isManaged() ? builtIn : held).grants()));
                for (String sql : PrivilegeDdl.defaults(held, wanted)) {
                    create.after(switchDefaults(held, wanted, sql, "Set the default privileges for ", create));
                }
                for (String sql : PrivilegeDdl.defaults(wanted, held)) {
                    switchDefaults(wanted, held, sql, "Restore the default privileges after ", create)
                            .after(create)
                            .provides(Fact.ready(id));
                }
            }
        }
    }

    private PendingStep switchDefaults(
            DefaultPrivileges from, DefaultPrivileges to, String sql, String reason, PendingStep create) {
        return draft.add(new ObjectAction.Alter(from, to, sql), Phase.EXTENSION, reason + PlanDraft.describe(extension))
                .uses(draft.references.of(to))
                .alongWith(create);
    }

    /** The default privileges of one schema, or of all, where the files create the extension. */
    private List<Grant> defaults(String schema, Kind kind, List<Grant> first) {
        Set<Grant> held = new TreeSet<>(first);
        written.stream()
                .filter(change -> change.byDefault()
                        && change.schema().equals(schema)
                        && change.objects().kind() == kind)
                .forEach(change -> change.applyTo(held));
        held.removeIf(grant -> grant.grantee().equals(draft.inputs.user()));
        return List.copyOf(held);
    }

    /**
     * What the default privileges would have done to members that are there already. Nothing is given to
     * {@code PUBLIC}, which is whom scripts revoke from, and a schema's defaults never take away the global ones.
     */
    private List<MemberPrivileges> effectsOfDefaults() {
        return written.stream()
                .filter(change -> change.byDefault() && change.objects() != ObjectClass.SCHEMAS)
                .filter(change -> !(change.grant() && change.role().equals(Grant.PUBLIC)))
                .map(this::lasting)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The part of a change that no other default privilege overrules; null if there is none. */
    private @Nullable MemberPrivileges lasting(MemberPrivileges change) {
        Kind kind = change.objects().kind();
        List<Grant> given = new ArrayList<>(defaults("", kind, Grant.builtIn(kind)));
        if (!change.schema().isEmpty()) {
            given.addAll(defaults(change.schema(), kind, List.of()));
        }
        List<Grant> grants = change.grants().stream()
                .filter(grant -> change.grant()
                        == given.stream()
                                .anyMatch(held ->
                                        held.isSamePrivilege(grant) && (held.grantable() || !grant.grantable())))
                .toList();
        return grants.isEmpty() ? null : change.withGrants(grants);
    }

    private boolean changesAMember(List<MemberPrivileges> changes) {
        boolean changed = false;
        for (ObjectClass objects : List.of(
                ObjectClass.TABLES,
                ObjectClass.SEQUENCES,
                ObjectClass.FUNCTIONS,
                ObjectClass.PROCEDURES,
                ObjectClass.TYPES)) {
            List<MemberPrivileges> reaching = changes.stream()
                    .filter(change -> change.objects() == objects || change.objects() == ObjectClass.of(objects.kind()))
                    .toList();
            if (!reaching.isEmpty()) {
                for (ServerFacts.Member member : draft.inputs.facts().members(names(), objects)) {
                    changed |= isChanged(member, reaching);
                }
            }
        }
        return changed;
    }

    private boolean isChanged(ServerFacts.Member member, List<MemberPrivileges> changes) {
        boolean ours = draft.inputs.facts().role(member.owner()) == ServerFacts.Role.OURS;
        Set<Grant> held = new TreeSet<>(member.grants());
        changes.stream()
                .filter(change -> (ours || !change.byDefault())
                        && (change.schema().isEmpty()
                                || change.schema().equals(member.name().schema()))
                        && !change.role().equals(member.owner())
                        && !change.except().contains(member.name().name()))
                .forEach(change -> change.applyTo(held));
        boolean differs = !held.equals(new TreeSet<>(member.grants()));
        if (differs && !ours) {
            draft.warn(
                    id,
                    "the privileges on the members of " + PlanDraft.describe(extension)
                            + " are left as they are, since only role " + quote(member.owner()) + " can change them");
        }
        return differs && ours;
    }
}
