package dev.pista.app.ui.controls;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.review.RewriteSummary;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** An online rewrite as one entry: what it needs and what it blocks, and its phases, each of which opens to its steps. */
final class RewriteCard extends Card {
    private final List<Step> steps;
    private final Set<String> open;

    /** The set names the phases that are open. It outlives the card, which a list makes anew as it scrolls. */
    RewriteCard(List<Step> steps, Item item, Set<String> open) {
        super(StepCard.number(item.firstStep()), item.title());
        this.steps = steps;
        this.open = open;
        getStyleClass().add("step");
        StepCard.addRisk(this, item.risk());

        RewriteSummary summary =
                new RewriteSummary(item.steps().stream().map(steps::get).toList());
        addDetail(Labels.note(Feather.HARD_DRIVE, Tone.NEUTRAL, summary.disk()));
        summary.blocked().forEach(sentence -> addDetail(Labels.note(Feather.LOCK, Tone.NEUTRAL, sentence)));
        // What a phase has to say stays with its steps, unless data is at stake.
        item.losses().forEach(loss -> addDetail(Labels.note(Feather.TRASH_2, Tone.DANGER, loss)));

        Map<Rewrite.Phase, List<Integer>> phases = new EnumMap<>(Rewrite.Phase.class);
        item.steps()
                .forEach(index -> phases.computeIfAbsent(
                                requireNonNull(steps.get(index).rewrite()).phase(), phase -> new ArrayList<>())
                        .add(index));
        VBox list = new VBox();
        list.getStyleClass().add("phases");
        phases.forEach((phase, indexes) -> list.getChildren().add(phase(item.title() + phase, phase, indexes)));
        addDetail(list);
        setAccessibleText("Steps " + item.numbers() + ": " + item.title() + ". " + summary.disk() + " "
                + String.join(" ", summary.blocked()));
    }

    private Node phase(String key, Rewrite.Phase phase, List<Integer> indexes) {
        FontIcon chevron = new FontIcon();
        Hyperlink toggle = new Hyperlink(phase.label(), chevron);
        toggle.setMinWidth(USE_PREF_SIZE);
        Label facts = Labels.styled(
                Words.count(indexes.size(), "step") + " · "
                        + RewriteSummary.effect(indexes.stream().map(steps::get).toList()),
                "entry-place");
        HBox line = new HBox(toggle, facts);
        line.getStyleClass().add("phase-line");
        VBox section = new VBox(line);
        section.getStyleClass().add("phase");

        Runnable show = () -> {
            chevron.setIconCode(open.contains(key) ? Feather.CHEVRON_DOWN : Feather.CHEVRON_RIGHT);
            section.getChildren().setAll(line);
            if (open.contains(key)) {
                indexes.forEach(index -> section.getChildren().add(new StepCard(steps, index)));
            }
        };
        toggle.setOnAction(event -> {
            if (!open.remove(key)) {
                open.add(key);
            }
            toggle.setVisited(false);
            show.run();
        });
        show.run();
        return section;
    }
}
