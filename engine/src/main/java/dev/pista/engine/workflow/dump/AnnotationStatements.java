package dev.pista.engine.workflow.dump;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.Designations;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The statements that give objects their comments, owners and grants. */
final class AnnotationStatements {
    private final Contents contents;
    private final Schema schema;

    AnnotationStatements(Contents contents) {
        this.contents = contents;
        schema = contents.schema();
    }

    /** All comments first, then all owners and grants. */
    List<String> all(List<ObjectId> ids) {
        List<String> statements = new ArrayList<>();
        ids.forEach(id -> statements.addAll(comment(id)));
        ids.forEach(id -> statements.addAll(access(id)));
        return statements;
    }

    private List<String> comment(ObjectId id) {
        String comment = schema.comments().get(id);
        // Files leave a built-in comment in place by saying nothing.
        boolean usual = comment == null && contents.server() == null;
        return usual || Objects.equals(comment, BuiltIns.comment(id, contents.server()))
                ? List.of()
                : List.of(Ddl.comment(Designations.of(id, schema), comment));
    }

    private List<String> access(ObjectId id) {
        if (!contents.grants()) {
            return List.of();
        }
        List<String> statements = new ArrayList<>();
        String owner = schema.owners().get(id);
        if (owner != null && hasOwnOwner(id, owner)) {
            statements.add(PrivilegeDdl.owner(Designations.of(id, schema), owner));
        }
        List<Grant> grants = schema.grants().get(id);
        if (grants != null) {
            ServerInfo server = contents.server();
            List<Grant> builtIn = BuiltIns.grants(id, server == null ? Integer.MAX_VALUE : server.majorVersion());
            statements.addAll(PrivilegeDdl.changes(id, schema, builtIn, grants));
        }
        return statements;
    }

    /** The sequence of a serial or identity column follows its table. */
    private boolean hasOwnOwner(ObjectId id, String owner) {
        if (id.kind() == Kind.SEQUENCE) {
            return schema.get(id) instanceof Sequence sequence && !Serials.isSerial(sequence, schema);
        }
        return !(id.equals(BuiltIns.PUBLIC_SCHEMA) && owner.equals("pg_database_owner"));
    }
}
