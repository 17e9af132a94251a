package dev.pista.engine.workflow.dump;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Dependencies;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Prints single objects of a schema as a dump would, whether the schema came from a database or from files. */
public final class ObjectDdl {
    private final Printer printer;

    /** The scope says whether storage parameters, owners and grants are shown. */
    public ObjectDdl(Schema schema, Scope scope) {
        Contents managed = Contents.of(
                new Snapshot(schema, new Dependencies(Map.of()), Map.of(), Set.of(), List.of(), null), scope);
        Set<ObjectId> all = schema.objects().stream().map(SchemaObject::id).collect(Collectors.toSet());
        printer = new Printer(PartitionCopies.withoutOrdinary(managed.showing(all), false), Set.of(), false);
    }

    /** A table or view with all that hangs on it, or any other object alone; empty if there is none. */
    public String of(ObjectId id) {
        SchemaObject object = printer.schema().get(id);
        if (object == null) {
            return "";
        }
        List<String> lines = new ArrayList<>(printer.lines(object));
        if (object instanceof Sequence sequence && sequence.owner() != null) {
            lines.addAll(Printer.ownedBy(sequence).lines());
        } else if (object instanceof Column column) {
            lines.addAll(1, printer.columns().of(requireNonNull(printer.schema().table(column.table())), column));
        }
        return String.join("\n", lines);
    }
}
