package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A {@code GRANT} or {@code REVOKE}, without its objects.
 *
 * @param option {@code WITH GRANT OPTION}, or {@code GRANT OPTION FOR}
 * @param roles an empty name stands for {@code CURRENT_USER}
 */
public record PrivilegeChange(boolean grant, boolean option, List<Privilege> privileges, List<String> roles) {
    /** A privilege in upper case, or {@code ALL}, on the object or on some of its columns. */
    public record Privilege(String name, List<String> columns) {}

    /** Changes what is held on one object of this kind. */
    void applyTo(Set<Grant> held, Privilege privilege, Kind kind, Outside outside) {
        named(privilege, kind, outside).forEach(named -> named.change(held, grant));
    }

    /** Each privilege that this stands for on an object of the kind, for each role. */
    List<Grant> named(Privilege privilege, Kind kind, Outside outside) {
        List<String> all = Grant.all(kind, outside.majorVersion());
        List<Grant> named = new ArrayList<>();
        for (String name : privilege.name().equals("ALL") ? all : List.of(privilege.name())) {
            if (all.contains(name)) {
                roles.forEach(role -> named.add(new Grant(outside.role(role), name, option)));
            } else if (kind != Kind.COLUMN && kind != Kind.SEQUENCE && !name.equals("MAINTAIN")) {
                throw new Mistake("privilege " + name + " does not apply to a " + kind.label());
            }
        }
        return named;
    }
}
