package dev.pista.engine.planner;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.action.ColumnClause;
import dev.pista.engine.action.ConstraintClause;
import dev.pista.engine.action.ObjectAction;
import dev.pista.engine.diff.Difference;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Deferral;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.GeneratedNames;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Index;
import dev.pista.engine.model.Indexes;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.TransactionObstacle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sets and drops {@code NOT NULL}, directly or through a check that is validated while writes go on. */
final class NotNullMoves {
    private final Draft draft;

    NotNullMoves(Draft draft) {
        this.draft = draft;
    }

    /** Whether the constraint is the check of a run that was cut short, which this class finishes. */
    static boolean isLeftoverCheck(Constraint constraint, Draft draft) {
        return new NotNullMoves(draft).columnProvedBy(constraint).isPresent();
    }

    void tighten(Column before, Column after, ColumnSteps steps) {
        if (before.notNull() && after.notNull()) {
            rename(before, after, steps);
        } else if (after.notNull() && !validates(after, steps)) {
            Constraint check = check(after);
            Constraint leftover = draft.current.get(check.id()) instanceof Constraint existing
                            && columnProvedBy(existing).isPresent()
                    ? existing
                    : null;
            Move set = leftover != null
                            || (isViaCheck(after) && !draft.current.has(check.id()) && !draft.future.has(check.id()))
                    ? throughCheck(after, check, leftover, steps)
                    : set(after, steps);
            steps.reached().forEach(id -> set.provides(new Fact(Fact.Type.NOT_NULL, id)));
        }
    }

    /** Validates the constraint that the column has already, if it has one, and gives it its declared name. */
    private boolean validates(Column column, ColumnSteps steps) {
        if (draft.situation.majorVersion() < 18 || draft.changes.creates(column.id())) {
            return false;
        }
        ObjectId inDatabase = draft.situation.alignment().renames().inverse().apply(column.id());
        String name = draft.situation.facts().unvalidatedNotNull(inDatabase).orElse(null);
        if (name != null) {
            Move validate = steps.add(
                            new ColumnClause.ValidateNotNull(column, name),
                            Phase.ALTER_COLUMN,
                            "Look for nulls in " + column.id().label() + " while writes go on")
                    .standingAlone();
            steps.reached().forEach(id -> validate.provides(new Fact(Fact.Type.NOT_NULL, id)));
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
                    steps);
        }
        return name != null;
    }

    void loosen(Column before, Column after, ColumnSteps steps) {
        if (before.notNull() && !after.notNull()) {
            Move move = steps.add(
                    new ColumnClause.DropNotNull(after),
                    Phase.DROP_NOT_NULL,
                    "Allow nulls in " + after.id().label());
            ConstraintMoves.primaryKey(draft.current, after.table())
                    .filter(key -> ((Constraint.Key) key.body()).columns().contains(after.name()))
                    .ifPresent(key -> move.needs(Fact.released(key.id())));
            steps.reached().forEach(id -> awaitIdentifyingIndexes(move, id));
        }
    }

    /** The column of a primary key, or of the index that is the replica identity, cannot allow nulls. */
    private void awaitIdentifyingIndexes(Move move, ObjectId column) {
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
                move.follows(Fact.about(Fact.Type.IDENTIFIED, table.name())).follows(Fact.released(member.id()));
            } else if (member instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.Key key
                    && key.primary()) {
                move.follows(Fact.released(member.id()));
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

    private Move set(Column column, ColumnSteps steps) {
        String name = draft.situation.majorVersion() >= 18 && column.local() ? column.notNullName() : null;
        Move move = steps.add(
                name == null ? new ColumnClause.SetNotNull(column) : new ColumnClause.AddNamedNotNull(column, name),
                Phase.ALTER_COLUMN,
                "Forbid nulls in " + column.id().label());
        draft.offer(move, column.id(), "not-null-via-check");
        return move;
    }

    private Move throughCheck(Column column, Constraint check, @Nullable Constraint leftover, ColumnSteps steps) {
        TransactionObstacle obstacle = TransactionObstacle.NOT_NULL_VIA_CHECK;
        draft.claim(check.id());
        if (leftover == null) {
            steps.add(
                            new ConstraintClause.AddConstraint(check.withValid(false), false),
                            Phase.ALTER_COLUMN,
                            "Keep new nulls out of " + column.id().label())
                    .outsideTransactions(obstacle);
        }
        if (leftover == null || !leftover.valid()) {
            steps.add(
                            new ConstraintClause.ValidateConstraint(check),
                            Phase.ALTER_COLUMN,
                            "Look for nulls in " + column.id().label() + " while writes go on")
                    .outsideTransactions(obstacle);
        }
        Move set = steps.add(
                        new ColumnClause.SetNotNull(column),
                        Phase.ALTER_COLUMN,
                        "Forbid nulls in " + column.id().label() + ", which the check has proved")
                .standingAlone();
        steps.add(
                        new ConstraintClause.DropConstraint(check),
                        Phase.ALTER_COLUMN,
                        "Drop the check, which has done its work")
                .provides(Fact.released(check.id()));
        rename(column.withNotNull(false).withNotNull(true), column, steps);
        return set;
    }

    /** Only PostgreSQL 18 has such names. One that it generated is not known here, so it goes with its constraint. */
    private void rename(Column before, Column after, ColumnSteps steps) {
        if (draft.equivalence.columns().sameNotNullName(before, after)) {
            return;
        }
        String generated = GeneratedNames.of(after.table().name(), after.name(), "not_null");
        ObjectId from =
                ObjectId.member(Kind.CONSTRAINT, after.table(), requireNonNullElse(before.notNullName(), generated));
        steps.add(
                new ObjectAction.Rename(
                        from,
                        from.withName(requireNonNullElse(after.notNullName(), generated)),
                        "TABLE " + after.table()),
                Phase.ALTER_COLUMN,
                "Rename the NOT NULL constraint of " + after.id().label());
    }

    private boolean isViaCheck(Column column) {
        boolean keyIsOnline = ConstraintMoves.primaryKey(draft.future, column.table())
                .filter(key -> draft.isOnline(key.id())
                        && ((Constraint.Key) key.body()).columns().contains(column.name()))
                .isPresent();
        return !draft.isNew(column.table())
                && draft.current.has(column.id())
                && (draft.options.has(PlanOptions.Switch.NOT_NULL_VIA_CHECK)
                        || draft.hints(column.id(), Hint.Flag.NOT_NULL_VIA_CHECK)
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

    private static Constraint check(Column column) {
        return new Constraint(
                column.table(),
                GeneratedNames.of(column.table().name(), column.name(), "not_null_check"),
                new Constraint.Check(new Expression(quote(column.name()) + " IS NOT NULL"), false),
                Deferral.NOT_DEFERRABLE,
                true,
                true);
    }
}
