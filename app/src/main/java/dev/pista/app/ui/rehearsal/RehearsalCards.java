package dev.pista.app.ui.rehearsal;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.LockBadge;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.rehearse.Rehearsal;
import dev.pista.engine.workflow.workload.WorkloadReport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** A rehearsal's verdict, then each step with what was announced beside what was measured. */
final class RehearsalCards {
    private static final int MOST_QUERIES = 20;

    private RehearsalCards() {}

    static List<Supplier<Node>> of(Rehearsal rehearsal, Consumer<Position> show) {
        List<Supplier<Node>> cards = new ArrayList<>();
        Position failed = rehearsal
                .failure()
                .map(error -> rehearsal
                        .steps()
                        .get(rehearsal.steps().size() - 1)
                        .step()
                        .position())
                .orElse(null);
        cards.add(() -> verdict(rehearsal).withPlace(failed, show));
        WorkloadReport workload = rehearsal.workload();
        if (workload != null && !rehearsal.steps().isEmpty()) {
            cards.add(workload.failing().isEmpty() ? 1 : 0, () -> workload(workload));
        }
        IntStream.range(0, rehearsal.steps().size()).forEach(index -> cards.add(() -> step(index, rehearsal)));
        Plan second = rehearsal.secondPlan();
        if (second != null) {
            second.steps().forEach(step -> cards.add(() -> leftOver(step)));
        }
        return cards;
    }

    private static Card verdict(Rehearsal rehearsal) {
        int planned = rehearsal.plan().steps().size();
        long differing =
                rehearsal.steps().stream().filter(step -> !step.asAnnounced()).count();
        Card card;
        if (rehearsal.failure().isPresent()) {
            card = Card.marked(
                            Feather.X_CIRCLE,
                            Tone.DANGER,
                            "Step " + rehearsal.steps().size() + " of " + planned + " failed")
                    .withText(rehearsal.failure().get());
        } else if (!rehearsal.succeeded()) {
            card = Card.marked(Feather.X_CIRCLE, Tone.DANGER, "Every step ran, but a second plan is not empty");
        } else if (differing > 0) {
            card = Card.marked(
                    Feather.ALERT_TRIANGLE,
                    Tone.WARNING,
                    Words.count(differing, "step") + " did not run as announced. A second plan is empty");
        } else {
            card = Card.marked(
                    Feather.CHECK_CIRCLE,
                    Tone.SUCCESS,
                    Words.count(planned, "step") + " ran as announced, and a second plan is empty");
        }
        card.withText(
                "The copy has the target's schema but none of its rows. Use Preflight with Rows to check the data.");
        rehearsal
                .warnings()
                .forEach(warning -> card.addDetail(Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, warning)));
        return card;
    }

    private static Card workload(WorkloadReport report) {
        Card card;
        if (!report.affected().isEmpty()) {
            card = report.failing().isEmpty()
                    ? Card.marked(Feather.ALERT_TRIANGLE, Tone.WARNING, report.verdict())
                    : Card.marked(Feather.X_CIRCLE, Tone.DANGER, report.verdict());
        } else {
            card = report.isClear()
                    ? Card.marked(Feather.CHECK_CIRCLE, Tone.SUCCESS, report.verdict())
                    : Card.marked(Feather.HELP_CIRCLE, Tone.NEUTRAL, report.verdict());
        }
        if (report.affected().isEmpty()) {
            card.getStyleClass().add("plain");
        }
        if (!report.reasons().isEmpty()) {
            card.addDetail(Labels.wrapped(String.join("\n", report.reasons()), "entry-place"));
        }
        addQueries(
                card,
                report.affected().stream().filter(query -> query.step() == null).toList());
        return card;
    }

    private static void addQueries(Card card, List<WorkloadReport.Affected> queries) {
        for (WorkloadReport.Affected query : queries.subList(0, Math.min(queries.size(), MOST_QUERIES))) {
            card.addDetail(
                    query.fails()
                            ? Labels.note(Feather.X_CIRCLE, Tone.DANGER, query.sentence())
                            : Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, query.sentence()));
            card.addSql(query.sql());
        }
        if (queries.size() > MOST_QUERIES) {
            card.withText("And " + (queries.size() - MOST_QUERIES) + " more, which pista rehearse --workload lists.");
        }
    }

    private static Node step(int index, Rehearsal rehearsal) {
        Rehearsal.RehearsedStep step = rehearsal.steps().get(index);
        Card card = new Card(
                Labels.styled(String.valueOf(index + 1), "step-number"),
                step.step().reason());
        card.addSql(step.step().sql());
        if (step.error() != null) {
            card.addTrailing(new Badge("failed", Tone.DANGER));
            card.addDetail(Labels.note(Feather.X_CIRCLE, Tone.DANGER, step.error()));
        } else if (step.note() != null) {
            card.addDetail(Labels.note(Feather.INFO, Tone.NEUTRAL, step.note()));
        } else {
            card.addTrailing(
                    step.asAnnounced() ? new Badge("as announced", Tone.SUCCESS) : new Badge("differs", Tone.DANGER));
        }
        if (!step.tables().isEmpty()) {
            card.addDetail(observations(step.tables()));
        }
        if (rehearsal.workload() != null) {
            addQueries(card, rehearsal.workload().on(index));
        }
        return card;
    }

    private static Node observations(List<Rehearsal.Observation> tables) {
        GridPane grid = new GridPane();
        grid.getStyleClass().add("observations");
        for (int column = 0; column < 2; column++) {
            ColumnConstraints half = new ColumnConstraints();
            half.setPercentWidth(50);
            grid.getColumnConstraints().add(half);
        }
        for (Rehearsal.Observation table : tables) {
            grid.addRow(
                    grid.getRowCount(),
                    Labels.styled("Announced on " + table.table().sql(), Styles.TEXT_MUTED),
                    Labels.styled(
                            table.agrees() ? "Measured" : "Measured, and differs",
                            table.agrees() ? Styles.TEXT_MUTED : Styles.DANGER));
            grid.addRow(
                    grid.getRowCount(),
                    lock(table.announcedLock(), table.announcedWork()),
                    lock(table.measuredLock(), table.measuredWork()));
        }
        return grid;
    }

    private static Node lock(@Nullable LockMode lock, Work work) {
        HBox line = new HBox(
                lock == null ? new Label("no lock") : new LockBadge(lock),
                new Label(work == Work.NONE ? "" : work.label()));
        line.getStyleClass().add("lock-line");
        return line;
    }

    private static Node leftOver(Step step) {
        Card card = Card.marked(Feather.REPEAT, Tone.DANGER, "Still to do: " + step.reason());
        card.addSql(step.sql());
        return card;
    }
}
