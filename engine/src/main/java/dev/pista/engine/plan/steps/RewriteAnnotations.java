package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Gives a table's copy the owners, privileges and comments that the plan's other steps expect it to have: those of the
 * old table, or for what counts as new, those that it would have been created with.
 */
final class RewriteAnnotations {
    private final PlanDraft draft;
    private final RewrittenTable table;
    private final Annotated annotated;
    private final Set<ObjectId> kept;

    /** The members are the indexes, keys and checks of the new table. */
    RewriteAnnotations(PlanDraft draft, RewrittenTable table, List<TableMember> members) {
        kept = members.stream().map(TableMember::id).collect(toSet());
        this.draft = draft;
        this.table = table;
        annotated = new Annotated(draft);
    }

    /** The statements, after those that add the checks which are not valid. */
    List<String> restoring(List<TableMember> unvalidated) {
        List<String> statements =
                new ArrayList<>(unvalidated.stream().map(Ddl::create).toList());
        String user = requireNonNull(draft.inputs.user());
        String copyOwner = draft.current.owners().get(table.oldRoot().id());
        for (Table wanted : table.after()) {
            String owner = annotated.isFresh(wanted.id())
                    ? user
                    : draft.current.owners().get(wanted.id());
            if (owner != null && !owner.equals(copyOwner)) {
                statements.add(PrivilegeDdl.owner(Designations.of(wanted), owner));
            }
        }
        for (ObjectId id : parts()) {
            boolean fresh = annotated.isFresh(id)
                    || (id.kind() == Kind.SEQUENCE && draft.current.backer(id).isEmpty());
            if (id.kind() == Kind.TABLE || id.kind() == Kind.SEQUENCE || (id.kind() == Kind.COLUMN && !fresh)) {
                List<Grant> held =
                        fresh ? DefaultPrivileges.grantsOnNew(id, user, draft.current) : draft.current.grantsOn(id);
                statements.addAll(PrivilegeDdl.changes(id, draft.future, List.of(), held));
            }
            String comment = fresh ? null : draft.current.comments().get(id);
            if (comment != null) {
                statements.add(Ddl.comment(Designations.of(id, draft.future), comment));
            }
        }
        return statements;
    }

    /** A column that becomes an identity gets its sequence from a later step. */
    private List<ObjectId> parts() {
        return RewrittenTable.parts(table.after(), draft.future).stream()
                .filter(id -> id.kind() != Kind.DEFAULT && isKept(annotated.backer(id)))
                .filter(id -> id.kind() != Kind.SEQUENCE
                        || !(draft.current.get(annotated.backer(id)) instanceof Column old)
                        || old.value() instanceof ColumnValue.Identity)
                .toList();
    }

    private boolean isKept(ObjectId id) {
        return !(draft.future.get(id) instanceof TableMember member) || member instanceof Column || kept.contains(id);
    }
}
