package dev.pista.engine.parse.draft;

import dev.pista.engine.mapping.SchemaMap;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.Domain;
import dev.pista.engine.model.DomainConstraint;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.IndexKey;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Options;
import dev.pista.engine.model.Origin;
import dev.pista.engine.model.Parameter;
import dev.pista.engine.model.Publication;
import dev.pista.engine.model.Records;
import dev.pista.engine.model.Renames;
import dev.pista.engine.model.Routine;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.model.View;
import java.util.List;
import java.util.Map;

/** Gives the expressions and queries of an object the new names. A body in a string stays, as it does in PostgreSQL. */
final class RenamedTexts {
    private final Draft draft;
    private final Renames renames;
    private final ObjectId subject;

    RenamedTexts(Draft draft, Renames renames, ObjectId subject) {
        this.draft = draft;
        this.renames = renames;
        this.subject = subject;
    }

    SchemaObject in(SchemaObject object) {
        Name table =
                object instanceof TableMember member ? member.table() : object instanceof Table own ? own.name() : null;
        SchemaObject renamed =
                (SchemaObject) map(object, new QueryText.Context(object.id(), path(object.id()), table, List.of()));
        return renamed instanceof View view
                        && subject.kind() == Kind.COLUMN
                        && subject.parentName().equals(view.name())
                ? withColumnRenamed(view)
                : renamed;
    }

    private View withColumnRenamed(View view) {
        String to = renames.apply(subject).name();
        List<String> names = view.columnNames().stream()
                .map(name -> name.equals(subject.name()) ? to : name)
                .toList();
        Expression query = view.columnNames().contains(subject.name())
                ? view.query()
                : new RenamedColumns(
                                draft,
                                view.query().sql(),
                                new QueryText.Context(view.id(), path(view.id()), null, List.of()))
                        .withResultRenamed(subject.name(), to);
        return new View(
                view.name(),
                view.materialized(),
                names,
                query,
                view.columns(),
                view.storage(),
                view.populated(),
                view.columnSettings());
    }

    private List<String> path(ObjectId id) {
        Origin origin = id.kind() == Kind.COLUMN ? draft.origin(id.withKind(Kind.DEFAULT)) : null;
        origin = origin != null ? origin : draft.origin(id);
        return origin == null ? List.of() : origin.searchPath();
    }

    private Object map(Object value, QueryText.Context outer) {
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
            QueryText.Context context = inside(record, outer);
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

    private QueryText.Context inside(Record record, QueryText.Context outer) {
        if (record instanceof Column column) {
            return new QueryText.Context(column.id(), path(column.id()), column.table(), List.of(column.type()));
        } else if (record instanceof Publication.Published published) {
            return new QueryText.Context(outer.user(), outer.path(), published.table(), List.of());
        } else if (record instanceof Domain domain) {
            return outer.yielding(List.of(domain.base()));
        } else if (record instanceof DomainConstraint check) {
            return outer.yielding(List.of(TypeRef.of(check.domain())));
        } else if (record instanceof Parameter parameter) {
            return outer.yielding(List.of(parameter.type()));
        } else if (record instanceof Routine routine && routine.returns() != null) {
            return outer.yielding(List.of(routine.returns()));
        } else if (record instanceof Table.Partition partition
                && draft.find(ObjectId.of(Kind.TABLE, partition.parent())) instanceof Table parent
                && parent.partitionKey() != null) {
            return outer.yielding(parent.partitionKey().keys().stream()
                    .flatMap(key -> key.expression().asColumn().flatMap(parent::column).stream())
                    .map(Column::type)
                    .toList());
        }
        return outer;
    }

    private Expression renamed(Expression expression, QueryText.Context context) {
        if (!renames.enumValues().isEmpty()) {
            RenamedValues text = new RenamedValues(draft, expression.sql(), context);
            renames.enumValues()
                    .forEach((type, values) -> values.forEach((from, to) -> text.renameValue(type, from, to)));
            return text.edited();
        } else if (subject.kind() == Kind.COLUMN) {
            RenamedColumns text = new RenamedColumns(draft, expression.sql(), context);
            text.renameColumn(renames, subject);
            return text.edited();
        }
        RenamedObjects text = new RenamedObjects(draft, expression.sql(), context);
        renames.objects().forEach(text::renameObject);
        return text.edited();
    }
}
