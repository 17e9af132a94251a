package dev.pista.app.cli;

import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.revert.Revert;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.List;
import java.util.Set;

/** {@code pista plan-revert} and {@code pista apply-revert} */
record RevertCommand(boolean applies) implements Command {
    private static final Set<Caution.Type> NEED_FORCE = Set.of(Caution.Type.DISCARDS_DATA, Caution.Type.CHANGED_SINCE);

    @Override
    public String name() {
        return applies ? "apply-revert" : "plan-revert";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                OptionGroups.CONNECTION,
                List.of(ConfigKey.ONLINE, ConfigKey.ALLOW_DROP),
                OptionGroups.PRE_SQL,
                applies
                        ? OptionGroups.join(OptionGroups.APPLYING, List.of(ConfigKey.REFUSE_HAZARD, ConfigKey.FORCE))
                        : OptionGroups.PRINTING);
    }

    @Override
    public Operands operands() {
        return new Operands("RUN", 1, 1);
    }

    @Override
    public Exit run(Invocation invocation) {
        ApplyRecord run = find(invocation);
        Revert revert = Revert.of(run);
        Target target = invocation.target();
        if (!Revert.ranOn(run, target)) {
            throw new PistaException("this run went to " + run.target() + ", not to " + target.describe());
        }
        Config config = invocation.config();
        PreSql preSql = invocation.preSql();
        PlanOptions options = revert.options(config.planOptions());
        Plan plan;
        try (PlanningSession session = PlanningSession.open(target, options.scope(), invocation.cancellation())) {
            plan = revert.plan(session, options);
        }
        if (!applies) {
            PlanPrinter printer = new PlanPrinter(invocation);
            return printer.print(
                    PlanText.header(target.describe(), "Revert for", plan),
                    new PlanText(plan, printer.detail(), preSql, Set.of()));
        }
        requireConsent(plan, invocation);
        return new ApplyPrinter(invocation, config)
                .applyReviewed(
                        plan,
                        new PlanSource.Declared(revert::declarations, options),
                        preSql,
                        () -> invocation.provenance(List.of()).reverting(run.id()));
    }

    /** Any start of an id will do, if no other run has it too. */
    private static ApplyRecord find(Invocation invocation) {
        String id = invocation.operands().get(0);
        List<ApplyRecord> runs = invocation.history().list().records().stream()
                .filter(run -> !id.isEmpty() && run.id().startsWith(id))
                .toList();
        if (runs.size() != 1) {
            throw new PistaException((runs.isEmpty() ? "no run" : "more than one run")
                    + " has an id that starts with \"" + id + "\"; pista history lists them");
        }
        return runs.get(0);
    }

    private static void requireConsent(Plan plan, Invocation invocation) {
        List<Caution> cautions =
                plan.steps().stream().flatMap(step -> step.cautions().stream()).toList();
        List<String> losses = cautions.stream()
                .filter(caution -> NEED_FORCE.contains(caution.type()))
                .map(Caution::message)
                .toList();
        if (!losses.isEmpty() && !invocation.config().isOn(ConfigKey.FORCE)) {
            throw new PistaException("this revert discards data or later changes; pass --force to apply it\n  "
                    + String.join("\n  ", losses));
        }
        cautions.stream()
                .filter(caution -> caution.type() == Caution.Type.DATA_NOT_RESTORED
                        || caution.type() == Caution.Type.CHANGED_SINCE)
                .forEach(caution -> invocation.output().note("warning: " + caution.message()));
    }
}
