package dev.pista.app.ui.controls;

import dev.pista.engine.plan.Step;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.control.ListView;

/** The steps of a plan. Only those in sight have nodes, so it may hold any number. */
public final class StepList extends ListView<Integer> {
    private List<Step> steps = List.of();
    private BiConsumer<Integer, StepCard> decorator = (index, card) -> {};

    public StepList() {
        getStyleClass().add("card-list");
        setAccessibleText("Steps of the plan");
        setCellFactory(list -> new CardCell<>(this::card));
    }

    /** Shows the steps. The list's items are their indexes. */
    public void setSteps(List<Step> others) {
        getItems().clear();
        steps = List.copyOf(others);
        getItems().setAll(IntStream.range(0, steps.size()).boxed().toList());
    }

    /** Lets the owner add to the card of the step at each index. After a change, call {@link #refresh()}. */
    public void setDecorator(BiConsumer<Integer, StepCard> other) {
        decorator = other;
        refresh();
    }

    private Node card(int index) {
        StepCard card = new StepCard(steps, index);
        decorator.accept(index, card);
        return card;
    }
}
