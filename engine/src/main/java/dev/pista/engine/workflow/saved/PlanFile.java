package dev.pista.engine.workflow.saved;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pista.engine.plan.print.JsonText;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.View;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON form of a {@link SavedPlan}: a {@link StoredPlan}, between a version and a checksum. */
public final class PlanFile {
    public static final int VERSION = 2;

    private static final String FORMAT = "pista-workbench-plan";
    private static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .addMixIn(View.class, LaterComponents.class)
            .addMixIn(IndexKey.class, LaterComponents.class)
            .addMixIn(Domain.class, LaterComponents.class)
            .addModule(new SimpleModule().addSerializer(new SortedSets()))
            .build();

    /** What the model has gained since version 1 counts in a fingerprint only where it is set, so old files still match. */
    interface LaterComponents {
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, Column.Tuning> columnSettings();

        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Integer statistics();

        /** In a catalog it follows from the defaults of the two types. */
        @JsonIgnore
        boolean dropsBaseDefault();
    }

    private PlanFile() {}

    /** Only its owner may read the file, since the user's own SQL in it can hold a password. */
    public static void write(Path file, SavedPlan plan) {
        String text = text(plan);
        if (text.getBytes(UTF_8).length > SchemaFiles.MAX_FILE_BYTES) {
            throw new PistaException("cannot write " + file + ": the plan is too large to be read back");
        }
        AtomicFiles.writePrivately(file, text);
    }

    public static SavedPlan read(Path file) {
        return read(SchemaFiles.read(file, file.toString()));
    }

    public static SavedPlan read(SourceFile file) {
        try {
            if (!(JSON.readTree(file.text()) instanceof ObjectNode document)
                    || !document.path("version").isInt()) {
                throw refusal(file, "is not a saved plan");
            }
            int version = document.remove("version").asInt();
            if (version < 1 || version > VERSION) {
                throw refusal(file, "is version " + version + ", and this pista writes version " + VERSION);
            }
            if (!document.path("format").asText().equals(FORMAT)) {
                throw refusal(file, "was not written by Pista Workbench");
            }
            String checksum = document.path("checksum").asText();
            document.remove(List.of("format", "checksum"));
            if (!checksum.equals(digest(document))) {
                throw refusal(file, "was edited or damaged after it was written");
            }
            return JSON.treeToValue(document, StoredPlan.class).restore(version);
        } catch (IllegalArgumentException unknownName) {
            throw refusal(file, "was written by a later version of pista");
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
            throw refusal(file, "is damaged, or not a saved plan" + (line > 0 ? " (line " + line + ")" : ""));
        }
    }

    private static String text(SavedPlan plan) {
        ObjectNode content = JSON.valueToTree(StoredPlan.of(plan));
        ObjectNode document = JSON.createObjectNode().put("format", FORMAT).put("version", VERSION);
        document.setAll(content);
        document.put("checksum", digest(content));
        return JsonText.of(json -> JSON.writeTree(json, document)) + "\n";
    }

    /** Of the value's compact JSON, so that line endings and indentation do not count. */
    static String digest(Object value) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(JSON.writeValueAsBytes(value)));
        } catch (JsonProcessingException | NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static PistaException refusal(SourceFile file, String problem) {
        return new PistaException("plan file " + file.name() + " " + problem + ": run plan again");
    }

    /** {@code Set.of} iterates in another order in each JVM. */
    private static final class SortedSets extends JsonSerializer<Set<?>> {
        @Override
        @SuppressWarnings("unchecked")
        public Class<Set<?>> handledType() {
            return (Class<Set<?>>) (Class<?>) Set.class;
        }

        @Override
        public void serialize(Set<?> set, JsonGenerator json, SerializerProvider provider) throws IOException {
            provider.defaultSerializeValue(
                    set.stream().sorted(Comparator.comparing(Object::toString)).toList(), json);
        }
    }
}
