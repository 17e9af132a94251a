package dev.pista.engine.schema.mapping;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Records;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.text.Quoting;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the objects of one schema as a text that leaves the schema's own name out, so that two schemas with the same
 * text are alike in all but their names. Like {@link ModelMapper}, it follows the records by reflection.
 */
public final class SchemaShape {
    /** No name can hold a NUL. */
    private static final String OWN = "\0";

    private static final String STAND_IN = "\"<own schema>\"";

    /** Whether the stand-ins in a text all take a schema's place, and none that of an alias or of data. */
    private final Map<String, Boolean> onlyQualifiers = new HashMap<>();

    /** A letter for each kind of record. */
    private final Map<Class<?>, Integer> kinds = new HashMap<>();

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

    @SuppressWarnings("ReferenceEquality") // An equal value that misses the short cut only makes a twin look different.
    private void write(@Nullable Object value) {
        if (value == null) {
            text.append('-');
        } else if (value instanceof String string) {
            text.append(string).append(OWN);
        } else if (value instanceof Boolean flag) {
            text.append(flag ? 't' : 'f');
        } else if (value == Column.Tuning.DEFAULT || value == Options.NONE) {
            // Nearly every column has these.
            text.append('=');
        } else if (value instanceof Name name) {
            writeSchema(name.schema());
            write(name.name());
        } else if (value instanceof Expression expression) {
            write(withoutSchema(expression.sql()));
        } else if (value instanceof Record record) {
            writeComponents(record);
        } else if (value instanceof Collection<?> items) {
            text.append('[');
            for (Object item : items) {
                write(item);
            }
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
        text.append((char) (int) kinds.computeIfAbsent(value.getClass(), type -> 'A' + kinds.size()));
        for (Field component : Records.components(value)) {
            Object part = Records.read(component, value);
            if (part instanceof String name && component.getName().equals("schema")) {
                writeSchema(name);
            } else {
                write(part);
            }
        }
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
