package dev.pista.engine.schema;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects the attributes of a {@link Definition} in their one spelling. A null value takes the attribute away. */
public final class Attributes {
    /** Starts the name of an attribute that is an option of a server or a wrapper. */
    public static final String OPTION = "option ";

    /** Starts the name of an attribute that lists a text search configuration's dictionaries for a type of token. */
    public static final String MAPPING = "mapping ";

    private final Map<String, String> values = new TreeMap<>();

    public Attributes() {}

    public Attributes(Definition definition) {
        values.putAll(definition.attributes().values());
    }

    public Attributes put(String attribute, @Nullable String sql) {
        if (sql == null) {
            values.remove(attribute);
        } else {
            values.put(attribute, sql);
        }
        return this;
    }

    public Attributes unless(String byDefault, String attribute, String sql) {
        return put(attribute, sql.equals(byDefault) ? null : sql);
    }

    public Attributes flag(String attribute, boolean set) {
        return put(attribute, set ? "" : null);
    }

    public Attributes text(String attribute, @Nullable String text) {
        return put(attribute, text == null ? null : literal(text));
    }

    public Attributes name(String attribute, @Nullable Name name) {
        return put(attribute, name == null ? null : name.sql());
    }

    public Attributes operator(String attribute, @Nullable Name operator) {
        return put(attribute, operator == null ? null : operatorReference(operator));
    }

    public Attributes options(Options options) {
        options.values().forEach((name, value) -> text(OPTION + name, value));
        return this;
    }

    /** The options of a text search dictionary, each as {@code name = value}. The server keeps their order and their quotes. */
    public Attributes dictionaryOptions(Map<String, String> sqlByName) {
        return unless(
                "",
                "options",
                sqlByName.entrySet().stream()
                        .map(option -> quote(option.getKey()) + " = " + option.getValue())
                        .collect(joining(", ")));
    }

    /** Reads options as {@link #dictionaryOptions} and the server write them. */
    public static Map<String, String> readDictionaryOptions(@Nullable String sql) {
        Map<String, String> options = new LinkedHashMap<>();
        for (List<Token> option : Tokens.split(Tokens.of(sql == null ? "" : sql), ",")) {
            String value = option.stream().skip(2).map(Token::value).collect(joining());
            options.put(option.get(0).value(), option.get(2).type() == Token.Type.STRING ? literal(value) : value);
        }
        return options;
    }

    public Attributes mapping(String tokenType, List<Name> dictionaries) {
        return put(
                MAPPING + tokenType,
                dictionaries.isEmpty()
                        ? null
                        : dictionaries.stream().map(Name::sql).collect(joining(", ")));
    }

    /** One locale where both categories share it. */
    public Attributes locales(String collate, String characterType) {
        return collate.equals(characterType)
                ? text("locale", collate)
                : text("lc_collate", collate).text("lc_ctype", characterType);
    }

    public Attributes tags(List<String> tags) {
        String list =
                tags.stream().map(tag -> literal(tag.toUpperCase(Locale.ROOT))).collect(joining(", "));

        return unless("", "tags", list);
    }

    /** An operator of an operator class or family. */
    public Attributes strategy(int number, List<TypeRef> operands, Name operator, @Nullable Name sortFamily) {
        return put(
                member("operator", number, operands),
                operatorSql(operator) + typeList(operands) + (sortFamily == null ? "" : " FOR ORDER BY " + sortFamily));
    }

    /** A support function of an operator class or family. */
    public Attributes support(int number, List<TypeRef> operands, ObjectId function) {
        return put(member("function", number, operands), function.label());
    }

    public Definition of(ObjectId id) {
        return new Definition(id, Options.of(values));
    }

    /** The name of the attribute for a member of an operator class or family: {@code operator 1 (text, text)}. */
    public static String member(String kind, int number, List<TypeRef> operands) {
        return kind + " " + number + " " + typeList(operands);
    }

    /** An operator as the value of an attribute. */
    public static String operatorReference(Name operator) {
        return "OPERATOR(" + operatorSql(operator) + ")";
    }

    public static String operatorSql(Name operator) {
        return operator.schema().isEmpty() ? operator.name() : quote(operator.schema()) + "." + operator.name();
    }

    private static String typeList(List<TypeRef> types) {
        return types.stream().map(TypeRef::sql).collect(joining(", ", "(", ")"));
    }
}
