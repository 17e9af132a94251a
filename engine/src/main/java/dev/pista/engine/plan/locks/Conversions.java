package dev.pista.engine.plan.locks;

import dev.pista.engine.database.catalog.TypeFacts;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Says whether a change of type leaves the stored bytes as they are, by the rules of {@code ALTER COLUMN ... TYPE}. */
final class Conversions {
    private static final int FULL_PRECISION = 6;
    private static final Set<Name> TIMESTAMPS =
            Set.of(Name.bare("timestamp without time zone"), Name.bare("timestamp with time zone"));
    private static final List<String> INTERVAL_FIELDS = List.of("second", "minute", "hour", "day", "month", "year");

    private final SimulatedSchema simulated;
    private final KnownTypes types;

    Conversions(SimulatedSchema simulated) {
        this.simulated = simulated;
        types = simulated.types;
    }

    /** The work of taking a column through casts, the last of which is to its new type. */
    Work of(TypeUse from, List<TypeUse> casts) {
        Work work = Work.NONE;
        TypeUse value = from;
        for (TypeUse cast : casts) {
            if (!value.isSameType(cast) && (types.isUnknown(value) || types.isUnknown(cast))) {
                work = simulated.extensionPending ? Work.MAY_REWRITE : Work.REWRITE;
            } else if (changesBytes(value, cast)) {
                return Work.REWRITE;
            }
            value = cast;
        }
        return work;
    }

    /** Whether an index of the method compares both types with the same default operator class. */
    boolean indexedAlike(TypeUse from, TypeUse to, String method) {
        TypeFacts server = simulated.server.types();
        return server.indexedAs(types.base(from).type().serverName, method)
                .equals(server.indexedAs(types.base(to).type().serverName, method));
    }

    private boolean changesBytes(TypeUse from, TypeUse to) {
        if (from.isSameType(to)) {
            return !fitsModifier(from.modifier(), to);
        }
        if (types.hasConstraints(to)) {
            return true;
        }
        TypeUse source = types.base(from);
        TypeUse target = types.base(to);
        if (source.isSameType(target)) {
            // A value of a domain carries no modifier, whatever its base type has.
            return !fitsModifier(from.modifier(), target);
        }
        return source.array()
                || target.array()
                || !isRelabelled(source.type(), target.type())
                || !fitsModifier("", target);
    }

    private boolean isRelabelled(KnownType from, KnownType to) {
        if (TIMESTAMPS.contains(from.serverName) && TIMESTAMPS.contains(to.serverName)) {
            return simulated.server.types().isTimeZoneAlwaysUtc();
        }
        return simulated.server.types().isBinaryCoercible(from.serverName, to.serverName);
    }

    /** Whether every value under the old modifier is known to be valid, unchanged, under the new. */
    private static boolean fitsModifier(String modifier, TypeUse use) {
        if (use.modifier().isEmpty() || use.modifier().equals(modifier)) {
            return true;
        }
        TypeRef to = use.onServer();
        TypeRef from = use.withModifier(modifier).onServer();
        if (to.array() || !to.name().schema().isEmpty()) {
            return false;
        }
        return switch (to.name().name()) {
            case "character varying", "bit varying" ->
                !modifier.isEmpty() && to.modifierNumber(0, 0) >= from.modifierNumber(0, 0);
            case "numeric" ->
                !modifier.isEmpty()
                        && to.modifierNumber(1, 0) == from.modifierNumber(1, 0)
                        && to.modifierNumber(0, 0) >= from.modifierNumber(0, 0);
            case "timestamp without time zone",
                    "timestamp with time zone",
                    "time without time zone",
                    "time with time zone" -> keepsPrecision(from, to);
            case "interval" -> leastField(to) <= leastField(from) && (leastField(from) > 0 || keepsPrecision(from, to));
            default -> false;
        };
    }

    private static boolean keepsPrecision(TypeRef from, TypeRef to) {
        return to.modifierNumber(0, FULL_PRECISION) >= from.modifierNumber(0, FULL_PRECISION);
    }

    /** The smallest field that an interval keeps, counted from seconds. */
    private static int leastField(TypeRef interval) {
        return IntStream.range(0, INTERVAL_FIELDS.size())
                .filter(i -> interval.modifier().contains(INTERVAL_FIELDS.get(i)))
                .findFirst()
                .orElse(0);
    }
}
