package dev.pista.engine.workflow.preflight;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Tokens;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step as it was checked, which can be found again in the plan that an edit or another option gives. */
final class CheckedStep {
    /** A statement may name one of these without saying what it demands, as {@code VALIDATE CONSTRAINT} does. */
    private static final Set<Kind> DEFINED_ELSEWHERE = EnumSet.of(Kind.CONSTRAINT, Kind.DOMAIN_CONSTRAINT, Kind.INDEX);

    private final Step step;
    private final @Nullable ObjectId subject;
    private final List<Step> before;
    private final @Nullable Goal goal;

    /** What the files ask of the step's object, apart from how to lock it. */
    private record Goal(SchemaObject object, List<Directive> hints) {
        static @Nullable Goal of(@Nullable ObjectId subject, Declarations declarations) {
            SchemaObject object = subject == null ? null : declarations.schema().get(subject);
            return object == null
                    ? null
                    : new Goal(
                            object,
                            declarations.hints(object.id()).stream()
                                    .filter(hint -> !(hint instanceof Directive.Flag))
                                    .toList());
        }
    }

    /** A plan in which steps are looked for. */
    static final class Lookup {
        private final List<Step> steps;
        private final Declarations declarations;
        private final Map<String, Integer> bySql = new HashMap<>();
        private final Map<ObjectId, Integer> bySubject = new HashMap<>();

        Lookup(Plan plan, Declarations declarations) {
            this.steps = plan.steps();
            this.declarations = declarations;
            for (int index = 0; index < plan.steps().size(); index++) {
                Step step = plan.steps().get(index);
                bySql.putIfAbsent(step.sql(), index);
                ObjectId subject = servedBy(plan, index, declarations);
                if (subject != null && (readsRows(step) || !bySubject.containsKey(subject))) {
                    bySubject.put(subject, index);
                }
            }
        }
    }

    CheckedStep(Plan plan, int index, Declarations declarations) {
        step = plan.steps().get(index);
        before = plan.steps().subList(0, index);
        subject = servedBy(plan, index, declarations);
        goal = Goal.of(subject, declarations);
    }

    static boolean readsRows(Step step) {
        return step.impact().heaviestWork() != Work.NONE;
    }

    /** The same statement, or another way to the same declaration, such as its online form. */
    OptionalInt in(Lookup plan) {
        Goal now = Goal.of(subject, plan.declarations);
        Integer index = plan.bySql.get(step.sql());
        if (subject != null && goal != null && now != null) {
            if (goal.equals(now)) {
                boolean sameWork = index != null && readsRows(plan.steps.get(index)) == readsRows(step);
                index = sameWork ? index : plan.bySubject.get(subject);
            } else if (DEFINED_ELSEWHERE.contains(subject.kind())) {
                index = null;
            }
        }
        return index == null ? OptionalInt.empty() : OptionalInt.of(index);
    }

    /**
     * Whether a step that comes before it in only one of the two plans may change its fate: one about something that
     * it names, an extension, or the user's own SQL.
     */
    boolean isPreparedDifferently(Plan plan, int index) {
        List<Step> nowBefore = plan.steps().subList(0, index);
        Set<String> then = statements(before);
        Set<String> now = statements(nowBefore);
        Set<String> names = Tokens.words(step.sql());
        boolean sameStatement = plan.steps().get(index).sql().equals(step.sql());
        return Stream.concat(
                        before.stream().filter(other -> !now.contains(other.sql())),
                        nowBefore.stream().filter(other -> !then.contains(other.sql())))
                .map(Step::subject)
                .filter(other -> sameStatement || !Objects.equals(other, step.subject()))
                .anyMatch(other -> other == null || other.kind() == Kind.EXTENSION || names.contains(other.name()));
    }

    /**
     * The step's subject, unless that is a helper of an online form: an index that a later step adopts, or a check that
     * proves a column's NOT NULL. Then it is the later step's.
     */
    private static @Nullable ObjectId servedBy(Plan plan, int index, Declarations declarations) {
        List<Step> steps = plan.steps();
        ObjectId helper = steps.get(index).subject();
        if (helper == null
                || !readsRows(steps.get(index))
                || declarations.schema().has(helper)) {
            return helper;
        }
        String definition = steps.subList(0, index).stream()
                .filter(earlier -> helper.equals(earlier.subject()))
                .map(Step::sql)
                .collect(Collectors.joining());
        for (Step later : steps.subList(index + 1, steps.size())) {
            ObjectId served = later.subject();
            if (served != null
                    && served.schema().equals(helper.schema())
                    && declarations.schema().has(served)) {
                boolean adopts = helper.kind() == Kind.INDEX
                        && later.sql().contains(Quoting.quote(helper.name()))
                        && Tokens.words(later.sql()).contains(helper.name());
                boolean proves = served.kind() == Kind.COLUMN
                        && served.parent().equals(helper.parent())
                        && definition.contains("(" + Quoting.quote(served.name()) + " IS NOT NULL)");
                if (adopts || proves) {
                    return served;
                }
            }
        }
        return helper;
    }

    private static Set<String> statements(List<Step> steps) {
        return steps.stream().map(Step::sql).collect(Collectors.toSet());
    }
}
