package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Grants, revokes and owners. */
public final class PrivilegeDdl {
    private PrivilegeDdl() {}

    public static String owner(String designation, String role) {
        return "ALTER " + designation + " OWNER TO " + quote(role) + ";";
    }

    /** The revokes and then the grants that lead from some privileges on an object to others. */
    public static List<String> changes(ObjectId id, Schema schema, Collection<Grant> before, Collection<Grant> after) {
        String column = id.kind() == Kind.COLUMN ? " (" + quote(id.name()) + ")" : "";
        return changes("", column, target(id, schema), before, after);
    }

    public static List<String> defaults(DefaultPrivileges before, DefaultPrivileges after) {
        String prefix = "ALTER DEFAULT PRIVILEGES FOR ROLE " + quote(after.role())
                + (after.schema().isEmpty() ? " " : " IN SCHEMA " + quote(after.schema()) + " ");
        return changes(prefix, "", after.id().name(), before.grants(), after.grants());
    }

    /** What holds for the same role, schema and objects when nothing is set. */
    public static DefaultPrivileges builtIn(DefaultPrivileges like) {
        return new DefaultPrivileges(
                like.role(),
                like.schema(),
                like.objects(),
                like.schema().isEmpty() ? Grant.builtIn(like.objects()) : List.of());
    }

    private static List<String> changes(
            String prefix, String column, String target, Collection<Grant> before, Collection<Grant> after) {
        // One statement for each frame, which is all of it but the list of privileges.
        record Frame(String start, String end) {}
        Map<Frame, StringJoiner> statements = new LinkedHashMap<>();
        for (Grant held : before) {
            if (!after.contains(held) && !after.contains(withOption(held, true))) {
                String verb = after.contains(withOption(held, false)) ? "REVOKE GRANT OPTION FOR " : "REVOKE ";
                statements
                        .computeIfAbsent(
                                new Frame(verb, " FROM " + Clauses.role(held.grantee())),
                                frame -> new StringJoiner(", "))
                        .add(held.privilege() + column);
            }
        }
        for (Grant wanted : after) {
            if (!before.contains(wanted) && !before.contains(withOption(wanted, true))) {
                String end = " TO " + Clauses.role(wanted.grantee()) + (wanted.grantable() ? " WITH GRANT OPTION" : "");
                statements
                        .computeIfAbsent(new Frame("GRANT ", end), frame -> new StringJoiner(", "))
                        .add(wanted.privilege() + column);
            }
        }
        return statements.entrySet().stream()
                .map(statement -> prefix + statement.getKey().start() + statement.getValue() + " ON " + target
                        + statement.getKey().end() + ";")
                .toList();
    }

    private static Grant withOption(Grant grant, boolean grantable) {
        return new Grant(grant.grantee(), grant.privilege(), grantable);
    }

    private static String target(ObjectId id, Schema schema) {
        return switch (id.kind()) {
            case TABLE, VIEW -> "TABLE " + id.label();
            case COLUMN -> "TABLE " + id.parentName();
            case SERVER -> "FOREIGN SERVER " + id.label();
            case ROUTINE ->
                (schema.get(id) instanceof Routine routine ? Designations.keyword(routine) : "FUNCTION") + " "
                        + id.label();
            default -> Designations.of(id, schema);
        };
    }
}
