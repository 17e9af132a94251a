package dev.pista.app.ui.connections;

import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Tone;

/** An environment, by word and colour. */
public final class EnvironmentBadge extends Badge {
    public EnvironmentBadge(Environment environment) {
        super(environment.name(), tone(environment));
        getStyleClass().add("environment-badge");
        setAccessibleText("Environment: " + environment.label());
    }

    private static Tone tone(Environment environment) {
        return switch (environment) {
            case DEVELOPMENT -> Tone.SUCCESS;
            case STAGING -> Tone.WARNING;
            case PRODUCTION -> Tone.DANGER;
        };
    }
}
