package dev.pista.app.ui.controls;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.workflow.review.Risk;
import dev.pista.engine.workflow.sync.Status;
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

    public static Tone of(Status status) {
        return switch (status) {
            case ADDED -> SUCCESS;
            case REMOVED -> DANGER;
            case CHANGED -> WARNING;
            case IDENTICAL -> NEUTRAL;
        };
    }

    public static Tone of(Risk.Level level) {
        return switch (level) {
            case NONE, BRIEF -> NEUTRAL;
            case ONLINE -> SUCCESS;
            case LOW -> ACCENT;
            case UNKNOWN -> WARNING;
            case HIGH -> DANGER;
        };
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
