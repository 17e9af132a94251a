package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.diff.ColumnEquivalence;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ColumnClause.Tune.Setting;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ddl.Clauses;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Changes the settings of a column that leave its values alone. */
final class TuningSteps {
    private final PlanDraft draft;

    TuningSteps(PlanDraft draft) {
        this.draft = draft;
    }

    /** A change of type puts storage and compression back to their defaults. */
    void write(Column before, Column after, ColumnChain chain, boolean retyped) {
        clauses(before, after, retyped).forEach(clause -> chain.add(clause, Phase.ALTER_COLUMN, reason(clause)));
    }

    static String reason(ColumnClause.Tune clause) {
        return "Set the " + clause.setting().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " of "
                + clause.subject().label();
    }

    List<ColumnClause.Tune> clauses(Column before, Column after, boolean retyped) {
        List<ColumnClause.Tune> clauses = new ArrayList<>();
        Column.Tuning old = before.tuning();
        Column.Tuning wanted = after.tuning();
        ColumnEquivalence columns = draft.equivalence.columns();
        if (!columns.sameStorage(retyped ? after.withTuning(Column.Tuning.DEFAULT) : before, after)) {
            clauses.add(new ColumnClause.Tune(after, Setting.STORAGE, "SET STORAGE " + columns.storage(after)));
        }
        if (!Objects.equals(retyped ? null : old.compression(), wanted.compression())) {
            clauses.add(new ColumnClause.Tune(
                    after,
                    Setting.COMPRESSION,
                    "SET COMPRESSION " + (wanted.compression() == null ? "default" : quote(wanted.compression()))));
        }
        if (!Objects.equals(old.statistics(), wanted.statistics())) {
            clauses.add(new ColumnClause.Tune(
                    after, Setting.STATISTICS, "SET STATISTICS " + requireNonNullElse(wanted.statistics(), -1)));
        }
        Clauses.parameterChanges(old.options(), wanted.options())
                .forEach(change -> clauses.add(new ColumnClause.Tune(after, Setting.OPTIONS, change)));
        if (!old.foreignOptions().equals(wanted.foreignOptions())) {
            clauses.add(new ColumnClause.Tune(
                    after,
                    Setting.FOREIGN_OPTIONS,
                    Clauses.foreignOptions(old.foreignOptions(), wanted.foreignOptions())));
        }
        return clauses;
    }
}
