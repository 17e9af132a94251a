package dev.pista.engine.workflow.document;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.database.catalog.CatalogOnly;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.TypeRef;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a document is made from, and the fields that many kinds of object share. */
record Subject(Declarations declared, Predicate<SchemaObject> shown, CatalogOnly catalog, boolean isDatabase) {
    Schema schema() {
        return declared.schema();
    }

    /** Without the schema {@code public}, as most files and the server write it. */
    static String type(TypeRef type) {
        return (type.name().schema().equals("public")
                        ? type.withName(Name.bare(type.name().name()))
                        : type)
                .sql();
    }

    long oid(ObjectId id) {
        return catalog.oids().getOrDefault(id, 0L);
    }

    ObjectNode name(ObjectNode json, ObjectId id) {
        return json.put("oid", oid(id)).put("schema", id.schema()).put("name", id.name());
    }

    ObjectNode identify(ObjectNode json, ObjectId id) {
        return name(json, id).put("rename_from", renameFrom(id));
    }

    /** Qualified for what a section of the document holds, as its keys are. */
    @Nullable
    String renameFrom(ObjectId id) {
        return declared.hint(id, Directive.RenamedFrom.class)
                .map(Directive.RenamedFrom::old)
                .map(old -> id.isMember() || id.kind() == Kind.INDEX
                        ? old.name()
                        : (old.schema().isEmpty() ? new Name(id.schema(), old.name()) : old).sql())
                .orElse(null);
    }

    @Nullable
    String comment(ObjectId id) {
        return schema().comments().get(id);
    }

    boolean has(ObjectId id, Directive.Flag flag) {
        return declared.hints(id).contains(flag);
    }

    /** Whether the sequence is written, or would be dumped, as a column's serial type. */
    boolean isSerial(Sequence sequence) {
        return sequence.owner() != null
                && (isDatabase ? Serials.isSerial(sequence, schema()) : declared.hasGeneratedName(sequence.id()));
    }
}
