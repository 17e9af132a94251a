package dev.pista.app.ui.plan;

import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A plan with what there is to say about it.
 *
 * @param review of the plan with the locks that its steps hold as it would be applied
 * @param refusal why a hazard forbids it, if one does
 * @param readAt when the catalog was read
 */
public record Planned(
        ReviewedPlan reviewed,
        PlanReview review,
        Hazards.@Nullable Refusal refusal,
        List<SpentDirective> spent,
        @Nullable Unfinished unfinished,
        Instant readAt) {
    /** The online rewrites that the database holds the helpers of, and the plan that would take those away. */
    public record Unfinished(List<UnfinishedRewrite> rewrites, Plan abandon) {}

    public Plan shown() {
        return review.plan();
    }

    Alignment alignment() {
        return review.blueprint().alignment();
    }

    /** Such as {@code Catalog read at 10:32:05}, with the day if that is not today. */
    public String whenRead() {
        ZonedDateTime time = readAt.atZone(ZoneId.systemDefault());
        boolean today = time.toLocalDate().equals(LocalDate.now(ZoneId.systemDefault()));
        return "Catalog read " + (today ? "" : "on " + time.toLocalDate() + " ") + "at "
                + time.format(DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT));
    }
}
