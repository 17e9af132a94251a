package dev.pista.engine.workflow.estimate;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.history.ApplyRecord.TableWork;
import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The kind and amount of a step's work.
 *
 * @param amount in a unit of the kind's own, to which its time is about proportional
 */
record StepWork(Kind kind, double amount, long rows) {
    /** Work of one kind goes at much the same rate on one server. */
    enum Kind {
        /** Its amount is in bytes. */
        SCAN,
        /** A scan that looks each row up in another table, as a foreign key's does. Its amount is in rows. */
        JOIN,
        /** Its amount is in rows, once for each index. */
        INDEX,
        CONCURRENT_INDEX,
        /** Its amount is in bytes, once for the table and once more for each index. */
        REWRITE,
        /** Rows are written by a query rather than by {@code ALTER TABLE}. */
        COPY,
        /** An online rewrite compares its copy with the table. Its amount is in bytes. */
        COMPARE;

        /** The kind whose rate is the next best thing to its own. */
        Kind nearest() {
            return this == INDEX ? CONCURRENT_INDEX : this == CONCURRENT_INDEX ? INDEX : this == COPY ? REWRITE : this;
        }
    }

    static Optional<StepWork> of(Step step) {
        return of(
                step.sql(),
                step.impact().effects().stream()
                        .map(effect ->
                                new TableWork(effect.table(), effect.work(), effect.size(), effect.indexesRebuilt()))
                        .toList());
    }

    /** An online rewrite builds its indexes on a copy, which no label names. They are as large as the table's own. */
    static Optional<StepWork> ofShadowIndex(Step step, Plan plan) {
        Rewrite.Part part = step.rewrite();
        if (part == null
                || part.phase() != Rewrite.Phase.INDEX
                || !step.sql().matches("(?s).*\\b(INDEX|PRIMARY KEY|UNIQUE|EXCLUDE)\\b.*")) {
            return Optional.empty();
        }
        return plan.steps().stream()
                .filter(other -> other.rewrite() != null
                        && other.rewrite().phase() == Rewrite.Phase.COPY
                        && Objects.equals(other.rewrite().copy(), part.copy()))
                .flatMap(copy -> of(copy).stream())
                .map(copy -> new StepWork(Kind.INDEX, copy.rows(), copy.rows()))
                .findFirst();
    }

    /** Empty if the step goes through no rows, or through those of a table whose size is not known. */
    static Optional<StepWork> of(String sql, List<TableWork> tables) {
        List<TableWork> worked =
                tables.stream().filter(table -> table.work() != Work.NONE).toList();
        if (worked.isEmpty() || worked.stream().anyMatch(table -> table.size() == null)) {
            return Optional.empty();
        }
        Kind kind = sql.contains(UnfinishedRewrite.SCHEMA_PREFIX) && !sql.startsWith("ALTER")
                ? (sql.contains(".copy()") ? Kind.COPY : Kind.COMPARE)
                : kind(Tokens.of(sql), worked);
        double amount = 0;
        long rows = 0;
        for (TableWork table : worked) {
            TableSize size = requireNonNull(table.size());
            rows += size.rows();
            amount += switch (kind) {
                case SCAN, COMPARE -> size.bytes();
                case JOIN -> size.rows();
                case INDEX, CONCURRENT_INDEX -> (double) size.rows() * Math.max(1, table.indexesRebuilt());
                case REWRITE, COPY -> (double) size.bytes() * (1 + table.indexesRebuilt());
            };
        }
        return Optional.of(new StepWork(kind, amount, rows));
    }

    private static Kind kind(List<Token> tokens, List<TableWork> tables) {
        Predicate<String> says = word -> tokens.stream().anyMatch(token -> token.is(word));
        if (tables.stream().anyMatch(table -> table.work() != Work.SCAN)) {
            return tokens.get(0).is("alter") ? Kind.REWRITE : Kind.COPY;
        } else if (says.test("concurrently")) {
            return Kind.CONCURRENT_INDEX;
        }
        // A key that takes over an index builds none, and scans only to find nulls.
        boolean builds = IntStream.range(1, tokens.size())
                .noneMatch(i -> tokens.get(i - 1).is("using") && tokens.get(i).is("index") && !says.test("tablespace"));
        if (tables.stream().anyMatch(table -> table.indexesRebuilt() > 0)
                || (builds && Stream.of("index", "unique", "primary", "exclude").anyMatch(says))) {
            return Kind.INDEX;
        }
        return tables.size() > 1 || says.test("references") ? Kind.JOIN : Kind.SCAN;
    }
}
