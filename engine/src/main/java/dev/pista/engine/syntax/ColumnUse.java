package dev.pista.engine.syntax;

import dev.pista.engine.text.Token;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column or a {@code *} in a text, and the columns of tables that it stands for.
 *
 * @param origins several for a star, a column of {@code USING} or one of a union; none if a query computes it, if it is
 *     a variable, or if the relation's columns are not known
 * @param rowQualifier the part of its name that names a relation of the query, as opposed to a schema
 */
public record ColumnUse(
        QualifiedName name, Set<Origin> origins, @Nullable Token rowQualifier) {
    /** A column of a relation, whose schema is empty unless the text gives one. */
    public record Origin(String schema, String relation, String column) {}

    /** Knows the columns of relations. */
    public interface Catalog {
        /** In order; null for an unknown relation. */
        @Nullable
        List<String> columns(String schema, String relation);
    }

    /** A relation that a text sees without a {@code FROM}, such as a policy's table or a trigger's {@code new}. */
    public record Row(String label, String schema, String relation) {}
}
