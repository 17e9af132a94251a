package dev.pista.app.ui.review;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.services.Dialogs;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import java.util.Comparator;
import java.util.List;

/** The question before a plan discards data whose drops nobody had to allow one by one, as in a sync or a revert. */
public final class DiscardQuestion {
    private static final int MOST_NAMED = 15;

    private DiscardQuestion() {}

    static boolean in(Plan plan) {
        return plan.steps().stream().anyMatch(DiscardQuestion::discards);
    }

    /** True at once if the plan discards nothing. The subject is such as {@code The sync}. */
    public static boolean confirm(
            Dialogs dialogs, Plan plan, List<RenameSuggestion> renames, String subject, String target) {
        List<String> losses = plan.steps().stream()
                .filter(DiscardQuestion::discards)
                // The list is cut, and a whole table is the greater loss.
                .sorted(Comparator.comparing(
                        step -> step.subject() == null || step.subject().kind() != Kind.TABLE))
                .map(step -> step.subject()
                        + renames.stream()
                                .filter(rename -> rename.from().equals(step.subject()))
                                .map(rename -> ", which looks as if it was renamed to "
                                        + quote(rename.to().name()))
                                .collect(joining()))
                .distinct()
                .toList();
        return losses.isEmpty()
                || dialogs.confirm(
                        "Discard data in " + target + "?",
                        subject + " discards the data of:\n\n" + Labels.firstLines(losses, MOST_NAMED),
                        "Discard and apply");
    }

    private static boolean discards(Step step) {
        return step.cautions().stream().anyMatch(caution -> caution.type() == Caution.Type.DISCARDS_DATA);
    }
}
