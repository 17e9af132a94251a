package dev.pista.engine.workflow.review;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.groupingBy;

import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.preflight.CheckResults;
import dev.pista.engine.workflow.preflight.KnownFailure;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.preflight.StepFinding;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What preflights and rehearsals have found, by the steps of one plan. */
public final class Findings {
    public static final Findings NONE = new Findings(List.of());

    private final List<StepFinding> all;
    private final Map<Integer, List<StepFinding>> byStep;

    /** What would let a failing step run. */
    public sealed interface Fix {
        /** The start of a directive to write above the declaration, which the user completes. */
        record Line(String text, Position position) implements Fix {}

        /** A statement for the user to check and run first. No plan changes rows unasked. */
        record Statement(String sql) implements Fix {}
    }

    private Findings(List<StepFinding> all) {
        this.all = all;
        byStep = all.stream().collect(groupingBy(StepFinding::step));
    }

    /** Those that hold for the plan, even if it has changed since the checks ran. */
    public static Findings of(PlanReview review, CheckResults results) {
        return new Findings(
                results.findings(review.plan(), review.blueprint().alignment().declared()));
    }

    /** Of one preflight of just this plan. */
    public static Findings of(PlanReview review, PreflightReport report) {
        return of(
                review,
                CheckResults.NONE.after(
                        report,
                        !report.rows().isEmpty(),
                        review.plan(),
                        review.blueprint().alignment().declared()));
    }

    /** In the order of the steps. */
    public List<StepFinding> all() {
        return all;
    }

    /** On any of the steps, such as those of an {@link Item}. */
    public List<StepFinding> on(List<Integer> steps) {
        return all.isEmpty()
                ? List.of()
                : steps.stream()
                        .flatMap(step -> byStep.getOrDefault(step, List.of()).stream())
                        .toList();
    }

    /** On the steps that change the table. */
    public List<StepFinding> on(TableSummary table) {
        return table.items().stream().flatMap(item -> on(item.steps()).stream()).toList();
    }

    public static Optional<Fix> fix(PlanReview review, StepFinding finding) {
        Item item = review.itemOf(finding.step());
        Alignment alignment = review.blueprint().alignment();
        if (!finding.fails()
                || finding.check() != KnownFailure.Check.ROWS
                || item.object() == null
                || !(alignment.future().get(item.object()) instanceof Column column)) {
            return Optional.empty();
        }
        Step step = review.plan().steps().get(finding.step());
        Optional<Position> position = Optional.ofNullable(step.position())
                .filter(at ->
                        alignment.declared().hints(column.id()).stream().allMatch(Directive.Flag.class::isInstance));
        if (step.action() instanceof ColumnClause.AddColumn) {
            return position.filter(at -> column.defaultValue() == null)
                    .map(at -> new Fix.Line("-- pista:backfill ", at));
        } else if (step.action() instanceof ColumnClause.ChangeType) {
            return position.map(at -> new Fix.Line("-- pista:retype-using ", at));
        }
        return fillNulls(column, alignment);
    }

    /** Under the names that the database has now. */
    private static Optional<Fix> fillNulls(Column column, Alignment alignment) {
        Expression value = column.defaultValue();
        if (value == null || !column.notNull()) {
            return Optional.empty();
        }
        ObjectId old = alignment.renames().inverse().apply(column.id());
        String name = quote(old.name());
        return Optional.of(new Fix.Statement(
                "UPDATE " + old.parentName() + " SET " + name + " = " + value.sql() + " WHERE " + name + " IS NULL;"));
    }
}
