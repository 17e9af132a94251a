package dev.pista.engine.plan.random;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One schema of a pair, as it is written. In its statements, {@code @key} stands for the name of one of the {@link
 * SharedObjects}, which is declared where it is first used. So a schema holds little that nothing depends on, and
 * PostgreSQL can run it from top to bottom.
 */
final class Script {
    private static final Pattern SHARED = Pattern.compile("@([a-z_]+)");

    /**
     * An object that can take a comment, and perhaps grants and an owner.
     *
     * @param kind as in {@code COMMENT ON}
     * @param designation what follows the kind there
     */
    record Declared(String key, String kind, String designation) {}

    /** The place is the key of a schema, or empty for {@code public} and for objects outside schemas. */
    private record Naming(String kind, String place, String schema, String name) {
        String qualified() {
            return schema.isEmpty() ? name : schema + "." + name;
        }
    }

    final Choices choices;
    final int version;
    private final @Nullable Script earlier;
    private final StringBuilder text = new StringBuilder();
    private final Map<String, Naming> names = new HashMap<>();
    private final Map<String, String> notes = new HashMap<>();
    private final Map<String, Declared> declared = new LinkedHashMap<>();
    private final List<String> checks = new ArrayList<>();

    /** The earlier script is null for the first schema of a pair. */
    Script(Choices choices, int version, @Nullable Script earlier) {
        this.choices = choices;
        this.version = version;
        this.earlier = earlier;
    }

    String text() {
        return text.toString();
    }

    List<Declared> declared() {
        return List.copyOf(declared.values());
    }

    List<String> checks() {
        return List.copyOf(checks);
    }

    void add(String statement) {
        String expanded = expand(statement);
        text.append(expanded).append(";\n");
    }

    /** Adds a statement about rows, which only the first schema has. */
    void addData(String statement) {
        if (earlier == null) {
            add(statement);
        }
    }

    /** A condition that must hold once the database has reached this schema. */
    void check(String condition) {
        checks.add(expand(condition));
    }

    /** Declares an object that lives in a schema, and gives its name. */
    String create(String key, String kind, String definition) {
        String name = qualifiedName(key, kind);
        declare(new Declared(key, kind, name), "CREATE " + kind + " " + name + definition);
        return name;
    }

    /** Declares an object that belongs to the database, and gives its name. */
    String createGlobal(String key, String kind, String definition) {
        String name = bareName(key, kind);
        declare(new Declared(key, kind, name), "CREATE " + kind + " " + name + definition);
        return name;
    }

    /** Declares a function, procedure or aggregate. The types tell it from its overloads. */
    String createRoutine(String key, String kind, String types, String definition) {
        String signature = expand(types);
        String name = qualifiedName(key, kind + "(" + signature + ")");
        declare(new Declared(key, kind, name + "(" + signature + ")"), "CREATE " + kind + " " + name + definition);
        return name;
    }

    void declare(Declared object, String statement) {
        add(renaming(object.key()) + statement);
        register(object);
    }

    void register(Declared object) {
        declared.put(object.key(), object);
    }

    /** Chooses a name and a schema. An object counts as renamed only if its kind stays the same. */
    String qualifiedName(String key, String kind) {
        String place = choices.of(key).maybe("schema", 0.08, "app");
        return name(key, new Naming(kind, place, place.isEmpty() ? "" : expand("@" + place), chooseName(key)));
    }

    String bareName(String key, String kind) {
        return name(key, new Naming(kind, "", "", chooseName(key)));
    }

    /** For an object whose name the caller makes up, and that is never renamed. */
    void fixedName(String key, String name) {
        name(key, new Naming(name, "", "", name));
    }

    /** The directive that an object needs if it had another name in the first schema. */
    String renaming(String key) {
        Naming now = names.get(key);
        Naming then = earlier == null ? null : earlier.names.get(key);
        if (now == null || then == null || !now.kind().equals(then.kind())) {
            return "";
        }
        if (!now.place().equals(then.place())) {
            return directive("renamed-from " + (then.place().isEmpty() ? "public." : "") + then.qualified());
        }
        return now.name().equals(then.name()) ? "" : directive("renamed-from " + then.name());
    }

    String directive(String words) {
        return earlier == null ? "" : "\n-- pista:" + words + "\n";
    }

    /** Whether the first schema had the object, and this is the second. */
    boolean existed(String key) {
        return earlier != null && earlier.names.containsKey(key);
    }

    /** Whether this is the second schema, and the first lacked the object. */
    boolean isAdded(String key) {
        return earlier != null && !existed(key);
    }

    /** Notes a fact for the second schema, and gives what the first one noted, or else nothing. */
    String exchange(String key, String fact) {
        notes.put(key, fact);
        return earlier == null ? "" : earlier.notes.getOrDefault(key, "");
    }

    /** Puts in the names of shared objects, and declares those that are not there yet. */
    String expand(String template) {
        return SHARED.matcher(template).replaceAll(match -> {
            String key = match.group(1);
            if (!names.containsKey(key)) {
                SharedObjects.declare(key, this);
            }
            return Matcher.quoteReplacement(requireNonNull(names.get(key), key).qualified());
        });
    }

    private String chooseName(String key) {
        // The list of schemas in a case file has no room for a space.
        String quoted = key.equals("app") ? "\"App_X\"" : "\"" + key + " X\"";
        return choices.of(key).usually("name", key, 0.12, key + "_x", quoted);
    }

    private String name(String key, Naming naming) {
        names.put(key, naming);
        return naming.qualified();
    }
}
