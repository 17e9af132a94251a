package dev.pista.engine.plan.steps;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.database.catalog.TypeFacts;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.EnumType;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a column's {@code retype-using} is meant for the type change at hand. A directive outlives the
 * change that it was written for, and an expression such as {@code amount * 100} must not run a second time.
 */
final class RetypeDirectives {
    private final PlanDraft draft;
    private final Casts casts;
    private final Column before;
    private final Column after;
    private final TypeRef source;
    private final TypeRef target;

    RetypeDirectives(PlanDraft draft, Casts casts, Column before, Column after) {
        this.draft = draft;
        this.casts = casts;
        this.before = before;
        this.after = after;
        source = casts.before.base(before.type());
        target = casts.after.base(after.type());
    }

    /** Null if the column has no expression, or one that is for another change. */
    Conversion.@Nullable Using using() {
        List<Directive.RetypeUsing> written = draft.declared.hints(after.id()).stream()
                .filter(Directive.RetypeUsing.class::isInstance)
                .map(Directive.RetypeUsing.class::cast)
                .toList();
        if (written.isEmpty()) {
            return null;
        }
        if (written.size() > 1) {
            draft.refuse(
                    after.id(),
                    "the files give " + after.id().label() + " more than one conversion; declare its last type alone,"
                            + " with one -- pista:retype-using");
        }
        Directive.RetypeUsing hint = written.get(0);
        List<TypeRef> chain = hint.chain() != null && hint.chain().column().equals(after.name())
                ? hint.chain().types()
                : null;
        Conversion.Using using = new Conversion.Using(hint.expression(), chain, true);
        Optional<Directive.RetypeFrom> binding = draft.declared.hint(after.id(), Directive.RetypeFrom.class);
        Optional<String> gone = goneValue(hint.expression());
        if (binding.isPresent()) {
            if (!isBoundHere(binding.get().type())) {
                return null;
            }
            gone.ifPresent(value -> draft.warn(
                    after.id(),
                    "the retype-using of " + after.id().label() + " is not used: " + isForEarlierChange(value)));
            return gone.isEmpty() ? using : null;
        }
        if (gone.isPresent()) {
            draft.refuse(
                    after.id(),
                    "cannot use the retype-using of " + after.id().label() + ": " + isForEarlierChange(gone.get())
                            + "; remove it, or write it for this one");
            return using;
        }
        if (!convertsWithoutHelp(source, target)) {
            return using;
        }
        if (chain != null) {
            // A cast to any type but the new one may be left from an earlier change, and so agrees to nothing.
            return new Conversion.Using(
                    hint.expression(), chain, !chain.isEmpty() && isTarget(chain.get(chain.size() - 1)));
        }
        draft.refuse(
                after.id(),
                "the retype-using of " + after.id().label() + " may be left over from an earlier change, since "
                        + exactSource() + " converts to "
                        + (source.equals(target)
                                ? "its new definition"
                                : exactSource().equals(before.type()) ? after.type() : target)
                        + " without it. If it is meant for this change, add the line \"" + line()
                        + "\" above the column; otherwise remove it",
                line());
        return using;
    }

    /** By an assignment cast or, where a type replaces its namesake, value for value and attribute for attribute. */
    private boolean convertsWithoutHelp(TypeRef from, TypeRef to) {
        if (casts.way(from, to) == TypeFacts.Cast.ASSIGNMENT) {
            return true;
        } else if (!from.equals(to)) {
            return false;
        }
        Casts.Composites both = casts.composites(from, to);
        if (both != null) {
            return both.lost().isEmpty()
                    && both.gained().isEmpty()
                    && both.source().stream()
                            .allMatch(old -> convertsWithoutHelp(
                                    casts.before.base(old.type()),
                                    casts.after.base(TypeStructure.named(both.target(), old.name())
                                            .orElseThrow()
                                            .type())));
        }
        return draft.current.type(from.name()) instanceof EnumType old
                && draft.future.type(to.name()) instanceof EnumType wanted
                && wanted.values().containsAll(old.values());
    }

    /**
     * An enum keeps its name from one replacement to the next, so its name binds nothing. But a mapping that looks for a value
     * which the enum no longer has, and for none that it is about to lose, has done its work. Gives that value.
     */
    private Optional<String> goneValue(Expression mapping) {
        if (!source.equals(target)
                || !(draft.current.type(source.name()) instanceof EnumType old)
                || !(draft.future.type(target.name()) instanceof EnumType wanted)) {
            return Optional.empty();
        }
        List<Token> tokens = Tokens.of(mapping.sql());
        List<String> sought = IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i).type() == Token.Type.STRING
                        && (tokens.get(i - 1).is("when") || tokens.get(i - 1).is("=")))
                .mapToObj(i -> tokens.get(i).value())
                .toList();
        boolean mapsLostValue = tokens.stream()
                .map(Token::value)
                .anyMatch(value ->
                        old.values().contains(value) && !wanted.values().contains(value));
        Mentions mentions = new Mentions(mapping);
        boolean readsOthers = draft.references.columnsOf(after.table()).stream()
                .anyMatch(other -> !other.name().equals(after.name()) && mentions.has(other.name()));
        return mapsLostValue || readsOthers
                ? Optional.empty()
                : sought.stream()
                        .filter(value -> old.values().stream().noneMatch(value::equalsIgnoreCase))
                        .findFirst();
    }

    private String isForEarlierChange(String value) {
        return "it maps " + literal(value) + ", which " + source.name()
                + " no longer has, and so was written for an earlier change";
    }

    private boolean isBoundHere(TypeRef bound) {
        TypeRef exact = exactSource();
        if (!bound.equals(exact) && (bound.equals(exact.withoutModifier()) || bound.equals(before.type()))) {
            draft.refuse(
                    after.id(),
                    "the retype-from of " + after.id().label() + " names " + bound + ", but the column holds " + exact
                            + ". If its retype-using is meant for this change, write \"" + line()
                            + "\"; otherwise remove both lines");
        }
        return bound.equals(exact);
    }

    /** A domain that keeps its name is told from its replacement by its base type. */
    private TypeRef exactSource() {
        return before.type().equals(after.type()) && casts.isReplaced(before.type()) ? source : before.type();
    }

    private String line() {
        return "-- pista:retype-from " + exactSource();
    }

    private boolean isTarget(TypeRef type) {
        return List.of(after.type(), target, target.withoutModifier()).contains(type);
    }
}
