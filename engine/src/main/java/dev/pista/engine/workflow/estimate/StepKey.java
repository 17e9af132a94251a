package dev.pista.engine.workflow.estimate;

import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.regex.Pattern;

/** What a statement is on any target: its SQL without the name of the schema that it is about. */
public record StepKey(String sql) {
    public static StepKey of(String statement) {
        String sql = Secrets.hideInSql(statement);
        List<Token> tokens = Tokens.of(sql);
        for (int i = 0; i + 1 < tokens.size(); i++) {
            if (tokens.get(i).isName() && tokens.get(i + 1).is(".")) {
                sql = without(
                        without(sql, Quoting.quote(tokens.get(i).value())),
                        Quoting.quoteLikeServer(tokens.get(i).value()));
                break;
            }
        }
        // What is the files' own schema on one target may be the one that the tenants of another share.
        return new StepKey(without(sql, "public"));
    }

    private static String without(String sql, String schema) {
        return sql.replaceAll("(?<![\\w\"])" + Pattern.quote(schema + "."), "");
    }
}
