package dev.pista.engine.schema.mapping;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.text.Quoting;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes the objects of one schema as a text that leaves the schema's own name out, so that two schemas with the same
 * text are alike in all but their names. Like {@link ModelMapper}, it follows the records by reflection.
 */
public final class SchemaShape {
    /** No name can hold a NUL. */
    private static final String OWN = "\0";

    private static final String STAND_IN = "\"<own schema>\"";
    private static final Map<Class<?>, Field[]> FIELDS = new ConcurrentHashMap<>();

    /** Whether the stand-ins in a text all take a schema's place, and none that of an alias or of data. */
    private final Map<String, Boolean> onlyQualifiers = new HashMap<>();

    private final StringBuilder text = new StringBuilder();
    private String schema = "";
    private String qualifier = "";

    /** The objects and their comments. An instance is for one thread, and gets quicker with each schema. */
    public String ofObjects(String name, Schema contents) {
        start(name);
        for (SchemaObject object : contents.objects()) {
            write(object);
        }
        return text + sorted(contents.comments());
    }

    /** The owners and grants. */
    public String ofPrivileges(String name, Schema contents) {
        start(name);
        return sorted(contents.owners()) + sorted(contents.grants());
    }

    private void start(String name) {
        schema = name;
        qualifier = Quoting.quoteLikeServer(name) + ".";
        text.setLength(0);
    }

    /** The catalog lists these in the order in which they were made. */
    private String sorted(Map<ObjectId, ?> annotations) {
        List<String> entries = new ArrayList<>();
        annotations.forEach((id, value) -> {
            text.setLength(0);
            write(id.kind() == Kind.SCHEMA ? id.withName(OWN) : id);
            write(value);
            entries.add(text.toString());
        });
        Collections.sort(entries);
        return entries.toString();
    }

    private void write(@Nullable Object value) {
        if (value == null) {
            text.append('-');
        } else if (value instanceof String string) {
            text.append(string).append(OWN);
        } else if (value instanceof Name name) {
            writeSchema(name.schema());
            write(name.name());
        } else if (value instanceof Expression expression) {
            write(withoutSchema(expression.sql()));
        } else if (value instanceof Record record) {
            writeComponents(record);
        } else if (value instanceof Collection<?> items) {
            text.append('[');
            items.forEach(this::write);
            text.append(']');
        } else if (value instanceof Map<?, ?> entries) {
            text.append('{');
            entries.forEach((key, entry) -> {
                write(key);
                write(entry);
            });
            text.append('}');
        } else {
            text.append(value).append(',');
        }
    }

    private void writeSchema(String name) {
        write(name.equals(schema) ? OWN : name);
    }

    private void writeComponents(Record value) {
        text.append(value.getClass().getSimpleName()).append('(');
        try {
            for (Field field : FIELDS.computeIfAbsent(value.getClass(), SchemaShape::components)) {
                Object part = field.get(value);
                if (part instanceof String name && field.getName().equals("schema")) {
                    writeSchema(name);
                } else {
                    write(part);
                }
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read " + value.getClass(), e);
        }
        text.append(')');
    }

    /** Fields, since the first calls of an accessor by reflection cost more than all the rest of the work. */
    private static Field[] components(Class<?> type) {
        Field[] fields = Arrays.stream(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toArray(Field[]::new);
        Field.setAccessible(fields, true);
        return fields;
    }

    /** Parses only the first of the texts that plain replacement makes equal. */
    private String withoutSchema(String sql) {
        if (!sql.contains(qualifier)) {
            return sql;
        }
        String replaced = sql.replace(qualifier, STAND_IN + ".");
        return onlyQualifiers.computeIfAbsent(replaced, unseen -> mapped(sql).equals(replaced))
                ? replaced
                : mapped(sql);
    }

    private String mapped(String sql) {
        return new SchemaMap(Map.of(schema, Quoting.nameInOption(STAND_IN))).applyToSql(sql);
    }
}
