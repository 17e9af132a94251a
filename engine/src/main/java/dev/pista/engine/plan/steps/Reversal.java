package dev.pista.engine.plan.steps;

import static java.util.stream.Collectors.toMap;

import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.diff.spelling.Answer;
import dev.pista.engine.diff.spelling.Question;
import dev.pista.engine.diff.spelling.Speller;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Namespace;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Origin;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The plan that undoes another: from the database as that one will leave it, back to the database as it is. */
public final class Reversal {
    private final Snapshot before;
    private final Blueprint forward;
    private final Alignment alignment;
    private final Snapshot after;

    public Reversal(Snapshot before, Blueprint forward, Scope scope) {
        this(before, forward, new SchemaAfterPlan(before, forward, scope).snapshot());
    }

    Reversal(Snapshot before, Blueprint forward, Snapshot after) {
        this.before = before;
        this.forward = forward;
        this.after = after;
        alignment = forward.alignment();
    }

    /** The database that the way back starts from. */
    public Snapshot start() {
        return after;
    }

    public Blueprint blueprint(ServerFacts facts, PlanOptions asked) {
        return blueprint(facts, asked, Set.of());
    }

    /** The same with switches of its own, since those of the plan do not carry over. */
    public Blueprint blueprint(ServerFacts facts, PlanOptions asked, Set<PlanOptions.Switch> switches) {
        Set<DropKind> drops = EnumSet.allOf(DropKind.class);
        if (!asked.allowedDrops().contains(DropKind.PRECISION)) {
            // Values that were written since the plan ran may need the wider type.
            drops.remove(DropKind.PRECISION);
        }
        Plan plan = forward.plan();
        List<String> schemas = Stream.concat(
                        plan.schemas().stream(),
                        Stream.of(before.schema(), after.schema())
                                .flatMap(schema -> schema.all(Namespace.class).stream())
                                .map(Namespace::name))
                .distinct()
                .toList();
        PlanOptions options =
                new PlanOptions(Scope.of(schemas, EnumSet.allOf(Scope.Managed.class)), drops, Set.of(), switches);
        Blueprint back;
        try {
            back = new Planner(Reversal::compareTexts, facts)
                    .plan(after, new Declarations(before.schema(), renameDirectives(), List.of(), List.of()), options);
        } catch (PistaException e) {
            throw new PistaException("no single plan undoes this one: " + e.getMessage(), e);
        }
        return noteLosses(back);
    }

    private Blueprint noteLosses(Blueprint back) {
        Plan plan = forward.plan();
        Losses losses = new Losses(back.plan(), before.schema(), this::wasConvertedLossily);
        List<Step> steps = back.plan().steps().stream()
                .map(Step::withoutSource)
                .map(losses::note)
                .toList();
        List<Diagnostic> warnings = plan.steps().stream()
                .filter(step -> step.role().isExecute())
                .map(step ->
                        Diagnostic.warning("the reverse plan does not undo this execute statement", step.position()))
                .toList();
        Plan reverse = new Plan(
                plan.schemas(),
                plan.searchPath(),
                plan.census(),
                steps,
                List.of(),
                plan.ignored(),
                List.of(),
                warnings,
                back.plan().obstacles());
        return back.withPlan(reverse);
    }

    /** What the plan left alone has the same text on both sides, and what it changed is known to differ. */
    private static Map<Question, Answer> compareTexts(Collection<Question> questions, Speller.Context context) {
        return questions.stream().distinct().collect(toMap(Function.identity(), Reversal::compareTexts));
    }

    private static Answer compareTexts(Question question) {
        if (question instanceof Question.ViewQuery view) {
            return view.current().query().equals(view.declared().query())
                            && view.current()
                                    .columnNames()
                                    .equals(view.declared().columnNames())
                    ? Answer.SAME
                    : Answer.RESHAPED;
        }
        if (question instanceof Question.RoutineBody routine) {
            return routine.current().body().equals(routine.declared().body()) ? Answer.SAME : Answer.DIFFERENT;
        }
        return Objects.equals(question.current(), question.declared()) ? Answer.SAME : Answer.DIFFERENT;
    }

    private Map<ObjectId, Origin> renameDirectives() {
        Map<ObjectId, List<Directive>> hints = new LinkedHashMap<>();
        Renames renames = alignment.renames();
        renames.objects().forEach((old, renamed) -> {
            if (!(before.schema().get(old) instanceof Column column) || column.local()) {
                hints.computeIfAbsent(old, id -> new ArrayList<>())
                        .add(new Directive.RenamedFrom(renamed.qualifiedName()));
            }
        });
        renames.inverse()
                .enumValues()
                .forEach((type, values) -> values.forEach(
                        (from, to) -> hints.computeIfAbsent(ObjectId.of(Kind.TYPE, type), id -> new ArrayList<>())
                                .add(new Directive.ValueRenamedFrom(from, to))));
        Map<ObjectId, Origin> origins = new LinkedHashMap<>();
        hints.forEach((id, list) ->
                origins.put(id, new Origin(new Position("the database", 1, 1, 0, 0), List.of(), false, list)));
        return origins;
    }

    private boolean wasConvertedLossily(ObjectId old) {
        ObjectId column = alignment.renames().apply(old);
        return forward.plan().steps().stream()
                .anyMatch(step -> Losses.converted(step, alignment.declared()).contains(column));
    }
}
