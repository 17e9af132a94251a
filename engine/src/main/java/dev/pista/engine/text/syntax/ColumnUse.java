package dev.pista.engine.text.syntax;

import dev.pista.engine.text.Token;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column or a {@code *} in a text, and the columns of tables that it stands for.
 *
 * @param fields the columns of the query's relations that it means. A star has one named {@code *} if some are not known
 * @param rowQualifier the part of its name that names a relation of the query, as opposed to a schema
 * @param row the relation that its qualifier names by its own name rather than an alias, or whose whole row it is
 */
public record ColumnUse(
        QualifiedName name,
        List<Field> fields,
        @Nullable Token rowQualifier,
        @Nullable Origin row) {
    /**
     * Several for a star, a column of {@code USING} or one of a union; none if a query computes it, if it is a variable,
     * or if the relation's columns are not known.
     */
    public Set<Origin> origins() {
        Set<Origin> origins = new LinkedHashSet<>();
        fields.forEach(field -> origins.addAll(field.origins()));
        return origins;
    }

    /**
     * A column of an item of {@code FROM}.
     *
     * @param label what qualifies it; empty if nothing does
     * @param stored whether it has its name straight from the relation, rather than from a query or a list of aliases
     */
    public record Field(String label, String name, Set<Origin> origins, boolean stored) {
        Field(String name, Set<Origin> origins) {
            this("", name, origins, false);
        }
    }

    /** A column of a relation, whose schema is empty unless the text gives one. */
    public record Origin(String schema, String relation, String column) {}

    /** Knows the columns of relations. */
    public interface Catalog {
        /** In order, with a {@code *} where some are not known; null for an unknown relation. */
        @Nullable
        List<String> columns(String schema, String relation);
    }

    /**
     * A relation that a text sees without a {@code FROM}, such as a policy's table or a trigger's {@code new}.
     *
     * @param open whether its columns may stand without a qualifier, which those of a variable may not
     */
    public record Row(String label, String schema, String relation, boolean open) {
        public Row(String label, String schema, String relation) {
            this(label, schema, relation, true);
        }
    }
}
