package dev.pista.engine.planner;

import dev.pista.engine.action.ObjectAction;
import dev.pista.engine.catalog.BuiltIns;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Schema;
import dev.pista.engine.sql.Designations;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;

/** Sets comments as declared, and gives a rebuilt object that nobody declares its own back. */
final class CommentMoves {
    private final Draft draft;
    private final Annotated annotated;
    private final Schema current;
    private final Schema declared;

    CommentMoves(Draft draft, Annotated annotated) {
        this.draft = draft;
        this.annotated = annotated;
        current = draft.current;
        declared = draft.declared.schema();
    }

    void write() {
        Set<ObjectId> ids = new LinkedHashSet<>(declared.comments().keySet());
        ids.addAll(current.comments().keySet());
        ids.stream().filter(annotated::stays).forEach(this::comment);
    }

    private void comment(ObjectId id) {
        String now = annotated.isFresh(id) ? null : current.comments().get(id);
        String wanted =
                (annotated.isDeclared(id) ? declared : current).comments().get(id);
        if (wanted != null && wanted.isEmpty()) {
            wanted = null;
        } else if (wanted == null && (id.equals(BuiltIns.PUBLIC_SCHEMA) || id.kind() == Kind.EXTENSION)) {
            wanted = annotated.isFresh(id) || draft.situation.snapshot().server() == null
                    ? now
                    : BuiltIns.comment(id, draft.situation.snapshot().server());
        }
        if (!Objects.equals(now, wanted)) {
            annotated.add(
                    new ObjectAction.Comment(id, Designations.of(id, draft.future), wanted),
                    (wanted == null ? "Remove" : "Set") + " the comment on " + draft.describe(id));
        }
    }
}
