package dev.pista.engine.diff.spelling;

/** What became of a {@link Question}. */
public enum Answer {
    SAME,
    DIFFERENT,
    /** The tokens differ and no server could compare them, so it counts as a change. */
    UNVERIFIED,
    /** For a view: different, and it does not keep its columns' names, order, types and collations. */
    RESHAPED
}
