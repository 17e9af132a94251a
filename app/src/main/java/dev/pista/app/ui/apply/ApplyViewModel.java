package dev.pista.app.ui.apply;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.apply.ApplyOutcome;
import dev.pista.engine.apply.Review;
import dev.pista.engine.apply.RewriteControl;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.locks.BlockingSteps;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.locks.LockAnalyzer;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.workflow.ApplyWorkflow;
import dev.pista.engine.workflow.preflight.CheckResults;
import dev.pista.engine.workflow.preflight.KnownFailure;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.project.Project;
import dev.pista.engine.workflow.review.Risk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Starts runs, one at a time, for whichever feature has a plan. For the FX thread. */
public final class ApplyViewModel {
    private static final int MOST_FAILURES = 5;

    private final Services services;
    private final Workspace workspace;
    private final PlanChecks checks;
    private final Predicate<Briefing> productionConfirmation;
    private final ReadOnlyObjectWrapper<@Nullable RunViewModel> latest = new ReadOnlyObjectWrapper<>();
    private final StringProperty note = new SimpleStringProperty("");
    private final ReadOnlyBooleanWrapper busy = new ReadOnlyBooleanWrapper();
    private final ObjectProperty<ApplySettings> settings = new SimpleObjectProperty<>();

    ApplyViewModel(
            Services services, Workspace workspace, PlanChecks checks, Predicate<Briefing> productionConfirmation) {
        this.checks = checks;
        this.services = services;
        this.workspace = workspace;
        this.productionConfirmation = productionConfirmation;
        workspace
                .oneTransactionProperty()
                .bind(settings.map(chosen -> chosen.transaction() != ApplyOptions.Transaction.PER_STATEMENT)
                        .orElse(false));
        workspace.timeoutsProperty().bind(settings.map(ApplySettings::timeouts).orElse(Timeouts.NONE));
        settings.set(settingsOf(workspace.projectProperty().get()));
        workspace.projectProperty().addListener((property, before, project) -> {
            if (!settingsOf(project).equals(settingsOf(before))) {
                settings.set(settingsOf(project));
            }
        });
    }

    /** The run that is going on, or else the last one. */
    public ReadOnlyObjectProperty<@Nullable RunViewModel> latestProperty() {
        return latest.getReadOnlyProperty();
    }

    /** Whether a run is going on, or is being confirmed. */
    public ReadOnlyBooleanProperty busyProperty() {
        return busy.getReadOnlyProperty();
    }

    /** Why the plan may not be applied through the connection, if that is known before the run checks it. */
    public Optional<String> refusal(ActiveConnection connection, Plan plan, Declarations declarations) {
        SavedConnection saved = connection.saved();
        if (saved.readOnly()) {
            return Optional.of(saved.name() + " is marked read-only, so nothing is applied through it.");
        } else if (saved.pooler()) {
            return Optional.of(
                    saved.name()
                            + " is a transaction pooler. Apply needs a direct connection, since its lock and its timeouts belong to one session.");
        } else if (isKnownStandby(connection)) {
            return Optional.of(saved.name() + " is a standby. Connect to the primary to apply.");
        } else if (settings.get().transaction() == ApplyOptions.Transaction.REQUIRED
                && !plan.obstacles().isEmpty()) {
            return Optional.of("The apply options ask for one transaction, and the plan contains "
                    + plan.obstacles().get(0).reason() + ".");
        }
        return Hazards.refused(plan, refusedHazards(), declarations, Schema.EMPTY)
                .map(refusal -> refusal.message() + (refusal.byDirective() ? "." : " in pista.yml."));
    }

    /** The plan with the locks that its steps still hold, if the options make it one transaction. */
    public ObservableValue<Plan> asItWouldRun(Plan plan) {
        return workspace
                .oneTransactionProperty()
                .map(whole -> whole && plan.obstacles().isEmpty() ? LockAnalyzer.asOneTransaction(plan) : plan);
    }

    /** Runs the plan, once the user has confirmed what needs it. It does nothing while another run is going on. */
    public void start(ApplyRequest request) {
        if (busy.get()) {
            return;
        }
        Optional<String> refusal = refusal(
                request.connection(), request.reviewed(), request.origin().declarations());
        if (refusal.isPresent()) {
            services.dialogs().inform("This plan cannot be applied", refusal.get());
            return;
        }
        busy.set(true);
        Plan shown = asItWouldRun(request.reviewed()).getValue();
        List<String> blocking = blocking(request, shown);
        if (!acceptsBlocking(blocking) || !isConfirmed(new Briefing(request, shown, checks))) {
            busy.set(false);
            return;
        }
        RewriteViewModel rewrites = new RewriteViewModel(settings.get().holdBeforeSwap());
        RunViewModel run = new RunViewModel(
                request,
                plan -> asItWouldRun(plan).getValue(),
                workflow(request, !blocking.isEmpty(), rewrites.control()),
                rewrites,
                services);
        latest.set(run);
        run.stateProperty().addListener((property, before, state) -> {
            if (state == RunViewModel.State.ENDED) {
                ApplyOutcome outcome = run.outcomeProperty().get();
                if (outcome != null && outcome.succeeded()) {
                    note.set("");
                    checks.update(request.connection().target(), known -> CheckResults.NONE);
                }
                // Whatever the run was for, it may have changed the window's target.
                workspace.refresh();
                request.afterwards().run();
                busy.set(false);
            }
        });
        run.start();
    }

    /** What the open project knows about a plan from elsewhere, if it gives the same one. */
    public PlanOrigin originOf(Plan plan) {
        ReviewedPlan reviewed = workspace.reviewedPlanProperty().get();
        return reviewed != null && Review.same(reviewed.plan(), plan)
                ? PlanOrigin.of(reviewed, workspace)
                : PlanOrigin.UNKNOWN;
    }

    /** Reads the pre-SQL of the options as they are now, which may be in files. */
    public Callable<PreSql> preSql() {
        ApplySettings chosen = settings.get();
        return () -> chosen.options().preSql();
    }

    /** What History is to say of the next apply, such as its ticket. It lasts until an apply has succeeded. */
    public StringProperty noteProperty() {
        return note;
    }

    /** Where runs are recorded. */
    public History history() {
        return new History(services.directories().history());
    }

    PlanChecks checks() {
        return checks;
    }

    List<KnownFailure> knownFailures(ApplyRequest request) {
        return new Briefing(request, request.reviewed(), checks).failures();
    }

    void cancel() {
        RunViewModel run = latest.get();
        if (run != null) {
            run.cancel();
        }
    }

    ObjectProperty<ApplySettings> settingsProperty() {
        return settings;
    }

    /** Writes the options into the project's {@code pista.yml}, where the command line reads them too. */
    void saveSettings() {
        OpenProject project = workspace.projectProperty().get();
        ApplySettings chosen = settings.get();
        if (project != null) {
            services.background()
                    .write(
                            "Could not save pista.yml",
                            () -> new Project(
                                            project.folder(),
                                            chosen.over(Project.load(project.folder())
                                                    .config()))
                                    .save());
        }
    }

    /** What the run would be refused for. It looks for itself at the tables that seem empty. */
    private List<String> blocking(ApplyRequest request, Plan shown) {
        return request.source().isOnline() && !settings.get().config().isOn(ConfigKey.ALLOW_BLOCKING)
                ? BlockingSteps.describe(shown, effect -> Risk.Extent.of(effect.size()) != Risk.Extent.EMPTY)
                : List.of();
    }

    private boolean acceptsBlocking(List<String> blocking) {
        return blocking.isEmpty()
                || services.dialogs()
                        .confirm(
                                "This plan is not all online",
                                Labels.firstLines(blocking, MOST_FAILURES)
                                        + "\n\nClients will wait for as long as that takes.",
                                "Block them and apply");
    }

    /** Production always asks. Elsewhere only a known failure does. */
    private boolean isConfirmed(Briefing briefing) {
        if (briefing.request().connection().environment() == Environment.PRODUCTION) {
            return productionConfirmation.test(briefing);
        }
        List<KnownFailure> failures = briefing.failures();
        return failures.isEmpty()
                || services.dialogs()
                        .confirm(
                                "This plan is known to fail",
                                Labels.firstLines(
                                                failures.stream()
                                                        .map(KnownFailure::message)
                                                        .toList(),
                                                MOST_FAILURES)
                                        + "\n\nThe apply would stop there, and steps that have committed by then would stay."
                                        + " If you have removed the cause, run the check again.",
                                "Apply anyway");
    }

    /** The result reads the pre-SQL files, so it is not for the FX thread. */
    private Supplier<ApplyWorkflow> workflow(ApplyRequest request, boolean mayBlock, RewriteControl control) {
        ActiveConnection connection = request.connection();
        ApplySettings chosen = settings.get();
        List<Hazard> hazards = refusedHazards();
        String label = "%s (%s), from %s"
                .formatted(connection.saved().name(), connection.environment().label(), request.title());
        History history = history();
        Supplier<Provenance> source = provenance(request);
        return () -> {
            return new ApplyWorkflow(
                    connection.target(),
                    request.source(),
                    (mayBlock ? chosen.options().allowingBlocking() : chosen.options()).with(control),
                    hazards,
                    request.reviewed(),
                    new ApplyWorkflow.Log(history, label, source.get()));
        };
    }

    /** The result asks git. A commit is named only for a plan that was made from the project's files. */
    private Supplier<Provenance> provenance(ApplyRequest request) {
        OpenProject project = workspace.projectProperty().get();
        PlanOrigin origin = request.origin();
        boolean fromFiles = origin.declarations().origins().values().stream()
                .anyMatch(declared ->
                        workspace.documents().named(declared.position().file()).isPresent());
        List<Path> files = fromFiles
                ? workspace.documents().all().stream()
                        .map(Document::path)
                        .filter(path -> !path.endsWith(Project.FILE_NAME))
                        .toList()
                : List.of();
        String words = note.get();
        return () -> Provenance.of(
                        project == null ? Path.of("") : project.folder(),
                        files.stream().filter(Files::exists).toList())
                .withUnsaved(origin.unsavedFiles())
                .withNote(words)
                .reverting(origin.reverts());
    }

    private List<Hazard> refusedHazards() {
        OpenProject project = workspace.projectProperty().get();
        return project == null ? List.of() : project.config().refusedHazards();
    }

    private boolean isKnownStandby(ActiveConnection connection) {
        ActiveTarget target = workspace.targetProperty().get();
        ServerInfo server = workspace.serverProperty().get();
        return target != null && target.target().equals(connection.target()) && server != null && server.standby();
    }

    private static ApplySettings settingsOf(@Nullable OpenProject project) {
        return project == null
                ? ApplySettings.of(Config.EMPTY, Path.of(""))
                : ApplySettings.of(project.config(), project.folder());
    }
}
