package dev.pista.engine.plan.locks;

import dev.pista.engine.plan.LockMode;

/** Locks and work in plain words, for people who do not have the conflict table in their head. */
public final class LockHelp {
    private LockHelp() {}

    /** What waits while the lock is held or asked for. */
    public static String describe(LockMode lock) {
        return switch (lock) {
            case ACCESS_SHARE ->
                "The lock of a plain SELECT. Reads and writes go on; only DDL that needs the table to itself waits.";
            case ROW_SHARE ->
                "The lock of SELECT ... FOR UPDATE. Reads and writes go on; only DDL that needs the table to itself"
                        + " waits.";
            case ROW_EXCLUSIVE ->
                "The lock of INSERT, UPDATE and DELETE. Reads and writes go on; a plain index build and most other DDL"
                        + " wait.";
            case SHARE_UPDATE_EXCLUSIVE ->
                "Reads and writes go on. VACUUM, ANALYZE, concurrent index builds and other DDL on the table wait.";
            case SHARE ->
                "Reads go on. INSERT, UPDATE, DELETE and VACUUM wait. The step first waits for every open transaction"
                        + " that has written to the table, and new writes queue behind it.";
            case SHARE_ROW_EXCLUSIVE ->
                "Reads go on. INSERT, UPDATE, DELETE, VACUUM and index builds wait. The step first waits for every"
                        + " open transaction that has written to the table, and new writes queue behind it.";
            case EXCLUSIVE -> "Only plain reads go on. Writes and SELECT ... FOR UPDATE wait.";
            case ACCESS_EXCLUSIVE ->
                "Everything waits, SELECT too, here and on physical standbys. The step first waits for every open"
                        + " transaction that has touched the table, and new queries queue behind it.";
        };
    }
}
