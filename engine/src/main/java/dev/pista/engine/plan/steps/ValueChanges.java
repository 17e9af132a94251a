package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.catalog.TypeFacts;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes the condition under which a conversion changes a value without an error. A value survives if converting it
 * back gives it again. Text has many spellings of one value, so it survives if the widest type of the target's family
 * reads the same from it. Only conversions that are known to keep every value go without a condition.
 */
final class ValueChanges {
    private static final String TIMESTAMP = "timestamp without time zone";
    private static final String TIMESTAMPTZ = "timestamp with time zone";
    private static final String TIME = "time without time zone";
    private static final String TIMETZ = "time with time zone";

    private static final Set<String> FLOATS = Set.of("real", "double precision");

    /** The other types that hold every value of a type, unless a modifier narrows them. */
    private static final Map<String, Set<String>> WIDER = Map.ofEntries(
            Map.entry("smallint", Set.of("integer", "bigint", "numeric", "money", "real", "double precision")),
            Map.entry("integer", Set.of("smallint", "bigint", "numeric", "money", "double precision")),
            Map.entry("bigint", Set.of("smallint", "integer", "numeric", "money")),
            Map.entry("real", Set.of("double precision")),
            Map.entry("boolean", Set.of("integer")),
            Map.entry("date", Set.of(TIMESTAMP, TIMESTAMPTZ)),
            Map.entry(TIME, Set.of(TIMETZ, "interval")),
            Map.entry("int4range", Set.of("int8range", "numrange")),
            Map.entry("int8range", Set.of("int4range", "numrange")),
            Map.entry("cidr", Set.of("inet")),
            Map.entry("jsonb", Set.of("json")),
            Map.entry("bit", Set.of("bit varying")),
            Map.entry("bit varying", Set.of("bit")));

    private final Casts casts;
    private final TypeFacts server;
    private int arrays;

    ValueChanges(Casts casts, TypeFacts server) {
        this.casts = casts;
        this.server = server;
    }

    /** Null if no value can change. The condition is not true for a null. */
    @Nullable
    String condition(String value, TypeRef from, TypeRef to) {
        TypeRef source = casts.before.base(from);
        TypeRef target = casts.after.base(to);
        if (casts.setAside(source).equals(target)) {
            return null;
        }
        if (source.array() && target.array()) {
            return anyElement(
                    value, element -> condition(element, casts.before.element(from), casts.after.element(to)));
        }
        Casts.Composites both = casts.composites(source, target);
        if (both != null) {
            return anyAttribute(value, both, source.name().equals(target.name()));
        }
        if (server.isString(target)) {
            return toText(value, source, target);
        }
        boolean throughText = casts.way(source, target) == TypeFacts.Cast.NONE
                && !(casts.before.isRange(source) && casts.after.isRange(target));
        return throughText || server.isString(source)
                ? fromText(value + "::text", target)
                : between(value, source, target);
    }

    private @Nullable String anyElement(String array, Function<String, @Nullable String> changes) {
        String alias = "e" + ++arrays;
        String condition = changes.apply(alias + ".v");
        return condition == null
                ? null
                : "EXISTS (SELECT FROM (SELECT unnest(" + array + ") AS v) AS " + alias + " WHERE " + condition + ")";
    }

    /** An attribute that a type loses has had its own consent. */
    private @Nullable String anyAttribute(String row, Casts.Composites both, boolean sameType) {
        List<String> conditions = new ArrayList<>();
        for (Attribute old : both.source()) {
            String value = "(" + row + ")." + quote(old.name());
            Attribute wanted = TypeStructure.named(both.target(), old.name()).orElse(null);
            String condition = wanted != null
                    ? condition(value, old.type(), wanted.type())
                    : sameType ? null : value + " IS DISTINCT FROM NULL";
            if (condition != null) {
                conditions.add(condition);
            }
        }
        return conditions.isEmpty() ? null : "(" + String.join(" OR ", conditions) + ")";
    }

    /** PostgreSQL refuses a string that is too long, unless only spaces are cut or the type is {@code name}. */
    private @Nullable String toText(String value, TypeRef source, TypeRef target) {
        if (FLOATS.contains(builtIn(source))) {
            return value + "::text::" + source + " <> " + value;
        }
        boolean fits = target.modifier().isEmpty()
                || !server.isString(source)
                || (!source.modifier().isEmpty()
                        && source.modifierNumber(0, 0) <= target.modifierNumber(0, 0)
                        && (source.isBuiltIn("character") || !target.isBuiltIn("character")));
        return fits && !target.isBuiltIn("name") && !target.isBuiltIn("char")
                ? null
                : readsDifferently(value + "::text", target);
    }

    private @Nullable String fromText(String text, TypeRef target) {
        if (target.array()) {
            return anyElement(
                    text + "::text[]",
                    element -> server.isString(target.element())
                            ? toText(element, TypeRef.TEXT, target.element())
                            : fromText(element, target.element()));
        }
        List<Attribute> attributes = casts.after.attributes(target.name());
        if (attributes != null) {
            boolean exact = attributes.stream().allMatch(part -> condition(text, TypeRef.TEXT, part.type()) == null);
            return exact ? null : readsDifferently(text, target);
        }
        String read = text + "::" + target.withoutModifier();
        String stored = target.modifier().isEmpty() ? read : read + "::" + target;
        String tooFine = matches(text, "\\.\\d{6}0*[1-9]");
        return switch (builtIn(casts.after.builtInRange(target))) {
            case "numeric" -> target.modifier().isEmpty() ? null : stored + " <> " + read;
            case "real", "double precision" -> stored + "::text::numeric <> " + text + "::numeric";
            case "money" -> digits(stored + "::text") + " <> " + digits(text);
            case "date", TIMESTAMP, TIMESTAMPTZ ->
                "(" + stored + "::timestamptz <> " + text + "::timestamptz OR " + tooFine + ")";
            case TIME, TIMETZ ->
                "(" + stored + "::timetz <> " + text + "::timetz OR " + tooFine + " OR "
                        + matches(text, "^\\s*\\w+[-/.]\\w+([-/.]\\w+)?\\s+\\d") + ")";
            case "interval" -> "(" + stored + "::text <> " + read + "::text OR " + tooFine + ")";
            case "daterange", "datemultirange" -> matches(text, "\\d:\\d");
            case "tsrange", "tsmultirange" -> matches(text, ":\\d\\d(\\.\\d+)?\\s*[-+A-Za-z]");
            case "jsonb" -> losesKeys(text);
            case "bytea" -> matches(text, "^(?!\\\\x).*\\\\");
            case "char" -> readsDifferently(text, target);
            default -> null;
        };
    }

    private @Nullable String between(String value, TypeRef source, TypeRef target) {
        String old = builtIn(source);
        String wanted = builtIn(target);
        boolean sameBytes = source.name().equals(target.name())
                || (old.startsWith("timestamp") && wanted.startsWith("timestamp") && server.isTimeZoneAlwaysUtc());
        if ((sameBytes || WIDER.getOrDefault(old, Set.of()).contains(wanted)) && !isNarrowed(source, target)) {
            return null;
        }
        if (old.startsWith("timestamp") && (wanted.equals(TIME) || wanted.equals(TIMETZ))) {
            return value + " IS NOT NULL";
        }
        if (old.equals("json") && wanted.equals("jsonb")) {
            return losesKeys(value + "::text");
        }
        String stored = Casts.apply(value, casts.chain(source, target)) + "::" + target;
        if (FLOATS.contains(wanted) && (Conversion.INTEGERS.contains(old) || old.equals("numeric"))) {
            // The cast from a float to numeric keeps only 6 or 15 digits; its text has all that tell it apart.
            return stored + "::text::numeric <> " + value;
        }
        String back = stored
                + (server.cast(target, source) == TypeFacts.Cast.NONE ? "::text::" : "::")
                + casts.setAside(source);
        boolean hasSpellings = old.equals("numeric") || old.equals("jsonb") || FLOATS.contains(old);
        return hasSpellings ? back + " <> " + value : back + "::text <> " + value + "::text COLLATE \"C\"";
    }

    /** Whether the target's modifier rounds some value of the source. */
    private static boolean isNarrowed(TypeRef source, TypeRef target) {
        String wanted = builtIn(target);
        if (target.modifier().isEmpty() || wanted.startsWith("bit") || source.isBuiltIn("date")) {
            return false;
        }
        if (wanted.equals("numeric")) {
            return target.modifierNumber(1, 0)
                    < source.modifierNumber(1, source.isBuiltIn("numeric") ? Integer.MAX_VALUE : 0);
        }
        boolean fewerFields =
                target.modifier().startsWith(" ") && !target.modifier().contains("second");
        return !(wanted.startsWith("time") || wanted.equals("interval"))
                || fewerFields
                || target.modifierNumber(0, 6) < source.modifierNumber(0, 6);
    }

    private static String readsDifferently(String text, TypeRef target) {
        return text + "::" + target + "::text <> " + text + " COLLATE \"C\"";
    }

    /** {@code jsonb} keeps only the last of two equal keys, and so ends with fewer strings. */
    private static String losesKeys(String text) {
        UnaryOperator<String> quotes = json -> "cardinality(string_to_array(replace(replace(" + json + ", "
                + literal("\\\\") + ", ''), " + literal("\\\"") + ", ''), '\"'))";
        return quotes.apply(text + "::jsonb::text") + " <> " + quotes.apply(text + " COLLATE \"C\"");
    }

    /** Money is written by the locale's rules, so only its digits are compared. */
    private static String digits(String text) {
        return "btrim(regexp_replace(" + text + " COLLATE \"C\", '[^0-9]', '', 'g'), '0')";
    }

    private static String matches(String text, String pattern) {
        return text + " COLLATE \"C\" ~ " + literal(pattern);
    }

    /** Empty for an array, and for a type that is not built in. */
    private static String builtIn(TypeRef type) {
        return type.array() || !type.name().schema().isEmpty()
                ? ""
                : type.name().name();
    }
}
