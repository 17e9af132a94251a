package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.UserType;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tells where the columns that today's server gives a view's query may not be those that it has after the plan. What the
 * plan rebuilds is not known yet, so the planner sees to that.
 */
final class ShapeDoubts {
    private final TextPair pair;
    private final VisibleObjects vocabulary;
    private final ChangedViews views;

    ShapeDoubts(TextPair pair, VisibleObjects vocabulary, ChangedViews views) {
        this.pair = pair;
        this.vocabulary = vocabulary;
        this.views = views;
    }

    /** Whether the query rests on something whose effect on the columns not even its select list can show. */
    boolean hidesColumns(ProbeMethod reading) {
        List<Part> probed = reading.isDisguised() ? CallStandIns.replace(pair.declared(), vocabulary) : pair.declared();
        return Parts.all(probed, Call.class).stream()
                        .anyMatch(call -> overloadsChange(call.routine().name()))
                || vocabulary.lookedUp().stream()
                        .filter(vocabulary::isNew)
                        .anyMatch(id -> vocabulary.future(id) instanceof Domain domain && domain.collation() != null);
    }

    /** Whether the probe may have got the type or collation of one of these columns from something that the plan changes. */
    boolean mayMislead(List<Attribute> columns) {
        if (pair.relations().stream().anyMatch(views::isChanged)) {
            // Its query may have been written for another question, which did the looking up.
            vocabulary.lookUpAll(UserType.class);
            vocabulary.lookUpAll(Definition.class);
        }
        return hasStandInLike(columns) || usesTypeThatChanges() || mayUseNewOperator();
    }

    private boolean hasStandInLike(List<Attribute> columns) {
        PartWriter writer = new PartWriter(vocabulary);
        return vocabulary.lookedUp().stream()
                .filter(vocabulary::isNew)
                .anyMatch(created -> columns.stream().anyMatch(column -> writer.passesFor(created, column)));
    }

    /** A function gives its rows as they are today, where a table would have a stand-in. */
    private boolean usesTypeThatChanges() {
        SettledTypes settled =
                new SettledTypes(vocabulary, view -> views.isChanged(view.id().qualifiedName()), type -> true);
        Stream<Name> named = vocabulary.lookedUp().stream()
                .filter(id -> id.kind() == Kind.TYPE)
                .map(ObjectId::qualifiedName);
        Stream<Name> returned = Parts.all(pair.declared(), Call.class).stream()
                .flatMap(call -> vocabulary.futureRoutines(call.routine().name()).stream())
                .flatMap(called -> Stream.ofNullable(called instanceof Routine routine ? routine.returns() : null))
                .map(TypeRef::name);
        return Stream.concat(named, returned)
                .anyMatch(
                        type -> !vocabulary.isNew(ObjectId.of(Kind.TYPE, type)) && !settled.contains(TypeRef.of(type)));
    }

    /** Whether a routine of this name comes or goes, so that a call may come to mean another. */
    private boolean overloadsChange(String name) {
        return vocabulary.futureRoutines(name).stream().anyMatch(routine -> vocabulary.isNew(routine.id()))
                || vocabulary.currentRoutines(name).stream()
                        .anyMatch(old -> vocabulary.future(vocabulary.renames().apply(old.id())) == null);
    }

    private boolean mayUseNewOperator() {
        return vocabulary.lookUpAll(Definition.class).stream()
                .map(Definition::id)
                .filter(id -> id.kind() == Kind.OPERATOR && vocabulary.isNew(id))
                .anyMatch(id ->
                        Parts.any(pair.declared(), (level, i) -> level.get(i).is(id.name())));
    }
}
