package dev.pista.engine.plan.rewrite;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.ddl.ColumnDdl;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.schema.ddl.IndexDdl;
import dev.pista.engine.schema.ddl.TableDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Creates the new table in its private schema, with the tables that hold the state of the copy, and builds its indexes. */
public final class ShadowDdl {
    static final String KEY_INDEX = "pista_key";

    /** Autovacuum would stand in the way of the index builds and the swap. */
    static final List<String> NO_AUTOVACUUM = List.of("autovacuum_enabled", "toast.autovacuum_enabled");

    /**
     * Each change is noted with its transaction, so that a search for what is left passes over the entries of all
     * transactions that ended before the horizon.
     */
    private static final String STATE = """
            CREATE TABLE %1$s.pista_changes (xid xid8 NOT NULL DEFAULT pg_current_xact_id(), %2$s, emptied_file oid)
              WITH (autovacuum_enabled = off);
            CREATE INDEX pista_changes_xid ON %1$s.pista_changes (xid);
            CREATE %3$sTABLE %1$s.pista_progress (relation oid, file oid, next_page bigint, pages bigint, copied bigint)
              WITH (autovacuum_enabled = off);
            CREATE TABLE %1$s.pista_state (
              definition text, batch integer, horizon xid8, affordable bigint, rounds integer, older text[])
              WITH (autovacuum_enabled = off);
            INSERT INTO %1$s.pista_state VALUES (NULL, 16, '0', 1000, 0, NULL);
            CREATE SEQUENCE %1$s.pista_mirroring MINVALUE 0;""";

    private final Shadow shadow;
    private final String schema;

    public ShadowDdl(Shadow shadow) {
        this.shadow = shadow;
        schema = shadow.helpers().schema();
    }

    /** Checks are there from the start, so that the copy names the row that breaks one. */
    public String create() {
        List<String> statements = new ArrayList<>(List.of(
                "CREATE SCHEMA " + schema + ";",
                "SET LOCAL default_tablespace = '';",
                "SET LOCAL default_table_access_method = heap;"));
        shadow.tables().forEach(table -> statements.addAll(table(table)));
        shadow.members().stream()
                .filter(member -> Indexes.of(member) == null)
                .forEach(check -> statements.add(Ddl.create(placed(check))));
        // A crash empties an unlogged table. It then empties the record of the progress too.
        boolean unlogged = Stream.concat(shadow.sources().stream(), shadow.tables().stream())
                .anyMatch(table -> table.storage().unlogged());
        statements.add(STATE.formatted(
                schema,
                shadow.rows().eachKey((part, name) -> name + " " + part.type(), ", "),
                unlogged ? "UNLOGGED " : ""));
        return Blocks.unless("to_regnamespace(" + literal(schema) + ") IS NOT NULL", statements);
    }

    /** A partition is made alone and then attached, so that it keeps its own order of columns and its own storage. */
    private List<String> table(Table table) {
        Name name = shadow.placed(table.name());
        List<Column> columns = new ArrayList<>();
        table.columns().forEach(column -> columns.add(placed(column, name)));
        if (shadow.rows().isByAddress()) {
            RowMapping.ADDRESS.forEach(part -> columns.add(new Column(
                    name,
                    part.shadow(),
                    part.type(),
                    null,
                    false,
                    null,
                    ColumnValue.NONE,
                    Column.Tuning.DEFAULT,
                    true)));
        }
        Map<String, String> parameters =
                new TreeMap<>(table.storage().parameters().values());
        if (!table.isPartitioned()) {
            NO_AUTOVACUUM.forEach(parameter -> parameters.put(parameter, "off"));
        }
        Table alone = new Table(
                name,
                columns,
                table.partitionKey(),
                null,
                List.of(),
                null,
                table.storage().withParameters(Options.of(parameters)),
                Table.RowSecurity.OFF,
                Table.ReplicaIdentity.DEFAULT,
                null);
        boolean root = table.name().equals(shadow.name());
        List<String> statements =
                new ArrayList<>(List.of(TableDdl.create(alone, List.of(), root ? shadow.serials() : Set.of())));
        for (Column column : columns) {
            ColumnDdl.settings(column.tuning())
                    .forEach(setting -> statements.add(
                            TableDdl.alter(name, true, "ALTER COLUMN " + quote(column.name()) + " SET " + setting)));
        }
        if (!root) {
            Table.Partition place = requireNonNull(table.partition());
            statements.add(new TableSetting.AttachPartition(
                            name, new Table.Partition(shadow.placed(place.parent()), place.bound()))
                    .sql());
        }
        return statements;
    }

    private Column placed(Column column, Name table) {
        Column own = column.placed(table, true);
        if (!(column.value() instanceof ColumnValue.Identity identity)) {
            return own;
        }
        // Until the swap, an identity that the old table has too takes the values that it is given.
        boolean always = identity.always()
                && shadow.sources().get(0).column(column.name()).isEmpty();
        return own.withValue(new ColumnValue.Identity(always, shadow.placed(identity.sequence()), identity.options()));
    }

    private TableMember placed(TableMember member) {
        return Indexes.placed(member, shadow.placed(member.table()), member.id().name(), null);
    }

    /** Builds an index or a key. No client uses the table yet, so a plain build does. */
    public String build(TableMember member) {
        Index index = Indexes.of(placed(member));
        if (index == null) {
            return "";
        }
        List<String> statements =
                new ArrayList<>(List.of("SET LOCAL default_tablespace = '';", Ddl.create(placed(member))));
        List<IndexKey> keys = index.shape().keys();
        for (int key = 0; key < keys.size(); key++) {
            if (keys.get(key).statistics() != null) {
                statements.add(IndexDdl.statisticsTarget(
                        index.name(), key, keys.get(key).statistics()));
            }
        }
        return Blocks.unless("to_regclass(" + literal(index.name().sql()) + ") IS NOT NULL", statements);
    }

    /** The index by which a changed row is found, unless the table has one of its own. */
    public Optional<String> keyIndex() {
        return shadow.hasKeyIndex()
                ? Optional.empty()
                : Optional.of("CREATE INDEX IF NOT EXISTS " + KEY_INDEX + " ON " + shadow.placed(shadow.name()) + " ("
                        + shadow.rows().eachKey((part, name) -> quote(part.shadow()), ", ") + ");");
    }

    public String analyze() {
        return "ANALYZE " + shadow.placed(shadow.name()) + ";";
    }
}
