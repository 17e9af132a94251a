package dev.pista.app.cli;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.text.Durations;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs an apply, and prints its statements as they start. */
final class ApplyPrinter {
    private static final double NANOS_PER_MILLI = 1e6;

    private final Invocation invocation;
    private final Config config;
    private final Output output;
    private final Target target;
    private final ApplyProgress progress;
    private final SwapHold hold;
    private List<Step> steps = List.of();
    private boolean drifted;
    private boolean saidWaiting;
    private boolean inOneTransaction;
    private boolean inGroup;

    ApplyPrinter(Invocation invocation, Config config) {
        this.config = config;
        this.invocation = invocation;
        output = invocation.output();
        target = invocation.target();
        progress = new ApplyProgress(output);
        hold = new SwapHold(invocation, config.isOn(ConfigKey.HOLD_BEFORE_SWAP));
    }

    /** The provenance is asked for only if a record is kept. */
    Exit apply(PlanSource source, PreSql preSql, Supplier<Provenance> provenance) {
        return applyReviewed(null, source, preSql, provenance);
    }

    /** Runs nothing if the database no longer gives the plan that was reviewed. */
    Exit applyReviewed(@Nullable Plan reviewed, PlanSource source, PreSql preSql, Supplier<Provenance> provenance) {
        ApplyOptions options =
                config.applyOptions(ApplyOptions.DEFAULTS).with(preSql).with(hold.control());
        ApplyOutcome outcome = new ApplyWorkflow(
                        target, source, options, config.refusedHazards(), reviewed, log(provenance))
                .run(invocation.cancellation(), this::print);
        PistaException error = outcome.error();
        if (error == null) {
            output.sql(PlanText.omissions(requireNonNull(outcome.plan())));
            Duration took = Duration.ofMillis(Math.round(outcome.took().toNanos() / NANOS_PER_MILLI));
            boolean changed = outcome.status() == ApplyOutcome.Status.APPLIED;
            output.sql(
                    changed
                            ? "-- Apply finished in " + Durations.format(took)
                            : PlanText.nothingToRun(requireNonNull(outcome.plan())));
            return Exit.SUCCESS;
        }
        output.errors(error.diagnostics());
        if (outcome.count(StepResult.Status.NOT_RUN) < outcome.steps().size()) {
            output.note("statements: " + outcome.summary());
        } else if (outcome.status() == ApplyOutcome.Status.CANCELLED) {
            output.note("no statement of the plan was run");
        }
        outcome.leftBehind().forEach(output::note);
        return Exit.of(error);
    }

    private ApplyWorkflow.@Nullable Log log(Supplier<Provenance> provenance) {
        return config.isOn(ConfigKey.NO_HISTORY)
                ? null
                : new ApplyWorkflow.Log(
                        invocation.history(), target.database() + ", from the command line", provenance.get());
    }

    private void print(ApplyEvent event) {
        if (event instanceof ApplyEvent.WaitingForExclusiveLock && !saidWaiting) {
            saidWaiting = true;
            output.sql("-- Waiting for another exclusive apply to finish");
        } else if (event instanceof ApplyEvent.PlanMade made) {
            drifted = made.drifted();
            output.warnings(made.plan().warnings());
        } else if (event instanceof ApplyEvent.Planned planned) {
            steps = planned.plan().steps();
            output.sql(PlanText.header(target.describe(), "Apply to", planned.plan()));
            if (drifted) {
                output.sql("-- Warning: the database has drifted since the plan was written");
            }
        } else if (event instanceof ApplyEvent.SetupStarted setup) {
            output.sql(Secrets.hideInSql(setup.sql()));
        } else if (event instanceof ApplyEvent.SetupDone done) {
            printTime(done.took());
        } else if (event instanceof ApplyEvent.StepStarted started) {
            printStep(started.index());
        } else if (event instanceof ApplyEvent.StepDone done) {
            printTime(done.took());
        } else if (event instanceof ApplyEvent.StepSettled settled) {
            endGroup(settled.result().status());
        } else if (event instanceof ApplyEvent.Retrying retry) {
            output.sql("-- Lock timeout: retrying in " + Durations.format(retry.delay()) + " (" + retry.retry() + "/"
                    + retry.retries() + ")");
        } else if (event instanceof ApplyEvent.GaveWay gaveWay) {
            output.sql("-- Gave way to avoid a deadlock: retrying in " + Durations.format(gaveWay.delay()));
        } else {
            printTransaction(event);
        }
        progress.show(event);
        hold.follow(event);
    }

    private void printTransaction(ApplyEvent event) {
        if (event instanceof ApplyEvent.TransactionStarted started) {
            inOneTransaction = true;
            output.sql("-- Transaction started");
            printTime(started.took());
        } else if (event instanceof ApplyEvent.TransactionSkipped skipped) {
            output.sql("-- Transaction skipped: plan contains "
                    + skipped.obstacle().reason());
        } else if (event instanceof ApplyEvent.TransactionCommitted committed) {
            output.sql("-- Transaction committed");
            printTime(committed.took());
        } else if (event instanceof ApplyEvent.TransactionRolledBack) {
            output.sql("-- Transaction rolled back");
        }
    }

    private void printStep(int index) {
        Step step = steps.get(index);
        boolean hasCompany = step.group() != 0
                && index + 1 < steps.size()
                && steps.get(index + 1).group() == step.group();
        if (hasCompany && !inGroup && !inOneTransaction) {
            inGroup = true;
            output.sql(PlanText.GROUP_START);
        }
        if (step.role().isExecute()) {
            output.sql(Secrets.hideInSql(PlanText.directive(step)));
        }
        output.sql(PlanText.purpose(steps, step));
        output.sql(PlanText.cautions(
                step, config.isOn(ConfigKey.ONLINE) ? PlanText.Detail.ONLINE : PlanText.Detail.PLAIN));
        output.sql(Secrets.hideInSql(step.sql()));
    }

    private void endGroup(StepResult.Status status) {
        if (inGroup && status != StepResult.Status.SKIPPED) {
            inGroup = false;
            output.sql(PlanText.GROUP_END + (status == StepResult.Status.COMMITTED ? "" : ": " + status.label()));
        }
    }

    private void printTime(Duration took) {
        if (config.isOn(ConfigKey.TIMING)) {
            output.sql(String.format(Locale.ROOT, "-- Time: %.3f ms", took.toNanos() / NANOS_PER_MILLI));
        }
    }
}
