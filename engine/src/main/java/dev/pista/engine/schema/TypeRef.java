package dev.pista.engine.schema;

import dev.pista.engine.text.Quoting;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A use of a type.
 *
 * @param name the element type. A built-in one has no schema and the name that {@code format_type} gives it, such as
 *     {@code character varying} or {@code timestamp with time zone}; {@code character} stands for {@code bpchar}, and
 *     {@code char} for the one-byte {@code "char"}
 * @param modifier as {@code format_type} prints it, or empty: {@code (10)}, {@code (9,0)}, {@code " day to second(2)"}
 */
public record TypeRef(Name name, String modifier, boolean array) {
    public static final TypeRef TEXT = builtIn("text");

    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,9}");

    private static final Set<String> SPELLED_AS_KEYWORDS = Set.of(
            "bigint",
            "bit",
            "bit varying",
            "boolean",
            "character",
            "character varying",
            "double precision",
            "integer",
            "interval",
            "json",
            "numeric",
            "real",
            "smallint",
            "time with time zone",
            "time without time zone",
            "timestamp with time zone",
            "timestamp without time zone");

    public static TypeRef builtIn(String name) {
        return of(Name.bare(name));
    }

    public static TypeRef of(Name name) {
        return new TypeRef(name, "", false);
    }

    public TypeRef withoutModifier() {
        return modifier.isEmpty() ? this : new TypeRef(name, "", array);
    }

    public TypeRef withName(Name other) {
        return new TypeRef(other, modifier, array);
    }

    public TypeRef element() {
        return array ? new TypeRef(name, modifier, false) : this;
    }

    public boolean isBuiltIn(String builtIn) {
        return !array && name.schema().isEmpty() && name.name().equals(builtIn);
    }

    /** The numbers in the modifier: a length, or a precision and a scale. */
    public List<Integer> modifierNumbers() {
        return NUMBER.matcher(modifier)
                .results()
                .map(number -> Integer.valueOf(number.group()))
                .toList();
    }

    public int modifierNumber(int index, int absent) {
        List<Integer> numbers = modifierNumbers();
        return index < numbers.size() ? numbers.get(index) : absent;
    }

    public String sql() {
        return elementSql() + (array ? "[]" : "");
    }

    private String elementSql() {
        String bare = name.name();
        if (!name.schema().isEmpty()) {
            return name.sql() + modifier;
        }
        if (!SPELLED_AS_KEYWORDS.contains(bare)) {
            return Quoting.quoteLikeServer(bare) + modifier;
        }
        int zone = bare.indexOf(" with");
        if (zone >= 0) {
            return bare.substring(0, zone) + modifier + bare.substring(zone);
        }
        // Without a length, these two keywords would mean a length of one.
        if (modifier.isEmpty() && bare.equals("character")) {
            return "bpchar";
        }
        return modifier.isEmpty() && bare.equals("bit") ? "\"bit\"" : bare + modifier;
    }

    @Override
    public String toString() {
        return sql();
    }

    /** Written out for speed, as in {@link ObjectId}. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TypeRef that
                && array == that.array
                && name.equals(that.name)
                && modifier.equals(that.modifier);
    }

    @Override
    public int hashCode() {
        return (name.hashCode() * Name.SPREAD + modifier.hashCode()) * 2 + (array ? 1 : 0);
    }
}
