package dev.pista.app.ui.environments;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.apply.Outcomes;
import dev.pista.app.ui.apply.RunStatus;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.environments.PromoteViewModel.Progress;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.plan.Estimate;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.fleet.PlanGroup;
import dev.pista.engine.workflow.fleet.TargetPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ListView;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The groups of a promotion with their targets, and during the rollout what each target is doing. */
final class RolloutList extends ListView<RolloutList.Row> {
    /** A larger group lists only the targets that are running or have not succeeded, until it is unfolded. */
    private static final int MOST_LISTED = 8;

    /** A group's own row, or with a member that of one of its targets. */
    record Row(PlanGroup group, @Nullable TargetPlan member) {
        /** Groups and plans are large, and a row is compared with every change of the list. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Row row && key().equals(row.key());
        }

        @Override
        public int hashCode() {
            return key().hashCode();
        }

        private String key() {
            return member == null
                    ? "group " + group.members().get(0).target().label()
                    : "target " + member.target().label();
        }
    }

    private final PromoteViewModel model;
    private final Set<Row> unfolded = new HashSet<>();
    private List<PlanGroup> groups = List.of();

    RolloutList(PromoteViewModel model) {
        this.model = model;
        getStyleClass().add("card-list");
        setAccessibleText("Targets");
        Lists.showCards(this, row -> row.member() == null ? groupCard(row) : targetCard(row.member()), row -> {});
    }

    /** Those that have steps come first. */
    void setGroups(List<PlanGroup> others) {
        groups = others.stream()
                .sorted(Comparator.comparing(group -> group.plan().isEmpty()))
                .toList();
        getItems().clear();
        update();
    }

    void update() {
        List<Row> rows = new ArrayList<>();
        for (PlanGroup group : groups) {
            Row head = new Row(group, null);
            rows.add(head);
            boolean all = unfolded.contains(head) || !isFoldable(group);
            group.members().stream()
                    .filter(member -> all || needsAttention(member))
                    .forEach(member -> rows.add(new Row(group, member)));
        }
        if (!rows.equals(getItems())) {
            Row selected = getSelectionModel().getSelectedItem();
            getItems().setAll(rows);
            getSelectionModel().select(Math.max(0, rows.indexOf(selected)));
        }
        refresh();
    }

    private static boolean isFoldable(PlanGroup group) {
        return group.members().size() > MOST_LISTED || group.plan().isEmpty();
    }

    private boolean needsAttention(TargetPlan member) {
        return model.progress(member.target())
                .filter(progress ->
                        progress.outcome() == null || !progress.outcome().succeeded())
                .isPresent();
    }

    private Node groupCard(Row row) {
        PlanGroup group = row.group();
        int size = group.members().size();
        String steps = group.plan().isEmpty()
                ? "nothing"
                : Words.count(group.plan().steps().size(), "step");
        Card card = Card.marked(
                group.plan().isEmpty() ? Feather.CHECK_CIRCLE : Feather.LAYERS,
                group.plan().isEmpty() ? Tone.SUCCESS : Tone.ACCENT,
                EnvironmentColumn.count(size, group.members().get(0).target())
                        + (size == 1 ? " needs " : " need ")
                        + steps);
        if (isFoldable(group)) {
            boolean open = unfolded.contains(row);
            card.addTrailing(
                    Buttons.icon(open ? Feather.CHEVRON_UP : Feather.CHEVRON_DOWN, open ? "Fold" : "Show each", () -> {
                        if (!unfolded.remove(row)) {
                            unfolded.add(row);
                        }
                        update();
                    }));
        }
        long applied = group.members().stream()
                .filter(member -> model.progress(member.target()).isPresent() && !needsAttention(member))
                .count();
        if (applied > 0 && isFoldable(group)) {
            card.withText(Words.number(applied) + " of " + Words.number(size) + " applied");
        }
        return card;
    }

    private Node targetCard(TargetPlan member) {
        Progress progress = model.progress(member.target()).orElse(null);
        String name = member.target().label();
        Card card;
        if (progress == null) {
            card = Card.marked(member.hasSteps() ? Feather.CIRCLE : Feather.CHECK, Tone.NEUTRAL, name);
            boolean passedOver = member.hasSteps() && model.phase.get() == PromoteViewModel.Phase.ENDED;
            Optional<String> remark = passedOver
                    ? Optional.of("not started")
                    : Estimates.sum(requireNonNull(member.plan()).steps()).map(Estimate::about);
            remark.ifPresent(text -> card.addTrailing(Labels.styled(text, "step-time")));
        } else if (progress.outcome() == null) {
            card = running(name, progress.status());
        } else {
            card = ended(name, progress.outcome(), progress.warnings());
        }
        card.getStyleClass().addAll("plain", "rollout-target");
        return card;
    }

    private static Card running(String name, RunStatus status) {
        boolean waits = status.phase() != RunStatus.Phase.WORKING;
        Card card = Card.marked(waits ? Feather.LOCK : Feather.PLAY_CIRCLE, waits ? Tone.WARNING : Tone.ACCENT, name);
        String detail = status.detail(Instant.now());
        card.withText(status.headline() + (detail.isEmpty() ? "" : " · " + detail));
        status.inTheWay().stream()
                .findFirst()
                .ifPresent(oldest ->
                        card.addDetail(Labels.note(Feather.USER, Tone.WARNING, "Blocked by " + oldest.describe())));
        return card;
    }

    private static Card ended(String name, ApplyOutcome outcome, List<String> warnings) {
        Card card = Card.marked(Outcomes.icon(outcome.status()), Outcomes.tone(outcome.status()), name);
        if (outcome.succeeded()) {
            card.addTrailing(Labels.styled("applied in " + Outcomes.time(outcome.took()), "step-time"));
        } else {
            card.withText(Outcomes.headline(outcome) + " · " + Outcomes.detail(outcome));
            Outcomes.error(outcome)
                    .ifPresent(error ->
                            card.addDetail(Labels.note(Feather.X_CIRCLE, Tone.DANGER, Secrets.hideInMessage(error))));
        }
        Stream.concat(outcome.leftBehind().stream().map(text -> "Left behind: " + text), warnings.stream())
                .forEach(text ->
                        card.addDetail(Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, Secrets.hideInMessage(text))));
        return card;
    }
}
