package dev.pista.app.ui.plan;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entry of the plan pane. */
sealed interface PlanRow {
    /** Where in the files it comes from. */
    default @Nullable Position position() {
        return null;
    }

    /** Its statement, if it has one. */
    default Optional<String> sql() {
        return Optional.empty();
    }

    /** The step at an index. Its neighbours tell where its transaction starts and ends. */
    record OfStep(List<Step> steps, int index, boolean refused) implements PlanRow {
        Step step() {
            return steps.get(index);
        }

        @Override
        public @Nullable Position position() {
            return step().position();
        }

        @Override
        public Optional<String> sql() {
            return Optional.of(step().sql());
        }

        // Lists compare their items, and comparing every step for each would take quadratic time.
        @Override
        public boolean equals(@Nullable Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return index;
        }
    }

    record OfDrop(SkippedDrop drop) implements PlanRow {
        @Override
        public @Nullable Position position() {
            return drop.position();
        }

        @Override
        public Optional<String> sql() {
            return Optional.of(drop.sql());
        }
    }

    record OfRename(RenameSuggestion rename) implements PlanRow {
        @Override
        public @Nullable Position position() {
            return rename.position();
        }
    }

    record OfSpent(List<SpentDirective> directives) implements PlanRow {}

    record OfWarning(Diagnostic warning) implements PlanRow {
        @Override
        public @Nullable Position position() {
            return warning.position();
        }
    }

    record DropsHeading(int count) implements PlanRow {}

    record Heading(String text) implements PlanRow {}

    record Remark(String text) implements PlanRow {}

    /** What needs a decision comes first, then the steps, then what the plan leaves alone. */
    static List<PlanRow> of(PlanResult.Review review) {
        Plan plan = review.shown();
        List<PlanRow> rows = new ArrayList<>();
        review.reviewed().renames().forEach(rename -> rows.add(new OfRename(rename)));
        Set<Integer> refused = review.refusal() == null
                ? Set.of()
                : Set.copyOf(review.refusal().steps());
        for (int i = 0; i < plan.steps().size(); i++) {
            rows.add(new OfStep(plan.steps(), i, refused.contains(i)));
        }
        if (!plan.skipped().isEmpty()) {
            rows.add(new DropsHeading(plan.skipped().size()));
            plan.skipped().forEach(drop -> rows.add(new OfDrop(drop)));
        }
        if (!plan.warnings().isEmpty()) {
            rows.add(new Heading(Words.count(plan.warnings().size(), "warning")));
            plan.warnings().forEach(warning -> rows.add(new OfWarning(warning)));
        }
        if (!plan.ignored().isEmpty() || !plan.invalidIndexes().isEmpty()) {
            rows.add(new Heading("Notes"));
            plan.invalidIndexes().forEach(index -> rows.add(new Remark("Index " + index + " is invalid")));
            plan.ignored().forEach(name -> rows.add(new Remark(name + " is ignored by a directive")));
        }
        if (!review.spent().isEmpty()) {
            rows.add(new OfSpent(review.spent()));
        }
        return rows;
    }
}
