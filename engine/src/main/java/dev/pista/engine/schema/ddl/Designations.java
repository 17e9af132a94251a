package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How {@code DROP}, {@code ALTER} and {@code COMMENT ON} name an object: {@code TRIGGER audit ON public.users}. */
public final class Designations {
    private Designations() {}

    public static String of(SchemaObject object) {
        return of(keyword(object), object.id(), object);
    }

    /** Also for what is no object of its own: a view's column, a key's index, an identity column's sequence. */
    public static String of(ObjectId id, Schema schema) {
        SchemaObject object = schema.get(id);
        return object != null ? of(object) : of(keyword(id.kind()), id, null);
    }

    /** The words for the object's kind, such as {@code MATERIALIZED VIEW}. */
    public static String keyword(SchemaObject object) {
        if (object instanceof Table table && table.foreign() != null) {
            return "FOREIGN TABLE";
        }
        if (object instanceof View view && view.materialized()) {
            return "MATERIALIZED VIEW";
        }
        if (object instanceof Routine routine) {
            return routine.isProcedure() ? "PROCEDURE" : "FUNCTION";
        }
        return object instanceof Domain ? "DOMAIN" : keyword(object.id().kind());
    }

    private static String keyword(Kind kind) {
        return switch (kind) {
            case ROUTINE -> "AGGREGATE";
            case DOMAIN_CONSTRAINT -> "CONSTRAINT";
            default -> kind.name().replace('_', ' ');
        };
    }

    private static String of(String keyword, ObjectId id, @Nullable SchemaObject object) {
        return keyword + " "
                + switch (id.kind()) {
                    case CONSTRAINT, TRIGGER, RULE, POLICY -> quote(id.name()) + " ON " + id.parentName();
                    case DOMAIN_CONSTRAINT -> quote(id.name()) + " ON DOMAIN " + id.parentName();
                    default ->
                        object instanceof Definition definition ? DefinitionDdl.identity(definition) : id.label();
                };
    }

    /** The object's kind in plain words. */
    public static String noun(SchemaObject object) {
        if (object instanceof Constraint constraint) {
            if (constraint.body() instanceof Constraint.Key key) {
                return key.primary() ? "primary key" : "unique key";
            }
            return constraint.body() instanceof Constraint.ForeignKey
                    ? "foreign key"
                    : constraint.body() instanceof Constraint.Check ? "check" : "exclusion constraint";
        }
        return keyword(object).toLowerCase(Locale.ROOT);
    }
}
