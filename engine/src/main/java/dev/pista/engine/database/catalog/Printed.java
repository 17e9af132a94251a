package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes apart what the server prints. */
final class Printed {
    private static final String IDENTIFIER = "\"(?:[^\"]|\"\")*\"|[a-z_][a-z0-9_$]*";
    private static final Pattern NAME = Pattern.compile("(?:(" + IDENTIFIER + ")\\.)?(" + IDENTIFIER + ")");
    private static final Pattern SEVERAL_WORDS = Pattern.compile(
            "(bit varying|character varying|double precision|timestamp|time)(\\(\\d+\\))?( with(?:out)? time zone)?");

    private Printed() {}

    /** The name that the text starts with. */
    static Name name(String text) {
        return name(matchName(text));
    }

    /** What {@code format_type} gives. */
    static TypeRef type(String text) {
        boolean array = text.endsWith("[]");
        String element = array ? text.substring(0, text.length() - 2) : text;
        Matcher words = SEVERAL_WORDS.matcher(element);
        if (words.matches()) {
            String name = words.group(1) + Objects.requireNonNullElse(words.group(3), "");
            return new TypeRef(Name.bare(name), Objects.requireNonNullElse(words.group(2), ""), array);
        }
        Matcher matcher = matchName(element);
        Name name = element.equals("bpchar") ? Name.bare("character") : name(matcher);
        return new TypeRef(name, element.substring(matcher.end()), array);
    }

    /** A {@code regoper}; null for none. */
    static @Nullable Name operator(String text) {
        if (text.equals("0")) {
            return null;
        }
        int dot = text.lastIndexOf('.');
        return new Name(dot < 0 ? "" : schema(text.substring(0, dot)), text.substring(dot + 1));
    }

    /** A statement or query without the space around it and its closing semicolon. */
    static Expression statement(String text) {
        String sql = text.strip();
        return new Expression(
                sql.endsWith(";") ? sql.substring(0, sql.length() - 1).strip() : sql);
    }

    /**
     * The pretty form of a text, unless it has lost the parentheses of {@code a AND (b AND c)}, which is how a
     * {@code BETWEEN} is stored too. A database built from it would then differ from this one.
     */
    static Expression faithful(Expression pretty, @Nullable String plain) {
        return plain != null && nestsOperator(Tokens.of(plain)) ? statement(plain) : pretty;
    }

    private static boolean nestsOperator(List<Token> tokens) {
        Deque<Token> beforeParenthesis = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.is("(")) {
                beforeParenthesis.push(tokens.get(Math.max(0, i - 1)));
            } else if (token.is(")")) {
                beforeParenthesis.pop();
            } else if ((token.is("and") || token.is("or"))
                    && !beforeParenthesis.isEmpty()
                    && beforeParenthesis.element().is(token.value())) {
                return true;
            }
        }
        return false;
    }

    /** The items of a list of expressions; none for null. */
    static List<Expression> expressions(@Nullable Expression list) {
        return list == null
                ? List.of()
                : Tokens.split(Tokens.of(list.sql()), ",").stream()
                        .map(item -> text(list.sql(), item))
                        .toList();
    }

    static Expression text(String sql, List<Token> tokens) {
        return new Expression(sql.substring(
                tokens.get(0).start(), tokens.get(tokens.size() - 1).end()));
    }

    /** In place of a dropped object's name the server prints its oid, or {@code ???}. */
    private static Matcher matchName(String text) {
        Matcher matcher = NAME.matcher(text);
        if (!matcher.lookingAt()) {
            throw new CatalogChanged();
        }
        return matcher;
    }

    private static Name name(Matcher matcher) {
        return new Name(
                matcher.group(1) == null ? "" : schema(matcher.group(1)),
                unquote(matcher.group(2)).intern());
    }

    private static String schema(String identifier) {
        return identifier.equals("pg_catalog") ? "" : unquote(identifier).intern();
    }

    static String unquote(String identifier) {
        return identifier.startsWith("\"")
                ? identifier.substring(1, identifier.length() - 1).replace("\"\"", "\"")
                : identifier;
    }
}
