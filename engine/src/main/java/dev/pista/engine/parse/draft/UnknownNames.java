package dev.pista.engine.parse.draft;

import dev.pista.engine.model.BuiltInTypes;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Extension;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.Origin;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Surroundings;
import dev.pista.engine.model.Table;
import dev.pista.engine.text.Diagnostic;
import java.util.ArrayList;
import java.util.List;

/**
 * Warns of the types and referenced tables that neither the files nor the database have. They are no errors, since an
 * extension or a statement that is not read may yet bring them.
 */
final class UnknownNames {
    private final Draft draft;
    private final Surroundings database;

    private UnknownNames(Draft draft, Surroundings database) {
        this.draft = draft;
        this.database = database;
    }

    static void check(Draft draft) {
        List<SchemaObject> suspects = new ArrayList<>();
        for (SchemaObject object : draft.objects()) {
            if (object instanceof Table table) {
                for (Column column : table.columns()) {
                    if (column.local() && isUndeclared(draft, column)) {
                        suspects.add(column);
                    }
                }
            } else if (isUndeclared(draft, object)) {
                suspects.add(object);
            }
        }
        Surroundings database = suspects.isEmpty() ? null : draft.outside().surroundings();
        if (database != null
                && draft.objects().stream()
                        .noneMatch(object -> object instanceof Extension
                                && !database.schema("public").has(object.id()))) {
            suspects.forEach(new UnknownNames(draft, database)::check);
        }
    }

    private static boolean isUndeclared(Draft draft, SchemaObject object) {
        if (object instanceof Column column) {
            Name type = column.type().name();
            return type.schema().isEmpty() && BuiltInTypes.printed(BuiltInTypes.stored(type.name())) == null;
        }
        return object instanceof Constraint constraint
                && constraint.body() instanceof Constraint.ForeignKey key
                && !draft.outside().isDeclared(key.target());
    }

    private void check(SchemaObject object) {
        if (object instanceof Column column) {
            warnUnlessFound(object, Kind.TYPE, column.type().name());
        } else {
            warnUnlessFound(object, Kind.TABLE, ((Constraint.ForeignKey) ((Constraint) object).body()).target());
        }
    }

    private void warnUnlessFound(SchemaObject user, Kind kind, Name name) {
        Origin origin = draft.origin(user.id());
        if (origin != null && !database.has(kind, name)) {
            draft.report(Diagnostic.warning(
                    kind.label() + " " + name + " is neither declared nor in the database", origin.position()));
        }
    }
}
