package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.spelling.Term.Array;
import dev.pista.engine.diff.spelling.Term.Constant;
import dev.pista.engine.diff.spelling.Term.Junction;
import dev.pista.engine.diff.spelling.Term.Plain;
import dev.pista.engine.diff.spelling.Term.Widened;
import dev.pista.engine.schema.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds terms, leaving out the casts that the server is certain to add by itself. */
final class Terms {
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", ">", "<=", ">=");
    private static final Set<String> TEXT_OPERATORS = Set.of("~~", "!~~", "~~*", "!~~*", "~", "!~", "~*", "!~*");
    private static final Set<String> TEXT_TO_TEXT = Set.of("lower", "upper", "btrim", "ltrim", "rtrim", "md5");
    private static final Set<String> TEXT_TO_NUMBER = Set.of("length", "char_length");
    private static final Pattern NEGATIVE_INTEGER = Pattern.compile("'-\\d{1,9}'");
    private static final Pattern NEGATIVE_DECIMAL = Pattern.compile("'-\\d+\\.\\d+'");
    private static final TypeRef TEXT_ARRAY = new TypeRef(TypeRef.TEXT.name(), "", true);
    private static final TypeRef VARCHAR = TypeRef.builtIn("character varying");

    private Terms() {}

    static Term cast(Term value, TypeRef type) {
        if (value instanceof Constant constant && constant.type() == null) {
            String sql = constant.sql();
            boolean negativeNumber = (type.equals(TypeRef.builtIn("integer"))
                            && NEGATIVE_INTEGER.matcher(sql).matches())
                    || (type.equals(TypeRef.builtIn("numeric"))
                            && NEGATIVE_DECIMAL.matcher(sql).matches());
            return negativeNumber ? new Constant(sql.substring(1, sql.length() - 1), null) : new Constant(sql, type);
        }
        if (value instanceof Array array
                && type.equals(TEXT_ARRAY)
                && !array.items().isEmpty()
                && array.items().stream().allMatch(item -> isVarchar(item.type()))) {
            return new Array(array.items().stream().<Term>map(Widened::new).toList());
        }
        if (type.equals(TypeRef.TEXT) && isVarchar(value.type())) {
            return new Widened(value);
        }
        return new Plain("{" + value.text() + "::" + type + "}", type);
    }

    /** A value that is stored in a column of the type, where a string takes that type by itself. */
    static Term assigned(Term value, TypeRef type) {
        return value instanceof Constant constant
                        && (constant.isString() || constant.sql().equals("null"))
                        && !type.name().name().equals("interval")
                        && type.withoutModifier().equals(constant.type())
                ? new Constant(constant.sql(), null)
                : value;
    }

    static Term prefix(String operator, Term value) {
        if (operator.equals("-")
                && value instanceof Constant number
                && number.type() == null
                && Character.isDigit(number.sql().charAt(0))) {
            return new Constant("-" + number.sql(), null);
        }
        return new Plain("{" + operator + " " + value.text() + "}", null);
    }

    static Term postfix(Term value, String operator) {
        return new Plain("{" + value.text() + " " + operator + "}", null);
    }

    static Term binary(Term left, String operator, Term right) {
        if (operator.equals("and") || operator.equals("or")) {
            List<Term> items = new ArrayList<>(
                    left instanceof Junction chain && chain.operator().equals(operator)
                            ? chain.items()
                            : List.of(left));
            items.add(right);
            return new Junction(operator, items);
        }
        boolean text =
                isText(left) && isText(right) && (COMPARISONS.contains(operator) || TEXT_OPERATORS.contains(operator));
        Term first = text ? asText(left) : COMPARISONS.contains(operator) ? comparedWith(left, right) : left;
        Term second = text ? asText(right) : COMPARISONS.contains(operator) ? comparedWith(right, left) : right;
        boolean bothConstant = left instanceof Constant && right instanceof Constant;
        return bothConstant
                ? new Plain("{" + left.text() + " " + operator + " " + right.text() + "}", null)
                : new Plain("{" + first.text() + " " + operator + " " + second.text() + "}", null);
    }

    /** {@code IN} and {@code NOT IN}, which the server stores as {@code = ANY} and {@code <> ALL} of an array. */
    static Term in(Term value, boolean negated, List<Term> items) {
        if (items.size() == 1) {
            return binary(value, negated ? "<>" : "=", items.get(0));
        }
        TypeRef type = value.type();
        boolean strings = type != null && areBareStrings(items);
        boolean integers = TypeRef.builtIn("integer").equals(type)
                && items.stream().allMatch(item -> item.text().matches("-?\\d{1,9}"));
        if (!(strings || integers) || requireNonNull(type).array()) {
            return postfix(value, (negated ? "not in " : "in ") + new Array(items).text());
        }
        List<Term> typed = strings
                ? items.stream().map(item -> cast(item, type.withoutModifier())).toList()
                : items;
        return quantified(value, negated ? "<> all" : "= any", new Array(typed));
    }

    static Term quantified(Term value, String operator, Term array) {
        if (array instanceof Array list && !(value instanceof Constant) && isText(value)) {
            List<Term> items = new ArrayList<>(list.items());
            items.replaceAll(Terms::bareString);
            if (areBareStrings(items)) {
                return postfix(asText(value), operator + " " + new Array(items).text());
            }
        }
        return postfix(value, operator + " (" + array.text() + ")");
    }

    /** A call of a function that the schema does not hold. */
    static Term call(String name, List<Term> arguments) {
        if (arguments.size() == 1
                && !(arguments.get(0) instanceof Constant)
                && isText(arguments.get(0))
                && (TEXT_TO_TEXT.contains(name) || TEXT_TO_NUMBER.contains(name))) {
            return new Plain(
                    name + "(" + asText(arguments.get(0)).text() + ")",
                    TEXT_TO_TEXT.contains(name) ? TypeRef.TEXT : null);
        }
        return new Plain(arguments.stream().map(Term::text).collect(joining(",", name + "(", ")")), null);
    }

    /** A string compared with a value takes that value's type, and so does an integer compared with a {@code numeric}. */
    private static Term comparedWith(Term value, Term other) {
        TypeRef type = other.type();
        return value instanceof Constant constant
                        && type != null
                        && type.withoutModifier().equals(constant.type())
                        && (constant.isString() || type.isBuiltIn("numeric"))
                ? new Constant(constant.sql(), null)
                : value;
    }

    private static boolean isText(Term value) {
        if (value instanceof Constant constant) {
            return constant.isString() && (constant.type() == null || TypeRef.TEXT.equals(constant.type()));
        }
        return TypeRef.TEXT.equals(value.type()) || isVarchar(value.type());
    }

    private static Term asText(Term value) {
        if (value instanceof Constant constant) {
            return new Constant(constant.sql(), null);
        }
        return value instanceof Widened widened ? widened.value() : value;
    }

    private static Term bareString(Term item) {
        Term inner = item instanceof Widened widened ? widened.value() : item;
        return inner instanceof Constant constant && (isText(constant) || VARCHAR.equals(constant.type()))
                ? new Constant(constant.sql(), null)
                : item;
    }

    private static boolean areBareStrings(List<Term> items) {
        for (Term item : items) {
            if (!(item instanceof Constant constant && constant.isString() && constant.type() == null)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isVarchar(@Nullable TypeRef type) {
        return type != null && type.isBuiltIn("character varying");
    }
}
