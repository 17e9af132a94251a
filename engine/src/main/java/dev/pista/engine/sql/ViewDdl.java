package dev.pista.engine.sql;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.model.Options;
import dev.pista.engine.model.Storage;
import dev.pista.engine.model.View;
import dev.pista.engine.model.ViewDefault;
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

    static String setDefault(ViewDefault value) {
        return "ALTER VIEW " + value.table() + " ALTER COLUMN " + quote(value.column()) + " SET DEFAULT "
                + value.expression() + ";";
    }
}
