package dev.pista.engine.plan;

/** PostgreSQL's table lock modes, weakest first. */
public enum LockMode {
    ACCESS_SHARE,
    ROW_SHARE,
    ROW_EXCLUSIVE,
    SHARE_UPDATE_EXCLUSIVE,
    SHARE,
    SHARE_ROW_EXCLUSIVE,
    EXCLUSIVE,
    ACCESS_EXCLUSIVE;

    public String label() {
        return name().replace('_', ' ');
    }

    public boolean blocksReads() {
        return this == ACCESS_EXCLUSIVE;
    }

    public boolean blocksWrites() {
        return compareTo(SHARE) >= 0;
    }

    /** {@code blocks reads and writes}, {@code blocks writes} or {@code blocks nothing}. */
    public String consequence() {
        return blocksReads() ? "blocks reads and writes" : blocksWrites() ? "blocks writes" : "blocks nothing";
    }
}
