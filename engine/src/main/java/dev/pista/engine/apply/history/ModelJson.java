package dev.pista.engine.apply.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.SchemaObject;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * The records of the schema model as JSON, under the names of their classes and components. What is null or an empty
 * collection is left out, so a component that is added later must have that as its default. A name that changes needs a
 * new {@link Entry#VERSION}.
 */
final class ModelJson {
    private static final ObjectMapper JSON = mapper();

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
    private interface Named {}

    private ModelJson() {}

    static JsonNode write(Record value) {
        return JSON.valueToTree(value);
    }

    static <T extends Record> T read(JsonNode tree, Class<T> type) throws JsonProcessingException {
        return JSON.treeToValue(tree, type);
    }

    private static ObjectMapper mapper() {
        JsonMapper.Builder builder = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
                .defaultPropertyInclusion(
                        JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS));
        for (Class<?> collection : List.of(List.class, Map.class, SortedMap.class)) {
            builder.withConfigOverride(
                    collection,
                    override -> override.setInclude(JsonInclude.Value.construct(
                                    JsonInclude.Include.NON_EMPTY, JsonInclude.Include.ALWAYS))
                            .setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
        }
        for (Class<?> sealed :
                List.of(SchemaObject.class, ColumnValue.class, Constraint.Body.class, Routine.Body.class)) {
            builder.addMixIn(sealed, Named.class);
            register(sealed, builder);
        }
        return builder.build();
    }

    private static void register(Class<?> type, JsonMapper.Builder builder) {
        if (type.isSealed()) {
            List.of(type.getPermittedSubclasses()).forEach(permitted -> register(permitted, builder));
        } else {
            builder.registerSubtypes(type);
        }
    }
}
