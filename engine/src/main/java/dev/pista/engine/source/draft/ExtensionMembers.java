package dev.pista.engine.source.draft;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.ObjectClass;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.SchemaObject;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Only a server knows what an extension brings, so the privileges that reach its members are noted on the extension. */
public final class ExtensionMembers {
    private final SchemaDraft draft;
    private final Set<ObjectId> reached = new LinkedHashSet<>();

    ExtensionMembers(SchemaDraft draft) {
        this.draft = draft;
    }

    /** Notes {@code ALL ... IN SCHEMA}, which reaches no extension that its own file creates further on. */
    public void changeAll(String schema, ObjectClass objects, PrivilegeChange change) {
        note(
                false,
                draft.renaming().followSchema(schema),
                objects,
                change,
                id -> !draft.isDeclaredInThisFile(id) || draft.isDeclaredEarlier(id));
    }

    /** Notes a change of the default privileges that later extensions are created under. */
    void changeDefaults(String schema, ObjectClass objects, PrivilegeChange change) {
        note(true, schema, objects, change, id -> !draft.isDeclaredEarlier(id));
    }

    /** Notes a statement about one undeclared object, which may be a member and so undo what reached them all. */
    public void changeOne(ObjectRef object, PrivilegeChange change) {
        if (reached.isEmpty() || object.find(draft) != null) {
            return;
        }
        List<String> roles = change.roles().stream().map(draft.outside()::role).toList();
        UnaryOperator<Directive> except = hint -> hint instanceof Directive.MemberPrivileges earlier
                        && earlier.grant() != change.grant()
                        && roles.contains(earlier.role())
                ? earlier.without(object.id().name())
                : hint;
        reached.forEach(id -> edit(id, hints -> hints.map(except)));
    }

    private void note(
            boolean byDefault,
            String schema,
            ObjectClass objects,
            PrivilegeChange change,
            Predicate<ObjectId> reaches) {
        List<Grant> named = change.privileges().stream()
                .filter(privilege -> privilege.columns().isEmpty())
                .flatMap(privilege -> change.named(privilege, objects.kind(), draft.outside()).stream())
                .toList();
        List<Directive> added = named.stream()
                .map(Grant::grantee)
                .distinct()
                .<Directive>map(role -> new Directive.MemberPrivileges(
                        byDefault,
                        schema,
                        objects,
                        change.grant(),
                        named.stream()
                                .filter(grant -> grant.grantee().equals(role))
                                .toList(),
                        List.of()))
                .toList();
        for (SchemaObject object : draft.objects()) {
            if (object instanceof Extension && reaches.test(object.id())) {
                reached.add(object.id());
                edit(object.id(), hints -> Stream.concat(hints, added.stream()));
            }
        }
    }

    private void edit(ObjectId extension, UnaryOperator<Stream<Directive>> change) {
        Origin origin = requireNonNull(draft.origin(extension));
        List<Directive> hints = change.apply(origin.hints().stream()).toList();
        draft.setOrigin(extension, new Origin(origin.position(), origin.searchPath(), origin.generatedName(), hints));
    }
}
