package dev.pista.app.ui.preflight;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.ReportText;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.sessions.SessionRow;
import dev.pista.app.ui.sessions.SessionsViewModel;
import dev.pista.engine.apply.Backend;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.preflight.PreflightReport;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.scene.Node;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** A preflight's findings, a card for each, and one for each kind of trouble that was not found. */
final class PreflightCards {
    private static final int MOST_STEP_NUMBERS = 8;

    private PreflightCards() {}

    static List<Supplier<Node>> of(PreflightResult findings, Consumer<Position> show, SessionsViewModel sessions) {
        PreflightReport report = findings.report();
        List<Supplier<Node>> cards = new ArrayList<>();
        if (report.blockers().isEmpty()) {
            String time = findings.at().format(DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT));
            cards.add(() -> clear("No session was in the way at " + time));
        }
        report.blockers()
                .forEach(blocker ->
                        cards.add(() -> blocker(blocker, findings.sessions().get(blocker.pid()), sessions)));
        if (report.notOwned().isEmpty()) {
            cards.add(() -> clear("The role " + findings.target().user()
                    + " has the owner's privileges on every object that changes"));
        }
        report.notOwned()
                .forEach(object ->
                        cards.add(() -> notOwned(object, findings.target().user())));
        if (!findings.rowsChecked()) {
            cards.add(PreflightCards::rowsNotChecked);
        } else if (report.rows().isEmpty()) {
            cards.add(() -> clear("No step can fail because of the existing rows"));
        }
        // A search that found nothing does not speak for a step that another search has put in doubt.
        Set<Integer> inDoubt = report.rows().stream()
                .filter(PreflightCards::isFinding)
                .map(PreflightReport.RowCheck::step)
                .collect(toSet());
        report.rows().stream()
                .filter(check -> isFinding(check) || !inDoubt.contains(check.step()))
                .sorted(Comparator.comparing(check -> !check.fails()))
                .forEach(check -> cards.add(() -> rows(check)
                        .withPlace(
                                isFinding(check)
                                        ? findings.plan()
                                                .steps()
                                                .get(check.step())
                                                .position()
                                        : null,
                                show)));
        report.notes()
                .forEach(note -> cards.add(() ->
                        Card.marked(Feather.INFO, Tone.ACCENT, "Replication").withText(note)));
        return cards;
    }

    private static Node clear(String text) {
        return Card.marked(Feather.CHECK_CIRCLE, Tone.SUCCESS, text);
    }

    private static Node blocker(
            PreflightReport.Blocker blocker, @Nullable Backend session, SessionsViewModel sessions) {
        String who = blocker.pid() == 0 ? "A prepared transaction" : "Session " + blocker.pid();
        Card card = Card.marked(Feather.LOCK, Tone.WARNING, who + " would hold up " + steps(blocker.steps()))
                .withText("It " + blocker.reason() + ".");
        card.addDetail(
                session == null
                        ? Labels.wrapped("The session has ended since then.", Styles.TEXT_MUTED)
                        : new SessionRow(sessions, session));
        return card;
    }

    private static Node notOwned(PreflightReport.NotOwned object, String role) {
        return Card.marked(Feather.USER_X, Tone.DANGER, role + " does not own " + object.object())
                .withText("It belongs to " + object.owner() + ", so " + steps(object.steps()) + " would fail.");
    }

    private static boolean isFinding(PreflightReport.RowCheck check) {
        return check.fails() || check.unchecked() != null;
    }

    private static Node rowsNotChecked() {
        return Card.marked(Feather.HELP_CIRCLE, Tone.NEUTRAL, "Rows were not checked")
                .withText(
                        "Press Check rows to search the tables for null values, duplicates, foreign key violations and values that do not fit a new type. The search blocks no query.");
    }

    private static Card rows(PreflightReport.RowCheck check) {
        String step = "Step " + (check.step() + 1);
        String subject = check.table().sql() + ": " + check.problem();
        if (check.unchecked() != null) {
            return Card.marked(Feather.HELP_CIRCLE, Tone.WARNING, step + " could not be checked")
                    .withText(subject)
                    .withText(check.unchecked());
        } else if (!check.fails()) {
            return Card.marked(Feather.CHECK_CIRCLE, Tone.SUCCESS, step + ": no rows would make it fail")
                    .withText("Looked in " + check.table().sql() + " for " + check.problem());
        }
        Card card =
                Card.marked(Feather.X_CIRCLE, Tone.DANGER, step + " would fail").withText(subject);
        card.addTrailing(new Badge(Words.number(check.count()) + " found", Tone.DANGER));
        if (!check.sample().isEmpty()) {
            ReportText sample = new ReportText(String.join("\n", check.sample()));
            sample.getStyleClass().add("row-sample");
            sample.setAccessibleText("A sample of the rows");
            sample.setWrapText(false);
            // The last row is the scroll bar's.
            sample.setPrefRowCount(check.sample().size() + 1);
            card.addDetail(sample);
        }
        return card;
    }

    private static String steps(List<Integer> indexes) {
        String numbers = indexes.stream()
                .limit(MOST_STEP_NUMBERS)
                .map(index -> String.valueOf(index + 1))
                .collect(joining(", "));
        int more = indexes.size() - MOST_STEP_NUMBERS;
        return (indexes.size() == 1 ? "step " : "steps ") + numbers + (more > 0 ? " and " + more + " more" : "");
    }
}
