package dev.pista.app.ui.controls;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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
        super(
                Labels.styled(String.valueOf(index + 1), "step-number"),
                steps.get(index).reason());
        Step step = steps.get(index);
        getStyleClass().add("step");
        pseudoClassStateChanged(GROUPED, step.group() != 0);
        addSql(step.sql());
        addLocks(step.impact());
        step.cautions().forEach(caution -> addDetail(note(caution)));
        if (step.check() != null) {
            addDetail(Labels.note(
                    Feather.HELP_CIRCLE,
                    Tone.NEUTRAL,
                    "This step runs only if this query returns true: " + step.check()));
        }
        StepWords.transaction(steps, index).ifPresent(text -> addDetail(Labels.note(Feather.LINK, Tone.ACCENT, text)));
        setAccessibleText("Step " + (index + 1) + ": " + StepWords.summary(step));
    }

    private void addLocks(Impact impact) {
        List<Node> lines = new ArrayList<>();
        impact.effects().stream()
                .limit(MAX_RELATIONS)
                .forEach(effect -> lines.add(lockLine(effect.lock(), StepWords.effect(effect))));
        impact.otherLocks().stream()
                .limit(MAX_RELATIONS - lines.size())
                .forEach(other -> lines.add(lockLine(other.lock(), StepWords.lock(other))));
        lines.forEach(this::addDetail);
        if (impact.effects().size() + impact.otherLocks().size() > lines.size()) {
            Stream<RelationLock> all = Stream.concat(
                    impact.effects().stream().map(effect -> new RelationLock(effect.table(), effect.lock())),
                    impact.otherLocks().stream());
            addLockGroup("also on ", all.skip(lines.size()).toList());
        }
        addLockGroup("still held from earlier steps on ", impact.heldLocks());
    }

    /** One line for each mode, strongest first. */
    private void addLockGroup(String prefix, List<RelationLock> locks) {
        Map<LockMode, List<RelationLock>> byMode = new TreeMap<>(Comparator.reverseOrder());
        locks.forEach(lock ->
                byMode.computeIfAbsent(lock.lock(), mode -> new ArrayList<>()).add(lock));
        byMode.forEach((mode, same) ->
                addDetail(lockLine(mode, mode.consequence() + " · " + prefix + StepWords.relations(same))));
    }

    private static Node lockLine(LockMode lock, String text) {
        HBox line = new HBox(new LockBadge(lock), Labels.wrapped(text));
        line.getStyleClass().add("lock-line");
        line.setFillHeight(false);
        return line;
    }

    private static Node note(Caution caution) {
        return switch (caution.type()) {
            case DISCARDS_DATA, DATA_NOT_RESTORED -> Labels.note(Feather.TRASH_2, Tone.DANGER, caution.message());
            case LOSES_PRECISION, CHANGED_SINCE, SIDE_EFFECT, CHECK_NOT_EVALUATED, UNVERIFIED ->
                Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, caution.message());
            case NO_ONLINE_FORM, CHECKS_VALUES -> Labels.note(Feather.INFO, Tone.NEUTRAL, caution.message());
        };
    }
}
