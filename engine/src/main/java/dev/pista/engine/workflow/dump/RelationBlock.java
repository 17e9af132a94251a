package dev.pista.engine.workflow.dump;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ViewDefault;
import dev.pista.engine.schema.ddl.TableDdl;
import dev.pista.engine.schema.ddl.ViewDdl;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The lines for one table or view and what hangs on it. */
final class RelationBlock {
    private final Printer printer;
    private final Schema schema;
    private final MemberStatements statements;
    private final List<TableMember> members;
    private final List<String> lines = new ArrayList<>();
    private final List<ObjectId> annotated = new ArrayList<>();

    private RelationBlock(Printer printer, SchemaObject relation) {
        this.printer = printer;
        schema = printer.schema();
        statements = new MemberStatements(schema);
        members = schema.members(relation.id().qualifiedName()).stream()
                .filter(printer::isInHoldersBlock)
                .sorted(Comparator.comparing(member -> member.id().name()))
                .toList();
        annotated.add(relation.id());
    }

    static List<String> lines(Printer printer, SchemaObject relation) {
        RelationBlock block = new RelationBlock(printer, relation);
        if (relation instanceof Table table) {
            block.addTable(table);
        } else {
            block.addView((View) relation);
        }
        block.addGroup(List.of(), block.members(Trigger.class));
        block.addGroup(List.of(), block.members(Rule.class));
        block.lines.addAll(printer.annotations().all(block.annotated));
        return block.lines;
    }

    private void addView(View view) {
        lines.add(ViewDdl.create(view));
        view.columnSettings().forEach((column, tuning) -> lines.addAll(ViewDdl.columnSettings(view, column, tuning)));
        view.columns().forEach(column -> annotated.add(ObjectId.member(Kind.COLUMN, view.name(), column.name())));
        members(ViewDefault.class).forEach(this::add);
        addIndexes();
    }

    private void addTable(Table table) {
        table.columns().forEach(column -> annotated.add(column.id()));
        table.columns().forEach(column -> column.notNullId().ifPresent(annotated::add));
        List<Constraint> inline = new ArrayList<>();
        List<Constraint> later = new ArrayList<>();
        List<Constraint> foreignKeys = new ArrayList<>();
        for (Constraint constraint : members(Constraint.class).stream()
                .sorted(Comparator.comparingInt(RelationBlock::rank))
                .toList()) {
            if (constraint.body() instanceof Constraint.ForeignKey) {
                foreignKeys.add(constraint);
            } else if ((!constraint.valid() && constraint.enforced()) || repeats(constraint, inline)) {
                later.add(constraint);
            } else {
                inline.add(constraint);
                annotated.addAll(MemberStatements.annotated(constraint));
            }
        }
        addCreate(table, inline);
        later.stream().sorted(Comparator.comparing(Constraint::valid)).forEach(this::add);
        table.columns().forEach(column -> lines.addAll(printer.columns().of(table, column)));
        addIndexes();
        inline.forEach(constraint -> lines.addAll(statements.indexRoles(constraint)));
        if (table.replicaIdentity().index() == null && !table.replicaIdentity().equals(Table.ReplicaIdentity.DEFAULT)) {
            lines.add(TableDdl.alter(table.name(), false, TableDdl.replicaIdentity(table.replicaIdentity())));
        }
        addGroup(List.of(), foreignKeys);
        addGroup(rowSecurity(table), members(Policy.class));
    }

    private void addCreate(Table table, List<Constraint> constraints) {
        Set<String> serials = new HashSet<>();
        List<Column> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            Sequence serial = printer.serialOf(column);
            if (serial != null) {
                serials.add(column.name());
                annotated.add(serial.id());
            } else if (column.value() instanceof ColumnValue.Identity identity) {
                annotated.add(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
            }
            columns.add(printer.columns().hasDefaultApart(column) ? column.withValue(ColumnValue.NONE) : column);
        }
        // A partitioned table refuses the name of the default tablespace while it is created.
        String tablespace = printer.mustNameDefaultTablespace(table) ? printer.defaultTablespace() : null;
        Table written = tablespace == null || table.isPartitioned()
                ? table
                : table.withStorage(table.storage().withTablespace(tablespace));
        lines.add(TableDdl.create(written.withColumns(columns), constraints, serials));
        if (tablespace != null && table.isPartitioned()) {
            lines.add(TableDdl.alter(table.name(), false, "SET TABLESPACE " + quote(tablespace)));
        }
    }

    private void addIndexes() {
        for (Index index : members(Index.class)) {
            printer.sizeComment(index).ifPresent(lines::add);
            lines.addAll(statements.create(index));
            lines.addAll(printer.statisticsTargets(index));
            lines.addAll(printer.annotations().all(List.of(index.id())));
        }
        members(Statistics.class).forEach(this::add);
    }

    private void addGroup(List<String> first, List<? extends TableMember> group) {
        if (!first.isEmpty() || !group.isEmpty()) {
            lines.add("");
            lines.addAll(first);
            group.forEach(this::add);
        }
    }

    private void add(TableMember member) {
        lines.addAll(statements.create(member));
        annotated.addAll(MemberStatements.annotated(member));
    }

    private <T extends TableMember> List<T> members(Class<T> type) {
        List<T> found = new ArrayList<>();
        for (TableMember member : members) {
            if (type.isInstance(member)) {
                found.add(type.cast(member));
            }
        }
        return found;
    }

    private static List<String> rowSecurity(Table table) {
        List<String> statements = new ArrayList<>();
        if (table.rowSecurity().enabled()) {
            statements.add(TableDdl.alter(table.name(), false, "ENABLE ROW LEVEL SECURITY"));
        }
        if (table.rowSecurity().forced()) {
            statements.add(TableDdl.alter(table.name(), false, "FORCE ROW LEVEL SECURITY"));
        }
        return statements;
    }

    /** The primary key, unique keys, checks, then the rest. */
    private static int rank(Constraint constraint) {
        if (constraint.body() instanceof Constraint.Key key) {
            return key.primary() ? 0 : 1;
        }
        return constraint.body() instanceof Constraint.Check ? 2 : 3;
    }

    /** {@code CREATE TABLE} would fold two such constraints into one. */
    private static boolean repeats(Constraint constraint, List<Constraint> earlier) {
        return constraint.body() instanceof Constraint.Indexed body
                && earlier.stream()
                        .anyMatch(other -> other.body() instanceof Constraint.Indexed otherBody
                                && other.deferral() == constraint.deferral()
                                && otherBody.index().keys().equals(body.index().keys())
                                && otherBody
                                        .index()
                                        .include()
                                        .equals(body.index().include())
                                && Objects.equals(
                                        otherBody.index().predicate(),
                                        body.index().predicate()));
    }
}
