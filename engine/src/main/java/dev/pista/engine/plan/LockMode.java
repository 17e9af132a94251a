package dev.pista.engine.plan;

import java.util.Locale;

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

    /** From the spelling of {@code pg_locks}, such as {@code RowShareLock}. */
    public static LockMode ofServerName(String mode) {
        String words = mode.substring(0, mode.length() - "Lock".length()).replaceAll("(?<=.)(?=[A-Z])", "_");
        return valueOf(words.toUpperCase(Locale.ROOT));
    }

    /** Whether a session that asks for one of the two modes waits for a session that has the other. */
    public boolean conflictsWith(LockMode other) {
        LockMode weaker = compareTo(other) <= 0 ? this : other;
        LockMode stronger = weaker == this ? other : this;
        return switch (weaker) {
            case ACCESS_SHARE -> stronger == ACCESS_EXCLUSIVE;
            case ROW_SHARE -> stronger.compareTo(EXCLUSIVE) >= 0;
            case ROW_EXCLUSIVE -> stronger.compareTo(SHARE) >= 0;
            case SHARE -> stronger != SHARE;
            case SHARE_UPDATE_EXCLUSIVE, SHARE_ROW_EXCLUSIVE, EXCLUSIVE, ACCESS_EXCLUSIVE -> true;
        };
    }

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
