package dev.pista.app.ui.compare;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.sync.Status;
import javafx.scene.Node;

/** How a status looks: always a sign or a word, with a colour beside it. */
final class Marks {
    private Marks() {}

    static Badge count(Status status, int count) {
        return new Badge(status.sign() + " " + Words.number(count) + " " + status.label(), Tone.of(status));
    }

    /** Gives the node the colours of the status. */
    static <N extends Node> N toned(N node, Status status, String styleClass) {
        node.getStyleClass().addAll("toned", styleClass);
        return Tone.of(status).on(node);
    }
}
