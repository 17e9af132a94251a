package dev.pista.engine.planner;

import dev.pista.engine.catalog.TypeFacts;
import dev.pista.engine.model.Column;
import dev.pista.engine.model.Hint;
import dev.pista.engine.model.TypeRef;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a column's {@code retype-using} is meant for the type change at hand. A directive outlives the
 * change that it was written for, and an expression such as {@code amount * 100} must not run a second time.
 */
final class RetypeDirectives {
    private final Draft draft;
    private final Casts casts;
    private final Column before;
    private final Column after;
    private final TypeRef source;
    private final TypeRef target;

    RetypeDirectives(Draft draft, Casts casts, Column before, Column after) {
        this.draft = draft;
        this.casts = casts;
        this.before = before;
        this.after = after;
        source = casts.before.base(before.type());
        target = casts.after.base(after.type());
    }

    /** Null if the column has no expression, or one that is for another change. */
    Conversion.@Nullable Using using() {
        List<Hint.RetypeUsing> written = draft.declared.hints(after.id()).stream()
                .filter(Hint.RetypeUsing.class::isInstance)
                .map(Hint.RetypeUsing.class::cast)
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
        Hint.RetypeUsing hint = written.get(0);
        List<TypeRef> chain = hint.chain() != null && hint.chain().column().equals(after.name())
                ? hint.chain().types()
                : null;
        Conversion.Using using = new Conversion.Using(hint.expression(), chain, true);
        Optional<Hint.RetypeFrom> binding = draft.declared.hint(after.id(), Hint.RetypeFrom.class);
        if (binding.isPresent()) {
            return isBoundHere(binding.get().type()) ? using : null;
        }
        if (casts.way(source, target) != TypeFacts.Cast.ASSIGNMENT) {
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
                        + (exactSource().equals(before.type()) ? after.type() : target)
                        + " without it. If it is meant for this change, add the line \"" + line()
                        + "\" above the column; otherwise remove it",
                line());
        return using;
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
