package dev.pista.app.ui.connections;

import java.util.Locale;

/** How much care a database needs. */
public enum Environment {
    DEVELOPMENT,
    STAGING,
    PRODUCTION;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
