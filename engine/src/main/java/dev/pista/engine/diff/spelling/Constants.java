package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.TypeRef;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The numbers and strings of a text. The server stores every one of them, while a plan loses those that are folded
 * ({@code coalesce('a', 'b')}) or stand in a part of a query that nothing uses.
 */
final class Constants {
    private static final Pattern DECIMAL = Pattern.compile("(\\d{1,99}\\.?\\d{0,99}|\\.\\d{1,99})(e[-+]?\\d{1,4})?");
    private static final Pattern OTHER_BASE = Pattern.compile("0(x[0-9a-f]{1,99}|o[0-7]{1,99}|b[01]{1,99})");

    /** What the server spells out, as in {@code FETCH FIRST ROW}, {@code SUBSTRING(s FOR 2)} and {@code char}. */
    private static final Set<BigDecimal> IMPLIED = Set.of(BigDecimal.ZERO, BigDecimal.ONE);

    private final Set<BigDecimal> numbers = new HashSet<>();
    private final Set<BigDecimal> numbersInAnyForm = new HashSet<>();
    private final Set<String> plainStrings = new HashSet<>();
    private final Set<String> stringsAndWords = new HashSet<>();

    private Constants(List<Part> text) {
        see(text, false);
    }

    /** Whether neither text holds a constant that the other cannot have been stored or written with. */
    static boolean correspond(TextPair pair) {
        Constants current = new Constants(pair.current());
        Constants declared = new Constants(pair.declared());
        declared.numbersInAnyForm.addAll(IMPLIED);
        return current.numbersInAnyForm.containsAll(declared.numbers)
                && declared.numbersInAnyForm.containsAll(current.numbers)
                && declared.stringsAndWords.containsAll(current.plainStrings);
    }

    /** Whether both texts hold the same numbers and strings, as they are written. */
    static boolean areWrittenAlike(TextPair pair) {
        return Stream.of(Text.class, Verbatim.class)
                .allMatch(type -> Set.copyOf(Parts.all(pair.current(), type))
                        .equals(Set.copyOf(Parts.all(pair.declared(), type))));
    }

    /** The type of a constant, as an argument. Among overloads, a bare string goes to the one that takes text. */
    static Optional<TypeRef> typeOf(List<Part> written) {
        List<Part> value = Parts.unwrapped(written);
        if (Parts.at(value, value.size() - 1) instanceof Cast cast) {
            List<Part> inner = Parts.unwrapped(value.subList(0, value.size() - 1));
            boolean constant = (inner.size() == 1
                            && (inner.get(0) instanceof Verbatim number
                                    && size(number.sql()).isPresent()))
                    || typeOf(inner).isPresent();
            return constant ? Optional.of(cast.type().withoutModifier()) : Optional.empty();
        } else if (value.size() == 1 && value.get(0) instanceof Verbatim number) {
            return Optional.of(number.sql())
                    .filter(digits -> digits.matches("\\d{1,9}|\\d*\\.\\d+"))
                    .map(digits -> TypeRef.builtIn(digits.contains(".") ? "numeric" : "integer"));
        }
        return value.size() == 1 && value.get(0) instanceof Text ? Optional.of(TypeRef.TEXT) : Optional.empty();
    }

    /** A number in a list of keys need not be stored: it may be a position, which the server replaces by what stands there. */
    private void see(List<Part> level, boolean startsInKeys) {
        boolean inKeys = startsInKeys;
        for (int i = 0; i < level.size(); i++) {
            Part part = level.get(i);
            Part before = Parts.at(level, i - 1);
            inKeys = part.is("by") || (inKeys && !Parts.LATER_CLAUSES.contains(Parts.keywordAt(level, i)));
            if (part instanceof Verbatim number) {
                size(number.sql()).ifPresent(numbersInAnyForm::add);
                if (!inKeys) {
                    size(number.sql()).ifPresent(numbers::add);
                }
            } else if (part instanceof Text text) {
                string(text.value(), Parts.at(level, i + 1));
            } else if (part instanceof Word word) {
                stringsAndWords.add(word.value());
            } else {
                boolean distinctOn = before.is("on") && Parts.at(level, i - 2).is("distinct");
                see(part.inside(), inKeys || distinctOn || isModifier(before, part));
            }
        }
    }

    /** A string of any other type is stored in that type's own spelling. */
    private void string(String value, Part after) {
        stringsAndWords.add(value);
        size(value).ifPresent(numbersInAnyForm::add);
        if (after instanceof Cast cast && isCharacters(cast.type())) {
            plainStrings.add(value);
        }
    }

    private static boolean isCharacters(TypeRef type) {
        return Stream.of("text", "character varying", "character").anyMatch(type::isBuiltIn);
    }

    /** Of a type outside a cast, as in a list of column definitions, where {@code float(53)} loses its number. */
    private static boolean isModifier(Part before, Part part) {
        return part.isRound() && (before.is("varying") || TypeNames.isBuiltIn(before.keyword()));
    }

    /** Without the sign, which the server may take into the constant. */
    private static Optional<BigDecimal> size(String written) {
        String digits = written.strip().toLowerCase(Locale.ROOT).replace("_", "");
        if (digits.startsWith("-") || digits.startsWith("+")) {
            digits = digits.substring(1);
        }
        if (OTHER_BASE.matcher(digits).matches()) {
            int base = digits.charAt(1) == 'x' ? 16 : digits.charAt(1) == 'o' ? 8 : 2;
            return Optional.of(new BigDecimal(new BigInteger(digits.substring(2), base)).stripTrailingZeros());
        }
        return DECIMAL.matcher(digits).matches()
                ? Optional.of(new BigDecimal(digits).stripTrailingZeros())
                : Optional.empty();
    }
}
