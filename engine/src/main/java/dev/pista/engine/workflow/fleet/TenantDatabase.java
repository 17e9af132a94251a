package dev.pista.engine.workflow.fleet;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.SharedLock;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.PistaException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the tenants of one database share in a rollout: the exclusive lock, and the objects that live in no tenant. */
final class TenantDatabase implements AutoCloseable {
    private final Set<String> sharedStepsDone = ConcurrentHashMap.newKeySet();
    private @Nullable SharedLock lock;
    private @Nullable PistaException refusal;
    private int tenantsLeft;

    synchronized void expect() {
        tenantsLeft++;
    }

    /** The first tenant to ask takes it, or fails to, for all. */
    synchronized SharedLock lock(
            Target target, ApplyOptions.Exclusion exclusion, Cancellation cancellation, Consumer<ApplyEvent> events) {
        if (lock == null && refusal == null) {
            try {
                lock = SharedLock.acquire(target, exclusion, cancellation, events);
            } catch (PistaException failure) {
                refusal = failure;
            }
        }
        if (refusal != null) {
            throw refusal;
        }
        return requireNonNull(lock);
    }

    /** Every tenant's plan has the step that creates an extension, say, but only the first to run still needs it. */
    Plan stillNeeded(Plan reviewed, FleetTarget tenant) {
        return reviewed.withSteps(reviewed.steps().stream()
                .filter(step -> !(isShared(step, tenant) && sharedStepsDone.contains(step.sql())))
                .toList());
    }

    /** Such a tenant must run while no other of its database does. */
    boolean hasSharedSteps(Plan reviewed, FleetTarget tenant) {
        return stillNeeded(reviewed, tenant).steps().stream().anyMatch(step -> isShared(step, tenant));
    }

    private static boolean isShared(Step step, FleetTarget tenant) {
        ObjectId subject = step.subject();
        return subject != null
                && !(subject.kind() == Kind.SCHEMA ? subject.name() : subject.schema()).equals(tenant.schema());
    }

    /** The last tenant releases the lock. */
    synchronized void ended(FleetTarget tenant, ApplyOutcome outcome) {
        List<Step> steps = outcome.plan() == null ? List.of() : outcome.plan().steps();
        for (int i = 0; i < steps.size(); i++) {
            if (isShared(steps.get(i), tenant) && outcome.steps().get(i).status() == StepResult.Status.COMMITTED) {
                sharedStepsDone.add(steps.get(i).sql());
            }
        }
        if (--tenantsLeft == 0) {
            close();
        }
    }

    @Override
    public synchronized void close() {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }
}
