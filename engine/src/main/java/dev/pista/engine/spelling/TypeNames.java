package dev.pista.engine.spelling;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.model.BuiltInTypes;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.spelling.Part.Bracket;
import dev.pista.engine.spelling.Part.Group;
import dev.pista.engine.spelling.Part.Text;
import dev.pista.engine.spelling.Part.Verbatim;
import dev.pista.engine.spelling.Part.Word;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the type of a cast or of a typed constant. */
final class TypeNames {
    /** A type, and the index just past its name. */
    record Found(TypeRef type, int end) {}

    private static final Set<String> KEYWORDS =
            Set.of("int", "integer", "smallint", "bigint", "real", "boolean", "dec", "decimal");

    /** With these a type's name goes on, or depends on its modifier. */
    private static final Set<String> FIRST_WORDS = Set.of("character", "double", "float", "national", "nchar");

    private static final Set<String> INTERVAL_FIELDS = Set.of("year", "month", "day", "hour", "minute", "second");

    private final List<Part> parts;
    private int at;

    private TypeNames(List<Part> parts, int start) {
        this.parts = parts;
        at = start;
    }

    /** The type that starts at an index, if one does. */
    static @Nullable Found read(List<Part> parts, int start, Names names) {
        if (!(Parts.at(parts, start) instanceof Word first)) {
            return null;
        }
        TypeNames reader = new TypeNames(parts, start + 1);
        TypeRef type = first.quoted() || Parts.at(parts, start + 1).is(".") ? null : reader.keywordType(first.value());
        if (type == null) {
            type = new TypeRef(reader.name(first.value(), names), reader.modifier(), false);
        }
        return new Found(new TypeRef(type.name(), storedModifier(type), reader.arrayBounds()), reader.at);
    }

    /** The server spells out a scale of 0, and keeps no more than microseconds. */
    private static String storedModifier(TypeRef type) {
        if (type.isBuiltIn("numeric")) {
            return type.modifier().replaceFirst("^\\((\\d+)\\)$", "($1,0)");
        }
        boolean temporal = type.isBuiltIn("interval") || type.name().name().endsWith(" time zone");
        return temporal ? type.modifier().replaceFirst("\\(([7-9]|\\d\\d+)\\)", "(6)") : type.modifier();
    }

    /** The fields that follow an interval constant, as in {@code interval '3' day}. */
    static Found intervalFields(List<Part> parts, int start) {
        TypeNames reader = new TypeNames(parts, start);
        return new Found(builtIn("interval", reader.fields()), reader.at);
    }

    /** Whether the word starts the name of a built-in type. */
    static boolean isBuiltIn(String word) {
        return (printed(word) != null && !word.equals("any")) || KEYWORDS.contains(word) || FIRST_WORDS.contains(word);
    }

    static boolean isBuiltIn(TypeRef type) {
        return type.name().schema().isEmpty() && isBuiltIn(type.name().name().split(" ", 2)[0]);
    }

    private @Nullable TypeRef keywordType(String word) {
        return switch (word) {
            case "double" -> take("precision") ? TypeRef.builtIn("double precision") : null;
            case "float" -> TypeRef.builtIn(modifier().matches("\\((1?\\d|2[0-4])\\)") ? "real" : "double precision");
            case "national" -> take("character") || take("char") ? withLength("character") : null;
            case "char", "character", "nchar" -> withLength("character");
            case "bit" -> withLength("bit");
            case "time", "timestamp" -> withZone(word);
            case "interval" -> builtIn(word, fields() + modifier());
            default ->
                KEYWORDS.contains(word)
                        ? builtIn(requireNonNull(printed(BuiltInTypes.unalias(word))), modifier())
                        : null;
        };
    }

    private TypeRef withLength(String name) {
        if (take("varying")) {
            return builtIn(name + " varying", modifier());
        }
        String length = modifier();
        boolean constant = Parts.at(parts, at) instanceof Text;
        return builtIn(name, length.isEmpty() && !constant ? "(1)" : length);
    }

    private TypeRef withZone(String name) {
        String precision = modifier();
        boolean zoned =
                Parts.at(parts, at).is("with") && Parts.at(parts, at + 1).is("time");
        if (Parts.at(parts, at + 1).is("time")
                && Parts.at(parts, at + 2).is("zone")
                && (zoned || Parts.at(parts, at).is("without"))) {
            at += 3;
        }
        return builtIn(name + (zoned ? " with" : " without") + " time zone", precision);
    }

    private String fields() {
        if (!INTERVAL_FIELDS.contains(Parts.at(parts, at).keyword())) {
            return "";
        }
        String fields = " " + parts.get(at++).keyword();
        if (Parts.at(parts, at).is("to")
                && INTERVAL_FIELDS.contains(Parts.at(parts, at + 1).keyword())) {
            fields += " to " + parts.get(at + 1).keyword();
            at += 2;
        }
        return fields + modifier();
    }

    private Name name(String first, Names names) {
        Name written = Name.bare(first);
        if (Parts.at(parts, at).is(".") && Parts.at(parts, at + 1) instanceof Word second) {
            written = new Name(first, second.value());
            at += 2;
        }
        String bare = written.name();
        // A table may have a built-in type's name, but that type comes first on every search path.
        boolean builtIn = written.schema().isEmpty()
                ? printed(bare) != null
                : written.schema().equals("pg_catalog");
        return builtIn ? Name.bare(requireNonNullElse(printed(bare), bare)) : names.type(written);
    }

    private static @Nullable String printed(String name) {
        return name.equals("unknown") ? name : BuiltInTypes.printed(name);
    }

    private String modifier() {
        Part next = Parts.at(parts, at);
        if (!next.isRound() || !next.inside().stream().allMatch(TypeNames::fitsInModifier)) {
            return "";
        }
        at++;
        return next.inside().stream().map(TypeNames::modifierText).collect(joining("", "(", ")"));
    }

    private static boolean fitsInModifier(Part part) {
        return part instanceof Verbatim || part instanceof Word || part instanceof Text || part.is(",");
    }

    private static String modifierText(Part part) {
        if (part instanceof Word word) {
            return quote(word.value());
        } else if (part instanceof Text text) {
            return literal(text.value());
        }
        return part instanceof Verbatim number ? number.sql() : ",";
    }

    private boolean arrayBounds() {
        boolean array = take("array");
        while (Parts.at(parts, at) instanceof Group group && group.bracket() == Bracket.SQUARE) {
            array = true;
            at++;
        }
        return array;
    }

    private boolean take(String word) {
        boolean found = Parts.at(parts, at).is(word);
        at += found ? 1 : 0;
        return found;
    }

    private static TypeRef builtIn(String name, String modifier) {
        return new TypeRef(Name.bare(name), modifier, false);
    }
}
