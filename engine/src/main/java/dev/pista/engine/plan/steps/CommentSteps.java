package dev.pista.engine.plan.steps;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.diff.AnnotationEquivalence;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.ddl.Designations;
import org.jspecify.annotations.Nullable;

/** Sets comments as declared, and gives a rebuilt object that nobody declares its own back. */
final class CommentSteps {
    private final PlanDraft draft;
    private final Annotated annotated;
    private final AnnotationEquivalence annotations;

    CommentSteps(PlanDraft draft, Annotated annotated) {
        this.draft = draft;
        this.annotated = annotated;
        annotations = draft.inputs.annotations();
    }

    void write() {
        annotations.annotated(Aspect.COMMENT).filter(annotated::stays).forEach(this::write);
    }

    private void write(ObjectId id) {
        String written = (annotated.isDeclared(id) ? annotations.declared() : draft.current)
                .comments()
                .get(id);
        // Without a server, nobody knows which comment such an object has by itself.
        boolean unknown = written == null
                && annotations.server() == null
                && (id.equals(BuiltIns.PUBLIC_SCHEMA) || id.kind() == Kind.EXTENSION);
        if (annotated.isFresh(id)) {
            if (written != null && !written.isEmpty()) {
                set(id, written);
            }
        } else if (!unknown && annotations.differs(Aspect.COMMENT, id)) {
            set(id, annotations.comment(annotations.declared(), id));
        }
    }

    private void set(ObjectId id, @Nullable String text) {
        annotated.add(
                new ObjectAction.Comment(id, Designations.of(id, draft.future), text),
                (text == null ? "Remove" : "Set") + " the comment on " + draft.describe(id));
    }
}
