package dev.pista.engine.apply.history;

import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.ddl.Ddl;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Some objects of a database as its catalog had them at one moment, in a form that a record can hold.
 *
 * @param withheld the objects that are left out, since their definitions or their comments hold a password
 */
public record Definitions(
        List<SchemaObject> objects,
        List<Annotation<String>> comments,
        List<Annotation<String>> owners,
        List<Annotation<List<Grant>>> grants,
        List<ObjectId> withheld) {
    public record Annotation<T>(ObjectId on, T value) {}

    public static Definitions of(Schema schema) {
        Set<ObjectId> withheld = new TreeSet<>();
        List<SchemaObject> objects = new ArrayList<>();
        for (SchemaObject object : schema.objects()) {
            if (holdsPassword(Ddl.create(object))) {
                withheld.add(object.id());
            } else {
                objects.add(object);
            }
        }
        Map<ObjectId, String> comments = new LinkedHashMap<>(schema.comments());
        schema.comments().forEach((id, text) -> {
            if (holdsPassword(Quoting.literal(text))) {
                withheld.add(id);
                comments.remove(id);
            }
        });
        return new Definitions(
                objects, listed(comments), listed(schema.owners()), listed(schema.grants()), List.copyOf(withheld));
    }

    public Schema schema() {
        return new Schema(objects, byId(comments), byId(owners), byId(grants));
    }

    private static boolean holdsPassword(String sql) {
        return !Secrets.hideInSql(sql).equals(sql);
    }

    private static <T> List<Annotation<T>> listed(Map<ObjectId, T> values) {
        return values.entrySet().stream()
                .map(entry -> new Annotation<>(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static <T> Map<ObjectId, T> byId(List<Annotation<T>> annotations) {
        Map<ObjectId, T> values = new LinkedHashMap<>();
        annotations.forEach(annotation -> values.put(annotation.on(), annotation.value()));
        return values;
    }
}
