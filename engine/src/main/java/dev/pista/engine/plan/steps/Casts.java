package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.database.catalog.TypeFacts;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The casts that take a value from a type of the database to a declared one. */
final class Casts {
    /** The attributes of two composite types whose values are converted by name. */
    record Composites(List<Attribute> source, List<Attribute> target) {
        List<Attribute> lost() {
            return lacking(source, target);
        }

        List<Attribute> gained() {
            return lacking(target, source);
        }

        private static List<Attribute> lacking(List<Attribute> these, List<Attribute> others) {
            return these.stream()
                    .filter(attribute ->
                            TypeStructure.named(others, attribute.name()).isEmpty())
                    .toList();
        }
    }

    final TypeStructure before;
    final TypeStructure after;
    private final PlanDraft draft;
    private final TypeFacts server;

    Casts(PlanDraft draft) {
        this.draft = draft;
        server = draft.inputs.types();
        before = new TypeStructure(draft.current, server);
        after = new TypeStructure(draft.future, server);
    }

    boolean isReplaced(TypeRef type) {
        return draft.changes.rebuilds(ObjectId.of(Kind.TYPE, type.name()));
    }

    /** A type of the database under the name that it has while its replacement is there too. */
    TypeRef setAside(TypeRef type) {
        return isReplaced(type) ? type.withName(PlanDraft.temporary(type.name(), "old")) : type;
    }

    /** Neither type may be a domain. */
    TypeFacts.Cast way(TypeRef source, TypeRef target) {
        return server.cast(setAside(source), target);
    }

    /** The casts to write out. They have no modifier, so that a value that is too long fails instead of being cut. */
    List<TypeRef> chain(TypeRef source, TypeRef target) {
        return switch (way(source, target)) {
            case ASSIGNMENT -> List.of();
            // The length of a bit string is part of what an integer becomes.
            case EXPLICIT ->
                List.of(Conversion.isInteger(source) && target.isBuiltIn("bit") ? target : target.withoutModifier());
            case NONE -> List.of(TypeRef.TEXT, target.withoutModifier());
        };
    }

    static String apply(String value, List<TypeRef> casts) {
        return value + casts.stream().map(type -> "::" + type).collect(joining());
    }

    /** Null unless both are composite types, or arrays of them, and no cast leads from one to the other. */
    @Nullable
    Composites composites(TypeRef source, TypeRef target) {
        if (source.name().schema().isEmpty()
                || source.array() != target.array()
                || way(source, target) != TypeFacts.Cast.NONE) {
            return null;
        }
        List<Attribute> old = before.attributes(source.name());
        List<Attribute> wanted = after.attributes(target.name());
        return old == null || wanted == null ? null : new Composites(old, wanted);
    }

    /** Whether the text of a value, which goes by position, would put an attribute at any depth in another's place. */
    boolean movesAttributes(TypeRef source, TypeRef target) {
        Composites both = composites(source, target);
        return both != null
                && (both.source().size() != both.target().size()
                        || IntStream.range(0, both.source().size()).anyMatch(i -> {
                            Attribute old = both.source().get(i);
                            Attribute wanted = both.target().get(i);
                            return !old.name().equals(wanted.name())
                                    || movesAttributes(before.base(old.type()), after.base(wanted.type()));
                        }));
    }
}
