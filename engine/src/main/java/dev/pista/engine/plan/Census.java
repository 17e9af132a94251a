package dev.pista.engine.plan;

import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How many managed objects a database holds. Routines are null unless they are managed. */
public record Census(
        int tables,
        int views,
        int enums,
        int domains,
        int compositeTypes,
        int sequences,
        @Nullable Integer routines) {
    /** Counts a schema that holds only managed objects. The sequences of serial columns belong to their column. */
    public static Census of(Schema schema, Scope scope) {
        int sequences = (int) schema.all(Sequence.class).stream()
                .filter(sequence -> !Serials.isSerial(sequence, schema))
                .count();
        return new Census(
                schema.all(Table.class).size(),
                schema.all(View.class).size(),
                schema.all(EnumType.class).size(),
                schema.all(Domain.class).size(),
                schema.all(CompositeType.class).size(),
                sequences,
                scope.manages(Scope.Managed.ROUTINES)
                        ? schema.all(Routine.class).size()
                        : null);
    }

    /** As headers print it: {@code schema public (1 table, 0 views, ...)}. */
    public String describe(List<String> schemas) {
        StringJoiner counts = new StringJoiner(", ", " (", ")")
                .add(count(tables, "table"))
                .add(count(views, "view"))
                .add(count(enums, "enum"))
                .add(count(domains, "domain"))
                .add(count(compositeTypes, "composite type"))
                .add(count(sequences, "sequence"));
        if (routines != null) {
            counts.add(count(routines, "routine"));
        }
        return (schemas.size() == 1 ? "schema " : "schemas ") + String.join(", ", schemas) + counts;
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
