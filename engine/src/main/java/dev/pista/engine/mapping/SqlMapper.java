package dev.pista.engine.mapping;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Renames schemas in SQL text, and leaves every other character of it alone. */
final class SqlMapper {
    /** After these, {@code a.b} names an object, even where {@code a} is also a table or an alias. */
    private static final Set<String> BEFORE_OBJECT =
            Set.of("from", "join", "only", "into", "update", "table", "references", "collate", "::");

    private static final Set<String> TAKING_NAMES =
            Set.of("nextval", "currval", "setval", "pg_get_serial_sequence", "to_regclass", "to_regtype");

    private final String sql;
    private final SchemaMap names;
    private final List<Token> tokens;
    private final Set<String> aliases = new HashSet<>();

    private SqlMapper(String sql, SchemaMap names) {
        this.sql = sql;
        this.names = names;
        tokens = Tokens.of(sql);
    }

    static String map(String sql, SchemaMap names) {
        return new SqlMapper(sql, names).map();
    }

    private String map() {
        for (int i = 0; i < tokens.size(); i++) {
            if (isMapped(i) && !is(i + 1, ".") && !isAfterSchemaKeyword(i) && mayBeAlias(i)) {
                aliases.add(tokens.get(i).value());
            }
        }
        StringBuilder mapped = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < tokens.size(); i++) {
            String replacement = replacement(i);
            if (replacement != null) {
                mapped.append(sql, copied, tokens.get(i).start()).append(replacement);
                copied = tokens.get(i).end();
            }
        }
        return mapped.append(sql, copied, sql.length()).toString();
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
        if (!is(at + 1, ".") || is(at - 1, ".") || is(at + 2, "*")) {
            return false;
        }
        String name = tokens.get(at).value();
        boolean triggerRow = name.equals("new") || name.equals("old");
        if (!aliases.contains(name) && !triggerRow) {
            return true;
        }
        boolean afterKeyword =
                at > 0 && BEFORE_OBJECT.contains(tokens.get(at - 1).value()) && !is(at - 2, "distinct");
        return afterKeyword || is(at + 3, "(") || is(at + 3, ".") || tokens.size() == 3;
    }

    /** A table or alias of that name stands where a relation does, or right after one. */
    private boolean mayBeAlias(int at) {
        int before = is(at - 1, "as") ? at - 2 : at - 1;
        if (is(before, ".") || is(before, ")")) {
            return true;
        }
        if (before >= 0 && tokens.get(before).isName() && !isRelationStart(before)) {
            return isRelationStart(before - 1) || is(before - 1, ".") || is(before - 1, ",");
        }
        return isRelationStart(before);
    }

    private boolean isRelationStart(int at) {
        return is(at, "from") || is(at, "join") || is(at, "update") || is(at, "into") || is(at, "with");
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
