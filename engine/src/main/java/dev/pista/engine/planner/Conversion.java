package dev.pista.engine.planner;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.ColumnEquivalence;
import dev.pista.engine.model.Attribute;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.CompositeType;
import dev.pista.engine.model.Expression;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.Kind;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the values of a column get from one type to another. */
final class Conversion {
    private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
    private static final Set<String> STRINGS = Set.of("text", "character varying", "character");
    private static final Set<String> FRACTIONS = Set.of("numeric", "real", "double precision", "money");

    private final Draft draft;
    private final Column before;
    private final Column after;

    Conversion(Draft draft, Column before, Column after) {
        this.draft = draft;
        this.before = before;
        this.after = after;
    }

    static boolean isInteger(TypeRef type) {
        return !type.array() && INTEGERS.contains(type.name().name());
    }

    boolean isNeeded() {
        return !ColumnEquivalence.sameType(before, after) || isReplaced(before.type());
    }

    /** The old type under the name that it has by then. */
    TypeRef from() {
        return setAside(before.type());
    }

    /** Null where PostgreSQL converts by itself. */
    @Nullable
    Expression using() {
        if (!isNeeded()) {
            return null;
        }
        Optional<Hint.RetypeUsing> hint = draft.declared.hint(after.id(), Hint.RetypeUsing.class);
        if (hint.isPresent()) {
            return hint.get().expression();
        }
        String converted = convert(quote(after.name()), before.type(), after.type());
        return converted.equals(quote(after.name())) ? null : new Expression(converted);
    }

    /** A cast has no modifier, so that a value that is too long fails instead of being cut. */
    private String convert(String value, TypeRef from, TypeRef to) {
        TypeRef source = draft.current.baseType(from);
        TypeRef target = draft.future.baseType(to).withoutModifier();
        if (isReplaced(source)
                && draft.current.type(source.name()) instanceof CompositeType old
                && draft.future.type(target.name()) instanceof CompositeType wanted
                && !names(old).equals(names(wanted))) {
            return byAttribute(value, old, wanted, source.array());
        }
        return switch (draft.situation.types().cast(setAside(source).withoutModifier(), target)) {
            case ASSIGNMENT -> value;
            case EXPLICIT -> value + "::" + target;
            case NONE -> value + "::text::" + target;
        };
    }

    /** The text of a row goes by position, which is wrong once attributes come, go or change places. */
    private String byAttribute(String value, CompositeType old, CompositeType wanted, boolean array) {
        if (array) {
            draft.refuse(
                    after.id(),
                    "cannot convert " + after.id().label() + " to the new " + wanted.name()
                            + "[]: retype its attributes in one apply, and add, drop or reorder them in another");
        }
        String attributes = wanted.attributes().stream()
                .map(attribute -> old.attributes().stream()
                        .filter(source -> source.name().equals(attribute.name()))
                        .findFirst()
                        .map(source ->
                                convert("(" + value + ")." + quote(source.name()), source.type(), attribute.type()))
                        .orElse("NULL"))
                .collect(joining(", "));
        return "CASE WHEN " + value + " IS DISTINCT FROM NULL THEN ROW(" + attributes + ")::" + wanted.name() + " END";
    }

    private static List<String> names(CompositeType type) {
        return type.attributes().stream().map(Attribute::name).toList();
    }

    private boolean isReplaced(TypeRef type) {
        return draft.changes.rebuilds(ObjectId.of(Kind.TYPE, type.name()));
    }

    private TypeRef setAside(TypeRef type) {
        return isReplaced(type) ? type.withName(Draft.temporary(type.name(), "old")) : type;
    }

    /** Whether the default has a cast that the server added for the old type, and that a type change would keep. */
    boolean leavesCastIn(Expression value) {
        boolean otherType = !before.type().name().equals(after.type().name());
        return (otherType || value.sql().startsWith("NULL"))
                && Stream.of(before.type(), draft.current.baseType(before.type()))
                        .anyMatch(type -> value.sql()
                                .contains(
                                        "::" + type.element().withoutModifier().sql()));
    }

    /** Whether the declared default is a bare string, which the server has read as a value of the old type. */
    boolean rereadsDefault() {
        Expression value = after.defaultValue();
        List<Token> tokens = value == null ? List.of() : Tokens.of(value.sql());
        return tokens.size() == 1
                && tokens.get(0).type() == Token.Type.STRING
                && !before.type().name().equals(after.type().name());
    }

    /** Whether the old values and the new ones can be compared with each other in both directions. */
    boolean staysComparable() {
        List<String> names = List.of(
                draft.current.baseType(before.type()).name().name(),
                draft.future.baseType(after.type()).name().name());
        return names.get(0).equals(names.get(1)) || INTEGERS.containsAll(names) || STRINGS.containsAll(names);
    }

    /** Whether values can be rounded or lose a part without an error. */
    boolean losesPrecision() {
        TypeRef from = draft.current.baseType(before.type()).element();
        TypeRef to = draft.future.baseType(after.type()).element();
        String old = from.name().name();
        String wanted = to.name().name();
        if (old.startsWith("time") || old.equals("interval")) {
            boolean dropsPart = (old.startsWith("timestamp") && (wanted.equals("date") || wanted.startsWith("time ")))
                    || (old.endsWith(" with time zone") && wanted.endsWith("without time zone"))
                    || (old.equals("interval") && wanted.startsWith("time"));
            boolean fewerFields = wanted.equals("interval")
                    && to.modifier().startsWith(" ")
                    && !to.modifier().contains("second")
                    && !to.modifier().equals(from.modifier());
            return dropsPart
                    || fewerFields
                    || ((wanted.startsWith("time") || wanted.equals("interval"))
                            && secondDigits(to) < secondDigits(from));
        }
        if (wanted.equals("real") || wanted.equals("double precision")) {
            return old.equals("numeric")
                    || old.equals("bigint")
                    || (wanted.equals("real") && (old.equals("integer") || old.equals("double precision")));
        }
        if ((FRACTIONS.contains(old) || INTEGERS.contains(old))
                && (FRACTIONS.contains(wanted) || INTEGERS.contains(wanted))) {
            return scale(to) < scale(from);
        }
        return !old.equals(wanted)
                && (wanted.equals("name")
                        || wanted.equals("char")
                        || (old.equals("inet") && wanted.equals("cidr"))
                        || (old.equals("integer") && wanted.equals("boolean")));
    }

    private static int secondDigits(TypeRef type) {
        return type.modifierNumbers().isEmpty() ? 6 : type.modifierNumbers().get(0);
    }

    private static int scale(TypeRef type) {
        List<Integer> numbers = type.modifierNumbers();
        return INTEGERS.contains(type.name().name())
                ? 0
                : type.isBuiltIn("money") ? 2 : numbers.size() == 2 ? numbers.get(1) : Integer.MAX_VALUE;
    }
}
