package dev.pista.app.ui.controls;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Step;
import dev.pista.engine.workflow.review.Item;
import java.util.List;
import java.util.Set;
import javafx.scene.control.Hyperlink;

/** The card of an item of a plan: a step's own, or one that holds all the steps of a rebuild. */
public final class ItemCard {
    private static final int MOST_STEPS = 8;

    private ItemCard() {}

    /** The set is where the list keeps which phases of its online rewrites are open. */
    public static Card of(List<Step> steps, Item item, Set<String> openPhases) {
        return switch (item.form()) {
            case STEP -> new StepCard(steps, item.firstStep());
            case REBUILD -> ofSeveral(steps, item);
            case ONLINE_REWRITE -> new RewriteCard(steps, item, openPhases);
        };
    }

    private static Card ofSeveral(List<Step> steps, Item item) {
        Card card = new Card(StepCard.number(item.firstStep()), item.title());
        card.getStyleClass().add("step");
        StepCard.addRisk(card, item.risk());
        for (int index :
                item.steps().subList(0, Math.min(MOST_STEPS, item.steps().size()))) {
            card.addDetail(Labels.styled("Step " + (index + 1), "entry-place"));
            StepCard.addDetails(card, steps, index);
        }
        if (item.steps().size() > MOST_STEPS) {
            Hyperlink all = new Hyperlink("Show all " + item.steps().size() + " statements");
            all.setOnAction(
                    event -> SqlDialog.show(card.getScene().getWindow(), "Steps " + item.numbers(), sql(steps, item)));
            card.addDetail(all);
        }
        card.setAccessibleText("Steps " + item.numbers() + ": " + item.title() + ". "
                + item.risk().sentence());
        return card;
    }

    /** The statements of the item's steps. */
    public static String sql(List<Step> steps, Item item) {
        return item.steps().stream().map(index -> steps.get(index).sql()).collect(joining("\n"));
    }
}
