package dev.pista.engine.plan.steps;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.text.Tokens;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the bodies of routines that are given as strings may refer to. */
final class RoutineBodies {
    private final PlanDraft draft;
    private final Map<Routine, Set<String>> words = new HashMap<>();
    private final Map<Name, Set<Name>> triggerTables = new HashMap<>();

    RoutineBodies(PlanDraft draft) {
        this.draft = draft;
    }

    /** The names in the body. */
    Set<String> words(Routine routine) {
        return words.computeIfAbsent(
                routine,
                key -> routine.body() instanceof Routine.Source source ? Tokens.words(source.text()) : Set.of());
    }

    /** Whether the routine may hold rows of the table: from a trigger, as an argument, or by naming it or a view on it. */
    boolean sees(Routine routine, Name table) {
        Stream<Name> family = Stream.concat(
                Stream.of(table), draft.current.descendants(table).stream().map(Table::name));
        Stream<Name> views = draft.inputs.dependents(ObjectId.of(Kind.TABLE, table)).stream()
                .filter(id -> id.kind() == Kind.VIEW)
                .map(ObjectId::qualifiedName);
        return Stream.concat(family, views)
                .anyMatch(relation -> words(routine).contains(relation.name())
                        || tablesTriggering(routine).contains(relation)
                        || routine.id().arguments().stream()
                                .anyMatch(type -> type.name().equals(relation)));
    }

    private Set<Name> tablesTriggering(Routine routine) {
        if (triggerTables.isEmpty()) {
            Stream.concat(draft.current.all(Trigger.class).stream(), draft.future.all(Trigger.class).stream())
                    .forEach(trigger -> triggerTables
                            .computeIfAbsent(trigger.function(), name -> new HashSet<>())
                            .add(trigger.table()));
        }
        return triggerTables.getOrDefault(routine.name(), Set.of());
    }
}
