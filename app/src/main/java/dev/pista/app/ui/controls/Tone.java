package dev.pista.app.ui.controls;

import dev.pista.engine.plan.LockMode;
import java.util.Locale;
import javafx.css.PseudoClass;
import javafx.scene.Node;

/** How much attention something asks for. Stylesheets see it as a pseudo-class of the same name. */
public enum Tone {
    NEUTRAL,
    ACCENT,
    SUCCESS,
    WARNING,
    DANGER;

    public static Tone of(LockMode lock) {
        return lock.blocksReads() ? DANGER : lock.blocksWrites() ? WARNING : SUCCESS;
    }

    /** Gives the node this tone and no other, and returns it. */
    public <N extends Node> N on(N node) {
        for (Tone tone : values()) {
            node.pseudoClassStateChanged(
                    PseudoClass.getPseudoClass(tone.name().toLowerCase(Locale.ROOT)), tone == this);
        }
        return node;
    }
}
