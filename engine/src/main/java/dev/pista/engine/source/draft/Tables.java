package dev.pista.engine.source.draft;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.TypeRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes the tables of a draft, and passes the changes on to their children as PostgreSQL does. */
public final class Tables {
    /** PostgreSQL's own limit. */
    private static final int MAX_COLUMNS = 1600;
    /** How many levels of partitions or children a table may have below it. */
    private static final int MAX_GENERATIONS = 100;

    private final SchemaDraft draft;
    private final Map<Name, List<Name>> children = new HashMap<>();
    private final Set<Name> incomplete = new HashSet<>();
    private final Set<ObjectId> uninheritedNotNulls = new HashSet<>();

    Tables(SchemaDraft draft) {
        this.draft = draft;
    }

    public static void requireRoom(Name table, int columns) {
        if (columns > MAX_COLUMNS) {
            throw new Mistake("table " + table + " has more than PostgreSQL's limit of " + MAX_COLUMNS + " columns");
        }
    }

    /** Refuses a parent that would make the family too deep. */
    void requireShallow(Name parent, Name child) {
        int generations = levels(parent, this::parents) + levels(child, this::children) - 1;
        if (generations > MAX_GENERATIONS) {
            throw new Mistake("partitions and children nest deeper than the limit of " + MAX_GENERATIONS + " levels");
        }
    }

    private static int levels(Name start, Function<Name, List<Name>> next) {
        int levels = 0;
        for (List<Name> level = List.of(start); !level.isEmpty() && levels <= MAX_GENERATIONS; levels++) {
            level = level.stream()
                    .flatMap(name -> next.apply(name).stream())
                    .distinct()
                    .toList();
        }
        return levels;
    }

    private List<Name> parents(Name table) {
        return draft.find(ObjectId.of(Kind.TABLE, table)) instanceof Table found ? found.parents() : List.of();
    }

    public Table require(Name name) {
        SchemaObject found = draft.relation(name);
        if (found instanceof Table table) {
            return table;
        }
        throw new Mistake("this applies to tables only, not to " + TakenNames.describe(found) + " " + name);
    }

    /** Whether the files do not say what all its columns are. */
    public boolean isIncomplete(Name table) {
        return !incomplete.isEmpty() && incomplete.contains(table);
    }

    public void created(Table table, boolean lacksColumns) {
        draft.replace(table);
        table.parents().forEach(parent -> link(parent, table.name()));
        if (lacksColumns) {
            incomplete.add(table.name());
        }
    }

    /** Takes a table out with its sequences and its children. */
    public void drop(Table table) {
        children(table.name()).forEach(child -> drop(require(child)));
        table.parents().forEach(parent -> unlink(parent, table.name()));
        table.columns().forEach(this::forget);
        incomplete.remove(table.name());
        draft.remove(table.id());
    }

    public List<Name> children(Name table) {
        return List.copyOf(children.getOrDefault(table, List.of()));
    }

    /** The table, and unless {@code only} all that descend from it. */
    public Collection<Name> family(Name table, boolean only) {
        if (only || !children.containsKey(table)) {
            return List.of(table);
        }
        return closure(table, this::children);
    }

    /** The table's own members, and the checks that it has through its parents. */
    List<TableMember> withInherited(Name table) {
        List<TableMember> members = draft.members(table);
        for (Name ancestor : ancestors(table)) {
            draft.members(ancestor).stream()
                    .filter(member -> member instanceof Constraint constraint
                            && constraint.body() instanceof Constraint.Check check
                            && !check.noInherit())
                    .forEach(members::add);
        }
        return members;
    }

    List<Name> ancestors(Name table) {
        List<Name> all = closure(table, this::parents);
        return all.subList(1, all.size());
    }

    private static List<Name> closure(Name start, Function<Name, List<Name>> next) {
        List<Name> found = new ArrayList<>(List.of(start));
        Set<Name> seen = new HashSet<>(found);
        for (int i = 0; i < found.size(); i++) {
            next.apply(found.get(i)).stream().filter(seen::add).forEach(found::add);
        }
        return found;
    }

    /** The column. It is null only if the table is incomplete. */
    public @Nullable Column column(Name table, String name) {
        List<Column> columns = require(table).columns();
        int index = Columns.indexOf(columns, name);
        if (index < 0 && !isIncomplete(table)) {
            throw new Undeclared(table.sibling(name), noColumn(table, name));
        }
        return index < 0 ? null : columns.get(index);
    }

    static String noColumn(Name table, String column) {
        return "column " + quote(column) + " does not exist on table " + table;
    }

    public void changeColumn(Name table, boolean only, String name, UnaryOperator<Column> change) {
        if (column(table, name) != null) {
            changeIfPresent(table, only, name, change);
            draft.mention(ObjectId.member(Kind.COLUMN, table, name), Mention.Aspect.DEFINITION);
        }
    }

    void changeIfPresent(Name table, boolean only, String name, UnaryOperator<Column> change) {
        for (Name member : family(table, only)) {
            Table before = require(member);
            int index = Columns.indexOf(before.columns(), name);
            if (index >= 0) {
                List<Column> columns = new ArrayList<>(before.columns());
                columns.set(index, change.apply(columns.get(index)));
                draft.replace(before.withColumns(columns));
            }
        }
    }

    /** Adds a column to a table and its children. False if it was skipped as declared already. */
    public boolean addColumn(ColumnSpec spec, OnClash onClash) {
        Table table = require(spec.column().table());
        String name = spec.column().name();
        if (Columns.indexOf(table.columns(), name) >= 0) {
            if (onClash == OnClash.SKIP) {
                return false;
            }
            throw new Mistake("duplicate column: " + quote(name) + " on " + table.name());
        }
        requireRoom(table.name(), table.columns().size() + 1);
        Column column = build(spec, spec.column().type(), table);
        for (Name member : family(table.name(), false)) {
            Table before = require(member);
            if (Columns.indexOf(before.columns(), name) < 0) {
                Column added = member.equals(table.name()) ? column : Columns.inherited(column, member);
                draft.replace(before.withColumns(Stream.concat(before.columns().stream(), Stream.of(added))
                        .toList()));
                draft.locate(
                        added.id(), added.local() ? spec.mark() : spec.mark().withoutHints(), false);
            }
        }
        return true;
    }

    /** Takes a column out, with the indexes and constraints that name it. */
    public void dropColumn(Name table, boolean only, String name) {
        for (Name member : family(table, only)) {
            Table before = require(member);
            Column column = before.column(name).orElse(null);
            if (column != null && (member.equals(table) || !column.local())) {
                draft.replace(before.withColumns(before.columns().stream()
                        .filter(other -> !other.equals(column))
                        .toList()));
                forget(column);
                draft.columnUses().stream()
                        .filter(use ->
                                use.table().equals(member) && use.columns().contains(name))
                        .filter(use -> draft.find(use.user()) instanceof TableMember)
                        .forEach(use -> draft.remove(use.user()));
            }
        }
    }

    private void forget(Column column) {
        draft.names().release(column);
        draft.forgetOrigin(column.id());
        draft.forgetOrigin(column.id().withKind(Kind.DEFAULT));
        if (column.value() instanceof ColumnValue.Default) {
            draft.tiedTo(column.table()).stream()
                    .filter(object ->
                            object instanceof Sequence sequence && column.id().equals(sequence.owner()))
                    .forEach(sequence -> draft.remove(sequence.id()));
        }
    }

    /** The column with its serial or identity sequence named and declared. */
    Column build(ColumnSpec spec, TypeRef type, Table table) {
        Column column = spec.column();
        draft.locate(column.id(), spec.mark(), false);
        if (spec.identity() != null) {
            return withIdentity(column.withType(type, column.collation()), spec.identity(), spec.mark());
        } else if (!spec.serial()) {
            return column;
        }
        boolean unlogged = table.storage().unlogged() && draft.outside().majorVersion() >= 15;
        Sequence sequence =
                new Sequence(sequenceName(column), SequenceOptions.defaults(type, 1), unlogged, column.id());
        draft.add(sequence, spec.mark().withoutHints(), true);
        return column.withValue(new ColumnValue.Default(sequence.nextValue()));
    }

    public Column withIdentity(Column column, ColumnSpec.Identity identity, Mark mark) {
        if (identity.clauses().unlogged() != null) {
            warnOfIdentityLogging(column.table(), identity.clauses().unlogged());
        }
        Name given = identity.clauses().name();
        Name sequence = given == null ? sequenceName(column) : column.table().sibling(given.name());
        SequenceOptions options;
        try {
            options = identity.clauses().create(column.type());
        } catch (Mistake mistake) {
            draft.error(mark.span(), mistake.getMessage());
            return column;
        }
        Column result =
                column.withNotNull(true).withValue(new ColumnValue.Identity(identity.always(), sequence, options));
        String clash = given == null ? null : draft.names().clash(result);
        if (clash != null) {
            draft.error(mark.span(), clash);
            return column;
        }
        draft.names().take(result);
        draft.locate(ObjectId.of(Kind.SEQUENCE, sequence), mark.withoutHints(), given == null);
        return result;
    }

    /** For a statement that says whether the sequence of an identity column of the table is unlogged. */
    public void warnOfIdentityLogging(Name table, boolean unlogged) {
        if (require(table).storage().unlogged() != unlogged) {
            draft.warn("ignored " + (unlogged ? "UNLOGGED" : "LOGGED")
                    + ": the sequence of an identity column is logged when its table is");
        }
    }

    /** The column without its default, generation expression or identity. */
    public Column withoutValue(Column column) {
        draft.names().release(column);
        draft.forgetOrigin(column.id().withKind(Kind.DEFAULT));
        return column.withValue(ColumnValue.NONE);
    }

    private Name sequenceName(Column column) {
        return column.table().sibling(MemberNames.relation(draft, column.table(), List.of(column.name()), "seq"));
    }

    /** A default that is copied must still be read under the path that it was written for. */
    void copyDefaultOrigin(Column source, Column copy) {
        Origin origin = draft.origin(source.id().withKind(Kind.DEFAULT));
        origin = origin != null ? origin : draft.origin(source.id());
        if (origin != null && !(copy.value() instanceof ColumnValue.None) && !draft.isUnderPath(origin)) {
            draft.setOrigin(
                    copy.id().withKind(Kind.DEFAULT),
                    new Origin(origin.position(), origin.searchPath(), false, List.of()));
        }
    }

    public void keepNotNullToItself(Column column) {
        uninheritedNotNulls.add(column.id());
    }

    boolean keepsNotNullToItself(Column column) {
        return !uninheritedNotNulls.isEmpty() && uninheritedNotNulls.contains(column.id());
    }

    void link(Name parent, Name child) {
        children.computeIfAbsent(parent, name -> new ArrayList<>()).add(child);
    }

    void unlink(Name parent, Name child) {
        children.getOrDefault(parent, new ArrayList<>()).remove(child);
    }

    /** The tables that are declared {@code OF} a composite type. */
    public List<Name> ofType(Name type) {
        return draft.objects().stream()
                .filter(object -> object instanceof Table table && type.equals(table.ofType()))
                .map(object -> object.id().qualifiedName())
                .toList();
    }

    void rename(Renames renames) {
        Map<Name, List<Name>> before = new HashMap<>(children);
        children.clear();
        before.forEach((parent, own) ->
                own.forEach(child -> link(renames.relationOrType(parent), renames.relationOrType(child))));
        Renaming.replaceAll(incomplete, renames::relationOrType);
        Renaming.replaceAll(uninheritedNotNulls, renames::apply);
    }
}
