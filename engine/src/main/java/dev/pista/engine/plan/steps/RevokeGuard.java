package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Quoting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A {@code REVOKE} takes only what the owner gave, and succeeds while the role keeps what a grantee has passed on to it. */
final class RevokeGuard {
    private RevokeGuard() {}

    /** The check that stops such a statement; empty if no other role could have passed the privileges on. */
    static Optional<String> of(ObjectAction.Privileges change, PlanDraft draft) {
        ObjectId id = change.subject();
        ObjectId whole = id.kind() == Kind.COLUMN ? draft.current.relationId(id.parentName()) : id;
        if (!change.sql().startsWith("REVOKE") || draft.changes.creates(whole)) {
            return Optional.empty();
        }
        List<Grant> passable = Stream.of(id, whole)
                .flatMap(each -> draft.current.grantsOn(each).stream())
                .filter(Grant::grantable)
                .toList();
        String lost = draft.current.grantsOn(id).stream()
                .filter(held -> change.result().stream().noneMatch(held::isSamePrivilege))
                .filter(held -> passable.stream()
                        .anyMatch(other -> other.privilege().equals(held.privilege())
                                && !other.grantee().equals(held.grantee())))
                .map(held -> "("
                        + (held.grantee().equals(Grant.PUBLIC)
                                ? "0"
                                : literal(Quoting.quote(held.grantee())) + "::regrole")
                        + "::oid, " + literal(held.privilege()) + ")")
                .collect(joining(", "));
        return lost.isEmpty()
                ? Optional.empty()
                : ownerAndPrivileges(id)
                        .map(query -> "DO "
                                + Quoting.dollarQuoted("""

                DECLARE pista_grantor text := (SELECT grantor::regrole FROM (%s) AS object(owner, acl), aclexplode(acl)
                  WHERE grantor <> owner AND (grantee, privilege_type) IN (%s) LIMIT 1);
                BEGIN
                  IF pista_grantor IS NOT NULL THEN
                    RAISE EXCEPTION USING MESSAGE = %s || pista_grantor || ' has passed on',
                      HINT = 'Revoke it as that role, or revoke that role''s grant option with CASCADE.';
                  END IF;
                END
                """.formatted(
                                        query, lost, literal("cannot revoke a privilege on " + id + " that role ")))
                                + ";");
    }

    private static Optional<String> ownerAndPrivileges(ObjectId id) {
        String name = literal(id.label());
        return Optional.ofNullable(
                switch (id.kind()) {
                    case TABLE, VIEW, SEQUENCE ->
                        "SELECT relowner, relacl FROM pg_class WHERE oid = " + name + "::regclass";
                    case COLUMN ->
                        "SELECT relowner, attacl FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE attrelid = "
                                + literal(id.parentName().sql()) + "::regclass AND attname = " + literal(id.name());
                    case ROUTINE -> "SELECT proowner, proacl FROM pg_proc WHERE oid = " + name + "::regprocedure";
                    case TYPE -> "SELECT typowner, typacl FROM pg_type WHERE oid = " + name + "::regtype";
                    case SCHEMA -> "SELECT nspowner, nspacl FROM pg_namespace WHERE nspname = " + literal(id.name());
                    case SERVER ->
                        "SELECT srvowner, srvacl FROM pg_foreign_server WHERE srvname = " + literal(id.name());
                    case FOREIGN_DATA_WRAPPER ->
                        "SELECT fdwowner, fdwacl FROM pg_foreign_data_wrapper WHERE fdwname = " + literal(id.name());
                    default -> null;
                });
    }
}
