package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.Unread;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names what the database has and the model cannot hold, and says where a plan would lose it. */
final class UnreadParts {
    private UnreadParts() {}

    static List<Diagnostic> warnings(PlanDraft draft) {
        List<Unread> all = draft.inputs.snapshot().unread();
        if (all.isEmpty()) {
            return List.of();
        }
        Annotated annotated = new Annotated(draft);
        IndexRebuilds rebuilds = new IndexRebuilds(draft);
        List<Diagnostic> warnings = new ArrayList<>();
        for (Unread unread : all) {
            ObjectId holder = unread.holder() == null
                    ? null
                    : draft.inputs.alignment().renames().apply(unread.holder());
            if (unread.isUnfinishedDetach() && draft.changes.get(requireNonNull(holder)) != null) {
                continue;
            }
            boolean lost = holder != null
                    && (annotated.isFresh(holder)
                            || (draft.current.get(holder) instanceof Index index
                                    && !rebuilds.of(index).isEmpty()));
            if (holder != null && lost) {
                warnings.add(Diagnostic.warning(
                        unread.what() + " is lost when " + draft.describe(holder)
                                + " is built again; set it again afterwards, for example under -- pista:execute",
                        draft.position(holder)));
            } else if (!unread.outsidePrivileges() || namesOutsidePrivileges(draft, holder)) {
                warnings.add(unread.warning());
            }
        }
        return warnings;
    }

    /** They are no news where privileges are not compared, or where the files themselves set those of the extension. */
    private static boolean namesOutsidePrivileges(PlanDraft draft, @Nullable ObjectId extension) {
        return draft.options.scope().manages(Scope.Managed.GRANTS)
                && (extension == null
                        || draft.declared
                                .hint(extension, Directive.MemberPrivileges.class)
                                .isEmpty());
    }
}
