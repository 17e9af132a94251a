package dev.pista.engine.source.draft;

/** What a {@code CREATE} does when its object is declared already. */
public enum OnClash {
    FAIL,
    /** {@code IF NOT EXISTS} */
    SKIP,
    /** {@code OR REPLACE} */
    REPLACE;

    public static OnClash of(boolean orReplace, boolean ifNotExists) {
        return orReplace ? REPLACE : ifNotExists ? SKIP : FAIL;
    }
}
