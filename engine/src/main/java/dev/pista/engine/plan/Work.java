package dev.pista.engine.plan;

import java.util.Locale;

/** How much of a table's data a step goes through, lightest first. */
public enum Work {
    NONE,
    SCAN,
    /** It depends on a type or function that cannot be looked up yet. */
    MAY_REWRITE,
    REWRITE;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
