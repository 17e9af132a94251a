package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Errors;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.Documents;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.DesiredSchema;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the workspace's analysis and plan up to date with the text, the options and the target. Any change withdraws
 * the plan at once, and only a result for the latest change is shown. For the FX thread.
 */
public final class LivePlan extends PlanFeed {
    private final Workspace workspace;
    private final Errors errors;

    private final SchemaParser parser = new SchemaParser();
    private final ExecutorService parserThread = Executors.newSingleThreadExecutor(Background.daemons("pista-parse"));
    private final TypingPause pause = new TypingPause(this::planNow);
    private final AtomicLong revision = new AtomicLong();
    private final AtomicBoolean recheckWaits = new AtomicBoolean();
    private @Nullable TargetPlanner planner;
    private int readsUnderWay;

    private List<RenameSuggestion> renamesBehindErrors = List.of();
    private boolean closed;

    public LivePlan(Workspace workspace, Errors errors) {
        this.workspace = workspace;
        this.errors = errors;
        workspace.oneTransactionProperty().addListener((property, old, on) -> planNow());
        workspace.projectProperty().addListener((property, old, project) -> {
            if (project != null && (old == null || !old.config().equals(project.config()))) {
                choices.onlineProperty().set(project.config().isOn(ConfigKey.ONLINE));
            }
        });

        workspace.documents().onChange(this::planAfterPause);
        workspace.onRefresh(this::readAgain);
        workspace.targetProperty().addListener((property, old, target) -> startOver());
        workspace.projectProperty().addListener((property, old, project) -> {
            if (old == null || project == null) {
                workspace.analysisProperty().set(Analysis.NONE);
                choices.forgetLeftOut();
                startOver();
            }
        });
    }

    public void close() {
        closed = true;
        revision.incrementAndGet();
        dropPlanner();
        parserThread.shutdown();
    }

    @Override
    public ObservableValue<@Nullable ReviewedPlan> reviewedProperty() {
        return workspace.reviewedPlanProperty();
    }

    @Override
    public String title() {
        OpenProject project = workspace.projectProperty().get();
        return project == null ? "" : project.name();
    }

    @Override
    public String targetName() {
        ActiveTarget target = workspace.targetProperty().get();
        return target == null ? "the database" : target.name();
    }

    @Override
    public void refresh() {
        workspace.refresh();
    }

    /** A database that could not be read is left alone: trying a wrong password again and again can lock an account. */
    @Override
    public void recheck() {
        TargetPlanner reader = planner;
        if (reader == null
                || readsUnderWay > 0
                || workspace.projectProperty().get() == null
                || workspace.connectionErrorProperty().get() != null
                || recheckWaits.getAndSet(true)) {
            return;
        }
        Callable<ServerInfo> read = () -> {
            recheckWaits.set(false);
            return reader.read();
        };
        Background.runOn(
                reader.thread(),
                read,
                server -> {
                    if (reader.equals(planner)) {
                        plan(status.get() == PlanStatus.READY);
                    }
                },
                thrown -> {
                    if (reader.equals(planner)) {
                        readAgain();
                    }
                });
    }

    /** The renames that would mend the errors of the latest analysis. */
    List<RenameSuggestion> renamesBehindErrors() {
        return renamesBehindErrors;
    }

    /** Works out the plan that undoes the given one. */
    void reverse(ReviewedPlan reviewed, Consumer<Plan> done, Consumer<String> failed) {
        TargetPlanner current = requireNonNull(planner);
        Background.runOn(
                current.thread(),
                () -> current.reverse(reviewed),
                done,
                thrown -> failed.accept(errors.explain("Could not reverse the plan", thrown)));
    }

    private void startOver() {
        planned.set(null);
        choices.forgetConsents();
        planNow();
    }

    private void readAgain() {
        if (planner != null) {
            read(planner);
        }
        workspace.documents().rescan(() -> {});
        planNow();
    }

    private void planAfterPause() {
        revision.incrementAndGet();
        if (status.get() == PlanStatus.READY) {
            setStatus(PlanStatus.PLANNING);
        }
        pause.restart();
    }

    @Override
    void planNow() {
        plan(false);
    }

    /** Quietly, the plan stays in force until the new one is there. */
    private void plan(boolean quietly) {
        long wanted = revision.incrementAndGet();
        if (closed) {
            return;
        }
        if (!quietly) {
            workspace.withdrawPlan(PlanStatus.PLANNING.whyNoPlan());
        }
        OpenProject project = workspace.projectProperty().get();
        Config config = project == null ? Config.EMPTY : project.config();
        followTarget(config.scope());
        if (project == null) {
            setStatus(PlanStatus.NO_PROJECT);
            return;
        }
        Documents documents = workspace.documents();
        PlanRequest request = new PlanRequest(
                documents.sources(), documents.problems(), config, choices.wishes(config.planOptions(), workspace));
        TargetPlanner current = planner;
        PlanStatus obstacle = obstacle(request);
        if (obstacle != null || current == null) {
            setStatus(requireNonNull(obstacle));
            compute(parserThread, wanted, request, desired -> PlanResult.offline(request, desired));
        } else {
            if (status.get() != PlanStatus.ERRORS && !quietly) {
                setStatus(PlanStatus.PLANNING);
            }
            compute(
                    current.thread(),
                    wanted,
                    request,
                    desired -> current.plan(request, desired.after(config.preSql(project.folder()))));
        }
    }

    /** What keeps the request from being planned, if anything does. No files would mean that everything should go. */
    private @Nullable PlanStatus obstacle(PlanRequest request) {
        if (request.files().isEmpty()) {
            return request.problems().isEmpty() ? PlanStatus.NO_FILES : PlanStatus.ERRORS;
        }
        if (planner == null) {
            return PlanStatus.NO_TARGET;
        }
        if (readsUnderWay > 0) {
            return PlanStatus.READING;
        }
        return workspace.connectionErrorProperty().get() != null ? PlanStatus.UNREADABLE : null;
    }

    private DesiredSchema parse(PlanRequest request) {
        synchronized (parser) {
            return DesiredSchema.parse(parser, request.files(), request.config());
        }
    }

    private void compute(Executor thread, long wanted, PlanRequest request, Function<DesiredSchema, PlanResult> work) {
        // A half-typed statement means that more keys are coming and need the CPU, so it waits for the pause to end.
        boolean early = pause.isRunning();
        Callable<Optional<PlanResult>> attempt = () -> Optional.of(request)
                .filter(latest -> revision.get() == wanted)
                .map(this::parse)
                .filter(desired -> !early || desired.parsed().statementErrors().isEmpty())
                .map(work);
        Background.runOn(
                thread,
                attempt,
                result -> afterPauseIfLatest(wanted, () -> result.ifPresentOrElse(this::publish, this::planNow)),
                thrown -> afterPauseIfLatest(wanted, () -> {
                    failure = errors.explain("Could not plan", thrown);
                    setStatus(PlanStatus.FAILED);
                }));
    }

    private void afterPauseIfLatest(long wanted, Runnable action) {
        // Asked first so that an old result cannot displace one that waits, and again since a key may come meanwhile.
        if (revision.get() == wanted) {
            pause.whenOver(() -> {
                if (revision.get() == wanted) {
                    action.run();
                }
            });
        }
    }

    private void publish(PlanResult result) {
        renamesBehindErrors = result.renamesBehindErrors();
        workspace.analysisProperty().set(result.analysis());
        Planned made = result.planned();
        if (made != null) {
            choices.keepWhatHolds(made);
            planned.set(made);
            if (made.refusal() == null) {
                workspace.offerPlan(made.reviewed());
            } else {
                workspace.withdrawPlan(made.refusal().message());
            }
            status.set(PlanStatus.READY);
        } else if (status.get() == PlanStatus.PLANNING || status.get() == PlanStatus.READY) {
            setStatus(PlanStatus.ERRORS);
        }
    }

    private void setStatus(PlanStatus other) {
        workspace.withdrawPlan(other.whyNoPlan());
        status.set(other);
    }

    private void followTarget(Scope scope) {
        ActiveTarget target = workspace.targetProperty().get();
        if (planner == null || !planner.serves(target, scope)) {
            dropPlanner();
            workspace.setConnectionState(null, null);
            if (target != null) {
                planner = new TargetPlanner(target, scope, workspace.history());
                read(planner);
            }
        }
    }

    private void read(TargetPlanner reader) {
        readsUnderWay++;
        BiConsumer<@Nullable ServerInfo, @Nullable Throwable> finish = (server, thrown) -> {
            if (reader.equals(planner)) {
                readsUnderWay--;
                failure = thrown == null ? "" : errors.explain("Could not read the database", thrown);
                workspace.setConnectionState(server, thrown == null ? null : failure);
                planNow();
            }
        };
        Background.runOn(
                reader.thread(),
                reader::read,
                server -> finish.accept(server, null),
                thrown -> finish.accept(null, thrown));
    }

    private void dropPlanner() {
        if (planner != null) {
            planner.close();
            planner = null;
            readsUnderWay = 0;
        }
    }
}
