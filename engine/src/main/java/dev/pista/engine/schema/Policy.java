package dev.pista.engine.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row security policy.
 *
 * @param command {@code ALL}, {@code SELECT}, {@code INSERT}, {@code UPDATE} or {@code DELETE}
 * @param roles sorted; {@link Grant#PUBLIC} alone when none is named
 */
public record Policy(
        Name table,
        String name,
        boolean permissive,
        String command,
        List<String> roles,
        @Nullable Expression using,
        @Nullable Expression withCheck)
        implements TableMember {
    public Policy {
        roles = List.copyOf(roles);
    }

    @Override
    public ObjectId id() {
        return ObjectId.member(Kind.POLICY, table, name);
    }
}
