package dev.pista.engine.schema;

import static java.util.stream.Collectors.toMap;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives objects the names that they have after some renames. The texts of expressions stay as they are. */
public final class Renamer {
    private final Renames renames;

    public Renamer(Renames renames) {
        this.renames = renames;
    }

    public Schema rename(Schema schema) {
        if (renames.isEmpty()) {
            return schema;
        }
        return new Schema(
                schema.objects().stream().map(this::rename).toList(),
                rekey(schema.comments()),
                rekey(schema.owners()),
                rekey(schema.grants()));
    }

    public SchemaObject rename(SchemaObject object) {
        ObjectId id = renames.apply(object.id());
        Name name = id.qualifiedName();
        if (object instanceof TableMember member) {
            return member(member, id, renames.relationOrType(member.table()));
        } else if (object instanceof UserType type) {
            return type(type, name);
        } else if (object instanceof Table table) {
            return table(table, name);
        } else if (object instanceof View view) {
            return new View(
                    name,
                    view.materialized(),
                    view.columnNames(),
                    view.query(),
                    attributes(view.name(), view.columns()),
                    storage(view.name(), view.storage()),
                    view.populated(),
                    view.columnSettings().entrySet().stream()
                            .collect(toMap(entry -> renames.column(view.name(), entry.getKey()), Map.Entry::getValue)));
        } else if (object instanceof Sequence sequence) {
            return new Sequence(
                    name,
                    sequence.options(),
                    sequence.unlogged(),
                    sequence.owner() == null ? null : renames.apply(sequence.owner()));
        } else if (object instanceof Routine routine) {
            return routine(routine, name);
        } else if (object instanceof DomainConstraint constraint) {
            return new DomainConstraint(id.parentName(), id.name(), constraint.check(), constraint.valid());
        } else if (object instanceof Publication publication) {
            return publication(publication, id.name());
        } else if (object instanceof Definition definition) {
            return new Definition(id, DefinitionReferences.renamed(definition, this::mentioned));
        } else if (object instanceof DefaultPrivileges defaults) {
            return new DefaultPrivileges(defaults.role(), id.schema(), defaults.objects(), defaults.grants());
        } else if (object instanceof Extension extension) {
            return new Extension(
                    id.name(),
                    extension.schema() == null ? null : renames.schema(extension.schema()),
                    extension.version(),
                    extension.cascade());
        }
        return new Namespace(id.name());
    }

    /** A definition names a routine without its arguments, and a row type as a type. */
    private ObjectId mentioned(ObjectId id) {
        if (id.kind() == Kind.TYPE) {
            return ObjectId.of(Kind.TYPE, renames.relationOrType(id.qualifiedName()));
        }
        return renames.objects().keySet().stream()
                .filter(old -> old.kind() == id.kind() && old.qualifiedName().equals(id.qualifiedName()))
                .findFirst()
                .map(renames::apply)
                .orElseGet(() -> renames.apply(id));
    }

    private TableMember member(TableMember member, ObjectId id, Name table) {
        Name old = member.table();
        if (member instanceof Column column) {
            ColumnValue value = column.value() instanceof ColumnValue.Identity identity
                    ? new ColumnValue.Identity(
                            identity.always(), renames.apply(Kind.SEQUENCE, identity.sequence()), identity.options())
                    : column.value();
            return new Column(
                    table,
                    id.name(),
                    renames.apply(column.type()),
                    optional(Kind.COLLATION, column.collation()),
                    column.notNull(),
                    column.notNullName(),
                    value,
                    column.tuning(),
                    column.local());
        } else if (member instanceof Constraint constraint) {
            return new Constraint(
                    table,
                    id.name(),
                    body(old, constraint.body()),
                    constraint.deferral(),
                    constraint.valid(),
                    constraint.enforced());
        } else if (member instanceof Index index) {
            return new Index(
                    id.qualifiedName(),
                    table,
                    index.unique(),
                    shape(old, index.shape()),
                    optional(Kind.INDEX, index.parent()),
                    index.valid());
        } else if (member instanceof Trigger trigger) {
            return trigger(trigger, table, id.name());
        } else if (member instanceof Policy policy) {
            return new Policy(
                    table,
                    id.name(),
                    policy.permissive(),
                    policy.command(),
                    policy.roles(),
                    policy.using(),
                    policy.withCheck());
        } else if (member instanceof Rule rule) {
            return new Rule(
                    table, id.name(), rule.event(), rule.condition(), rule.instead(), rule.actions(), rule.firing());
        } else if (member instanceof Statistics statistics) {
            List<Expression> keys = statistics.keys().stream()
                    .map(key -> key(old, key))
                    .sorted(Comparator.comparing(
                                    (Expression key) -> key.asColumn().isEmpty())
                            .thenComparing(key -> key.asColumn().orElse("")))
                    .toList();
            return new Statistics(id.qualifiedName(), table, statistics.kinds(), keys, statistics.target());
        }
        return new ViewDefault(table, id.name(), ((ViewDefault) member).expression());
    }

    private Table table(Table table, Name name) {
        Table.PartitionKey key = table.partitionKey();
        Table.Partition partition = table.partition();
        Table.ReplicaIdentity identity = table.replicaIdentity();
        Table.Foreign foreign = table.foreign();
        return new Table(
                name,
                table.columns().stream().map(column -> (Column) rename(column)).toList(),
                key == null ? null : new Table.PartitionKey(key.strategy(), keys(table.name(), key.keys())),
                partition == null
                        ? null
                        : new Table.Partition(renames.relationOrType(partition.parent()), partition.bound()),
                table.inherits().stream().map(renames::relationOrType).toList(),
                optional(Kind.TYPE, table.ofType()),
                storage(table.name(), table.storage()),
                table.rowSecurity(),
                new Table.ReplicaIdentity(identity.mode(), index(table.name(), identity.index())),
                foreign == null
                        ? null
                        : new Table.Foreign(
                                renames.apply(ObjectId.global(Kind.SERVER, foreign.server()))
                                        .name(),
                                foreign.options()));
    }

    private UserType type(UserType type, Name name) {
        if (type instanceof EnumType enumType) {
            Map<String, String> values = renames.enumValues().getOrDefault(name, Map.of());
            return new EnumType(
                    name,
                    enumType.values().stream()
                            .map(value -> values.getOrDefault(value, value))
                            .toList());
        } else if (type instanceof Domain domain) {
            return new Domain(
                    name,
                    renames.apply(domain.base()),
                    optional(Kind.COLLATION, domain.collation()),
                    domain.defaultValue(),
                    domain.notNull(),
                    domain.dropsBaseDefault());
        } else if (type instanceof RangeType range) {
            return new RangeType(
                    name,
                    renames.apply(range.subtype()),
                    range.operatorClass(),
                    optional(Kind.COLLATION, range.collation()),
                    range.canonical(),
                    range.subtypeDiff(),
                    range.multirange());
        }
        return new CompositeType(name, attributes(type.name(), ((CompositeType) type).attributes()));
    }

    private Routine routine(Routine routine, Name name) {
        List<Parameter> parameters = routine.parameters().stream()
                .map(parameter -> new Parameter(
                        parameter.mode(), parameter.name(), renames.apply(parameter.type()), parameter.defaultValue()))
                .toList();
        return new Routine(
                name,
                parameters,
                routine.returns() == null ? null : renames.apply(routine.returns()),
                routine.returnsSet(),
                routine.language(),
                routine.body(),
                routine.traits(),
                routine.settings());
    }

    private Trigger trigger(Trigger trigger, Name table, String name) {
        Trigger.AsConstraint constraint = trigger.constraint();
        return new Trigger(
                table,
                name,
                trigger.timing(),
                trigger.events(),
                columns(trigger.table(), trigger.columns()),
                trigger.forEachRow(),
                trigger.oldTable(),
                trigger.newTable(),
                trigger.condition(),
                renames.apply(Kind.ROUTINE, trigger.function()),
                trigger.arguments(),
                constraint == null
                        ? null
                        : new Trigger.AsConstraint(constraint.deferral(), optional(Kind.TABLE, constraint.from())),
                trigger.firing());
    }

    private Publication publication(Publication publication, String name) {
        List<Publication.Published> tables = publication.tables().stream()
                .map(table -> new Publication.Published(
                        renames.relationOrType(table.table()),
                        columns(table.table(), table.columns()).stream()
                                .sorted()
                                .toList(),
                        table.filter()))
                .sorted(Comparator.comparing(Publication.Published::table))
                .toList();
        return new Publication(
                name,
                publication.allTables(),
                tables,
                publication.schemas().stream().map(renames::schema).sorted().toList(),
                publication.options());
    }

    private Constraint.Body body(Name table, Constraint.Body body) {
        if (body instanceof Constraint.Key key) {
            return new Constraint.Key(
                    key.primary(),
                    shape(table, key.index()),
                    key.withoutOverlaps(),
                    optional(Kind.INDEX, key.parentIndex()));
        } else if (body instanceof Constraint.Exclusion exclusion) {
            return new Constraint.Exclusion(
                    shape(table, exclusion.index()),
                    exclusion.operators(),
                    optional(Kind.INDEX, exclusion.parentIndex()));
        } else if (body instanceof Constraint.ForeignKey key) {
            return new Constraint.ForeignKey(
                    columns(table, key.columns()),
                    renames.relationOrType(key.target()),
                    columns(key.target(), key.targetColumns()),
                    key.matchFull(),
                    key.onUpdate(),
                    key.onDelete(),
                    columns(table, key.deleteColumns()),
                    key.period());
        }
        return body;
    }

    private IndexShape shape(Name table, IndexShape shape) {
        return new IndexShape(
                shape.method(),
                keys(table, shape.keys()),
                columns(table, shape.include()),
                shape.nullsNotDistinct(),
                shape.predicate(),
                shape.parameters(),
                shape.tablespace());
    }

    private List<IndexKey> keys(Name table, List<IndexKey> keys) {
        return keys.stream()
                .map(key -> new IndexKey(
                        key(table, key.expression()),
                        choice(Kind.COLLATION, key.collation()),
                        choice(Kind.OPERATOR_CLASS, key.operatorClass()),
                        key.operatorClassOptions(),
                        key.descending(),
                        key.nullsFirst(),
                        key.statistics()))
                .toList();
    }

    private IndexKey.Choice choice(Kind kind, IndexKey.Choice choice) {
        return new IndexKey.Choice(optional(kind, choice.name()), choice.explicit());
    }

    private Expression key(Name table, Expression key) {
        return key.asColumn()
                .map(column -> Expression.column(renames.column(table, column)))
                .orElse(key);
    }

    private List<String> columns(Name table, List<String> columns) {
        return columns.stream().map(column -> renames.column(table, column)).toList();
    }

    private List<Attribute> attributes(Name parent, List<Attribute> attributes) {
        return attributes.stream()
                .map(attribute -> new Attribute(
                        renames.column(parent, attribute.name()),
                        renames.apply(attribute.type()),
                        optional(Kind.COLLATION, attribute.collation())))
                .toList();
    }

    private Storage storage(Name table, Storage storage) {
        return new Storage(
                storage.unlogged(),
                storage.parameters(),
                storage.tablespace(),
                storage.accessMethod(),
                index(table, storage.clusterIndex()));
    }

    private @Nullable String index(Name table, @Nullable String index) {
        return index == null
                ? null
                : renames.apply(Kind.INDEX, table.sibling(index)).name();
    }

    private @Nullable Name optional(Kind kind, @Nullable Name name) {
        return name == null ? null : renames.apply(kind, name);
    }

    private <V> Map<ObjectId, V> rekey(Map<ObjectId, V> values) {
        Map<ObjectId, V> renamed = new LinkedHashMap<>();
        values.forEach((id, value) -> renamed.put(renames.apply(id), value));
        return renamed;
    }
}
