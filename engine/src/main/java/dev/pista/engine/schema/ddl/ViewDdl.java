package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Storage;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ViewDefault;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Plain and materialized views. */
public final class ViewDdl {
    private ViewDdl() {}

    public static String create(View view) {
        Storage storage = view.storage();
        Map<String, String> parameters = new TreeMap<>(storage.parameters().values());
        String checkOption = parameters.remove("check_option");
        return (view.materialized() ? "CREATE MATERIALIZED VIEW " : "CREATE OR REPLACE VIEW ") + view.name()
                + Clauses.names(" ", view.columnNames())
                + Clauses.named(" USING", storage.accessMethod()) + Clauses.with(" ", Options.of(parameters))
                + Clauses.named(" TABLESPACE", storage.tablespace())
                + " AS\n" + view.query()
                + (checkOption == null
                        ? ""
                        : "\n  WITH " + (checkOption.equalsIgnoreCase("local") ? "LOCAL" : "CASCADED")
                                + " CHECK OPTION")
                + (view.materialized() && !view.populated() ? "\n  WITH NO DATA" : "") + ";";
    }

    /** The statements that give a column of a new materialized view its settings. */
    public static List<String> columnSettings(View view, String column, Column.Tuning tuning) {
        return ColumnDdl.settings(tuning).stream()
                .map(setting -> "ALTER MATERIALIZED VIEW " + view.name() + " ALTER COLUMN " + quote(column) + " SET "
                        + setting + ";")
                .toList();
    }

    static String setDefault(ViewDefault value) {
        return "ALTER VIEW " + value.table() + " ALTER COLUMN " + quote(value.column()) + " SET DEFAULT "
                + value.expression() + ";";
    }
}
