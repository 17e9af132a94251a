package dev.pista.engine.model;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects the attributes of a {@link Definition} in their one spelling. A null value takes the attribute away. */
public final class Attributes {
    /** Starts the name of an attribute that is an option of a server, a wrapper or a text search dictionary. */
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
        return put(attribute, operator == null ? null : "OPERATOR(" + operatorSql(operator) + ")");
    }

    public Attributes options(Options options) {
        options.values().forEach((name, value) -> text(OPTION + name, value));
        return this;
    }

    public Attributes mapping(String tokenType, List<Name> dictionaries) {
        return put(MAPPING + tokenType, dictionaries.isEmpty() ? null : dictionaries.stream().map(Name::sql).collect(joining(", ")));
    }

    /** One locale where both categories share it. */
    public Attributes locales(String collate, String characterType) {
        return collate.equals(characterType) ? text("locale", collate) : text("lc_collate", collate).text("lc_ctype", characterType);
    }

    public Attributes tags(List<String> tags) {
        String list = tags.stream().map(tag -> literal(tag.toUpperCase(Locale.ROOT))).distinct().sorted().collect(joining(", "));
        return unless("", "tags", list);
    }

    /** An operator of an operator class or family. */
    public Attributes strategy(int number, List<TypeRef> operands, Name operator, @Nullable Name sortFamily) {
        return put(member("operator", number, operands),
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

    public static String operatorSql(Name operator) {
        return operator.schema().isEmpty() ? operator.name() : quote(operator.schema()) + "." + operator.name();
    }

    private static String typeList(List<TypeRef> types) {
        return types.stream().map(TypeRef::sql).collect(joining(", ", "(", ")"));
    }
}
