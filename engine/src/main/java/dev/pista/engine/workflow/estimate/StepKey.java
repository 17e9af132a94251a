package dev.pista.engine.workflow.estimate;

import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a statement is on any target: its SQL without the name of the schema that it is about. */
public record StepKey(String sql) {
    /** Found in the text, since the name may be inside a {@code DO} block. */
    private static final Pattern QUALIFIER = Pattern.compile("(?<![\\w\"])(\"(?:[^\"]|\"\")++\"|(?!pg_catalog\\.|"
            + UnfinishedRewrite.SCHEMA_PREFIX + "\\.)[\\p{L}_][\\p{L}\\w$]*+)\\.");

    public static StepKey of(String statement) {
        String sql = UnfinishedRewrite.withoutDigits(Secrets.hideInSql(statement));
        Matcher first = QUALIFIER.matcher(sql);
        if (first.find()) {
            String schema = Quoting.nameInOption(first.group(1));
            sql = without(without(sql, Quoting.quote(schema)), Quoting.quoteLikeServer(schema));
        }
        // What is the files' own schema on one target may be the one that the tenants of another share.
        return new StepKey(without(sql, "public"));
    }

    private static String without(String sql, String schema) {
        return sql.replaceAll("(?<![\\w\"])" + Pattern.quote(schema + "."), "");
    }
}
