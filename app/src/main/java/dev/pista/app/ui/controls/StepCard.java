package dev.pista.app.ui.controls;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Step;
import dev.pista.engine.workflow.review.Risk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;

/** One step: its reason, its SQL, what it locks and for how much work, and what to beware of. */
public final class StepCard extends Card {
    private static final PseudoClass GROUPED = PseudoClass.getPseudoClass("grouped");
    private static final int MAX_RELATIONS = 6;

    /** Shows the step at an index; its neighbours tell where its transaction starts and ends. */
    public StepCard(List<Step> steps, int index) {
        super(number(index), steps.get(index).reason());
        Step step = steps.get(index);
        getStyleClass().add("step");
        pseudoClassStateChanged(GROUPED, step.group() != 0);
        addRisk(this, Risk.of(step));
        addDetails(this, steps, index);
        setAccessibleText("Step " + (index + 1) + ": " + StepWords.summary(step));
    }

    static Node number(int index) {
        return Labels.styled(String.valueOf(index + 1), "step-number");
    }

    /** A brief lock shows in its own line, and needs no more room. */
    static void addRisk(Card card, Risk risk) {
        if (risk.level().compareTo(Risk.Level.BRIEF) > 0) {
            card.addTrailing(new RiskBadge(risk));
        }
    }

    /** All but the step's number and reason. */
    static void addDetails(Card card, List<Step> steps, int index) {
        Step step = steps.get(index);
        card.addSql(step.sql());
        lockLines(step.impact(), Risk.of(step)).forEach(card::addDetail);
        Optional.ofNullable(step.impact().estimate())
                .ifPresent(estimate -> card.addDetail(
                        Labels.note(Feather.CLOCK, Tone.NEUTRAL, "May take " + estimate.textWithBasis())));
        step.cautions().forEach(caution -> card.addDetail(note(caution)));
        if (step.check() != null) {
            card.addDetail(Labels.note(
                    Feather.HELP_CIRCLE,
                    Tone.NEUTRAL,
                    "This step runs only if this query returns true: " + step.check()));
        }
        StepWords.transaction(steps, index)
                .ifPresent(text -> card.addDetail(Labels.note(Feather.LINK, Tone.ACCENT, text)));
    }

    private static List<Node> lockLines(Impact impact, Risk risk) {
        List<Node> lines = new ArrayList<>();
        impact.effects().stream()
                .limit(MAX_RELATIONS)
                .forEach(effect -> lines.add(lockLine(effect.lock(), risk, StepWords.effect(effect))));
        impact.otherLocks().stream()
                .limit(MAX_RELATIONS - lines.size())
                .forEach(other -> lines.add(lockLine(other.lock(), risk, StepWords.lock(other))));
        if (impact.effects().size() + impact.otherLocks().size() > lines.size()) {
            Stream<RelationLock> all = Stream.concat(
                    impact.effects().stream().map(effect -> new RelationLock(effect.table(), effect.lock())),
                    impact.otherLocks().stream());
            lines.addAll(lockGroup("also on ", all.skip(lines.size()).toList(), risk));
        }
        lines.addAll(lockGroup("still held from earlier steps on ", impact.heldLocks(), risk));
        return lines;
    }

    /** One line for each mode, strongest first. */
    private static List<Node> lockGroup(String prefix, List<RelationLock> locks, Risk risk) {
        Map<LockMode, List<RelationLock>> byMode = new TreeMap<>(Comparator.reverseOrder());
        locks.forEach(lock ->
                byMode.computeIfAbsent(lock.lock(), mode -> new ArrayList<>()).add(lock));
        List<Node> lines = new ArrayList<>();
        byMode.forEach((mode, same) ->
                lines.add(lockLine(mode, risk, mode.consequence() + " · " + prefix + StepWords.relations(same))));
        return lines;
    }

    private static Node lockLine(LockMode lock, Risk risk, String text) {
        HBox line = new HBox(new LockBadge(lock, risk), Labels.wrapped(text));
        line.getStyleClass().add("lock-line");
        line.setFillHeight(false);
        return line;
    }

    private static Node note(Caution caution) {
        return switch (caution.type()) {
            case DISCARDS_DATA, DATA_NOT_RESTORED -> Labels.note(Feather.TRASH_2, Tone.DANGER, caution.message());
            case LOSES_PRECISION, CHANGED_SINCE, SIDE_EFFECT, CHECK_NOT_EVALUATED, UNVERIFIED ->
                Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, caution.message());
            case NO_ONLINE_FORM, HAS_ONLINE_FORM, CHECKS_VALUES ->
                Labels.note(Feather.INFO, Tone.NEUTRAL, caution.message());
        };
    }
}
