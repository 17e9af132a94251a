package dev.pista.engine.plan.print;

import static dev.pista.engine.text.Quoting.quoteAll;

import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.RewriteAction;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A plan as {@code pista plan} prints it: its statements, and comments for everything else.
 *
 * @param refused the steps to mark as matching a forbidden hazard
 */
public record PlanText(Plan plan, Detail detail, PreSql preSql, Set<Step> refused) {
    public static final String NO_CHANGES = "-- No changes";
    public static final String GROUP_START = "-- These statements run as one transaction:";
    public static final String GROUP_END = "-- End of the transaction";

    /** How much the comments say. Each level includes those before it. */
    public enum Detail {
        PLAIN,
        /** Says which steps have no low-lock form. */
        ONLINE,
        /** Explains locks and work, where there is no database to give sizes. */
        LOCKS,
        LOCKS_AND_SIZES
    }

    public static PlanText of(Plan plan, Detail detail) {
        return new PlanText(plan, detail, PreSql.NONE, Set.of());
    }

    /**
     * The lines that open the output of a command.
     *
     * @param title such as {@code Plan for} or {@code Apply to}
     */
    public static List<String> header(String target, String title, Plan plan) {
        List<String> lines = new ArrayList<>();
        lines.add(Quoting.comment("Connected to " + target));
        lines.add(Quoting.comment(title + " " + plan.census().describe(plan.schemas())));
        plan.invalidIndexes().forEach(index -> lines.add(Quoting.comment("Warning: index " + index + " is invalid")));
        return lines;
    }

    /** The last line for a plan without steps. A gated view, routine or trigger ends as it does in pistachio. */
    public static String nothingToRun(Plan plan) {
        Set<DropKind> likePistachio = Set.of(DropKind.VIEW, DropKind.ROUTINE, DropKind.TRIGGER);
        return plan.skipped().stream().anyMatch(drop -> drop.holdsBackChange() && !likePistachio.contains(drop.kind()))
                ? "-- Nothing runs: the declared changes need the skipped drops"
                : NO_CHANGES;
    }

    /** What the plan leaves alone. */
    public static List<String> omissions(Plan plan) {
        List<String> lines = new ArrayList<>();
        plan.ignored().forEach(name -> lines.add(Quoting.comment("ignored: " + name)));
        plan.skipped().forEach(drop -> lines.add(Quoting.comment("skipped: " + drop.sql())));
        return lines;
    }

    /** The comment that an {@code execute} statement stands under in its file. */
    public static String directive(Step step) {
        String name = step.role() == Step.Role.EXECUTE_FIRST ? "pista:execute-first" : "pista:execute";
        return Quoting.comment(step.check() == null ? name : name + " " + step.check());
    }

    /** Everything after the header. An element is one comment or one whole statement. */
    public List<String> body() {
        List<String> lines = new ArrayList<>(preSql.before(plan));
        for (List<Step> transaction : plan.transactions()) {
            if (transaction.size() > 1) {
                lines.add(GROUP_START);
            }
            transaction.forEach(step -> lines.addAll(statement(step)));
            if (transaction.size() > 1) {
                lines.add(GROUP_END);
            }
        }
        lines.addAll(omissions(plan));
        if (plan.isEmpty()) {
            lines.add(nothingToRun(plan));
        }
        return lines;
    }

    /** One statement under its comments. */
    public List<String> statement(Step step) {
        List<String> lines = new ArrayList<>();
        if (!step.searchPath().isEmpty() && !step.searchPath().equals(plan.searchPath())) {
            lines.add(Quoting.comment("search_path: " + quoteAll(step.searchPath())));
        }
        lines.addAll(comments(step));
        lines.add(step.sql());
        return lines;
    }

    /** What a script says above the step at an index: its number as the window shows it, its reason, and its comments. */
    public List<String> numberedComments(int index) {
        Step step = plan.steps().get(index);
        List<String> lines = new ArrayList<>(List.of(Quoting.comment("Step " + (index + 1) + ": " + step.reason())));
        lines.addAll(comments(step));
        return lines;
    }

    private List<String> comments(Step step) {
        List<String> lines = new ArrayList<>();
        if (step.role().isExecute()) {
            lines.add(directive(step));
        }
        lines.addAll(purpose(plan.steps(), step));
        lines.addAll(cautions(step, detail));
        impact(step).forEach(line -> lines.add(Quoting.comment(line)));
        return lines;
    }

    /** For the steps of an online rewrite, whose SQL does not show what they are for. The first also gets the title. */
    public static List<String> purpose(List<Step> steps, Step step) {
        Rewrite.Part part = step.rewrite();
        if (part == null) {
            return step.action() instanceof RewriteAction ? List.of(Quoting.comment(step.reason())) : List.of();
        }
        String own = Quoting.comment(part.phase().label() + ": " + step.reason());
        boolean first = part.phase() == Rewrite.Phase.PREPARE
                && steps.stream()
                        .filter(other -> other.rewrite() != null
                                && other.rewrite().rewrite().equals(part.rewrite()))
                        .findFirst()
                        .equals(Optional.of(step));
        return first
                ? List.of(Quoting.comment(part.rewrite().title()), own)
                : part.copy() == null ? List.of() : List.of(own);
    }

    /** The comments that warn of what a step's SQL does not show. */
    public static List<String> cautions(Step step, Detail detail) {
        return step.cautions().stream()
                .filter(caution -> detail != Detail.PLAIN
                        || (caution.type() != Caution.Type.NO_ONLINE_FORM
                                && caution.type() != Caution.Type.HAS_ONLINE_FORM))
                .map(caution -> Quoting.comment(sentence(caution)))
                .toList();
    }

    private List<String> impact(Step step) {
        boolean sizes = detail == Detail.LOCKS_AND_SIZES;
        boolean explained = sizes || detail == Detail.LOCKS;
        if (refused.isEmpty() || !refused.contains(step)) {
            return explained ? ImpactText.lines(step.impact(), sizes) : List.of();
        }
        List<String> lines = new ArrayList<>(
                explained ? ImpactText.lines(step.impact(), sizes) : ImpactText.work(step.impact(), false));
        if (!lines.isEmpty()) {
            lines.set(0, "refused: " + lines.get(0));
        }
        return lines;
    }

    private static String sentence(Caution caution) {
        return caution.type() == Caution.Type.CHECK_NOT_EVALUATED
                ? "check SQL could not be evaluated at plan time: " + caution.message() + "; apply will decide"
                : "caution: " + caution.message();
    }
}
