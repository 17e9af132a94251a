package dev.pista.engine.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.model.Column;
import dev.pista.engine.model.ColumnValue;
import dev.pista.engine.model.CompositeType;
import dev.pista.engine.model.Constraint;
import dev.pista.engine.model.Definition;
import dev.pista.engine.model.DefinitionReferences;
import dev.pista.engine.model.Dependencies;
import dev.pista.engine.model.Domain;
import dev.pista.engine.model.DomainConstraint;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Extension;
import dev.pista.engine.model.Index;
import dev.pista.engine.model.IndexKey;
import dev.pista.engine.model.Indexes;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Parameter;
import dev.pista.engine.model.Policy;
import dev.pista.engine.model.Publication;
import dev.pista.engine.model.RangeType;
import dev.pista.engine.model.Routine;
import dev.pista.engine.model.Rule;
import dev.pista.engine.model.Schema;
import dev.pista.engine.model.SchemaObject;
import dev.pista.engine.model.Statistics;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TableMember;
import dev.pista.engine.model.Trigger;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.model.UserType;
import dev.pista.engine.model.View;
import dev.pista.engine.model.ViewDefault;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from declarations alone what each object uses, as {@code pg_depend} would say once it exists. */
final class References {
    private static final Set<Kind> ROW_TYPES = EnumSet.of(Kind.TYPE, Kind.TABLE, Kind.VIEW);

    private final Schema schema;
    private final Function<ObjectId, List<String>> searchPaths;
    private final Map<Name, List<ObjectId>> byName = new HashMap<>();
    private final Map<ObjectId, Uses> known = new HashMap<>();

    References(Schema schema, Function<ObjectId, List<String>> searchPaths) {
        this.schema = schema;
        this.searchPaths = searchPaths;
    }

    /**
     * The dependencies of a schema that no catalog describes.
     *
     * @param known what a catalog said of an earlier state
     * @param isUnchanged tells the objects of which that is still the whole truth
     * @param more what else the others are taken to need
     */
    Dependencies dependencies(
            Dependencies known, Predicate<ObjectId> isUnchanged, Function<SchemaObject, Set<ObjectId>> more) {
        Map<ObjectId, Set<ObjectId>> needs = new LinkedHashMap<>();
        BiConsumer<ObjectId, Supplier<Uses>> add =
                (id, uses) -> needs.put(id, isUnchanged.test(id) ? known.needs(id) : flat(uses.get()));
        for (SchemaObject object : schema.objects()) {
            add.accept(object.id(), () -> of(object));
            if (!isUnchanged.test(object.id())) {
                requireNonNull(needs.get(object.id())).addAll(more.apply(object));
            }
            if (object instanceof Table table) {
                for (Column column : table.columns()) {
                    needs.put(column.id(), of(column).certain());
                    add.accept(column.id().withKind(Kind.DEFAULT), () -> ofValue(column));
                }
            } else if (object instanceof CompositeType) {
                needs.put(object.id(), of(object).certain());
            } else if (object instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.ForeignKey key) {
                Set<ObjectId> all = new LinkedHashSet<>(requireNonNull(needs.get(object.id())));
                if (!isUnchanged.test(object.id())) {
                    all.addAll(keysFor(key));
                }
                schema.descendants(key.target()).stream()
                        .filter(table -> table.partition() != null)
                        .forEach(partition -> all.add(partition.id()));
                needs.put(object.id(), all);
            }
        }
        return new Dependencies(needs);
    }

    /** All that an object may rest on, where it is better to rebuild it needlessly than to miss it. */
    Set<ObjectId> mayUse(SchemaObject object) {
        Uses uses = of(object);
        Set<ObjectId> ids = flat(uses);
        ids.addAll(uses.possible());
        uses.wholeValues().stream().flatMap(this::attributesOf).forEach(ids::add);
        return ids;
    }

    private Set<ObjectId> flat(Uses uses) {
        Set<ObjectId> ids = new LinkedHashSet<>(uses.certain());
        uses.wholeRows().forEach(relation -> columnsOf(relation).forEach(column -> ids.add(column.id())));
        uses.called().stream()
                .flatMap(name -> named(name).stream())
                .filter(id -> id.kind() == Kind.ROUTINE)
                .forEach(ids::add);
        return ids;
    }

    /** For a table, what it uses apart from its columns; for a column or domain, apart from its default. */
    Uses of(SchemaObject object) {
        return known.computeIfAbsent(object.id(), id -> {
            Collector collector = new Collector(id);
            collector.object(object);
            collector.uses.certain().remove(id);
            return collector.uses;
        });
    }

    /** What a column's default or generation expression uses. */
    Uses ofValue(Column column) {
        ObjectId id = column.id().withKind(Kind.DEFAULT);
        Uses uses = column.value() instanceof ColumnValue.Generated generated
                ? ofText(id, generated.expression(), column.table())
                : ofText(id, column.defaultValue(), null);
        if (hasColumns(column.type().name()) && !(column.value() instanceof ColumnValue.None)) {
            uses.wholeValues().add(column.type().name());
        }
        return uses;
    }

    /** What an expression uses, where bare words may be the columns of a table. */
    Uses ofText(ObjectId id, @Nullable Expression text, @Nullable Name table) {
        Collector collector = new Collector(id);
        collector.text(text, table);
        return collector.uses;
    }

    /** The objects with this name, of any kind or signature. */
    List<ObjectId> named(Name name) {
        if (byName.isEmpty()) {
            schema.objects().stream()
                    .map(SchemaObject::id)
                    .filter(id -> !id.isMember())
                    .forEach(id -> byName.computeIfAbsent(id.qualifiedName(), key -> new ArrayList<>())
                            .add(id));
        }
        return byName.getOrDefault(name, List.of());
    }

    /** The unique indexes and keys that a foreign key could rest on. */
    List<ObjectId> keysFor(Constraint.ForeignKey key) {
        return schema.members(key.target()).stream()
                .filter(member -> {
                    Index index = Indexes.of(member);
                    return index != null
                            && index.unique()
                            && index.shape().predicate() == null
                            && (key.targetColumns().isEmpty()
                                    || index.shape().keys().stream()
                                            .map(part ->
                                                    part.expression().asColumn().orElse(""))
                                            .collect(toSet())
                                            .equals(Set.copyOf(key.targetColumns())));
                })
                .map(SchemaObject::id)
                .toList();
    }

    /** The columns of a table, or the attributes of a composite type. */
    Stream<ObjectId> attributesOf(Name type) {
        return schema.type(type) instanceof CompositeType composite
                ? composite.attributes().stream().map(attribute -> ObjectId.member(Kind.COLUMN, type, attribute.name()))
                : columnsOf(type).stream().map(Column::id);
    }

    private boolean hasColumns(Name type) {
        return schema.table(type) != null || schema.type(type) instanceof CompositeType;
    }

    private List<Column> columnsOf(Name relation) {
        Table table = schema.table(relation);
        return table == null ? List.of() : table.columns();
    }

    private final class Collector {
        private final Uses uses = Uses.none();
        private final ObjectId self;

        Collector(ObjectId self) {
            this.self = self;
        }

        void object(SchemaObject object) {
            if (!self.schema().isEmpty() && !self.isMember()) {
                uses.certain().add(ObjectId.global(Kind.SCHEMA, self.schema()));
            }
            self.arguments().forEach(this::type);
            if (object instanceof Column column) {
                type(column.type());
                name(column.collation(), Kind.COLLATION);
            } else if (object instanceof TableMember member) {
                uses.certain().add(schema.relationId(member.table()));
                member(member);
            } else if (object instanceof Table table) {
                table(table);
            } else if (object instanceof View view) {
                text(view.query(), null);
            } else if (object instanceof UserType type) {
                userType(type);
            } else if (object instanceof DomainConstraint constraint) {
                name(constraint.domain(), Kind.TYPE);
                text(constraint.check(), null);
            } else if (object instanceof Routine routine) {
                routine(routine);
            } else if (object instanceof Publication publication) {
                publication.schemas().forEach(name -> uses.certain().add(ObjectId.global(Kind.SCHEMA, name)));
                publication.tables().forEach(table -> {
                    name(table.table(), Kind.TABLE);
                    columns(table.table(), table.columns());
                    text(table.filter(), table.table());
                });
            } else if (object instanceof Extension extension && extension.schema() != null) {
                uses.certain().add(ObjectId.global(Kind.SCHEMA, extension.schema()));
            } else if (object instanceof Definition definition) {
                definition(definition);
            }
        }

        private void table(Table table) {
            table.parents().forEach(parent -> name(parent, Kind.TABLE));
            name(table.ofType(), Kind.TYPE);
            if (table.partitionKey() != null) {
                table.partitionKey().keys().forEach(key -> key(key, null));
            }
            if (table.foreign() != null) {
                uses.certain().add(ObjectId.global(Kind.SERVER, table.foreign().server()));
            }
        }

        private void member(TableMember member) {
            Name table = member.table();
            Index index = Indexes.of(member);
            if (index != null) {
                index.shape().keys().forEach(key -> key(key, table));
                columns(table, index.shape().include());
                text(index.shape().predicate(), table);
            } else if (member instanceof Constraint constraint && constraint.body() instanceof Constraint.Check check) {
                text(check.expression(), table);
            } else if (member instanceof Constraint constraint
                    && constraint.body() instanceof Constraint.ForeignKey key) {
                columns(table, key.columns());
                name(key.target(), Kind.TABLE);
                columns(key.target(), key.targetColumns());
                keysFor(key).stream().limit(1).forEach(uses.certain()::add);
            } else if (member instanceof Trigger trigger) {
                columns(table, trigger.columns());
                text(trigger.condition(), table);
                uses.certain().add(ObjectId.routine(trigger.function(), List.of()));
                name(trigger.constraint() == null ? null : trigger.constraint().from(), Kind.TABLE);
            } else if (member instanceof Rule rule) {
                text(rule.condition(), table);
                rule.actions().forEach(action -> text(action, table));
            } else if (member instanceof Policy policy) {
                text(policy.using(), table);
                text(policy.withCheck(), table);
            } else if (member instanceof Statistics statistics) {
                statistics.keys().forEach(key -> text(key, table));
            } else if (member instanceof ViewDefault value) {
                text(value.expression(), null);
            }
        }

        private void userType(UserType type) {
            if (type instanceof Domain domain) {
                type(domain.base());
                name(domain.collation(), Kind.COLLATION);
            } else if (type instanceof CompositeType composite) {
                composite.attributes().forEach(attribute -> {
                    type(attribute.type());
                    name(attribute.collation(), Kind.COLLATION);
                });
            } else if (type instanceof RangeType range) {
                type(range.subtype());
                name(range.collation(), Kind.COLLATION);
                name(range.operatorClass(), Kind.OPERATOR_CLASS);
                name(range.subtypeDiff(), Kind.ROUTINE);
            }
        }

        private void routine(Routine routine) {
            for (Parameter parameter : routine.parameters()) {
                type(parameter.type());
                text(parameter.defaultValue(), null);
            }
            if (routine.returns() != null) {
                type(routine.returns());
            }
            if (routine.body() instanceof Routine.Standard standard) {
                text(standard.text(), null);
                if (routine.returns() != null && hasColumns(routine.returns().name())) {
                    uses.wholeValues().add(routine.returns().name());
                }
            } else if (routine.body() instanceof Routine.Source source) {
                // The server does not look into a string, but a step that calls the routine needs what it reads.
                Uses body = ofText(self, new Expression(source.text()), null);
                uses.possible().addAll(body.certain());
                uses.possible().addAll(body.possible());
            }
        }

        private void definition(Definition definition) {
            for (ObjectId needed : DefinitionReferences.of(definition)) {
                List<ObjectId> candidates = named(needed.qualifiedName()).stream()
                        .filter(id ->
                                needed.kind() == Kind.TYPE ? ROW_TYPES.contains(id.kind()) : id.kind() == needed.kind())
                        .toList();
                // An operator's function takes the operator's operands.
                List<ObjectId> exact = candidates.stream()
                        .filter(id ->
                                self.kind() == Kind.OPERATOR && id.arguments().equals(self.arguments()))
                        .toList();
                uses.certain().addAll(exact);
                (candidates.size() == 1 ? uses.certain() : uses.possible()).addAll(candidates);
                if (needed.kind() == Kind.ROUTINE) {
                    uses.called().add(needed.qualifiedName());
                }
            }
        }

        private void key(IndexKey key, @Nullable Name table) {
            Optional<String> column = key.expression().asColumn();
            if (column.isEmpty()) {
                text(key.expression(), table);
            } else if (table != null) {
                columns(table, List.of(column.get()));
            }
            name(key.collation().name(), Kind.COLLATION);
            name(key.operatorClass().name(), Kind.OPERATOR_CLASS);
        }

        private void type(TypeRef type) {
            Name name = type.name();
            if (!name.schema().isEmpty()) {
                Name range = name.sibling(
                        name.name().replaceFirst("_multirange$", "").replace("multirange", "range"));
                named(named(name).isEmpty() ? range : name).stream()
                        .filter(id -> ROW_TYPES.contains(id.kind()))
                        .forEach(uses.certain()::add);
            }
        }

        private void name(@Nullable Name name, Kind kind) {
            if (name != null) {
                named(name).stream().filter(id -> id.kind() == kind).forEach(uses.certain()::add);
            }
        }

        private void columns(Name table, List<String> names) {
            names.forEach(name -> uses.certain().add(ObjectId.member(Kind.COLUMN, table, name)));
        }

        void text(@Nullable Expression text, @Nullable Name table) {
            if (text == null) {
                return;
            }
            Mentions mentions = new Mentions(text.sql());
            if (table != null) {
                mentionedColumns(table, mentions);
            }
            List<String> path = searchPaths.apply(self);
            for (Mentions.Mention mention : mentions.all()) {
                Name written = mention.name();
                List<ObjectId> candidates = !written.schema().isEmpty()
                        ? named(written)
                        : path.stream()
                                .flatMap(namespace -> named(new Name(namespace, written.name())).stream())
                                .toList();
                mention(mention, candidates, mentions);
                if (candidates.isEmpty()
                        && mention.role() == Mentions.Role.RELATION
                        && !mentions.isCommonTable(written)) {
                    (written.schema().isEmpty() ? path.stream() : Stream.of(written.schema()))
                            .forEach(namespace -> uses.unknown().add(new Name(namespace, written.name())));
                }
            }
        }

        private void mention(Mentions.Mention mention, List<ObjectId> candidates, Mentions mentions) {
            List<ObjectId> fitting = candidates.stream()
                    .filter(id -> switch (mention.role()) {
                        case RELATION ->
                            (id.kind() == Kind.TABLE || id.kind() == Kind.VIEW || id.kind() == Kind.SEQUENCE)
                                    && !mentions.isCommonTable(mention.name());
                        case CALL -> id.kind() == Kind.ROUTINE;
                        case TYPE -> ROW_TYPES.contains(id.kind());
                        case QUOTED ->
                            id.kind() == Kind.SEQUENCE && (mentions.has("nextval") || mentions.has("regclass"));
                        case OTHER -> false;
                    })
                    .toList();
            if (mention.role() == Mentions.Role.CALL) {
                fitting.forEach(id -> uses.called().add(id.qualifiedName()));
                fitting.forEach(id -> resultOf(id, mentions));
            }
            if (fitting.isEmpty() || (mention.role() == Mentions.Role.CALL && fitting.size() > 1)) {
                uses.possible().addAll(candidates);
                return;
            }
            ObjectId id = fitting.get(0);
            uses.certain().add(id);
            if (mention.role() == Mentions.Role.RELATION) {
                relation(id.qualifiedName(), mentions);
            } else if (mention.role() == Mentions.Role.TYPE && hasColumns(id.qualifiedName())) {
                uses.wholeValues().add(id.qualifiedName());
            }
        }

        /** A call that gives rows of a table or composite type lets the text read their columns. */
        private void resultOf(ObjectId called, Mentions mentions) {
            if (schema.get(called) instanceof Routine routine && routine.returns() != null) {
                Name type = routine.returns().name();

                attributesOf(type).filter(id -> mentions.has(id.name())).forEach(uses.possible()::add);
                if (mentions.takesWholeRows() && hasColumns(type)) {
                    uses.wholeValues().add(type);
                }
            }
        }

        private void mentionedColumns(Name relation, Mentions mentions) {
            for (Column column : columnsOf(relation)) {
                if (mentions.has(column.name())) {
                    uses.certain().add(column.id());
                    if (hasColumns(column.type().name())) {
                        uses.wholeValues().add(column.type().name());
                    }
                }
            }
        }

        private void relation(Name relation, Mentions mentions) {
            mentionedColumns(relation, mentions);
            if (mentions.takesWholeRows()) {
                uses.wholeRows().add(relation);
            }
            // Grouping by a primary key, and ON CONFLICT, rest on an index that the text does not name.
            if (mentions.has("group") || mentions.has("conflict")) {
                schema.members(relation).stream()
                        .filter(member -> Indexes.of(member) != null
                                && requireNonNull(Indexes.of(member)).unique())
                        .forEach(member -> uses.possible().add(member.id()));
            }
        }
    }
}
