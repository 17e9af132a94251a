package dev.pista.engine.schema.mapping;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.ColumnUse;
import dev.pista.engine.text.syntax.Syntax;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Renames schemas in SQL text, and leaves every other character of it alone. */
final class SqlMapper {
    private static final Set<String> TAKING_NAMES =
            Set.of("nextval", "currval", "setval", "pg_get_serial_sequence", "to_regclass", "to_regtype");

    private static final List<ColumnUse.Row> TRIGGER_ROWS =
            List.of(new ColumnUse.Row("new", "", ""), new ColumnUse.Row("old", "", ""));

    private final String sql;
    private final SchemaMap names;
    private final Syntax syntax;
    private final List<Token> tokens;

    /** The names before a dot that are a table or an alias of the query, whatever schema has the same name. */
    private final Set<Token> rowQualifiers = new HashSet<>();

    private SqlMapper(String sql, SchemaMap names) {
        this.sql = sql;
        this.names = names;
        syntax = Syntax.of(sql);
        tokens = syntax.root().tokens();
    }

    static String map(String sql, SchemaMap names) {
        return new SqlMapper(sql, names).map();
    }

    private String map() {
        for (ColumnUse column : syntax.columns((schema, relation) -> null, TRIGGER_ROWS)) {
            Optional.ofNullable(column.rowQualifier()).ifPresent(rowQualifiers::add);
        }
        return syntax.replace(
                token -> replacement(Collections.binarySearch(tokens, token, Comparator.comparingInt(Token::start))));
    }

    private @Nullable String replacement(int at) {
        Token token = tokens.get(at);
        if (isMapped(at) && (qualifies(at) || isAfterSchemaKeyword(at))) {
            return Quoting.quoteLikeServer(names.apply(token.value()));
        }
        if (token.type() != Token.Type.STRING || !holdsSql(at)) {
            return null;
        }
        String inner = map(token.value(), names);
        if (inner.equals(token.value())) {
            return null;
        }
        if (sql.charAt(token.start()) != '$') {
            return literal(inner);
        }
        String tag = sql.substring(token.start(), sql.indexOf('$', token.start() + 1) + 1);
        return inner.contains(tag) ? literal(inner) : tag + inner + tag;
    }

    /** Whether the name is the schema in {@code a.b}, rather than the table of a column. */
    private boolean qualifies(int at) {
        // The tree does not know DDL, or that a string holds nothing but a name.
        boolean object = is(at - 1, "table") || is(at - 1, "references") || tokens.size() == 3;
        return is(at + 1, ".")
                && !is(at - 1, ".")
                && !is(at + 2, "*")
                && (object || !rowQualifiers.contains(tokens.get(at)));
    }

    /** A constant that names an object, a statement that is run, or a body. Any other string is the user's data. */
    private boolean holdsSql(int at) {
        int type = is(at + 2, "pg_catalog") ? at + 4 : at + 2;
        boolean cast = (is(at + 1, "::") || is(at + 1, "as"))
                && type < tokens.size()
                && tokens.get(type).value().startsWith("reg");
        boolean argument = is(at - 1, "(")
                && at > 1
                && (TAKING_NAMES.contains(tokens.get(at - 2).value())
                        || (is(at - 2, "format") && is(at - 3, "execute")));
        return cast || argument || is(at - 1, "execute") || is(at - 1, "do") || is(at - 1, "as");
    }

    private boolean isAfterSchemaKeyword(int at) {
        return is(at - 1, "schema") || (is(at - 1, "exists") && (is(at - 3, "schema") || is(at - 4, "schema")));
    }

    private boolean isMapped(int at) {
        return tokens.get(at).isName()
                && names.pairs().containsKey(tokens.get(at).value());
    }

    private boolean is(int at, String wordOrSymbol) {
        return at >= 0 && at < tokens.size() && tokens.get(at).is(wordOrSymbol);
    }
}
