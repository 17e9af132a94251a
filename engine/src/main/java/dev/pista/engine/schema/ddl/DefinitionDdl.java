package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.TypeRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The statements for the kinds that share the shape of a {@link Definition}. */
public final class DefinitionDdl {
    /** These lead, in this order. The others follow by name. */
    private static final List<String> LEADING =
            List.of("sfunc", "stype", "function", "provider", "template", "parser", "copy");

    private DefinitionDdl() {}

    /** The statement that creates it, then any that complete it. */
    public static List<String> create(Definition definition) {
        String start = "CREATE " + Designations.of(definition);
        Definition bare = new Definition(definition.id(), Options.NONE);
        return switch (definition.id().kind()) {
            case ROUTINE -> List.of(start + " " + settings(definition) + ";");
            case OPERATOR ->
                List.of("CREATE OPERATOR "
                        + Attributes.operatorSql(definition.id().qualifiedName()) + " " + settings(definition) + ";");
            case OPERATOR_FAMILY -> concat(start + ";", DefinitionChanges.members(bare, definition));
            case OPERATOR_CLASS -> List.of(operatorClass(definition));
            case CAST -> List.of(start + cast(definition.attributes()) + ";");
            case TEXT_SEARCH_CONFIGURATION ->
                concat(start + " " + settings(definition) + ";", DefinitionChanges.mappings(bare, definition));
            case EVENT_TRIGGER ->
                concat(start + eventTrigger(definition.attributes()) + ";", DefinitionChanges.firing(bare, definition));
            case FOREIGN_DATA_WRAPPER ->
                List.of(start + clause(" HANDLER ", definition, "handler")
                        + clause(" VALIDATOR ", definition, "validator") + DefinitionChanges.options(bare, definition)
                        + ";");
            case SERVER ->
                List.of(start + clause(" TYPE ", definition, "type") + clause(" VERSION ", definition, "version")
                        + clause(" FOREIGN DATA WRAPPER ", definition, "wrapper")
                        + DefinitionChanges.options(bare, definition) + ";");
            default -> List.of(start + " " + settings(definition) + ";");
        };
    }

    /** The statements that change it in place; none if it must be dropped and created. */
    public static List<String> alter(Definition before, Definition after) {
        return DefinitionChanges.between(before, after);
    }

    /** What follows the keyword in {@code DROP}, {@code ALTER} and {@code COMMENT ON}. */
    static String identity(Definition definition) {
        ObjectId id = definition.id();
        List<TypeRef> operands = id.arguments();
        return switch (id.kind()) {
            case ROUTINE -> id.qualifiedName() + "(" + definition.attributes().get("arguments") + ")";
            case OPERATOR ->
                Attributes.operatorSql(id.qualifiedName()) + " (" + (operands.size() == 1 ? "NONE" : operands.get(0))
                        + ", " + operands.get(operands.size() - 1) + ")";
            case OPERATOR_FAMILY, OPERATOR_CLASS -> id.qualifiedName() + " USING " + quote(id.parent());
            default -> id.label();
        };
    }

    /** The list of {@code NAME = value} that most kinds are defined by. */
    static String settings(Definition definition) {
        List<String> settings = new ArrayList<>();
        definition.attributes().values().entrySet().stream()
                .filter(attribute -> !attribute.getKey().equals("arguments")
                        && !attribute.getKey().startsWith(Attributes.MAPPING))
                .sorted(Comparator.comparingInt(attribute ->
                        LEADING.contains(attribute.getKey()) ? LEADING.indexOf(attribute.getKey()) : LEADING.size()))
                .forEach(attribute -> settings.add(setting(attribute.getKey(), attribute.getValue())));
        if (definition.id().kind() == Kind.OPERATOR) {
            List<TypeRef> operands = definition.id().arguments();
            settings.add(1, "RIGHTARG = " + operands.get(operands.size() - 1));
            if (operands.size() == 2) {
                settings.add(1, "LEFTARG = " + operands.get(0));
            }
        }
        return Clauses.block(settings);
    }

    private static String setting(String attribute, String value) {
        if (attribute.equals("options")) {
            return value;
        }
        return settingName(attribute) + (value.isEmpty() ? "" : " = " + value);
    }

    static String settingName(String attribute) {
        return attribute.startsWith(Attributes.OPTION)
                ? quote(attribute.substring(Attributes.OPTION.length()))
                : attribute.toUpperCase(Locale.ROOT);
    }

    /** An operator or support function of a class or family, as {@code AS} and {@code ADD} list it. */
    static String member(String attribute, String value) {
        String[] words = attribute.split(" ", 3);
        return words[0].equals("operator")
                ? "OPERATOR " + words[1] + " " + value
                : "FUNCTION " + words[1] + " " + words[2] + " " + value;
    }

    /** The operators first, each kind by number. */
    static List<String> memberNames(Definition definition) {
        return definition.attributes().values().keySet().stream()
                .filter(attribute -> attribute.startsWith("operator ") || attribute.startsWith("function "))
                .sorted(Comparator.comparing((String attribute) -> attribute.startsWith("function "))
                        .thenComparingInt(
                                attribute -> Integer.parseInt(attribute.split(" ", 3)[1])))
                .toList();
    }

    private static String operatorClass(Definition definition) {
        Options attributes = definition.attributes();
        List<String> items = new ArrayList<>();
        memberNames(definition).forEach(name -> items.add(member(name, requireNonNull(attributes.get(name)))));
        // The list may not be empty, and storing the class's own type changes nothing.
        if (attributes.get("storage") != null || items.isEmpty()) {
            items.add("STORAGE " + attributes.get(attributes.get("storage") != null ? "storage" : "type"));
        }
        return "CREATE OPERATOR CLASS " + definition.id().qualifiedName() + clause(" DEFAULT", definition, "default")
                + clause(" FOR TYPE ", definition, "type") + " USING "
                + quote(definition.id().parent())
                + clause(" FAMILY ", definition, "family") + " AS\n    " + String.join(",\n    ", items) + ";";
    }

    private static String cast(Options attributes) {
        String function = attributes.get("function");
        String method = attributes.get("inout") != null ? " WITH INOUT" : " WITHOUT FUNCTION";
        return (function != null ? " WITH FUNCTION " + function : method)
                + (attributes.get("assignment") != null ? " AS ASSIGNMENT" : "")
                + (attributes.get("implicit") != null ? " AS IMPLICIT" : "");
    }

    private static String eventTrigger(Options attributes) {
        String tags = attributes.get("tags");
        return " ON " + attributes.get("event") + (tags == null ? "" : " WHEN TAG IN (" + tags + ")")
                + " EXECUTE FUNCTION " + attributes.get("function") + "()";
    }

    private static String clause(String keywords, Definition definition, String attribute) {
        String value = definition.attributes().get(attribute);
        return value == null ? "" : keywords + value;
    }

    private static List<String> concat(String first, List<String> others) {
        return Stream.concat(Stream.of(first), others.stream()).toList();
    }
}
