package dev.pista.engine.schema.mapping;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Gives schemas other names. As {@code --schema-map} states it, it leads from the database's names to the files'.
 *
 * @param pairs from a schema's name to the one that it gets; no two get the same
 */
public record SchemaMap(Map<String, String> pairs) {
    public static final SchemaMap NONE = new SchemaMap(Map.of());

    /** No schema can have a NUL in its name. */
    private static final String HIDDEN = "\0";

    public SchemaMap {
        pairs = Collections.unmodifiableMap(new LinkedHashMap<>(pairs));
        Set<String> targets = new HashSet<>();
        for (String target : pairs.values()) {
            if (!targets.add(target)) {
                throw new PistaException("two schemas are mapped to " + target);
            }
        }
    }

    /** Reads texts of the form {@code old=new}. */
    public static SchemaMap parse(List<String> texts) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String text : texts) {
            String[] sides = text.split("=", 2);
            if (sides.length < 2 || sides[0].isBlank() || sides[1].isBlank()) {
                throw new PistaException("expected old=new but got \"" + text + "\"");
            }
            String to = Quoting.nameInOption(sides[1].strip());
            String earlier = pairs.put(Quoting.nameInOption(sides[0].strip()), to);
            if (earlier != null && !earlier.equals(to)) {
                throw new PistaException("schema " + sides[0].strip() + " is mapped twice");
            }
        }
        return new SchemaMap(pairs);
    }

    public boolean isEmpty() {
        return pairs.isEmpty();
    }

    public SchemaMap inverse() {
        Map<String, String> back = new LinkedHashMap<>();
        pairs.forEach((from, to) -> back.put(to, from));
        return new SchemaMap(back);
    }

    public String apply(String schema) {
        return pairs.getOrDefault(schema, schema);
    }

    public List<String> apply(List<String> schemas) {
        return schemas.stream().map(this::apply).distinct().toList();
    }

    public Name apply(Name name) {
        return new Name(apply(name.schema()), name.name());
    }

    /** Renames the schemas that qualify names in SQL, and those inside constants such as {@code 's.t'::regclass}. */
    public String applyToSql(String sql) {
        return mayBeNamedIn(sql) ? SqlMapper.map(sql, this) : sql;
    }

    /** Spares most texts their parsing. A quote or backslash in a name may be doubled, and any letter may be an escape. */
    private boolean mayBeNamedIn(String sql) {
        String text = isEmpty() ? "" : sql.toLowerCase(Locale.ROOT);
        for (String name : pairs.keySet()) {
            if (text.contains(name.toLowerCase(Locale.ROOT))
                    || name.contains("\"")
                    || name.contains("'")
                    || text.contains("\\")
                    || text.contains("uescape")) {
                return true;
            }
        }
        return false;
    }

    public Schema apply(Schema schema) {
        return isEmpty() ? schema : new ModelMapper(this).schema(schema);
    }

    /** Maps one record of the model, such as a {@link SchemaObject}, an {@link ObjectId} or a {@link Scope}. */
    public <T extends Record> T applyTo(T value) {
        return isEmpty() ? value : new ModelMapper(this).map(value);
    }

    /** The path to parse files under, given the one that the database would look their bare names up in. */
    public List<String> fileSearchPath(List<String> databasePath) {
        return unambiguous().apply(databasePath);
    }

    /**
     * What files that were parsed under {@link #fileSearchPath} declare, in the database's names.
     *
     * @param reader the declarations in the files' own names, given the database as the files would see it
     */
    public Declarations declarations(Surroundings database, Function<Surroundings, Declarations> reader) {
        if (isEmpty()) {
            return reader.apply(database);
        }
        SchemaMap toFiles = unambiguous();
        return toFiles.inverse().applyTo(reader.apply(new MappedSurroundings(database, toFiles)));
    }

    /**
     * With {@code app=public}, the database's own {@code public}, where its extensions may be, has no name left in the
     * files. It gets one that cannot be written, so that bare names still reach it.
     */
    private SchemaMap unambiguous() {
        Map<String, String> all = new LinkedHashMap<>(pairs);
        pairs.values().forEach(taken -> all.putIfAbsent(taken, HIDDEN + taken));
        return new SchemaMap(all);
    }
}
