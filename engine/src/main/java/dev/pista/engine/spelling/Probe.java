package dev.pista.engine.spelling;

import java.util.List;

/** A query that only plans or reads, and the search path that it runs under. */
record Probe(String sql, List<String> searchPath) {
    static Probe explain(String query, List<String> searchPath) {
        return new Probe("EXPLAIN (VERBOSE, COSTS OFF) " + query, searchPath);
    }

    /** What a probe gave: its rows, a line each. */
    record Result(Status status, String text) {
        static final Result PENDING = new Result(Status.PENDING, "");
        static final Result FAILED = new Result(Status.FAILED, "");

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
