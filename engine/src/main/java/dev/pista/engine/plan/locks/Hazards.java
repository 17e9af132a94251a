package dev.pista.engine.plan.locks;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Matches a plan against the hazards that a team has forbidden. Only steps that read or rewrite rows can match. */
public final class Hazards {
    private Hazards() {}

    /**
     * Why a plan may not run.
     *
     * @param steps the indexes of the matching steps, in order
     * @param byOption the hazards of {@code --refuse-hazard} as given, if any step matches one; otherwise empty
     * @param byDirective whether a step matches a {@code -- pista:refuse-hazard}
     */
    public record Refusal(List<Integer> steps, List<Hazard> byOption, boolean byDirective) {
        public Refusal {
            steps = List.copyOf(steps);
            byOption = List.copyOf(byOption);
        }

        /** {@code 2 statements refused by --refuse-hazard=scan and -- pista:refuse-hazard}. */
        public String message() {
            StringJoiner who = new StringJoiner(" and ");
            if (!byOption.isEmpty()) {
                who.add(byOption.stream().map(Hazard::label).collect(joining(",", "--refuse-hazard=", "")));
            }
            if (byDirective) {
                who.add("-- pista:refuse-hazard");
            }
            return steps.size() + (steps.size() == 1 ? " statement" : " statements") + " refused by " + who;
        }
    }

    /** The hazards of one step: those of each table whose rows it goes through. */
    public static Set<Hazard> of(Impact impact) {
        Set<Hazard> hazards = EnumSet.noneOf(Hazard.class);
        for (Effect effect : impact.effects()) {
            if (effect.work() == Work.SCAN || effect.work() == Work.REWRITE) {
                hazards.add(effect.work() == Work.SCAN ? Hazard.SCAN : Hazard.REWRITE);
            }
            if (effect.work() != Work.NONE && effect.lock().blocksReads()) {
                hazards.add(Hazard.BLOCKS_READS);
            }
            if (effect.work() != Work.NONE && effect.lock().blocksWrites()) {
                hazards.add(Hazard.BLOCKS_WRITES);
            }
        }
        return hazards;
    }

    /**
     * The refusal, if a step matches the option or the directive of a table that it reaches.
     *
     * @param current the database's schema, which knows partitions that the files leave out
     */
    public static Optional<Refusal> refused(Plan plan, List<Hazard> option, Declarations declarations, Schema current) {
        Map<Name, Set<Hazard>> guarded = guardedTables(declarations, current);
        List<Integer> matches = new ArrayList<>();
        boolean byOption = false;
        boolean byDirective = false;
        for (int i = 0; i < plan.steps().size(); i++) {
            Impact impact = plan.steps().get(i).impact();
            Set<Hazard> hazards = of(impact);
            boolean optionMatches = !Collections.disjoint(hazards, option);
            boolean directiveMatches = impact.effects().stream()
                    .filter(effect -> effect.work() != Work.NONE)
                    .anyMatch(effect -> !Collections.disjoint(hazards, guarded.getOrDefault(effect.table(), Set.of())));
            if (optionMatches || directiveMatches) {
                matches.add(i);
            }
            byOption |= optionMatches;
            byDirective |= directiveMatches;
        }
        return matches.isEmpty()
                ? Optional.empty()
                : Optional.of(new Refusal(matches, byOption ? option : List.of(), byDirective));
    }

    /** A directive covers its table, that table's partitions and children, and the parents that speak for it. */
    private static Map<Name, Set<Hazard>> guardedTables(Declarations declarations, Schema current) {
        Map<Name, Set<Hazard>> guarded = new HashMap<>();
        for (Table table : declarations.schema().all(Table.class)) {
            for (Directive hint : declarations.hints(table.id())) {
                if (hint instanceof Directive.RefuseHazards refused) {
                    Stream.of(declarations.schema(), current)
                            .flatMap(schema -> family(table.name(), schema).stream())
                            .forEach(name -> guarded.computeIfAbsent(name, key -> EnumSet.noneOf(Hazard.class))
                                    .addAll(refused.hazards()));
                }
            }
        }
        return guarded;
    }

    private static Set<Name> family(Name table, Schema schema) {
        Set<Name> family = new HashSet<>();
        Deque<Name> upwards = new ArrayDeque<>(List.of(table));
        while (!upwards.isEmpty()) {
            Name next = upwards.pop();
            Table known = schema.table(next);
            if (family.add(next) && known != null) {
                upwards.addAll(known.parents());
            }
        }
        schema.descendants(table).forEach(descendant -> family.add(descendant.name()));
        return family;
    }
}
