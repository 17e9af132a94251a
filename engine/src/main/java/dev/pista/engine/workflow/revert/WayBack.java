package dev.pista.engine.workflow.revert;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.apply.ApplyEvent;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.StepResult;
import dev.pista.engine.apply.history.Baseline;
import dev.pista.engine.apply.history.Definitions;
import dev.pista.engine.apply.history.Recording;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.plan.steps.Losses;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.session.PlanningSession;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts on record what it takes to undo an apply: its objects before and after, and a script. */
public final class WayBack implements Consumer<ApplyEvent>, AutoCloseable {
    private final Target target;
    private final Recording recording;
    private final Timeouts timeouts;
    private final PreSql preSql;
    private final Consumer<String> warnings;
    private final List<RecordedRun.Statement> statements = new ArrayList<>();

    private @Nullable Baseline baseline;
    private boolean hasScript;
    /** The working connection, unless the user's own SQL runs on it and may change its settings. */
    private @Nullable Connection untouched;
    /** It holds the catalog as the steps have left it. */
    private @Nullable PlanningSession afterwards;

    public WayBack(Target target, Recording recording, ApplyOptions options, Consumer<String> warnings) {
        this.warnings = warnings;
        this.target = target;
        this.recording = recording;
        this.timeouts = options.timeouts();
        this.preSql = options.preSql();
    }

    /** For a plan that the session has just made. */
    public void prepare(Plan plan, PlanningSession session, Declarations declared, PlanOptions options) {
        try {
            recording.reverse(session.reverse(declared, options), timeouts);
            hasScript = true;
        } catch (PistaException unpredictable) {
            // The script is then planned when the run has ended.
        }
        if (hasScript
                && preSql.before(plan).isEmpty()
                && plan.steps().stream().noneMatch(step -> step.role().isExecute())) {
            untouched = session.connection();
        }
        attempt(() -> recordBaseline(plan, session, declared));
    }

    /** For a plan of which only the steps are known. */
    public void prepare(Plan plan, Connection connection) {
        List<String> schemas = Stream.concat(
                        plan.schemas().stream(),
                        plan.steps().stream()
                                .map(Step::subject)
                                .filter(Objects::nonNull)
                                .map(id -> id.schema())
                                .filter(name -> !name.isEmpty()))
                .toList();
        if (plan.steps().stream().anyMatch(step -> step.subject() != null)) {
            try (PlanningSession session = PlanningSession.on(connection, Scope.of(schemas, Set.of()))) {
                attempt(() -> recordBaseline(plan, session, Declarations.of(Schema.EMPTY)));
            }
        }
    }

    @Override
    public void accept(ApplyEvent event) {
        if (baseline == null) {
            return;
        }
        if (event instanceof ApplyEvent.StepStarted started) {
            settle(started.index(), StepResult.Status.UNKNOWN);
        } else if (event instanceof ApplyEvent.StepSettled settled) {
            settle(settled.index(), settled.result().status());
        } else if (event instanceof ApplyEvent.StepsEnded && mayHaveChanged() && isSettled()) {
            readAfterwards(baseline);
        }
    }

    /** Records how the run has left its objects and, unless the first script fits, the one that undoes what did run. */
    public void finish(ApplyOutcome outcome) {
        attempt(() -> recordEnd(outcome));
    }

    /** Whatever keeps the way back from being recorded must neither stop an urgent change nor hide how it ended. */
    private void attempt(Runnable recordIt) {
        try {
            recordIt.run();
        } catch (RuntimeException failure) {
            warnings.accept("History may lack what it takes to revert this run: "
                    + Secrets.hideInMessage(
                            failure instanceof PistaException
                                    ? String.valueOf(failure.getMessage())
                                    : failure.toString()));
        }
    }

    private void recordEnd(ApplyOutcome outcome) {
        if (baseline == null) {
            return;
        }
        if (!mayHaveChanged()) {
            recording.reverseOfRun(null, timeouts);
        } else if (afterwards != null) {
            List<RenameMade> renames = new RecordedRun(baseline, null, statements).renames();
            Schema left = new OldNames(afterwards.snapshot().schema(), renames, setAside -> true).schema();
            Definitions after = Definitions.of(new Footprint(baseline.roots()).partOf(left));
            recording.after(after);
            if (!outcome.succeeded() || !hasScript) {
                recording.reverseOfRun(
                        plan(new Revert(new RecordedRun(baseline, after, statements)), afterwards), timeouts);
            }
        }
    }

    @Override
    public void close() {
        if (afterwards != null) {
            afterwards.close();
        }
    }

    private void recordBaseline(Plan plan, PlanningSession session, Declarations declared) {
        List<Baseline.Subject> subjects = new ArrayList<>();
        for (Step step : plan.steps()) {
            if (step.subject() != null) {
                subjects.add(new Baseline.Subject(
                        statements.size(),
                        step.subject(),
                        Losses.converted(step, declared).stream().sorted().toList()));
            }
            statements.add(new RecordedRun.Statement(step.sql(), StepResult.Status.NOT_RUN));
        }
        List<RenameMade> renames =
                RenameMade.in(subjects, step -> statements.get(step).sql());
        // What lies in a schema that was not read would later pass for something that the run has created.
        Footprint footprint;
        Set<String> unread = new HashSet<>();
        do {
            session.include(unread);
            footprint = Footprint.of(plan, renames, session.snapshot().schema());
        } while (unread.addAll(footprint
                .schemas()
                .filter(requireNonNull(session.snapshot().server()).unreadSchemas()::contains)
                .toList()));
        baseline = new Baseline(
                Stream.concat(plan.schemas().stream(), footprint.schemas())
                        .distinct()
                        .toList(),
                subjects,
                footprint.roots(),
                Definitions.of(footprint.partOf(session.snapshot().schema())));
        recording.before(baseline);
    }

    private void settle(int step, StepResult.Status status) {
        statements.set(step, new RecordedRun.Statement(statements.get(step).sql(), status));
    }

    private boolean mayHaveChanged() {
        return statements.stream().anyMatch(RecordedRun.Statement::mayHaveRun);
    }

    /** A step that was lost sight of may still be running. */
    private boolean isSettled() {
        return statements.stream().noneMatch(statement -> statement.status() == StepResult.Status.UNKNOWN);
    }

    /**
     * A rollout keeps to its number of connections, so the working one serves if it can. It cannot if the user's own SQL
     * may have changed its settings, or if a script must still be planned after it has been closed.
     */
    private void readAfterwards(Baseline before) {
        Scope scope = Scope.of(before.schemas(), Set.of());
        Connection working = untouched;
        if (working != null
                && statements.stream().allMatch(statement -> statement.status() == StepResult.Status.COMMITTED)) {
            read(() -> PlanningSession.on(working, scope));
        }
        if (afterwards == null) {
            read(() -> PlanningSession.open(target, scope, new Cancellation()));
        }
    }

    private void read(Supplier<PlanningSession> session) {
        try {
            afterwards = session.get();
            afterwards.snapshot();
        } catch (PistaException unreadable) {
            // A revert can do without, and says what it then cannot tell.
            close();
            afterwards = null;
        }
    }

    private static @Nullable Plan plan(Revert revert, PlanningSession session) {
        try {
            return revert.plan(session, revert.options(PlanOptions.of(Scope.of(List.of(), Set.of()))));
        } catch (PistaException irreversible) {
            // A change that cannot be undone has still been made. Revert gives the reason.
            return null;
        }
    }
}
