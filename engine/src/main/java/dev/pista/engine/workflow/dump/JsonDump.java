package dev.pista.engine.workflow.dump;

import dev.pista.engine.database.catalog.CatalogOnly;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.workflow.document.SchemaDocument;
import java.sql.Connection;
import java.util.List;
import java.util.Map;

/** What a dump holds, as pistachio's JSON document. */
public record JsonDump(String text, List<Diagnostic> warnings) {
    public static JsonDump of(Connection connection, DumpOptions options) {
        // Under a search path, a foreign key would not know the schema of its target, nor a column that of its domain.
        Dumper.Reading reading = Dumper.read(
                connection, new DumpOptions(options.scope(), List.of(), options.schemaMap(), options.switches()));
        Contents contents = PartitionCopies.withoutOrdinary(
                Dumper.named(reading.contents(), options), options.has(DumpOptions.Switch.OMIT_PARTITION_CHILD_INDEX));
        CatalogOnly catalog =
                CatalogOnly.read(connection, options.scope().schemas()).mapped(options.schemaMap()::applyTo);
        if (options.has(DumpOptions.Switch.OMIT_SCHEMA)) {
            ObjectId omitted = ObjectId.global(
                    Kind.SCHEMA,
                    options.schemaMap().apply(options.scope().schemas().get(0)));
            catalog = catalog.mapped(new Renames(Map.of(omitted, omitted.withName("")), Map.of())::apply);
        }
        return new JsonDump(
                SchemaDocument.ofDatabase(contents.schema(), contents::shows, catalog)
                        .text(),
                reading.warnings());
    }
}
