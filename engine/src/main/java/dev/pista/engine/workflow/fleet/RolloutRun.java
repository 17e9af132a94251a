package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.CancelledException;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.PlanSource;
import dev.pista.engine.workflow.estimate.Estimates;
import dev.pista.engine.workflow.estimate.StepKey;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.session.PlanningSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides which target runs when: the first alone, and then the others in their order, several at a time. */
final class RolloutRun {
    /** The database is null unless the target is a tenant. */
    private record Job(
            FleetTarget target, Plan reviewed, @Nullable TenantDatabase database) {
        boolean needsDatabaseAlone() {
            return database != null && database.hasSharedSteps(reviewed, target);
        }
    }

    private final Fleet fleet;
    private final ApplyOptions options;
    private final Estimates estimates;
    private final RolloutLog log;
    private final Cancellation cancellation;
    private final Consumer<RolloutEvent> listener;
    private final Object announcing = new Object();
    private final Map<FleetTarget, ApplyOutcome> outcomes = new HashMap<>();
    /** For each running job, whether it has its database to itself. */
    private final IdentityHashMap<Job, Boolean> running = new IdentityHashMap<>();

    private boolean failed;
    private @Nullable Throwable crash;

    RolloutRun(
            Fleet fleet,
            ApplyOptions options,
            Estimates estimates,
            RolloutLog log,
            Cancellation cancellation,
            Consumer<RolloutEvent> listener) {
        this.fleet = fleet;
        this.options = options;
        this.estimates = estimates;
        this.log = log;
        this.cancellation = cancellation;
        this.listener = listener;
    }

    synchronized RolloutOutcome run(FleetPlan plan) {
        long start = System.nanoTime();
        Map<Target, TenantDatabase> databases = new HashMap<>();
        List<Job> jobs = new ArrayList<>();
        for (TargetPlan each :
                plan.targets().stream().filter(TargetPlan::hasSteps).toList()) {
            TenantDatabase database = null;
            if (each.target().schema() != null) {
                database = databases.computeIfAbsent(
                        requireNonNull(each.target().connection()), first -> new TenantDatabase());
                database.expect();
            }
            jobs.add(new Job(each.target(), requireNonNull(each.plan()), database));
        }
        try {
            for (Job job : jobs) {
                awaitUntil(() -> isStopping() || hasRoomFor(job));
                if (!isStopping()) {
                    running.put(job, job.needsDatabaseAlone());
                    Lanes.thread(() -> work(job)).start();
                }
            }
        } finally {
            awaitUntil(running::isEmpty);
            databases.values().forEach(TenantDatabase::close);
        }
        if (crash instanceof Error error) {
            throw error;
        } else if (crash != null) {
            throw (RuntimeException) crash;
        }
        List<FleetTarget> targets = jobs.stream().map(Job::target).toList();
        return new RolloutOutcome(
                targets.stream()
                        .filter(outcomes::containsKey)
                        .map(target -> new RolloutEvent.Ended(target, requireNonNull(outcomes.get(target))))
                        .toList(),
                targets.stream().filter(target -> !outcomes.containsKey(target)).toList(),
                plan.targets().size() - jobs.size(),
                cancellation.isRequested(),
                Duration.ofNanos(System.nanoTime() - start),
                List.of());
    }

    private boolean isStopping() {
        return cancellation.isRequested()
                || crash != null
                || (failed && !fleet.config().isOn(ConfigKey.KEEP_GOING));
    }

    private boolean hasRoomFor(Job job) {
        boolean alone = job.needsDatabaseAlone();
        return running.size() < (outcomes.isEmpty() ? 1 : fleet.jobs())
                && running.entrySet().stream()
                        .noneMatch(other -> job.database() != null
                                && job.database().equals(other.getKey().database())
                                && (alone || other.getValue()));
    }

    /** An interrupt counts as a cancel, and the running targets are waited for all the same. */
    private void awaitUntil(BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
                cancellation.request();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void work(Job job) {
        try {
            Target connection = requireNonNull(job.target().connection());
            Plan reviewed =
                    job.database() == null ? job.reviewed() : job.database().stillNeeded(job.reviewed(), job.target());
            announce(new RolloutEvent.Started(job.target(), estimates.addTo(reviewed, connection)));
            ApplyOutcome outcome = apply(job, connection, reviewed);
            synchronized (this) {
                failed |= !outcome.succeeded();
                outcomes.put(job.target(), outcome);
            }
            if (job.database() != null) {
                job.database().ended(job.target(), outcome);
            }
            estimates.learn(job.target().label(), connection, outcome);
            announce(new RolloutEvent.Ended(job.target(), outcome));
        } catch (RuntimeException | Error unexpected) {
            synchronized (this) {
                crash = unexpected;
            }
        } finally {
            synchronized (this) {
                running.remove(job);
                notifyAll();
            }
        }
    }

    private ApplyOutcome apply(Job job, Target connection, Plan reviewed) {
        FleetTarget target = job.target();
        Consumer<ApplyEvent> events = event -> announce(new RolloutEvent.Progress(target, event));
        PlanSource.Declared source = new PlanSource.Declared(
                session -> fleet.declarations(fleet.version(null), target, session), fleet.planOptions(target));
        ApplyOptions own = options;
        Plan expected = reviewed;
        try {
            if (job.database() != null) {
                own = options.with(ApplyOptions.Exclusion.under(
                        job.database().lock(connection, options.exclusion(), cancellation, events)));
            }
            if (reviewed.steps().size() < job.reviewed().steps().size()) {
                expected = respelt(reviewed, connection, source);
            }
        } catch (PistaException failure) {
            ApplyOutcome.Status status =
                    failure instanceof CancelledException ? ApplyOutcome.Status.CANCELLED : ApplyOutcome.Status.FAILED;
            log.settle(target, ApplyRecord.Status.valueOf(status.name()), String.valueOf(failure.getMessage()));
            return new ApplyOutcome(status, null, List.of(), failure, List.of(), Duration.ZERO);
        }
        return new ApplyWorkflow(connection, source, own, fleet.config().refusedHazards(), expected, log.of(target))
                .run(cancellation, events);
    }

    /** Once an extension is there, its types are named with their schema. That makes no step another one. */
    private Plan respelt(Plan reviewed, Target connection, PlanSource.Declared source) {
        try (PlanningSession session =
                PlanningSession.open(connection, source.options().scope(), cancellation)) {
            Plan now = session.plan(source.declarations().apply(session), source.options());
            Function<Plan, List<StepKey>> keys = plan ->
                    plan.steps().stream().map(step -> StepKey.of(step.sql())).toList();
            return keys.apply(now).equals(keys.apply(reviewed)) ? now : reviewed;
        }
    }

    private void announce(RolloutEvent event) {
        synchronized (announcing) {
            listener.accept(event);
        }
    }
}
