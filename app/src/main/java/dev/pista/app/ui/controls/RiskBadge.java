package dev.pista.app.ui.controls;

import dev.pista.engine.workflow.review.Risk;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A risk in a few words, with its level's icon and colour, and in a sentence on hover. */
public final class RiskBadge extends Badge {
    public RiskBadge(Risk risk) {
        this(risk, risk.label());
    }

    public RiskBadge(Risk risk, String label) {
        super(label, Tone.of(risk.level()));
        getStyleClass().add("risk-badge");
        setGraphic(new FontIcon(icon(risk.level())));
        setAccessibleText(risk.level().label() + ". " + risk.sentence());
        Labels.explainedOnHover(this, risk.sentence());
    }

    /** Each level has its own, so that colour is never the only sign. */
    public static Feather icon(Risk.Level level) {
        return switch (level) {
            case NONE -> Feather.PLUS_CIRCLE;
            case ONLINE -> Feather.UNLOCK;
            case BRIEF -> Feather.LOCK;
            case LOW -> Feather.CLOCK;
            case UNKNOWN -> Feather.HELP_CIRCLE;
            case HIGH -> Feather.ALERT_OCTAGON;
        };
    }
}
