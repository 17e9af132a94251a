package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Warns of a {@code REVOKE} from an object's owner that no later {@code GRANT} undoes, since the model cannot hold it. */
final class OwnerRevokes {
    private record Revoked(ObjectId object, String role, String privilege) {}

    private final SchemaDraft draft;
    private final Map<Revoked, Position> standing = new LinkedHashMap<>();

    OwnerRevokes(SchemaDraft draft) {
        this.draft = draft;
    }

    /** Who the owner is may be said only further on, so this notes every role. */
    void note(ObjectId id, PrivilegeChange change, PrivilegeChange.Privilege privilege, Kind kind) {
        if (change.grant() ? standing.isEmpty() : change.option()) {
            return;
        }
        for (Grant named : change.named(privilege, kind, draft.outside())) {
            Revoked revoked = new Revoked(id, named.grantee(), named.privilege());
            if (change.grant()) {
                standing.remove(revoked);
            } else if (!named.grantee().equals(Grant.PUBLIC)) {
                standing.put(revoked, draft.position());
            }
        }
    }

    List<Diagnostic> warnings(Function<ObjectId, String> ownerOf) {
        return standing.entrySet().stream()
                .filter(entry -> entry.getKey()
                        .role()
                        .equals(ownerOf.apply(entry.getKey().object())))
                .map(entry -> Diagnostic.warning(
                        "ignored REVOKE from the owner of " + entry.getKey().object()
                                + ": an owner's own privileges are not managed",
                        entry.getValue()))
                .distinct()
                .toList();
    }
}
