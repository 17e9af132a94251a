package dev.pista.engine.source.script;

/** What a statement does to the transaction of its script. */
public enum TransactionEffect {
    NONE,
    BEGIN,
    COMMIT,
    ROLLBACK,
    SAVEPOINT,
    ROLLBACK_TO_SAVEPOINT;

    public static TransactionEffect of(Chunk chunk) {
        return switch (chunk.word(0)) {
            case "begin", "start" -> BEGIN;
            case "commit", "end" -> COMMIT;
            case "savepoint" -> SAVEPOINT;
            case "rollback", "abort" -> chunk.has(1, "to") || chunk.has(2, "to") ? ROLLBACK_TO_SAVEPOINT : ROLLBACK;
            default -> NONE;
        };
    }
}
