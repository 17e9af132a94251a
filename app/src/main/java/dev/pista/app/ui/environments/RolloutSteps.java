package dev.pista.app.ui.environments;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.apply.Outcomes;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.RiskBadge;
import dev.pista.app.ui.controls.StepList;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.environments.PromoteViewModel.Progress;
import dev.pista.app.ui.environments.PromoteViewModel.Reviewed;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.fleet.EarlierRuns;
import dev.pista.engine.workflow.fleet.FleetTarget;
import dev.pista.engine.workflow.fleet.TargetPlan;
import dev.pista.engine.workflow.review.Risk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The steps of one group or target, held against those that ran on the environment before. */
final class RolloutSteps extends BorderPane {
    private static final int MOST_NAMES = 3;

    private final PromoteViewModel model;
    private final VBox header = new VBox();
    private final StepList steps = new StepList();
    private @Nullable Plan shown;
    private Map<Integer, StepResult> results = Map.of();

    RolloutSteps(PromoteViewModel model) {
        this.model = model;
        header.getStyleClass().add("report-header");
        setTop(header);
    }

    @SuppressWarnings("ReferenceEquality") // Comparing two plans would cost more than drawing one.
    void show(Reviewed reviewed, RolloutList.Row row) {
        TargetPlan member =
                row.group().members().size() == 1 ? row.group().members().get(0) : row.member();
        Optional<Progress> progress = member == null ? Optional.empty() : model.progress(member.target());
        Plan plan = progress.map(Progress::plan)
                .orElse(member == null ? row.group().plan() : requireNonNull(member.plan()));
        Map<Integer, StepResult> settled =
                Map.copyOf(progress.map(Progress::settled).orElse(Map.of()));
        if (plan != shown) {
            steps.setSteps(plan.steps());
            header.getChildren().setAll(summary(reviewed, row, plan));
            setCenter(
                    plan.isEmpty()
                            ? Placeholder.done(
                                    "Nothing to run",
                                    plan.skipped().isEmpty()
                                            ? "The files need no change here."
                                            : "Only drops are left, which you have not allowed.")
                            : steps);
        }
        if (plan != shown || !settled.equals(results)) {
            shown = plan;
            results = settled;
            steps.setDecorator((index, card) -> decorate(reviewed, plan.steps().get(index), settled.get(index), card));
        }
    }

    private static void decorate(Reviewed reviewed, Step step, @Nullable StepResult result, Card card) {
        if (result != null) {
            Outcomes.decorate(card, result);
        }
        if (reviewed.after() != null && !reviewed.earlier().isEmpty()) {
            String before = reviewed.after().name();
            card.addDetail(reviewed.earlier()
                    .of(step)
                    .map(ran -> Labels.note(
                            Feather.CHECK,
                            Tone.SUCCESS,
                            "Ran on " + before + " in "
                                    + Outcomes.time(ran.result().took())))
                    .orElseGet(() -> Labels.note(
                            Feather.ALERT_TRIANGLE, Tone.WARNING, "History has no run of this step on " + before)));
        }
    }

    private static List<Node> summary(Reviewed reviewed, RolloutList.Row row, Plan plan) {
        List<FleetTarget> targets = row.member() == null
                ? row.group().targets()
                : List.of(row.member().target());
        String title = targets.size() == 1
                ? targets.get(0).label()
                : EnvironmentColumn.count(targets.size(), targets.get(0))
                        + (plan.isEmpty() ? "" : ", as for " + targets.get(0).label() + " with the largest sizes");
        FlowPane line = new FlowPane(8, 4, Labels.styled(title, "entry-title"));
        plan.steps().stream()
                .map(Risk::of)
                .max(Comparator.naturalOrder())
                .ifPresent(highest -> line.getChildren()
                        .add(new RiskBadge(highest, highest.level().label())));
        Estimates.total(plan.steps()).ifPresent(total -> line.getChildren().add(new Badge(total, Tone.NEUTRAL)));
        List<Node> nodes = new ArrayList<>(List.of(line));
        if (reviewed.after() != null && !plan.isEmpty()) {
            nodes.addAll(comparison(reviewed.earlier(), reviewed.after().name(), plan));
        }
        if (!plan.skipped().isEmpty()) {
            nodes.add(Labels.note(
                    Feather.SLASH,
                    Tone.NEUTRAL,
                    "Not dropped: "
                            + Words.list(
                                    plan.skipped().stream()
                                            .map(drop -> drop.subject().toString())
                                            .distinct()
                                            .toList(),
                                    MOST_NAMES)));
        }
        return nodes;
    }

    private static List<Node> comparison(EarlierRuns earlier, String before, Plan plan) {
        if (earlier.isEmpty()) {
            return List.of(Labels.note(
                    Feather.HELP_CIRCLE,
                    Tone.NEUTRAL,
                    "History has no run on " + before + " to hold these steps against."));
        }
        List<String> untried = IntStream.range(0, plan.steps().size())
                .filter(index -> earlier.of(plan.steps().get(index)).isEmpty())
                .mapToObj(index -> String.valueOf(index + 1))
                .toList();
        List<Node> notes = new ArrayList<>();
        notes.add(
                untried.isEmpty()
                        ? Labels.note(Feather.CHECK_CIRCLE, Tone.SUCCESS, "Every step has run on " + before + ".")
                        : Labels.note(
                                Feather.ALERT_TRIANGLE,
                                Tone.WARNING,
                                "History has no run on " + before + " of " + (untried.size() == 1 ? "step " : "steps ")
                                        + Words.list(untried, 10) + "."));
        List<String> missing = earlier.missingFrom(plan).stream()
                .map(step -> "“" + step.reason() + "”")
                .toList();
        if (!missing.isEmpty()) {
            notes.add(Labels.note(
                    Feather.INFO,
                    Tone.NEUTRAL,
                    "The last run on " + before + " also had these steps: " + Words.list(missing, MOST_NAMES) + "."));
        }
        return notes;
    }
}
