package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.diff.Aspect;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.workflow.sync.Hiding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What {@code compare.json} holds: the differences to hide, and the schemas that are paired.
 *
 * @param pairings one for each two sides, since a pair of schemas means nothing between other databases
 */
record Switches(List<Aspect> hidden, List<String> names, List<Pairing> pairings) {
    static final int VERSION = 1;

    /** No plan can change the order of columns, so at first it is only counted. */
    static final Switches DEFAULTS = new Switches(List.of(Aspect.COLUMN_ORDER), List.of(), List.of());

    /** From the source's schemas to the target's, for the sides with these keys. */
    record Pairing(String source, String target, Map<String, String> schemas) {
        Pairing {
            requireNonNull(source);
            requireNonNull(target);
            schemas = new SchemaMap(schemas).pairs();
        }

        boolean joins(SideChoice one, SideChoice other) {
            return source.equals(one.key()) && target.equals(other.key());
        }
    }

    Switches {
        Hiding checked = new Hiding(Set.copyOf(hidden), names);
        hidden = List.copyOf(checked.aspects());
        names = checked.names();
        pairings = List.copyOf(pairings);
    }

    Hiding hiding() {
        return new Hiding(Set.copyOf(hidden), names);
    }

    /** Pairs hold in either direction. */
    SchemaMap pairs(SideChoice source, SideChoice target) {
        for (Pairing pairing : pairings) {
            if (pairing.joins(source, target)) {
                return new SchemaMap(pairing.schemas());
            } else if (pairing.joins(target, source)) {
                return new SchemaMap(pairing.schemas()).inverse();
            }
        }
        return SchemaMap.NONE;
    }

    Switches with(Aspect aspect, boolean hide) {
        Stream<Aspect> others = hidden.stream().filter(other -> other != aspect);
        return new Switches((hide ? Stream.concat(others, Stream.of(aspect)) : others).toList(), names, pairings);
    }

    Switches withPairs(SideChoice source, SideChoice target, SchemaMap pairs) {
        List<Pairing> all = new ArrayList<>(pairings);
        all.removeIf(pairing -> pairing.joins(source, target) || pairing.joins(target, source));
        if (!pairs.isEmpty()) {
            all.add(new Pairing(source.key(), target.key(), pairs.pairs()));
        }
        return new Switches(hidden, names, all);
    }
}
