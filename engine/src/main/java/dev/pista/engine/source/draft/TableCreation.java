package dev.pista.engine.source.draft;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Carries out one {@code CREATE TABLE}. */
public final class TableCreation {
    private final SchemaDraft draft;
    private final TableSpec spec;
    private final Name name;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Set<String> written = new HashSet<>();
    private boolean incomplete;

    private TableCreation(SchemaDraft draft, TableSpec spec) {
        this.draft = draft;
        this.spec = spec;
        name = spec.table().name();
    }

    public static void run(SchemaDraft draft, TableSpec spec) {
        new TableCreation(draft, spec).create();
    }

    private void create() {
        Table table = spec.table();
        List<Table> parents = new ArrayList<>();
        table.parents().forEach(parent -> source(parent, Table.class).ifPresent(parents::add));
        Optional<CompositeType> ofType =
                table.ofType() == null ? Optional.empty() : source(table.ofType(), CompositeType.class);
        List<LikeCopy> likes = new ArrayList<>();
        spec.likes()
                .forEach(like -> source(like.source(), SchemaObject.class)
                        .ifPresent(source -> likes.add(new LikeCopy(draft, like, source, name))));
        if (!draft.isFree(table, spec.mark(), spec.onClash())) {
            return;
        }
        parents.forEach(parent -> draft.tables().requireShallow(parent.name(), name));
        draft.add(table, spec.mark(), false);
        parents.forEach(this::inheritFrom);
        ofType.ifPresent(type -> type.attributes().forEach(attribute -> give(Columns.of(attribute, name))));
        addOwnColumns(likes);
        spec.notNulls().forEach(this::setNotNull);
        draft.tables().created(table.withColumns(List.copyOf(columns.values())), incomplete);
        if (table.partition() != null && !parents.isEmpty()) {
            becomePartitionOf(parents.get(0));
        }
        draft.usesColumns(table.id(), name, spec.keyColumns());
        Constraints.addAll(draft, spec.constraints());
        likes.forEach(LikeCopy::copyMembers);
    }

    /** What the table takes columns from. Empty if only a database could say, and there is none. */
    private <T extends SchemaObject> Optional<T> source(Name source, Class<T> type) {
        SchemaObject found;
        if (draft.outside().holds(source)) {
            Schema database = draft.outside().database(source.schema());
            if (database == null) {
                incomplete = true;
                draft.warn("the columns that " + name + " takes from " + source
                        + " are unknown without a database, since the files do not declare it");
                return Optional.empty();
            }
            found = database.get(database.relationId(source));
            if (found == null) {
                throw new Mistake(name + " takes its columns from " + source + ", which is not declared");
            }
        } else {
            found = draft.relation(source);
            incomplete |= draft.tables().isIncomplete(source);
        }
        if (!type.isInstance(found)) {
            throw new Mistake(name + " cannot take its columns from " + TakenNames.describe(found) + " " + source);
        }
        return Optional.of(type.cast(found));
    }

    private void inheritFrom(Table parent) {
        for (Column column : parent.columns()) {
            Column inherited = Columns.inherited(column, name);
            if (draft.tables().keepsNotNullToItself(column)) {
                inherited = inherited.withNotNull(false);
            }
            Column earlier = columns.get(column.name());
            if (earlier == null) {
                give(inherited);
                draft.tables().copyDefaultOrigin(column, inherited);
            } else {
                requireSameType(earlier, inherited, spec.mark());
                columns.put(column.name(), Columns.merged(inherited, earlier, false));
            }
        }
    }

    private void give(Column column) {
        columns.put(column.name(), column);
        draft.locate(column.id(), spec.mark().withoutHints(), false);
    }

    private void addOwnColumns(List<LikeCopy> likes) {
        for (int position = 0; position <= spec.columns().size(); position++) {
            for (LikeCopy like : likes) {
                if (like.position() == position) {
                    like.columns().forEach(this::addOwn);
                }
            }
            if (position < spec.columns().size()) {
                addOwn(spec.columns().get(position));
            }
        }
    }

    private void addOwn(ColumnSpec own) {
        String column = own.column().name();
        Column given = columns.get(column);
        if (!written.add(column)) {
            draft.error(own.mark().span(), "duplicate column: " + quote(column) + " on " + name);
        } else if (given != null) {
            if (own.typed()) {
                requireSameType(given, own.column(), own.mark());
            }
            Column built = draft.tables().build(own, given.type(), spec.table());
            columns.put(column, Columns.merged(given, built, spec.table().partition() == null));
        } else if (own.typed()) {
            columns.put(column, draft.tables().build(own, own.column().type(), spec.table()));
        } else if (!incomplete) {
            draft.error(own.mark().span(), Tables.noColumn(name, column));
        }
    }

    private void requireSameType(Column first, Column second, Mark mark) {
        boolean comparable = first.type().name().schema().isEmpty()
                == second.type().name().schema().isEmpty();
        if (comparable && !first.type().equals(second.type())) {
            draft.error(
                    mark.span(),
                    "column " + first.id().label() + " has a type conflict: " + first.type() + " and " + second.type());
        }
    }

    private void setNotNull(TableSpec.NotNull notNull) {
        Column column = columns.computeIfPresent(notNull.column(), (key, before) -> notNull.applyTo(before));
        if (column == null && !incomplete) {
            draft.error(notNull.mark().span(), Tables.noColumn(name, notNull.column()));
        } else if (column != null) {
            draft.addHints(column.id(), notNull.mark().hints());
            if (notNull.noInherit()) {
                draft.tables().keepNotNullToItself(column);
            }
        }
    }

    private void becomePartitionOf(Table parent) {
        if (!parent.isPartitioned()) {
            draft.error(spec.mark().span(), "table " + parent.name() + " is not partitioned");
        }
        Storage own = spec.table().storage();
        Storage shared = parent.storage();
        draft.replace(draft.tables()
                .require(name)
                .withStorage(new Storage(
                        own.unlogged(),
                        own.parameters(),
                        own.tablespace() != null ? own.tablespace() : shared.tablespace(),
                        own.accessMethod() != null ? own.accessMethod() : shared.accessMethod(),
                        null)));
        draft.partitionIndexes().copyAll(parent.name(), name, spec.mark());
    }
}
