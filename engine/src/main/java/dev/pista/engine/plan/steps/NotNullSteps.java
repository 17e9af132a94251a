package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.diff.Difference;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ConstraintClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.GeneratedNames;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.TypeRef;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sets and drops {@code NOT NULL}, directly or through a check that is validated while writes go on. */
final class NotNullSteps {
    private final PlanDraft draft;

    NotNullSteps(PlanDraft draft) {
        this.draft = draft;
    }

    /** Whether the constraint is the check of a run that was cut short, which this class finishes. */
    static boolean isLeftoverCheck(Constraint constraint, PlanDraft draft) {
        return new NotNullSteps(draft).columnProvedBy(constraint).isPresent();
    }

    void tighten(Column before, Column after, ColumnChain chain) {
        if (before.notNull() && after.notNull()) {
            rename(before, after, chain);
        } else if (after.notNull() && !validates(after, chain)) {
            Constraint check = check(after);
            Constraint leftover = draft.current.get(check.id()) instanceof Constraint existing
                            && columnProvedBy(existing).isPresent()
                    ? existing
                    : null;
            PendingStep set = leftover != null
                            || (isViaCheck(after) && !draft.current.has(check.id()) && !draft.future.has(check.id()))
                    ? throughCheck(after, check, leftover, chain)
                    : set(after, chain);
            chain.reached().forEach(id -> set.provides(new Fact(Fact.Type.NOT_NULL, id)));
        }
    }

    /** Validates the constraint that the column has already, if it has one, and gives it its declared name. */
    private boolean validates(Column column, ColumnChain chain) {
        if (draft.inputs.majorVersion() < 18 || draft.changes.creates(column.id())) {
            return false;
        }
        ObjectId inDatabase = draft.inputs.alignment().renames().inverse().apply(column.id());
        String name = draft.inputs.facts().unvalidatedNotNull(inDatabase).orElse(null);
        if (name != null) {
            PendingStep validate = chain.add(
                            new ColumnClause.ValidateNotNull(column, name),
                            Phase.ALTER_COLUMN,
                            "Look for nulls in " + column.id().label() + " while writes go on")
                    .standingAlone();
            chain.reached().forEach(id -> validate.provides(new Fact(Fact.Type.NOT_NULL, id)));
            String chosen = name.matches(".*_not_null\\d*") && column.notNullName() == null ? null : name;
            rename(
                    new Column(
                            column.table(),
                            column.name(),
                            column.type(),
                            column.collation(),
                            true,
                            chosen,
                            column.value(),
                            column.tuning(),
                            column.local()),
                    column,
                    chain);
        }
        return name != null;
    }

    void loosen(Column before, Column after, ColumnChain chain) {
        if (before.notNull() && !after.notNull()) {
            PendingStep step = chain.add(
                    new ColumnClause.DropNotNull(after),
                    Phase.DROP_NOT_NULL,
                    "Drop NOT NULL from " + after.id().label());
            ConstraintSteps.primaryKey(draft.current, after.table())
                    .filter(key -> ((Constraint.Key) key.body()).columns().contains(after.name()))
                    .ifPresent(key -> step.needs(Fact.released(key.id())));
            chain.reached().forEach(id -> awaitIdentifyingIndexes(step, id));
        }
    }

    /** The column of a primary key, or of the index that is the replica identity, cannot allow nulls. */
    private void awaitIdentifyingIndexes(PendingStep step, ObjectId column) {
        Table table = draft.current.table(column.parentName());
        for (TableMember member : draft.current.members(column.parentName())) {
            Index index = Indexes.of(member);
            if (table == null
                    || index == null
                    || index.shape().keys().stream()
                            .noneMatch(key -> key.expression().asColumn().equals(Optional.of(column.name())))) {
                continue;
            }
            if (index.name().name().equals(table.replicaIdentity().index())) {
                step.follows(Fact.about(Fact.Type.IDENTIFIED, table.name())).follows(Fact.released(member.id()));
            } else if (member instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.Key key
                    && key.primary()) {
                step.follows(Fact.released(member.id()));
            }
        }
    }

    /** Drops the checks that have done their work, where a run stopped just before that. */
    void dropLeftoverChecks() {
        for (Difference change : draft.changes.all()) {
            if (change.before() instanceof Constraint check
                    && columnProvedBy(check).isPresent()
                    && draft.claim(check.id())) {
                draft.add(
                                new ConstraintClause.DropConstraint(check),
                                Phase.DROP_CONSTRAINT,
                                "Drop the check that an earlier run left behind")
                        .removes(check.id());
            }
        }
    }

    private PendingStep set(Column column, ColumnChain chain) {
        String name = draft.inputs.majorVersion() >= 18 && column.local() ? column.notNullName() : null;
        PendingStep step = chain.add(
                name == null ? new ColumnClause.SetNotNull(column) : new ColumnClause.AddNamedNotNull(column, name),
                Phase.ALTER_COLUMN,
                "Set " + column.id().label() + " to NOT NULL");
        draft.offer(step, column.id(), "not-null-via-check");
        return step;
    }

    private PendingStep throughCheck(
            Column column, Constraint check, @Nullable Constraint leftover, ColumnChain chain) {
        TransactionObstacle obstacle = TransactionObstacle.NOT_NULL_VIA_CHECK;
        draft.claim(check.id());
        if (leftover == null) {
            chain.add(
                            new ConstraintClause.AddConstraint(check.withValid(false), false),
                            Phase.ALTER_COLUMN,
                            "Keep new nulls out of " + column.id().label())
                    .outsideTransactions(obstacle);
        }
        if (leftover == null || !leftover.valid()) {
            chain.add(
                            new ConstraintClause.ValidateConstraint(check),
                            Phase.ALTER_COLUMN,
                            "Look for nulls in " + column.id().label() + " while writes go on")
                    .outsideTransactions(obstacle);
        }
        PendingStep set = chain.add(
                        new ColumnClause.SetNotNull(column),
                        Phase.ALTER_COLUMN,
                        "Set " + column.id().label() + " to NOT NULL" + ", which the check has proved")
                .standingAlone();
        chain.add(new ConstraintClause.DropConstraint(check), Phase.ALTER_COLUMN, "Drop the temporary check")
                .provides(Fact.released(check.id()));
        rename(column.withNotNull(false).withNotNull(true), column, chain);
        return set;
    }

    /** Only PostgreSQL 18 has such names. One that it generated is not known here, so it goes with its constraint. */
    private void rename(Column before, Column after, ColumnChain chain) {
        if (draft.equivalence.columns().sameNotNullName(before, after)) {
            return;
        }
        String generated = GeneratedNames.of(after.table().name(), after.name(), "not_null");
        ObjectId from =
                ObjectId.member(Kind.CONSTRAINT, after.table(), requireNonNullElse(before.notNullName(), generated));
        chain.add(
                new ObjectAction.Rename(
                        from,
                        from.withName(requireNonNullElse(after.notNullName(), generated)),
                        "TABLE " + after.table()),
                Phase.ALTER_COLUMN,
                "Rename the NOT NULL constraint of " + after.id().label());
    }

    private boolean isViaCheck(Column column) {
        boolean keyIsOnline = ConstraintSteps.primaryKey(draft.future, column.table())
                .filter(key -> draft.isOnline(key.id())
                        && ((Constraint.Key) key.body()).columns().contains(column.name()))
                .isPresent();
        return !draft.isNew(column.table())
                && draft.current.has(column.id())
                && (draft.options.has(PlanOptions.Switch.NOT_NULL_VIA_CHECK)
                        || draft.hints(column.id(), Directive.Flag.NOT_NULL_VIA_CHECK)
                        || draft.isOnline(column.id())
                        || keyIsOnline);
    }

    private Optional<Column> columnProvedBy(Constraint constraint) {
        Table table = draft.future.table(constraint.table());
        if (table == null
                || !(constraint.body() instanceof Constraint.Check)
                || !draft.changes.is(constraint.id(), Difference.Change.DROP)) {
            return Optional.empty();
        }
        return table.columns().stream()
                .filter(column -> column.notNull()
                        && check(column).name().equals(constraint.name())
                        && isViaCheck(column)
                        && draft.equivalence.sameShape(constraint, check(column)))
                .findFirst();
    }

    /** On a composite value {@code IS NOT NULL} would test each field. */
    private Constraint check(Column column) {
        TypeStructure types = new Casts(draft).after;
        TypeRef base = types.base(column.type());
        boolean composite = !base.array() && !base.name().schema().isEmpty() && types.attributes(base.name()) != null;
        String test = composite ? " IS DISTINCT FROM NULL" : " IS NOT NULL";
        return new Constraint(
                column.table(),
                GeneratedNames.of(column.table().name(), column.name(), "not_null_check"),
                new Constraint.Check(new Expression(quote(column.name()) + test), false),
                Deferral.NOT_DEFERRABLE,
                true,
                true);
    }
}
