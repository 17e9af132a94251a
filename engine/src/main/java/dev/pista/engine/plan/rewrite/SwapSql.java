package dev.pista.engine.plan.rewrite;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.TableClause;
import dev.pista.engine.plan.action.TableSetting;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.Clauses;
import dev.pista.engine.schema.ddl.TableDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The statements of the swap that move the two tables, and drop the old one. */
public final class SwapSql {
    private final Shadow shadow;
    private final String retired;

    public SwapSql(Shadow shadow) {
        this.shadow = shadow;
        retired = shadow.helpers().retired();
    }

    /** The further statements run once the new table has its name. */
    public String exchange(List<String> further) {
        List<String> statements = new ArrayList<>(List.of("CREATE SCHEMA " + retired + ";"));
        shadow.sources().forEach(table -> statements.add(TableDdl.alter(table.name(), false, "SET SCHEMA " + retired)));
        statements.addAll(tidy());
        for (Table table : shadow.tables()) {
            statements.add(TableDdl.alter(
                    shadow.placed(table.name()),
                    false,
                    "SET SCHEMA " + quote(table.name().schema())));
        }
        shadow.tables().forEach(table -> statements.addAll(roles(table)));
        shadow.sources().get(0).columns().forEach(column -> statements.addAll(counter(column)));
        statements.addAll(further);
        return Blocks.of(statements);
    }

    /** Takes from the new table what only the copy has needed. */
    private List<String> tidy() {
        List<String> statements = new ArrayList<>();
        if (!shadow.hasKeyIndex()) {
            statements.add("DROP INDEX " + shadow.placed(Name.bare(ShadowDdl.KEY_INDEX)) + ";");
        }
        for (Table table : shadow.tables()) {
            Name name = shadow.placed(table.name());
            if (shadow.rows().isByAddress() && table.name().equals(shadow.name())) {
                statements.add(TableDdl.alter(
                        name, false, shadow.rows().eachKey((part, key) -> "DROP COLUMN " + part.shadow(), ", ")));
            }
            if (!table.isPartitioned()) {
                Map<String, String> own =
                        new TreeMap<>(table.storage().parameters().values());
                own.keySet().retainAll(ShadowDdl.NO_AUTOVACUUM);
                statements.add(
                        TableDdl.alter(name, false, "RESET (" + String.join(", ", ShadowDdl.NO_AUTOVACUUM) + ")"));
                Clauses.parameterChanges(Options.NONE, Options.of(own))
                        .forEach(clause -> statements.add(TableDdl.alter(name, false, clause)));
            }
        }
        return statements;
    }

    private static List<String> roles(Table table) {
        List<TableClause> clauses = new ArrayList<>();
        if (table.ofType() != null) {
            clauses.add(new TableSetting.SetRowType(table.name(), table.ofType()));
        }
        if (table.storage().clusterIndex() != null) {
            clauses.add(new TableSetting.ClusterOn(table.name(), table.storage().clusterIndex()));
        }
        if (!table.replicaIdentity().equals(Table.ReplicaIdentity.DEFAULT)) {
            clauses.add(new TableSetting.SetReplicaIdentity(table.name(), table.replicaIdentity()));
        }
        if (table.rowSecurity().enabled()) {
            clauses.add(new TableSetting.EnableRowSecurity(table.name(), true));
        }
        if (table.rowSecurity().forced()) {
            clauses.add(new TableSetting.ForceRowSecurity(table.name(), true));
        }
        return clauses.stream().map(TableClause::sql).toList();
    }

    /** An identity's sequence is a part of its column.  */
    private List<String> counter(Column old) {
        Column column = shadow.tables().get(0).column(old.name()).orElse(null);
        if (column == null
                || !(old.value() instanceof ColumnValue.Identity before)
                || !(column.value() instanceof ColumnValue.Identity identity)) {
            return List.of();
        }
        String carry = "PERFORM setval(" + literal(identity.sequence().sql()) + ", last_value, is_called) FROM "
                + new Name(retired, before.sequence().name()) + ";";
        return identity.always()
                ? List.of(carry, new ColumnClause.AlterIdentity(column, List.of("SET GENERATED ALWAYS")).sql())
                : List.of(carry);
    }

    /** The old table is dropped without {@code CASCADE}, so whatever still depends on it stops the swap. */
    public String retire() {
        return Blocks.of(
                List.of("DROP TABLE " + new Name(retired, shadow.name().name()) + ";", "DROP SCHEMA " + retired + ";"));
    }
}
