package dev.pista.engine.plan.rewrite;

/** The private schema of one table's rewrite, and what a plan and an apply ask of the helpers in it. */
public record Helpers(String schema) {
    /** The SQLSTATE with which the helpers say that the rewrite cannot succeed, so that they should be dropped. */
    public static final String FAILED = "PI001";

    /** The SQLSTATE with which the swap gives up its locks, since too many changes are still to be copied. */
    public static final String BEHIND = "PI002";

    /** Copies one batch, and says whether the copy is complete. */
    public String copy() {
        return schema + ".copy()";
    }

    /** Takes one step towards the swap, and says whether the swap may start. */
    public String catchUp() {
        return schema + ".catch_up()";
    }

    /** The statement that commits after each call, until one gives true. */
    public static String repeating(String call) {
        return "DO $$ BEGIN WHILE NOT " + call + " LOOP COMMIT; END LOOP; END $$;";
    }

    /** Brings the copy to the state of one snapshot, without which a unique index could fail for no good reason. */
    public String drain() {
        return "SELECT " + schema + ".drain(indexed => false);";
    }

    public String compare() {
        return "SELECT " + schema + ".compare();";
    }

    public String seal() {
        return "SELECT " + schema + ".seal();";
    }

    public String drop() {
        return "DROP SCHEMA " + schema + " CASCADE;";
    }

    /** The rows and pages that are copied, and the pages in all. */
    public String progress() {
        return "SELECT coalesce(sum(copied), 0), coalesce(sum(least(next_page, pages)), 0), coalesce(sum(pages), 0) FROM "
                + schema + ".pista_progress";
    }

    /** The pids of the sessions whose snapshots hold the swap up. */
    public String oldSnapshots() {
        return "SELECT pid FROM " + schema + ".snapshots() JOIN " + schema
                + ".pista_state ON transaction = ANY (older)";
    }

    /** Where the old table is between the exchange and its drop. */
    String retired() {
        return schema + "_old";
    }
}
