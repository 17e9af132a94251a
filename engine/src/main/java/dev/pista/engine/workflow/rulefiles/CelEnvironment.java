package dev.pista.engine.workflow.rulefiles;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.TypeParamType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelFunctionBinding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The functions that a rule can call, and JSON as the values that it reads. */
final class CelEnvironment {
    private static final TypeParamType ANY = TypeParamType.create("T");

    private CelEnvironment() {}

    /** The consumer gets {@code label = value} from each call of {@code debug}. */
    @SuppressWarnings({
        "Immutable", // CEL expects pure functions, and the point of debug is its output.
        "deprecation" // The newer runtime walks all of a map whenever a rule names it, and doc is the whole schema.
    })
    static Cel create(Consumer<String> debug) {
        ListType list = ListType.create(SimpleType.DYN);
        return CelFactory.legacyCelBuilder()
                .setOptions(CelOptions.current()
                        .enableHeterogeneousNumericComparisons(true)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addCompilerLibraries(
                        CelExtensions.strings(),
                        CelExtensions.optional(),
                        CelExtensions.regex(),
                        CelExtensions.bindings())
                .addRuntimeLibraries(CelExtensions.strings(), CelExtensions.optional(), CelExtensions.regex())
                .addFunctionDeclarations(
                        CelFunctionDecl.newFunctionDeclaration(
                                "values",
                                CelOverloadDecl.newMemberOverload(
                                        "map_values", ListType.create(ANY), MapType.create(SimpleType.DYN, ANY))),
                        CelFunctionDecl.newFunctionDeclaration(
                                "hasPrefix",
                                CelOverloadDecl.newGlobalOverload("list_has_prefix", SimpleType.BOOL, list, list)),
                        CelFunctionDecl.newFunctionDeclaration(
                                "debug", CelOverloadDecl.newGlobalOverload("debug_value", ANY, SimpleType.STRING, ANY)))
                .addFunctionBindings(
                        CelFunctionBinding.from(
                                "map_values", Map.class, map -> List.copyOf(((Map<?, ?>) map).values())),
                        CelFunctionBinding.from("list_has_prefix", List.class, List.class, CelEnvironment::hasPrefix),
                        CelFunctionBinding.from("debug_value", String.class, Object.class, (label, value) -> {
                            debug.accept(label + " = " + json(value));
                            return value;
                        }))
                .build();
    }

    static Object value(JsonNode json) {
        if (json.isObject()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            json.properties().forEach(field -> fields.put(field.getKey(), value(field.getValue())));
            return fields;
        } else if (json.isArray()) {
            return json.valueStream().map(CelEnvironment::value).toList();
        } else if (json.isIntegralNumber()) {
            return json.longValue();
        } else if (json.isNumber()) {
            return json.doubleValue();
        }
        return json.isNull() ? NullValue.NULL_VALUE : json.isBoolean() ? json.booleanValue() : json.textValue();
    }

    private static boolean hasPrefix(List<?> list, List<?> prefix) {
        return list.size() >= prefix.size() && list.subList(0, prefix.size()).equals(prefix);
    }

    private static String json(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> json(String.valueOf(entry.getKey())) + ":" + json(entry.getValue()))
                    .collect(joining(",", "{", "}"));
        } else if (value instanceof List<?> list) {
            return list.stream().map(CelEnvironment::json).collect(joining(",", "[", "]"));
        } else if (value instanceof Boolean || value instanceof Number) {
            return value.toString();
        }
        return value instanceof NullValue
                ? "null"
                : JsonNodeFactory.instance.textNode(value.toString()).toString();
    }
}
