package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.ColumnEquivalence;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the values of a column get from one type to another. */
final class Conversion {
    static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
    private static final Set<String> STRINGS = Set.of("text", "character varying", "character");

    /**
     * The {@code USING} of a type change.
     *
     * @param casts the types that it casts the column to in turn; null if it computes anything
     * @param own whether the user wrote it for this change, and so agreed to what it does to the values
     */
    record Using(Expression expression, @Nullable List<TypeRef> casts, boolean own) {}

    private final PlanDraft draft;
    private final Casts casts;
    private final RetypeDirectives directives;
    private final Column before;
    private final Column after;

    Conversion(PlanDraft draft, Column before, Column after) {
        this.draft = draft;
        this.before = before;
        this.after = after;
        casts = new Casts(draft);
        directives = new RetypeDirectives(draft, casts, before, after);
    }

    static boolean isInteger(TypeRef type) {
        return !type.array() && INTEGERS.contains(type.name().name());
    }

    boolean isNeeded() {
        return !ColumnEquivalence.sameType(before, after) || casts.isReplaced(before.type());
    }

    /** Whether the column stores no values, or gets new ones from another expression anyway. */
    boolean isRecomputed() {
        return after.value() instanceof ColumnValue.Generated generated
                && (!generated.stored() || !draft.equivalence.columns().sameValue(before, after));
    }

    /** The old type under the name that it has by then. */
    TypeRef from() {
        return casts.setAside(before.type());
    }

    /** The column's old type, if a new one of the same name replaces it. */
    @Nullable
    UserType replacedType() {
        return casts.isReplaced(before.type())
                ? draft.current.type(before.type().name())
                : null;
    }

    /** The user's casts between the two types that the plan takes away, and that the conversion may count on. */
    List<ObjectId> castsOfTheDatabase() {
        List<Name> ends = List.of(
                casts.before.base(casts.before.base(before.type()).element()).name(),
                casts.after.base(casts.after.base(after.type()).element()).name());
        return ends.stream().allMatch(end -> end.schema().isEmpty())
                ? List.of()
                : draft.current.all(Definition.class).stream()
                        .map(Definition::id)
                        .filter(id -> id.kind() == Kind.CAST
                                && draft.changes.drops(id)
                                && id.arguments().stream()
                                        .map(TypeRef::name)
                                        .toList()
                                        .equals(ends))
                        .toList();
    }

    /** Null where PostgreSQL converts by itself. */
    @Nullable
    Using using() {
        if (!isNeeded()) {
            return null;
        }
        Using own = directives.using();
        if (own != null) {
            return own;
        }
        String column = quote(after.name());
        TypeRef source = casts.before.base(before.type());
        TypeRef target = casts.after.base(after.type());
        String rebuilt = byAttribute(column, source, target);
        if (rebuilt != null) {
            return new Using(new Expression(rebuilt), null, false);
        }
        List<TypeRef> chain = casts.chain(source, target);
        return chain.isEmpty() ? null : new Using(new Expression(Casts.apply(column, chain)), chain, false);
    }

    /** A condition that holds where the conversion would change the value; null if it changes none. */
    @Nullable
    String changes(String value) {
        Using written = directives.using();
        List<TypeRef> types = new ArrayList<>(List.of(before.type()));
        if (written != null && written.casts() != null) {
            types.addAll(written.casts());
        }
        types.add(after.type());
        ValueChanges changes = new ValueChanges(casts, draft.inputs.types());
        String condition = IntStream.range(1, types.size())
                .mapToObj(
                        i -> changes.condition(Casts.apply(value, types.subList(1, i)), types.get(i - 1), types.get(i)))
                .filter(Objects::nonNull)
                .collect(joining(" OR "));
        return condition.isEmpty() ? null : condition;
    }

    /** Builds a composite value from the attributes of the same names; null where casts will do. */
    private @Nullable String byAttribute(String value, TypeRef source, TypeRef target) {
        Casts.Composites both = casts.composites(source, target);
        if (both == null) {
            return null;
        }
        String cannot = "cannot convert " + after.id().label() + " to " + target + ": ";
        if (source.array()) {
            // USING cannot hold the subquery that would take the array apart.
            if (casts.movesAttributes(source, target)) {
                draft.refuse(
                        after.id(),
                        cannot + "the attributes inside an array cannot be matched by name;"
                                + " retype its attributes in one apply, and add, drop or reorder them in another");
            }
            return null;
        }
        if (!source.name().equals(target.name())
                && !both.lost().isEmpty()
                && !both.gained().isEmpty()) {
            draft.refuse(
                    after.id(),
                    cannot + "it has no attribute " + quote(both.lost().get(0).name())
                            + ", and attributes are matched by name; say which becomes which with -- pista:retype-using");
        }
        String attributes = both.target().stream()
                .map(wanted -> TypeStructure.named(both.source(), wanted.name())
                        .map(old -> attribute("(" + value + ")." + quote(old.name()), old.type(), wanted.type()))
                        .orElse("NULL"))
                .collect(joining(", "));
        // A cast of the row itself would cut a string that is too long, where reading its text fails.
        return "CASE WHEN " + value + " IS DISTINCT FROM NULL THEN ROW(" + attributes + ")::text::" + target.name()
                + " END";
    }

    private String attribute(String value, TypeRef from, TypeRef to) {
        TypeRef source = casts.before.base(from);
        TypeRef target = casts.after.base(to).withoutModifier();
        String rebuilt = byAttribute(value, source, target);
        if (rebuilt != null) {
            return rebuilt;
        }
        List<TypeRef> chain = casts.chain(source, target);
        return Casts.apply(
                value, chain.isEmpty() && !source.withoutModifier().equals(target) ? List.of(target) : chain);
    }

    /** Whether the default has a cast that the server added for the old type, and that a type change would keep. */
    boolean leavesCastIn(Expression value) {
        boolean otherType = !before.type().name().equals(after.type().name());
        return (otherType || value.sql().startsWith("NULL"))
                && Stream.of(before.type(), draft.current.baseType(before.type()))
                        .anyMatch(value::castsTo);
    }

    /** Whether the declared default is a bare string, which the server has read as a value of the old type. */
    boolean rereadsDefault() {
        Expression value = after.defaultValue();
        return value != null
                && value.syntax().root() instanceof Node.Constant constant
                && constant.token().type() == Token.Type.STRING
                && !before.type().name().equals(after.type().name());
    }

    /** Whether the old values and the new ones can be compared with each other in both directions. */
    boolean staysComparable() {
        TypeRef old = draft.current.baseType(before.type());
        TypeRef wanted = draft.future.baseType(after.type());
        if (old.array() || wanted.array()) {
            return !isNeeded(); // Arrays compare only with their own type.
        }
        List<String> names = List.of(old.name().name(), wanted.name().name());
        return names.get(0).equals(names.get(1)) || INTEGERS.containsAll(names) || STRINGS.containsAll(names);
    }
}
