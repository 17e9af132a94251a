package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;

/** What can have a comment, an owner or privileges: objects, and parts of them such as a key's index. */
final class Annotated {
    private static final ObjectId PUBLIC_SCHEMA = BuiltIns.PUBLIC_SCHEMA;

    private final PlanDraft draft;
    private final Schema current;
    private final Schema declared;

    Annotated(PlanDraft draft) {
        this.draft = draft;
        current = draft.current;
        declared = draft.declared.schema();
    }

    PendingStep add(Action action, String reason) {
        ObjectId id = action.subject();
        ObjectId backer = backer(id);
        SchemaObject object = draft.future.get(backer);
        Name holder = draft.holder(backer);
        Phase phase = object instanceof UserType || object instanceof DomainConstraint
                ? Phase.TYPE
                : object instanceof Sequence
                        ? Phase.SEQUENCE
                        : draft.future.view(holder) != null
                                ? Phase.VIEW_MEMBER
                                : object instanceof Table || object instanceof TableMember
                                        ? Phase.TABLE_ANNOTATION
                                        : object instanceof Namespace || object instanceof Extension
                                                ? Phase.EXTENSION
                                                : Phase.ROUTINE;
        PendingStep step = draft.add(action, phase, reason)
                .needs(Fact.ready(id))
                .needs(Fact.ready(backer))
                .inUnit(draft.unitOf(backer));
        if (phase != Phase.EXTENSION) {
            step.sortName = holder;
        }
        return step;
    }

    boolean stays(ObjectId id) {
        ObjectId backer = backer(id);
        return draft.future.has(backer)
                && !draft.changes.is(backer, Difference.Change.DROP)
                && (isDeclared(id) || isFresh(id));
    }

    boolean isDeclared(ObjectId id) {
        boolean annotated = (id.kind() == Kind.SCHEMA || id.kind() == Kind.EXTENSION)
                && (declared.comments().containsKey(id)
                        || declared.grants().containsKey(id)
                        || declared.owners().containsKey(id)
                        || draft.declared.hint(id, Directive.Revoked.class).isPresent());
        return declared.has(backer(id))
                || annotated
                || (id.equals(PUBLIC_SCHEMA)
                        && draft.options.scope().schemas().contains("public")
                        && draft.options.scope().manages(Scope.Managed.OTHER_KINDS));
    }

    /** Whether the plan makes it, so that it starts without whatever it had. */
    boolean isFresh(ObjectId id) {
        ObjectId backer = backer(id);
        boolean newIdentity = id.kind() == Kind.SEQUENCE
                && current.get(backer) instanceof Column column
                && !(column.value() instanceof ColumnValue.Identity);
        return draft.changes.creates(backer)
                || newIdentity
                || (backer.kind() == Kind.COLUMN && draft.isNew(backer.parentName()))
                || (id.kind() == Kind.COLUMN && draft.isNew(id.parentName()));
    }

    /** The object itself, or the one that it is a part of once the plan has run. */
    ObjectId backer(ObjectId id) {
        ObjectId backer = draft.future.backer(id).orElse(id);
        if (id.kind() != Kind.COLUMN || backer.equals(id)) {
            return backer;
        }
        boolean listed = backer.kind() == Kind.TYPE
                ? draft.future.hasObjectOrAttribute(id)
                : (declared.comments().containsKey(id) || declared.grants().containsKey(id) || keepsColumn(id));
        return listed ? backer : id;
    }

    /** Only a catalog lists a view's columns, so a changed view is taken to keep one that it still mentions. */
    private boolean keepsColumn(ObjectId id) {
        View view = requireNonNull(draft.future.view(id.parentName()));
        if (!draft.changes.isAsked(view.id())) {
            return true;
        }
        Mentions mentions = new Mentions(view.query());
        return view.columnNames().contains(id.name())
                || mentions.has(id.name())
                || (mentions.takesWholeRows()
                        && draft.references.of(view).wholeRows().stream()
                                .anyMatch(relation ->
                                        draft.future.has(ObjectId.member(Kind.COLUMN, relation, id.name()))));
    }
}
