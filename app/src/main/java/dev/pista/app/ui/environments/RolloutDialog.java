package dev.pista.app.ui.environments;

import static dev.pista.app.ui.connections.Environment.PRODUCTION;
import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.apply.Briefing;
import dev.pista.app.ui.apply.TypedConfirmation;
import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.environments.PromoteViewModel.Reviewed;
import dev.pista.engine.plan.Estimate;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.fleet.FleetPlan;
import dev.pista.engine.workflow.fleet.FleetTarget;
import dev.pista.engine.workflow.fleet.PlanGroup;
import dev.pista.engine.workflow.fleet.TargetPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javafx.beans.property.StringProperty;

/** The last look before a rollout to production, with the environment's name to type. */
final class RolloutDialog extends TypedConfirmation {
    private static final int MOST_NAMES = 2;

    RolloutDialog(Reviewed reviewed, StringProperty note) {
        super(
                "Roll out to " + Words.count(reviewed.plan().targetsWithSteps(), "target") + " of "
                        + reviewed.fleet().name() + "?",
                new TargetLine(PRODUCTION, reviewed.fleet().name(), whom(reviewed.plan())),
                "environment",
                reviewed.fleet().name(),
                note);
        show(lines(reviewed), false);
    }

    /** The gravest first. Where the groups differ, each line says which it is about. */
    private static List<Briefing.Line> lines(Reviewed reviewed) {
        List<PlanGroup> groups = reviewed.plan().groups().stream()
                .filter(group -> !group.plan().isEmpty())
                .toList();
        List<Briefing.Line> lines = new ArrayList<>();
        for (PlanGroup group : groups) {
            String who = groups.size() > 1 ? names(group.members()) + ": " : "";
            Briefing.linesOf(group.plan())
                    .forEach(line -> lines.add(new Briefing.Line(line.topic(), who + line.text())));
            long untried = group.plan().steps().stream()
                    .filter(step -> reviewed.earlier().of(step).isEmpty())
                    .count();
            if (reviewed.after() != null && !reviewed.earlier().isEmpty() && untried > 0) {
                lines.add(looseEnd(who + "History has no run on "
                        + reviewed.after().name() + " of " + Words.count(untried, "step") + "."));
            }
        }
        if (reviewed.plan().targetsWithSteps() > 1) {
            reviewed.plan()
                    .estimate(reviewed.fleet().jobs())
                    .ifPresent(time -> lines.add(new Briefing.Line(
                            Briefing.Topic.DURATION,
                            "With the first target alone and then "
                                    + reviewed.fleet().jobs() + " at a time, that makes " + Estimate.about(time)
                                    + " in all.")));
        }
        if (!reviewed.notCurrent().isEmpty()) {
            lines.add(looseEnd(requireNonNull(reviewed.after()).name() + " is not current."));
        }
        if (!reviewed.unsavedFiles().isEmpty()) {
            lines.add(looseEnd(
                    "The plans include unsaved text in " + Words.list(reviewed.unsavedFiles(), MOST_NAMES) + "."));
        }
        lines.add(new Briefing.Line(Briefing.Topic.UNCHECKED, "Rows and blockers were not checked."));
        lines.sort(Comparator.comparing(Briefing.Line::topic));
        return lines;
    }

    private static String whom(FleetPlan plan) {
        List<FleetTarget> targets = plan.targets().stream()
                .filter(TargetPlan::hasSteps)
                .map(TargetPlan::target)
                .toList();
        FleetTarget first = targets.get(0);
        return targets.size() == 1
                ? first.label()
                : EnvironmentColumn.count(targets.size(), first)
                        + (first.schema() == null ? "" : "; below, one stands for all that are alike");
    }

    private static Briefing.Line looseEnd(String text) {
        return new Briefing.Line(Briefing.Topic.LOOSE_END, text);
    }

    private static String names(List<TargetPlan> targets) {
        return Words.list(targets.stream().map(each -> each.target().label()).toList(), MOST_NAMES);
    }
}
