package dev.pista.engine.preflight;

import dev.pista.engine.model.Name;
import dev.pista.engine.model.TypeRef;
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
     */
    record Conversion(@Override Subject subject, String rows, String value, List<String> columns, TypeRef type)
            implements RowQuestion {}

    /** A way for the step to fail that is not searched for. */
    record Unasked(@Override Subject subject) implements RowQuestion {}
}
