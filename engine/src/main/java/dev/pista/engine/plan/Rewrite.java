package dev.pista.engine.plan;

import dev.pista.engine.schema.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An online rewrite: tables are copied while clients use them, and the copies take their places in one short
 * transaction. Tables whose changes belong together, such as a key and the columns that reference it, share a rewrite.
 *
 * @param title such as {@code Change orders.id to bigint, online}
 */
public record Rewrite(String title, List<Copy> copies) {
    public Rewrite {
        copies = List.copyOf(copies);
    }

    /**
     * One table, with its partitions.
     *
     * @param schema the private schema that holds the new table and the state of the copy
     * @param bytes the catalog's estimate of the table and its indexes; null if it was never analyzed
     * @param resumed whether an earlier apply has begun it
     */
    public record Copy(Name table, String schema, @Nullable Long bytes, boolean resumed) {}

    /** In the order in which they run. */
    public enum Phase {
        PREPARE("Prepare"),
        COPY("Copy the rows"),
        INDEX("Build the indexes"),
        VERIFY("Compare the rows"),
        VIEWS("Fill the materialized views"),
        CATCH_UP("Catch up"),
        SWAP("Swap"),
        VALIDATE("Validate");

        private final String label;

        Phase(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    /**
     * The place of a step in a rewrite.
     *
     * @param copy the one that it works on; null if it is about all of them
     * @param batch for a step that runs in batches, the query that runs one and says whether it was the last
     */
    public record Part(
            Rewrite rewrite,
            Phase phase,
            @Nullable Copy copy,
            @Nullable String batch) {}

    /** The disk space that the copies need until the swap; null if a table was never analyzed. */
    public @Nullable Long bytes() {
        long sum = 0;
        for (Copy copy : copies) {
            if (copy.bytes() == null) {
                return null;
            }
            sum += copy.bytes();
        }
        return sum;
    }
}
