package dev.pista.engine.workflow.dump;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.BuiltIns;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ddl.Clauses;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.DefinitionDdl;
import dev.pista.engine.schema.ddl.IndexDdl;
import dev.pista.engine.schema.ddl.PrivilegeDdl;
import dev.pista.engine.schema.ddl.SequenceDdl;
import dev.pista.engine.schema.ddl.TypeDdl;
import dev.pista.engine.schema.ddl.ViewDdl;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns objects into entries. */
final class Printer {
    private final Contents contents;
    private final Schema schema;
    private final Set<ObjectId> apart;
    private final boolean explain;
    private final AnnotationStatements annotations;
    private final ColumnStatements columns;
    private final Map<ObjectId, Sequence> serials = new HashMap<>();
    private final Map<Name, List<DomainConstraint>> domainChecks = new HashMap<>();

    /**
     * Prepares to print.
     *
     * @param apart the members and defaults that get entries of their own, rather than a place in their holder's
     * @param explain whether sizes are shown
     */
    Printer(Contents contents, Set<ObjectId> apart, boolean explain) {
        this.contents = contents;
        this.apart = apart;
        this.explain = explain;
        schema = contents.schema();
        annotations = new AnnotationStatements(contents);
        columns = new ColumnStatements(schema, apart);
        for (Sequence sequence : schema.all(Sequence.class)) {
            if (isSerial(sequence, schema)) {
                serials.put(requireNonNull(sequence.owner()), sequence);
            }
        }
        schema.all(DomainConstraint.class)
                .forEach(check -> domainChecks
                        .computeIfAbsent(check.domain(), domain -> new ArrayList<>())
                        .add(check));
    }

    /** Whether the sequence is printed as its column's type, which takes a column that its table spells out. */
    static boolean isSerial(Sequence sequence, Schema schema) {
        if (!Serials.isSerial(sequence, schema)) {
            return false;
        }
        Column column = (Column) requireNonNull(schema.get(requireNonNull(sequence.owner())));
        Table table = requireNonNull(schema.table(column.table()));
        return column.local() && table.ofType() == null;
    }

    /** Whether the object has an entry under a heading of its own. */
    static boolean standsAlone(SchemaObject object, Schema schema) {
        return Section.of(object) != Section.ADDITIONS
                && !(object instanceof Sequence sequence && isSerial(sequence, schema));
    }

    DumpBlock entry(SchemaObject object) {
        return new DumpBlock(object, heading(object), lines(object));
    }

    /** The entry of a member, or of the default of a table's column, apart from its holder. */
    DumpBlock entryApart(ObjectId id) {
        SchemaObject object = schema.get(id);
        List<String> lines = object != null
                ? lines(object)
                : List.of(ColumnStatements.setDefault((Column) requireNonNull(schema.get(id.withKind(Kind.COLUMN)))));
        Name holder = object instanceof TableMember member ? member.table() : id.parentName();
        return new DumpBlock(requireNonNull(schema.get(schema.relationId(holder))), null, lines);
    }

    static DumpBlock ownedBy(Sequence sequence) {
        return new DumpBlock(sequence, null, List.of(SequenceDdl.ownedBy(sequence.name(), sequence.owner())));
    }

    /** A view with the right columns and no dependencies, for what its real query needs in turn. */
    static DumpBlock placeholder(View view) {
        String query = view.columns().stream()
                .map(column ->
                        "NULL::" + column.type() + Clauses.collate(column.collation()) + " AS " + quote(column.name()))
                .collect(joining(",\n    ", "SELECT ", ""));
        View empty = new View(
                view.name(), false, List.of(), new Expression(query), view.columns(), Storage.DEFAULT, true, Map.of());
        return new DumpBlock(view, null, List.of(ViewDdl.create(empty)));
    }

    List<String> lines(SchemaObject object) {
        if (object instanceof Table || object instanceof View) {
            return RelationBlock.lines(this, object);
        }
        List<ObjectId> annotated = new ArrayList<>(
                object instanceof TableMember member ? MemberStatements.annotated(member) : List.of(object.id()));
        if (object instanceof CompositeType type) {
            type.attributes()
                    .forEach(attribute -> annotated.add(ObjectId.member(Kind.COLUMN, type.name(), attribute.name())));
        } else if (object instanceof Domain domain) {
            checks(domain).forEach(check -> annotated.add(check.id()));
        }
        List<String> lines = new ArrayList<>(create(object));
        lines.addAll(annotations.all(annotated));
        return lines;
    }

    private List<String> create(SchemaObject object) {
        if (BuiltIns.isBuiltIn(object.id())) {
            return List.of();
        } else if (object instanceof TableMember member) {
            List<String> statements = new MemberStatements(schema).create(member);
            if (member instanceof Index index) {
                statements.addAll(statisticsTargets(index));
            }
            return statements;
        } else if (object instanceof Domain domain) {
            return domain(domain);
        } else if (object instanceof Definition definition) {
            return DefinitionDdl.create(definition);
        } else if (object instanceof DefaultPrivileges privileges) {
            return PrivilegeDdl.defaults(PrivilegeDdl.builtIn(privileges), privileges);
        } else if (object instanceof Extension extension) {
            // Another server may not offer the same version.
            return List.of(Ddl.create(new Extension(extension.name(), extension.schema(), null, false)));
        }
        return List.of(Ddl.create(object));
    }

    private List<String> domain(Domain domain) {
        List<DomainConstraint> checks = checks(domain);
        List<String> statements = new ArrayList<>();
        statements.add(TypeDdl.domain(
                domain, checks.stream().filter(DomainConstraint::valid).toList()));
        if (domain.dropsBaseDefault()) {
            statements.add("ALTER DOMAIN " + domain.name() + " DROP DEFAULT;");
        }
        checks.stream()
                .filter(check -> !check.valid())
                .map(TypeDdl::addConstraint)
                .forEach(statements::add);
        return statements;
    }

    private List<DomainConstraint> checks(Domain domain) {
        return domainChecks.getOrDefault(domain.name(), List.of()).stream()
                .filter(this::isInHoldersBlock)
                .toList();
    }

    private String heading(SchemaObject object) {
        ObjectId id = object.id();
        if (explain && (object instanceof Table || (object instanceof View view && view.materialized()))) {
            return id.label() + " (" + Words.size(size(id.qualifiedName())) + ")";
        }
        return switch (id.kind()) {
            case TYPE, SEQUENCE, ROUTINE, TABLE, VIEW -> id.label();
            default -> id.toString();
        };
    }

    /** Summed over partitions and children, and dated by the oldest of them. */
    private @Nullable TableSize size(Name relation) {
        List<TableSize> known = Stream.concat(
                        Stream.of(relation),
                        schema.descendants(relation).stream().map(Table::name))
                .map(contents.sizes()::get)
                .filter(Objects::nonNull)
                .toList();
        return known.isEmpty()
                ? null
                : new TableSize(
                        known.stream().mapToLong(TableSize::rows).sum(),
                        known.stream().mapToLong(TableSize::bytes).sum(),
                        known.stream()
                                .map(TableSize::asOf)
                                .filter(Objects::nonNull)
                                .min(Comparator.naturalOrder())
                                .orElse(null));
    }

    /** The statements that set the statistics targets of an index. */
    List<String> statisticsTargets(Index index) {
        List<String> statements = new ArrayList<>();
        for (int key = 0; key < index.shape().keys().size(); key++) {
            if (index.shape().keys().get(key).statistics() != null) {
                addStatisticsTarget(statements, index, key);
            }
        }
        return statements;
    }

    /** A partitioned index passes its target to its copies, so those that have another get it back. */
    private void addStatisticsTarget(List<String> statements, Index index, int key) {
        statements.add(IndexDdl.statisticsTarget(
                index.name(), key, index.shape().keys().get(key).statistics()));
        restoreTargets(statements, index, key, index.shape().keys().get(key).statistics());
    }

    private void restoreTargets(List<String> statements, Index index, int key, @Nullable Integer passedDown) {
        for (TableMember member : Indexes.copies(index, schema)) {
            if (member instanceof Index copy && contents.shows(copy)) {
                if (Objects.equals(copy.shape().keys().get(key).statistics(), passedDown)) {
                    restoreTargets(statements, copy, key, passedDown);
                } else {
                    addStatisticsTarget(statements, copy, key);
                }
            }
        }
    }

    /** Whether a partition in the default tablespace has to say so, since it would otherwise go to an ancestor's. */
    boolean mustNameDefaultTablespace(Table table) {
        Table parent = table.partition() == null
                ? null
                : schema.table(table.partition().parent());
        return parent != null
                && table.foreign() == null
                && table.storage().tablespace() == null
                && (parent.storage().tablespace() != null || mustNameDefaultTablespace(parent));
    }

    String defaultTablespace() {
        return contents.defaultTablespace();
    }

    Optional<String> sizeComment(Index index) {
        return explain ? Optional.of(Quoting.comment(Words.bytes(bytes(index)))) : Optional.empty();
    }

    private long bytes(TableMember index) {
        TableSize own = contents.sizes().get(index.id().qualifiedName());
        return (own == null ? 0 : own.bytes())
                + Indexes.copies(index, schema).stream().mapToLong(this::bytes).sum();
    }

    boolean isInHoldersBlock(SchemaObject member) {
        return contents.shows(member) && !apart.contains(member.id());
    }

    @Nullable
    Sequence serialOf(Column column) {
        return column.defaultValue() == null ? null : serials.get(column.id());
    }

    Schema schema() {
        return schema;
    }

    AnnotationStatements annotations() {
        return annotations;
    }

    ColumnStatements columns() {
        return columns;
    }
}
