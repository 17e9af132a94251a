package dev.pista.app.ui.plan;

import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.workflow.preflight.KnownFailure;
import dev.pista.engine.workflow.preflight.StepFinding;
import dev.pista.engine.workflow.review.Findings;
import dev.pista.engine.workflow.review.PlanReview;
import java.util.List;
import org.kordamp.ikonli.feather.Feather;

/** How the findings of preflights and rehearsals look on their steps. */
public final class FindingNotes {
    private static final int MOST_ROWS = 3;

    private FindingNotes() {}

    /** The gravest of some findings, in two words. */
    public static Badge badge(List<StepFinding> findings) {
        if (findings.stream().anyMatch(StepFinding::fails)) {
            return new Badge("would fail", Tone.DANGER);
        } else if (findings.stream().anyMatch(finding -> finding.check() == KnownFailure.Check.BROKEN_QUERY)) {
            return new Badge("breaks queries", Tone.DANGER);
        }
        return new Badge(
                switch (findings.get(0).check()) {
                    case SESSIONS -> "would wait";
                    case REHEARSAL -> "ran otherwise";
                    case BROKEN_QUERY, RESHAPED_QUERY -> "affects queries";
                    case ROWS, OWNERSHIP -> "not checked";
                },
                Tone.WARNING);
    }

    static void add(Card card, PlanReview review, StepFinding finding) {
        if (finding.check().isOfQuery()) {
            card.addDetail(
                    finding.check() == KnownFailure.Check.BROKEN_QUERY
                            ? Labels.note(Feather.X_CIRCLE, Tone.DANGER, finding.message())
                            : Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, finding.message()));
            finding.sample().forEach(card::addSql);
            return;
        }
        card.addDetail(
                finding.fails()
                        ? Labels.note(Feather.X_CIRCLE, Tone.DANGER, "This step would fail. " + finding.message())
                        : Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, finding.message()));
        if (!finding.sample().isEmpty()) {
            card.addDetail(
                    Labels.styled(finding.sample().stream().limit(MOST_ROWS).collect(joining("\n")), "finding-sample"));
        }
        if (Findings.fix(review, finding).orElse(null) instanceof Findings.Fix.Statement statement) {
            card.addDetail(Labels.note(
                    Feather.TOOL,
                    Tone.ACCENT,
                    "To give those rows the column's default, run this first: " + statement.sql()));
        }
    }
}
