package dev.pista.engine.schema.mapping;

import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Records;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.text.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Rebuilds records of the model with other schema names. It follows their components by reflection, so that a new
 * kind of object is mapped without a change here, unless it keeps a schema's name, or SQL, in a plain string.
 */
final class ModelMapper {
    private static final Set<String> SCHEMA_COMPONENTS = Set.of("schema", "schemas", "searchPath");

    private final SchemaMap names;

    ModelMapper(SchemaMap names) {
        this.names = names;
    }

    Schema schema(Schema schema) {
        return new Schema(
                map(List.copyOf(schema.objects())), map(schema.comments()), map(schema.owners()), map(schema.grants()));
    }

    @SuppressWarnings("unchecked") // Each branch gives back the type that it was given.
    <T> T map(T value) {
        Object mapped = value;
        if (value instanceof Record record) {
            mapped = record(record);
        } else if (value instanceof Schema schema) {
            mapped = schema(schema);
        } else if (value instanceof List<?> list) {
            mapped = list.stream().map(this::map).toList();
        } else if (value instanceof Map<?, ?> entries) {
            Map<Object, Object> copy = new LinkedHashMap<>();
            entries.forEach((key, entry) -> copy.put(map(key), map(entry)));
            mapped = copy;
        }
        return (T) mapped;
    }

    private Record record(Record value) {
        if (value instanceof Name name) {
            return names.apply(name);
        } else if (value instanceof Expression expression) {
            return new Expression(names.applyToSql(expression.sql()));
        } else if (value instanceof Options || value instanceof Position) {
            return value;
        } else if (value instanceof Namespace namespace) {
            return new Namespace(names.apply(namespace.name()));
        } else if (value instanceof ObjectId id && id.kind() == Kind.SCHEMA) {
            return id.withName(names.apply(id.name()));
        } else if (value instanceof Routine.Setting setting && setting.name().equals("search_path")) {
            return new Routine.Setting(setting.name(), names.apply(setting.values()));
        } else if (value instanceof Routine routine) {
            return routine((Routine) byComponent(routine));
        } else if (value instanceof Definition definition) {
            Map<String, String> attributes =
                    new TreeMap<>(definition.attributes().values());
            attributes.replaceAll((key, sql) -> names.applyToSql(sql));
            return new Definition(map(definition.id()), Options.of(attributes));
        } else if (value instanceof ExecuteStatement execute) {
            String check = execute.check() == null ? null : names.applyToSql(execute.check());
            List<String> path = names.apply(execute.searchPath());
            return new ExecuteStatement(
                    names.applyToSql(execute.sql()), check, execute.first(), execute.position(), path);
        }
        return byComponent(value);
    }

    /** In a language other than these two, {@code a.b} need not be SQL at all. */
    private Routine routine(Routine routine) {
        boolean sql = routine.language().equals("sql") || routine.language().equals("plpgsql");
        if (!sql || !(routine.body() instanceof Routine.Source source)) {
            return routine;
        }
        return new Routine(
                routine.name(),
                routine.parameters(),
                routine.returns(),
                routine.returnsSet(),
                routine.language(),
                new Routine.Source(names.applyToSql(source.text()), source.library()),
                routine.traits(),
                routine.settings());
    }

    private Record byComponent(Record value) {
        return Records.rebuilt(value, (name, part) -> SCHEMA_COMPONENTS.contains(name) ? schemaNames(part) : map(part));
    }

    private Object schemaNames(Object part) {
        if (part instanceof String name) {
            return names.apply(name);
        } else if (part instanceof List<?> list) {
            return names.apply(list.stream().map(String.class::cast).toList());
        }
        return map(part);
    }
}
