package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Constraint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constraint as a statement writes it.
 *
 * @param constraint with an empty name if it has none
 * @param nameParts the columns and expressions of a key, as they appear in its generated name
 * @param columns all the columns of its own table that it names
 * @param usingIndex the index that a key takes over; the body then holds no columns
 */
public record ConstraintSpec(
        Constraint constraint,
        List<String> nameParts,
        List<String> columns,
        @Nullable String usingIndex,
        Mark mark) {}
