package dev.pista.engine.sync;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.model.Column;
import dev.pista.engine.model.ColumnValue;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.DomainConstraint;
import dev.pista.engine.model.Indexes;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Sequence;
import dev.pista.engine.model.Serials;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.sql.Designations;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** How the objects of one side belong together. */
public final class Structure {
    private final Schema schema;

    /** The key behind each index, and the column behind each sequence, that is no object of its own. */
    private final Map<ObjectId, ObjectId> backers = new HashMap<>();

    Structure(Schema schema) {
        this.schema = schema;
        for (SchemaObject object : schema.objects()) {
            if (object instanceof Constraint key && key.body() instanceof Constraint.Indexed) {
                backers.put(Indexes.indexId(key), key.id());
            } else if (object instanceof Table table) {
                for (Column column : table.columns()) {
                    if (column.value() instanceof ColumnValue.Identity identity) {
                        backers.put(ObjectId.of(Kind.SEQUENCE, identity.sequence()), column.id());
                    }
                }
            }
        }
    }

    /** The object or column that a comment, a grant or a dependency on this id is about, if this side has it. */
    public Optional<ObjectId> backer(ObjectId id) {
        if (schema.has(id)) {
            return Optional.of(id);
        } else if (id.kind() == Kind.DEFAULT) {
            return backer(id.withKind(Kind.COLUMN));
        } else if (id.kind() == Kind.COLUMN) {
            return Optional.of(schema.relationId(id.parentName())).filter(whole -> whole.kind() != Kind.TABLE);
        }
        return Optional.ofNullable(backers.get(id));
    }

    /** The table, view or domain in whose definition the object is printed, or else the object itself. */
    public ObjectId holder(ObjectId id) {
        SchemaObject object = schema.get(id);
        ObjectId holder = id;
        if (object instanceof TableMember member) {
            holder = schema.relationId(member.table());
        } else if (object instanceof DomainConstraint check) {
            holder = ObjectId.of(Kind.TYPE, check.domain());
        } else if (object instanceof Sequence sequence && Serials.isSerial(sequence, schema)) {
            holder = schema.relationId(requireNonNull(sequence.owner()).parentName());
        }
        return schema.has(holder) ? holder : id;
    }

    /** The index or key that the object is a partition's copy of. */
    Optional<ObjectId> original(SchemaObject object) {
        return Optional.ofNullable(Indexes.parent(object)).flatMap(name -> backer(ObjectId.of(Kind.INDEX, name)));
    }

    /** The copies of an index or key on all partitions below its table. */
    Stream<ObjectId> copies(ObjectId id) {
        SchemaObject object = schema.get(id);
        return object == null
                ? Stream.empty()
                : Indexes.copies(object, schema).stream()
                        .flatMap(copy -> Stream.concat(Stream.of(copy.id()), copies(copy.id())));
    }

    /** The columns of the same name in the parents of the column's table. */
    List<Column> inheritedFrom(Column column) {
        return requireNonNull(schema.table(column.table())).parents().stream()
                .map(parent -> schema.get(ObjectId.member(Kind.COLUMN, parent, column.name())))
                .filter(Objects::nonNull)
                .map(Column.class::cast)
                .toList();
    }

    /** The columns and members of a table; nothing for any other id. */
    public Stream<ObjectId> parts(ObjectId id) {
        return schema.get(id) instanceof Table table
                ? Stream.concat(table.columns().stream(), schema.members(table.name()).stream())
                        .map(SchemaObject::id)
                : Stream.empty();
    }

    /** The object's kind in plain words. */
    static String noun(SchemaObject object) {
        if (object instanceof Constraint constraint) {
            if (constraint.body() instanceof Constraint.Key key) {
                return key.primary() ? "primary key" : "unique key";
            }
            return constraint.body() instanceof Constraint.ForeignKey
                    ? "foreign key"
                    : constraint.body() instanceof Constraint.Check ? "check" : "exclusion constraint";
        }
        return Designations.keyword(object).toLowerCase(Locale.ROOT);
    }
}
