package dev.pista.engine.plan.steps;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL neither rewrites a table nor fills a new column of it while a column elsewhere stores its whole rows. */
final class StoredRows {
    private final PlanDraft draft;

    StoredRows(PlanDraft draft) {
        this.draft = draft;
    }

    void settle() {
        Set<Name> rewritten = new HashSet<>();
        for (PendingStep step : draft.steps()) {
            if (step.action instanceof TableClause clause && rewrites(clause)) {
                Stream<Name> below = clause instanceof ColumnClause
                        ? draft.current.descendants(clause.table()).stream().map(Table::name)
                        : Stream.empty();
                Stream.concat(Stream.of(clause.table()), below)
                        .filter(table -> clause instanceof ColumnClause.ChangeType || hasStorage(table))
                        .forEach(table -> {
                            rewritten.add(table);
                            step.provides(Fact.about(Fact.Type.REWRITTEN, table));
                            holders(table).forEach(holder -> clear(step, table, holder));
                        });
            }
        }
        for (PendingStep step : rewritten.isEmpty() ? List.<PendingStep>of() : draft.steps()) {
            for (Fact fact : step.provides) {
                if (fact.type() == Fact.Type.READY && draft.future.get(fact.id()) instanceof Column column) {
                    typesInside(column.type(), new HashSet<>()).stream()
                            .filter(rewritten::contains)
                            .forEach(table -> step.follows(Fact.about(Fact.Type.REWRITTEN, table)));
                }
            }
        }
    }

    private boolean hasStorage(Name name) {
        Table table = draft.current.table(name);
        return table != null && !table.isPartitioned() && table.foreign() == null;
    }

    private boolean rewrites(TableClause clause) {
        if (clause instanceof ColumnClause.AddColumn add) {
            Expression value = add.column().defaultValue();
            return isChecked(add.column().type())
                    || (value == null
                            ? !(add.column().value() instanceof ColumnValue.None)
                            : !value.syntax().root().uncast().is("null"));
        }
        return clause instanceof ColumnClause.ChangeType
                || (clause instanceof ColumnClause.SetExpression set
                        && set.generated().stored())
                || clause instanceof TableSetting.SetLogged
                || clause instanceof TableSetting.SetAccessMethod;
    }

    /** Whether it is a domain that gives a new column a value, or checks its nulls. */
    private boolean isChecked(TypeRef type) {
        return !type.array()
                && draft.future.type(type.name()) instanceof Domain domain
                && (domain.notNull()
                        || domain.defaultValue() != null
                        || draft.future.all(DomainConstraint.class).stream()
                                .anyMatch(check -> check.domain().equals(domain.name()))
                        || (!domain.base().name().equals(domain.name()) && isChecked(domain.base())));
    }

    /** The columns and materialized views that store values of a type, directly or inside another type. */
    private Stream<SchemaObject> holders(Name type) {
        return draft.inputs.dependencies().dependents(draft.current.relationId(type)).stream()
                .flatMap(id -> {
                    SchemaObject user = draft.current.get(
                            id.kind() == Kind.COLUMN && !draft.current.has(id)
                                    ? draft.current.relationId(id.parentName())
                                    : id);
                    if (user == null
                            || parts(user).noneMatch(part -> part.name().equals(type))) {
                        return Stream.empty();
                    }
                    return user instanceof Column || (user instanceof View view && view.materialized())
                            ? Stream.of(user)
                            : holders(user.id().qualifiedName());
                });
    }

    private Set<Name> typesInside(TypeRef type, Set<Name> found) {
        if (!type.name().schema().isEmpty() && found.add(type.name())) {
            parts(draft.future.type(type.name())).forEach(part -> typesInside(part, found));
        }
        return found;
    }

    private static Stream<TypeRef> parts(@Nullable SchemaObject object) {
        if (object instanceof Column column) {
            return Stream.of(column.type());
        } else if (object instanceof View view) {
            return view.columns().stream().map(Attribute::type);
        } else if (object instanceof CompositeType composite) {
            return composite.attributes().stream().map(Attribute::type);
        } else if (object instanceof RangeType range) {
            return Stream.of(range.subtype());
        }
        return object instanceof Domain domain ? Stream.of(domain.base()) : Stream.empty();
    }

    private void clear(PendingStep step, Name table, SchemaObject holder) {
        ObjectId id = holder.id();
        if (holder instanceof Column column && !goes(column)) {
            draft.refuse(
                    step.action.subject(),
                    "cannot " + what(step.action) + " while " + id.label() + " stores rows of " + table
                            + ": give that column a composite type of its own first"
                            + (step.action instanceof ColumnClause.AddColumn add
                                            && add.column().defaultValue() != null
                                    ? ", or add the new column without a default and set that in the next apply"
                                    : ""));
            return;
        }
        step.needs(Fact.released(id));
        if (holder instanceof View) {
            step.provides(new Fact(Fact.Type.DISTURBED, step.action.subject()));
            boolean known = draft.changes.causes(id).contains(step.action.subject());
            draft.changes.force(id, Difference.Change.RECREATE);
            if (!known && draft.changes.rebuilds(id)) {
                draft.changes.addCause(id, step.action.subject());
                draft.outdate();
            }
        }
    }

    private boolean goes(Column holder) {
        return draft.changes.drops(holder.id())
                || draft.changes.drops(ObjectId.of(Kind.TABLE, holder.table()))
                || !(draft.future.get(holder.id()) instanceof Column kept
                        && kept.type().name().equals(holder.type().name()));
    }

    private String what(Action action) {
        ObjectId subject = action.subject();
        if (subject.kind() == Kind.COLUMN && !draft.current.has(subject)) {
            return "add and fill column " + subject.label();
        }
        return action instanceof ColumnClause.ChangeType
                ? "change the type of " + subject.label()
                : "rewrite " + draft.describe(subject);
    }
}
