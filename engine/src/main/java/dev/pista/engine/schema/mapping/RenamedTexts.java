package dev.pista.engine.schema.mapping;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Records;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives the expressions and queries of an object the new names. A body in a string stays, as it does in PostgreSQL. */
public final class RenamedTexts {
    /** The objects that texts can name, as they are before the rename. */
    public interface Objects {
        @Nullable
        SchemaObject find(ObjectId id);

        /** The path that the text of an object or column was written for. */
        List<String> searchPath(ObjectId id);

        List<ObjectId> overloads(Name routine);

        boolean hasRelation(Name name);

        /** Those of a catalog, whose texts qualify every name. */
        static Objects of(Schema catalog) {
            return new InCatalog(catalog);
        }
    }

    private record InCatalog(Schema catalog) implements Objects {
        @Override
        public @Nullable SchemaObject find(ObjectId id) {
            return catalog.get(id);
        }

        @Override
        public List<String> searchPath(ObjectId id) {
            return List.of();
        }

        @Override
        public List<ObjectId> overloads(Name routine) {
            return catalog.all(Routine.class).stream()
                    .filter(other -> other.name().equals(routine))
                    .map(Routine::id)
                    .toList();
        }

        @Override
        public boolean hasRelation(Name name) {
            return catalog.has(catalog.relationId(name));
        }
    }

    /**
     * Where a text stands.
     *
     * @param table the one whose columns it may use without a {@code FROM}
     * @param yields the types that its value, or its values, are converted to
     */
    private record Place(
            ObjectId user, List<String> path, @Nullable Name table, List<TypeRef> yields) {
        Place yielding(List<TypeRef> types) {
            return new Place(user, path, table, types);
        }
    }

    private final Objects objects;
    private final Renames renames;
    private final ObjectId subject;

    public RenamedTexts(Objects objects, Renames renames, ObjectId subject) {
        this.objects = objects;
        this.renames = renames;
        this.subject = subject;
    }

    /** Throws {@link QueryText.Unclear}, with a message that names the object, if a text cannot be followed. */
    public SchemaObject in(SchemaObject object) {
        Name table =
                object instanceof TableMember member ? member.table() : object instanceof Table own ? own.name() : null;
        SchemaObject renamed =
                (SchemaObject) map(object, new Place(object.id(), objects.searchPath(object.id()), table, List.of()));
        return renamed instanceof View view
                        && subject.kind() == Kind.COLUMN
                        && subject.parentName().equals(view.name())
                ? withColumnRenamed(view)
                : renamed;
    }

    private View withColumnRenamed(View view) {
        String to = renames.apply(subject).name();
        List<String> names = QueryText.columnNames(view, context(objects.searchPath(view.id()), null)).stream()
                .takeWhile(name -> !name.equals("*"))
                .map(name -> name.equals(subject.name()) ? to : name)
                .toList();
        if (!names.contains(to)) {
            throw unsure(view.id(), "which of its columns is " + Quoting.quote(subject.name()));
        }
        return new View(
                view.name(),
                view.materialized(),
                names,
                view.query(),
                view.columns(),
                view.storage(),
                view.populated(),
                view.columnSettings());
    }

    private Object map(Object value, Place outer) {
        if (value instanceof Expression expression) {
            return subject.kind() == Kind.SCHEMA
                    ? new Expression(new SchemaMap(Map.of(subject.name(), renames.schema(subject.name())))
                            .applyToSql(expression.sql()))
                    : renamed(expression, outer);
        } else if (value instanceof List<?> list) {
            return list.stream().map(item -> map(item, outer)).toList();
        } else if (!(value instanceof Record record)
                || value instanceof Name
                || value instanceof TypeRef
                || value instanceof Options) {
            return value;
        } else {
            Place context = inside(record, outer);
            return Records.rebuilt(record, (component, part) -> switch (component) {
                case "canonical", "subtypeDiff", "support" -> renamed(Kind.ROUTINE, (Name) part);
                case "operatorClass" ->
                    part instanceof IndexKey.Choice choice
                            ? new IndexKey.Choice(
                                    choice.name() == null ? null : renamed(Kind.OPERATOR_CLASS, choice.name()),
                                    choice.explicit())
                            : renamed(Kind.OPERATOR_CLASS, (Name) part);
                default -> map(part, context);
            });
        }
    }

    /** For the names that the model holds without their arguments or access method. */
    private Name renamed(Kind kind, Name name) {
        return subject.kind() == kind && subject.qualifiedName().equals(name)
                ? renames.apply(subject).qualifiedName()
                : new Name(renames.schema(name.schema()), name.name());
    }

    private Place inside(Record record, Place outer) {
        if (record instanceof Column column) {
            return new Place(column.id(), objects.searchPath(column.id()), column.table(), List.of(column.type()));
        } else if (record instanceof Publication.Published published) {
            return new Place(outer.user(), outer.path(), published.table(), List.of());
        } else if (record instanceof Domain domain) {
            return outer.yielding(List.of(domain.base()));
        } else if (record instanceof DomainConstraint check) {
            return outer.yielding(List.of(TypeRef.of(check.domain())));
        } else if (record instanceof Parameter parameter) {
            return outer.yielding(List.of(parameter.type()));
        } else if (record instanceof Routine routine && routine.returns() != null) {
            return outer.yielding(List.of(routine.returns()));
        } else if (record instanceof Table.Partition partition
                && objects.find(ObjectId.of(Kind.TABLE, partition.parent())) instanceof Table parent
                && parent.partitionKey() != null) {
            return outer.yielding(parent.partitionKey().keys().stream()
                    .flatMap(key -> key.expression().asColumn().flatMap(parent::column).stream())
                    .map(Column::type)
                    .toList());
        }
        return outer;
    }

    private Expression renamed(Expression expression, Place place) {
        QueryText.Context context = context(place.path(), place.table());
        String sql = expression.sql();
        List<TextEdit> edits = new ArrayList<>();
        try {
            if (!renames.enumValues().isEmpty()) {
                renames.enumValues()
                        .forEach((type, values) -> values.forEach((from, to) ->
                                edits.addAll(new RenamedValues(sql, context, type, place.yields()).edits(from, to))));
            } else if (subject.kind() == Kind.COLUMN) {
                Predicate<Name> isRenamed =
                        table -> !renames.column(table, subject.name()).equals(subject.name());
                edits.addAll(new RenamedColumns(
                                sql, context, subject, renames.apply(subject).name(), isRenamed)
                        .edits(true));
            } else {
                renames.objects()
                        .forEach((old, renamed) ->
                                edits.addAll(new RenamedObjects(sql, context, old, renamed.qualifiedName())
                                        .edits(call -> calls(call, old, place))));
            }
        } catch (QueryText.Unclear unclear) {
            throw unsure(place.user(), String.valueOf(unclear.getMessage()));
        }
        return new Expression(TextEdit.applyAll(edits, sql));
    }

    /** Overloads are told apart only by the number of their arguments. */
    private boolean calls(Node.Call call, ObjectId routine, Place place) {
        Predicate<ObjectId> fits = id -> !(objects.find(id) instanceof Routine found)
                || found.accepts(call.arguments().size());
        if (fits.test(routine)
                && objects.overloads(routine.qualifiedName()).stream()
                        .anyMatch(fits.and(other -> !other.equals(routine)))) {
            throw unsure(place.user(), "which " + routine.qualifiedName() + " it calls");
        }
        return fits.test(routine);
    }

    private QueryText.Context context(List<String> path, @Nullable Name table) {
        return new QueryText.Context(path, table, objects::find, objects::hasRelation);
    }

    private static QueryText.Unclear unsure(ObjectId user, String what) {
        return new QueryText.Unclear("cannot follow this rename in " + user + ", since it is not clear " + what);
    }
}
