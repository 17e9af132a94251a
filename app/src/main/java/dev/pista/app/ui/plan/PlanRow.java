package dev.pista.app.ui.plan;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.app.ui.controls.ItemCard;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.preflight.StepFinding;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.LeftOut;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An entry of a plan's list. */
public sealed interface PlanRow {
    /** What it is, in one line. */
    String title();

    /** Where in the files it comes from. */
    default @Nullable Position position() {
        return null;
    }

    /** Its statements, if it has any. */
    default Optional<String> sql() {
        return Optional.empty();
    }

    default boolean isHeading() {
        return this instanceof Heading || this instanceof DropsHeading || this instanceof LeftOutHeading;
    }

    /**
     * A step, or all the steps of a rebuild.
     *
     * @param refused the indexes of those that a hazard forbids
     */
    record OfItem(PlanReview review, Item item, List<StepFinding> findings, List<Integer> refused) implements PlanRow {
        List<Step> steps() {
            return item.steps().stream().map(review.plan().steps()::get).toList();
        }

        @Override
        public String title() {
            return item.title();
        }

        @Override
        public @Nullable Position position() {
            return item.position();
        }

        @Override
        public Optional<String> sql() {
            return Optional.of(ItemCard.sql(review.plan().steps(), item));
        }

        // Lists compare their items often, and an item is large.
        @Override
        public boolean equals(@Nullable Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return item.firstStep();
        }
    }

    record OfDrop(SkippedDrop drop) implements PlanRow {
        @Override
        public String title() {
            return drop.reason();
        }

        @Override
        public @Nullable Position position() {
            return drop.position();
        }

        @Override
        public Optional<String> sql() {
            return Optional.of(drop.sql());
        }
    }

    record OfLeftOut(LeftOut change) implements PlanRow {
        @Override
        public String title() {
            return "Left out: " + change.label() + (change.needs() == null ? "" : ", which needs " + change.needs());
        }
    }

    record OfRename(RenameSuggestion rename) implements PlanRow {
        @Override
        public String title() {
            return "Is " + quote(rename.to().name()) + " the new name of " + rename.from() + "?";
        }

        @Override
        public @Nullable Position position() {
            return rename.position();
        }
    }

    record OfSpent(List<SpentDirective> directives) implements PlanRow {
        @Override
        public String title() {
            return "Spent directives";
        }
    }

    record OfWarning(Diagnostic warning) implements PlanRow {
        @Override
        public String title() {
            return warning.message();
        }

        @Override
        public @Nullable Position position() {
            return warning.position();
        }
    }

    record DropsHeading(int count) implements PlanRow {
        @Override
        public String title() {
            return Words.count(count, "drop") + " skipped";
        }
    }

    record LeftOutHeading(int count) implements PlanRow {
        @Override
        public String title() {
            return Words.count(count, "change") + " left out";
        }
    }

    record Heading(@Override String title) implements PlanRow {}

    record Remark(@Override String title) implements PlanRow {}
}
