package dev.pista.engine.plan.steps;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.plan.locks.BlockingSteps;
import dev.pista.engine.plan.steps.MigrationCase.Expected;
import dev.pista.engine.workflow.rehearse.Rehearsal;
import dev.pista.engine.workflow.rehearse.RehearsalText;
import dev.pista.engine.workflow.rehearse.Trials;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The plan must run, reach the schema that the file builds when it is run directly, keep the data, and leave nothing
 * for a second plan. Every step must lock, scan and rewrite what it announces.
 */
public final class ForwardJudge {
    /** Every table in these folders has rows, so each scan must show on the very table that it is announced for. */
    private static final Pattern EXACT_SCANS = Pattern.compile("(locks|labels)/.*");

    /** Every change in this folder has an online form. */
    private static final Pattern ALL_ONLINE = Pattern.compile("online/.*");

    private ForwardJudge() {}

    static void judge(MigrationCase migration) throws SQLException {
        judge(migration, CaseDatabases.FRESH);
    }

    public static void judge(MigrationCase migration, CaseDatabases databases) throws SQLException {
        try (CaseDatabase database = databases.before(migration)) {
            Plan plan = databases.plan(database, migration);
            List<List<String>> passed =
                    databases.passed(migration).map(ForwardJudge::transactions).orElse(null);
            if (transactions(plan).equals(passed)) {
                return;
            }
            Findings findings = new Findings(migration.name(), plan);
            if (migration.expected() == Expected.NO_CHANGES) {
                findings.addIf(!plan.isEmpty(), "the plan is not empty").requireNone();
                return;
            }
            findings.addIf(plan.isEmpty() && migration.expected() == Expected.CHANGES, "the plan is empty")
                    .requireNone();

            if (ALL_ONLINE.matcher(migration.name()).matches()
                    && migration.options().has(PlanOptions.Switch.ONLINE)) {
                findings.add("a step blocks while it reads", BlockingSteps.describe(plan, effect -> true));
            }
            List<Rehearsal.RehearsedStep> steps = Trials.measure(database.connection(), database.target(), plan);
            findings.add("a label is false", falseLabels(migration, steps));
            for (Rehearsal.RehearsedStep step : steps) {
                if (step.error() != null) {
                    findings.add("the plan does not run", List.of(step.step().sql(), step.error()))
                            .requireNone();
                }
            }
            findings.add("this is not true", database.falseCheck())
                    .add("a second plan is not empty", Findings.statements(database.plan()))
                    .add(
                            "the schema differs",
                            SchemaListing.difference(databases.expectedSchema(migration), database.listing()))
                    .requireNone();

            // Measuring runs each step alone, which cannot show that the steps of a group can share a transaction.
            if (transactions(plan).stream()
                    .anyMatch(group -> group.size() > 1 && (passed == null || !passed.contains(group)))) {
                try (CaseDatabase second = databases.before(migration)) {
                    findings.add("a group does not run as one transaction", second.apply(plan))
                            .requireNone();
                }
            }
            databases.notePassed(plan);
        }
    }

    private static List<List<String>> transactions(Plan plan) {
        return plan.transactions().stream()
                .map(steps -> steps.stream().map(Step::sql).toList())
                .toList();
    }

    private static List<String> falseLabels(MigrationCase migration, List<Rehearsal.RehearsedStep> steps) {
        boolean exact = EXACT_SCANS.matcher(migration.name()).matches();
        boolean mayBeUnsure = steps.stream().anyMatch(step -> step.step().sql().startsWith("CREATE EXTENSION"));
        List<String> wrong = new ArrayList<>();
        for (Rehearsal.RehearsedStep step : steps) {
            for (Rehearsal.Observation table : step.tables()) {
                boolean workIsWrong = table.announcedWork() == Work.MAY_REWRITE
                        ? !mayBeUnsure
                        : exact && table.announcedWork() != table.measuredWork();
                if (workIsWrong || !table.agrees()) {
                    wrong.add(step.step().sql() + "\n    " + table.table() + ": announced "
                            + RehearsalText.label(table.announcedLock(), table.announcedWork()) + "; measured "
                            + RehearsalText.label(table.measuredLock(), table.measuredWork()));
                }
            }
        }
        return wrong;
    }
}
