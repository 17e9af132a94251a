package dev.pista.engine.diff.spelling;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query that only plans or reads, and the search path that it runs under. */
record Probe(String sql, List<String> searchPath) {
    /** Written out for speed, as in {@link dev.pista.engine.schema.ObjectId}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Probe that && sql.equals(that.sql) && searchPath.equals(that.searchPath);
    }

    @Override
    public int hashCode() {
        return sql.hashCode();
    }

    static Probe explain(String query, List<String> searchPath) {
        return new Probe("EXPLAIN (VERBOSE, COSTS OFF) " + query, searchPath);
    }

    /** What a probe gave: its rows, a line each, or the server's message with its SQLSTATE and hint. */
    record Result(Status status, String text, String sqlState, String hint) {
        static final Result PENDING = new Result(Status.PENDING, "", "", "");

        static Result done(String text) {
            return new Result(Status.DONE, text, "", "");
        }

        boolean isPending() {
            return status == Status.PENDING;
        }

        boolean failed() {
            return status == Status.FAILED;
        }
    }

    enum Status {
        PENDING,
        FAILED,
        DONE
    }
}
