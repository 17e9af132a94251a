package dev.pista.engine.workflow.preflight;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import java.util.List;

/** A search for the rows that would make a step fail. */
sealed interface RowQuestion {
    Subject subject();

    /** The step, the table as it is called by then, what is looked for, and the path that the SQL is written for. */
    record Subject(int step, Name table, String problem, List<String> searchPath) {}

    /** A query whose rows have a {@code weight}, the number of table rows that each stands for, and a {@code sample}. */
    record Query(@Override Subject subject, String sql) implements RowQuestion {}

    /**
     * Values that only trying them can judge.
     *
     * @param value an expression over {@code rows}, the text of a {@code FROM} item
     * @param columns those of {@code rows} that the value uses
     * @param type what each value is assigned to
     * @param sample an expression over {@link #ROW} for the text that stands for a failing row
     */
    record Conversion(
            @Override Subject subject, String rows, String value, List<String> columns, TypeRef type, String sample)
            implements RowQuestion {
        /** What one of the rows is called while it is tried. */
        static final String ROW = "pista_row";
    }

    /** A way for the step to fail that is not searched for. */
    record Unasked(@Override Subject subject) implements RowQuestion {}
}
