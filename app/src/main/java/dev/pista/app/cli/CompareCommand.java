package dev.pista.app.cli;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.compare.ComparisonSession;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.Side;
import dev.pista.engine.workflow.compare.Sides;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.report.ComparisonReport;
import dev.pista.engine.workflow.sync.Hiding;
import java.util.ArrayList;
import java.util.List;

/** {@code pista compare} */
final class CompareCommand implements Command {
    @Override
    public String name() {
        return "compare";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                OptionGroups.SCOPE, List.of(ConfigKey.SCHEMA_MAP), OptionGroups.PLANNING, OptionGroups.PRINTING);
    }

    @Override
    public List<String> formats() {
        return List.of("text", "json", "script", "html");
    }

    @Override
    public Operands operands() {
        return new Operands("SOURCE TARGET", 2, 2);
    }

    @Override
    public Exit run(Invocation invocation) {
        Config config = invocation.config();
        Side source = side(invocation, 0);
        Side target = side(invocation, 1);
        // As in a plan, the map leads from the names of the database that changes to those of what it should match.
        Sides sides =
                new Sides(source, target, config.scope(), config.schemaMap().inverse());
        try (ComparisonSession session =
                ComparisonSession.open(sides, invocation.cancellation(), (isSource, words) -> {})) {
            if (config.text(ConfigKey.FORMAT).orElse("").equals("html")) {
                return report(invocation, session);
            }
            Plan plan = session.plan(config.planOptions());
            List<String> header = new ArrayList<>(PlanText.header(target.name(), "Plan for", plan));
            header.add(1, Quoting.comment("Compared with " + source.name()));
            PlanPrinter printer = new PlanPrinter(invocation);
            return printer.print(header, PlanText.of(plan, printer.detail()));
        }
    }

    private static Side side(Invocation invocation, int index) {
        String connectionString = invocation.operands().get(index);
        if (connectionString.isBlank()) {
            // It would stand for the database of the PG* variables, and is most likely an unset shell variable.
            throw new UsageException(
                    "the connection string of the " + (index == 0 ? "source" : "target") + " is empty");
        }
        Target database = invocation.target(connectionString);
        return new Side.Database(database.describe(), database);
    }

    /** The differences are worth a report even if no plan can remove them, so that failure comes after it. */
    private static Exit report(Invocation invocation, ComparisonSession session) {
        Listing listing = session.compare().list(Hiding.NOTHING);
        Plan plan;
        try {
            plan = session.plan(invocation.config().planOptions());
        } catch (PistaException failure) {
            invocation.cancellation().throwIfRequested();
            invocation.output().text(ComparisonReport.of(listing, Quoting.comment("No plan: " + failure.getMessage())));
            throw failure;
        }
        invocation.output().warnings(plan.warnings());
        List<String> script = PlanText.of(plan, PlanText.Detail.LOCKS_AND_SIZES).body();
        invocation.output().text(ComparisonReport.of(listing, String.join("\n", script)));
        return invocation.config().isOn(ConfigKey.CHECK) && !plan.isEmpty() ? Exit.CHANGES : Exit.SUCCESS;
    }
}
