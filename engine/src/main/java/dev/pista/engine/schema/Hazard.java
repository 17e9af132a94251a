package dev.pista.engine.schema;

import java.util.Locale;

/** Something that a team can forbid a plan to do. */
public enum Hazard {
    REWRITE,
    SCAN,
    BLOCKS_READS,
    BLOCKS_WRITES;

    /** As flags and directives spell it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
