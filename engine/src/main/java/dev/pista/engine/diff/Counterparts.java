package dev.pista.engine.diff;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A declared object or column, and what the database has under its id. */
record Counterparts(@Nullable SchemaObject before, SchemaObject after) {
    /** The declared objects in their order, with each table that exists followed by its columns. */
    static List<Counterparts> of(Schema current, Schema declared) {
        List<Counterparts> pairs = new ArrayList<>();
        for (SchemaObject object : declared.objects()) {
            SchemaObject before = current.get(object.id());
            pairs.add(new Counterparts(before, object));
            if (object instanceof Table table && before instanceof Table existing) {
                for (int i = 0; i < table.columns().size(); i++) {
                    Column column = table.columns().get(i);
                    pairs.add(new Counterparts(namesake(column, i, existing, current), column));
                }
            }
        }
        return pairs;
    }

    /** The column of the same name in another schema's table, where it most often has the same position. */
    static @Nullable Column namesake(Column column, int position, Table other, Schema schema) {
        List<Column> columns = other.columns();
        return position < columns.size() && columns.get(position).name().equals(column.name())
                ? columns.get(position)
                : (Column) schema.get(column.id());
    }
}
