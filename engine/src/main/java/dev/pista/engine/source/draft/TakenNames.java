package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.Designations;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's name spaces that several kinds share: that of relations, that of types, and that of constraints. */
public final class TakenNames {
    private final Map<Name, SchemaObject> relations = new HashMap<>();
    private final Map<Name, SchemaObject> types = new HashMap<>();
    private final Map<Name, Integer> constraints = new HashMap<>();

    /** The id of what has this relation name: a key for its index, and an identity column for its sequence. */
    public @Nullable ObjectId holder(Name relation) {
        SchemaObject holder = relations.get(relation);
        return holder == null ? null : holder.id();
    }

    boolean hasRelation(Name name) {
        return relations.containsKey(name);
    }

    boolean hasConstraint(Name name) {
        return constraints.containsKey(name);
    }

    /** The error to give if the object's name belongs to another, or null. */
    @Nullable
    String clash(SchemaObject object) {
        Name relation = relationName(object);
        SchemaObject other = relation == null ? null : relations.get(relation);
        if (other != null) {
            return "duplicate relation name: " + relation + both(other, object);
        }
        Name type = typeName(object);
        other = type == null ? null : types.get(type);
        return other == null ? null : "duplicate type name: " + type + both(other, object);
    }

    void take(SchemaObject object) {
        Name relation = relationName(object);
        if (relation != null) {
            relations.put(relation, object);
        }
        Name type = typeName(object);
        if (type != null) {
            types.put(type, object);
        }
        if (object instanceof Constraint || object instanceof DomainConstraint) {
            constraints.merge(object.id().qualifiedName(), 1, Integer::sum);
        }
    }

    void release(SchemaObject object) {
        relations.remove(relationName(object));
        types.remove(typeName(object));
        if (object instanceof Constraint || object instanceof DomainConstraint) {
            constraints.computeIfPresent(object.id().qualifiedName(), (name, uses) -> uses == 1 ? null : uses - 1);
        }
    }

    /** The object's kind as messages call it. */
    public static String describe(SchemaObject object) {
        if (object instanceof Constraint constraint) {
            Constraint.Body body = constraint.body();
            if (body instanceof Constraint.Key key) {
                return key.primary() ? "PRIMARY KEY constraint" : "UNIQUE constraint";
            } else if (body instanceof Constraint.Check) {
                return "CHECK constraint";
            }
            return body instanceof Constraint.ForeignKey ? "FOREIGN KEY constraint" : "EXCLUDE constraint";
        } else if (object instanceof EnumType) {
            return "enum";
        } else if (object instanceof CompositeType) {
            return "composite type";
        } else if (object instanceof Column) {
            return "identity sequence";
        }
        return Designations.keyword(object).toLowerCase(Locale.ROOT);
    }

    static String both(SchemaObject first, SchemaObject second) {
        return " (" + describe(first) + " and " + describe(second) + ")";
    }

    private static @Nullable Name relationName(SchemaObject object) {
        if (object instanceof Table table) {
            return table.name();
        } else if (object instanceof Index index) {
            return index.name();
        } else if (object instanceof Constraint constraint) {
            return constraint.body() instanceof Constraint.Indexed
                    ? constraint.table().sibling(constraint.name())
                    : null;
        } else if (object instanceof Column column) {
            return column.value() instanceof ColumnValue.Identity identity ? identity.sequence() : null;
        }
        boolean isRelation = object instanceof View || object instanceof Sequence || object instanceof CompositeType;
        return isRelation ? object.id().qualifiedName() : null;
    }

    private static @Nullable Name typeName(SchemaObject object) {
        if (object instanceof Table table) {
            return table.name();
        }
        return object instanceof View || object instanceof UserType
                ? object.id().qualifiedName()
                : null;
    }
}
