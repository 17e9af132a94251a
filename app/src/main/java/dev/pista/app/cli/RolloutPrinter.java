package dev.pista.app.cli;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Durations;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.fleet.AfterException;
import dev.pista.engine.workflow.fleet.Fleet;
import dev.pista.engine.workflow.fleet.FleetPlan;
import dev.pista.engine.workflow.fleet.FleetReport;
import dev.pista.engine.workflow.fleet.FleetTarget;
import dev.pista.engine.workflow.fleet.Rollout;
import dev.pista.engine.workflow.fleet.RolloutEvent;
import dev.pista.engine.workflow.fleet.RolloutOutcome;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code pista apply --env}: prints the plans, and then a line as each target starts and ends. */
final class RolloutPrinter {
    private final Invocation invocation;
    private final Config config;
    private final Output output;
    private final Map<FleetTarget, ApplyProgress> running = new HashMap<>();

    RolloutPrinter(Invocation invocation) {
        this.invocation = invocation;
        config = invocation.config();
        output = invocation.output();
    }

    Exit apply() {
        Fleets fleets = new Fleets(invocation);
        Fleet fleet = fleets.chosen().get(0);
        String before =
                config.isOn(ConfigKey.SKIP_AFTER) ? null : fleet.environment().after();
        Fleet after = before == null
                ? null
                : fleets.of(invocation.sources().environments().named(before));
        Rollout rollout = new Rollout(fleet, after, ApplyOptions.DEFAULTS, Estimates.from(invocation.history()));
        Cancellation cancellation = invocation.cancellation();
        try {
            rollout.requireAfter(cancellation);
        } catch (AfterException refusal) {
            output.errors(refusal.diagnostics());
            output.note("bring " + before + " up to date first, or pass --skip-after");
            return Exit.FAILURE;
        }
        FleetPlan plan = rollout.plan(fleets.filter(), cancellation);
        new FleetPlanPrinter(invocation).print(fleet, plan, Secrets::hideInSql);
        Optional<PistaException> obstacle = plan.obstacle();
        if (obstacle.isPresent()) {
            output.errors(obstacle.get().diagnostics());
            output.note("no target was changed");
            return Exit.of(obstacle.get());
        } else if (plan.targetsWithSteps() == 0) {
            return Exit.SUCCESS;
        }
        output.sql(List.of(
                "",
                Quoting.comment("Rollout to " + fleet.name() + ": " + Words.count(plan.targetsWithSteps(), "target"))));
        return report(rollout.run(plan, log(fleet), cancellation, this::print));
    }

    private ApplyWorkflow.@Nullable Log log(Fleet fleet) {
        return config.isOn(ConfigKey.NO_HISTORY)
                ? null
                : new ApplyWorkflow.Log(
                        invocation.history(),
                        fleet.name() + ", from the command line",
                        invocation.provenance(invocation.in(fleet.environment()).fileNames()));
    }

    private void print(RolloutEvent event) {
        String name = FleetReport.plain(event.target().label()) + ": ";
        if (event instanceof RolloutEvent.Started started) {
            running.put(event.target(), new ApplyProgress(output, name));
            boolean worthSaying = Estimates.mayTakeLong(started.plan());
            output.sql(Quoting.comment(name + "started"
                    + Estimates.total(started.plan().steps())
                            .filter(total -> worthSaying)
                            .map(total -> " (" + total + ")")
                            .orElse("")));
        } else if (event instanceof RolloutEvent.Progress progress) {
            printStep(name, progress.event());
            requireNonNull(running.get(event.target())).show(progress.event());
        } else if (event instanceof RolloutEvent.Ended ended) {
            running.remove(event.target());
            ApplyOutcome outcome = ended.outcome();
            output.sql(Quoting.comment(name
                    + ApplyRecord.Status.valueOf(outcome.status().name()).label()
                    + (outcome.steps().isEmpty() ? "" : " (" + outcome.summary() + ")")
                    + (outcome.succeeded() ? " in " + time(outcome.took()) : "")));
            if (outcome.error() != null) {
                output.errors(outcome.error().diagnostics().stream()
                        .filter(Diagnostic::isError)
                        .map(error -> Diagnostic.error(name + error.message(), error.position()))
                        .toList());
                outcome.leftBehind().forEach(sentence -> output.note(name + sentence));
            }
        }
    }

    private void printStep(String name, ApplyEvent event) {
        if (event instanceof ApplyEvent.StepDone done && config.isOn(ConfigKey.TIMING)) {
            output.sql(Quoting.comment(name + "statement " + (done.index() + 1) + " took " + time(done.took())));
        } else if (event instanceof ApplyEvent.Retrying retry) {
            output.sql(Quoting.comment(name + "lock timeout: retrying in " + Durations.format(retry.delay()) + " ("
                    + retry.retry() + "/" + retry.retries() + ")"));
        } else if (event instanceof ApplyEvent.TransactionSkipped skipped) {
            output.sql(Quoting.comment(name + "transaction skipped: plan contains "
                    + skipped.obstacle().reason()));
        }
    }

    private Exit report(RolloutOutcome outcome) {
        outcome.warnings().forEach(warning -> output.note("warning: " + warning));
        output.sql("-- Rollout " + (outcome.succeeded() ? "finished" : "stopped") + " after " + time(outcome.took())
                + ": " + outcome.summary());
        if (outcome.succeeded()) {
            return Exit.SUCCESS;
        }
        output.error("the rollout " + (outcome.cancelled() ? "was cancelled" : "is unfinished") + " ("
                + outcome.summary() + "); running it again does what is left");
        return Exit.FAILURE;
    }

    private static String time(Duration took) {
        return Durations.format(Duration.ofMillis(took.toMillis()));
    }
}
