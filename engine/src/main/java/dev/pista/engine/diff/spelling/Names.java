package dev.pista.engine.diff.spelling;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the objects that one text names, and gives their declared names.
 *
 * @param declared whether the text is a declared one, rather than the database's
 */
record Names(VisibleObjects vocabulary, List<String> searchPath, boolean declared) {
    Name type(Name written) {
        return orWritten(find(written, Kind.TYPE, Kind.TABLE, Kind.VIEW), written);
    }

    Name collation(Name written) {
        return written.schema().equals("pg_catalog")
                ? Name.bare(written.name())
                : orWritten(find(written, Kind.COLLATION), written);
    }

    /** The first object of one of the kinds that the name may mean. */
    @Nullable
    ObjectId find(Name written, Kind... kinds) {
        for (String schema : schemas(written)) {
            for (Kind kind : kinds) {
                ObjectId id = ObjectId.of(kind, new Name(schema, written.name()));
                if (declared
                        ? vocabulary.future(id) != null
                        : vocabulary.current().has(id)) {
                    return declaredId(id);
                }
            }
        }
        return null;
    }

    @Nullable
    Name routine(Name written) {
        List<SchemaObject> routines =
                declared ? vocabulary.futureRoutines(written.name()) : vocabulary.currentRoutines(written.name());
        for (String schema : schemas(written)) {
            for (SchemaObject routine : routines) {
                if (routine.id().schema().equals(schema)) {
                    return declaredId(routine.id()).qualifiedName();
                }
            }
        }
        return null;
    }

    private List<String> schemas(Name written) {
        return written.schema().isEmpty() ? searchPath : List.of(written.schema());
    }

    private ObjectId declaredId(ObjectId id) {
        return declared ? id : vocabulary.renames().apply(id);
    }

    private Name orWritten(@Nullable ObjectId found, Name written) {
        if (found != null) {
            return found.qualifiedName();
        }
        return declared ? written : new Name(vocabulary.renames().schema(written.schema()), written.name());
    }
}
