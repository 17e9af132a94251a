package dev.pista.app.ui.environments;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pista.app.ui.compare.TargetComparison;
import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Delay;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.fleet.FleetStatus;
import dev.pista.engine.workflow.fleet.TargetFilter;
import dev.pista.engine.workflow.fleet.TargetStatus;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The state of every target of the open project, kept fresh while the view is in sight. For the FX thread. */
final class EnvironmentsViewModel {
    private static final Duration INTERVAL = Duration.ofMinutes(1);
    /** A large fleet is looked at less often, so that looking never takes more than this share of the time. */
    private static final int IDLE_FOR_EACH_BUSY = 20;

    private static final FleetStatus NOTHING = new FleetStatus(List.of(), List.of(), List.of());

    /** Null until {@code pista.yml} has been read, and while it cannot be. */
    final ObjectProperty<@Nullable Setup> setup = new SimpleObjectProperty<>();

    final ObjectProperty<FleetStatus> status = new SimpleObjectProperty<>(NOTHING);
    /** Why the last look failed as a whole; empty if it did not. */
    final StringProperty failure = new SimpleStringProperty("");

    final BooleanProperty checking = new SimpleBooleanProperty();
    /** When the last complete look ended. */
    final ObjectProperty<@Nullable Instant> checkedAt = new SimpleObjectProperty<>();

    final BooleanProperty inSight = new SimpleBooleanProperty();

    private final Services services;
    private final Workspace workspace;
    private final Setups setups;
    private final Delay timer = new Delay(INTERVAL, this::tick);
    private final Delay afterChange = new Delay(Duration.ofMillis(300), () -> look(true));
    private Cancellation current = new Cancellation();
    private Instant due = Instant.MIN;
    private Optional<Path> folder = Optional.empty();

    EnvironmentsViewModel(Services services, Workspace workspace, Setups setups) {
        this.services = services;
        this.workspace = workspace;
        this.setups = setups;
        inSight.addListener((property, before, now) -> {
            if (now) {
                look(true);
            }
        });
        workspace.documents().onChange(this::outdate);
        workspace.onRefresh(this::outdate);
        workspace.projectProperty().addListener((property, before, now) -> {
            if (!setups.folder().equals(folder)) {
                folder = setups.folder();
                stop();
                setup.set(null);
                status.set(NOTHING);
                failure.set("");
                checkedAt.set(null);
            }
            outdate();
        });
    }

    boolean hasProject() {
        return setups.folder().isPresent();
    }

    /** Looks again, at the user's word. */
    void refresh() {
        Set<String> down = status.get().targets().stream()
                .filter(each -> each.state() == TargetStatus.State.UNREACHABLE)
                .map(each -> each.target().server())
                .collect(toSet());
        setups.forget(connection -> connection.target().endpoints().stream()
                .anyMatch(server -> down.stream().anyMatch(name -> name.contains(server.toString()))));
        look(true);
    }

    /** Looks again soon, if anybody is watching. */
    void outdate() {
        if (inSight.get()) {
            afterChange.start();
        }
    }

    void approve(Environment environment) {
        setups.approve(Approvals.entriesOf(environment), () -> look(true));
    }

    /** The files as the target was last known to match them come first, so that only what was done by hand differs. */
    void compare(TargetStatus target, Consumer<TargetComparison> open) {
        Setup known = requireNonNull(setup.get());
        Environment environment = known.environments().named(target.target().environment());
        boolean earlier = target.nearest() != null && !target.nearestIsPresent();
        services.background()
                .run(
                        () -> known.fleets(List.of(environment), UnaryOperator.identity())
                                .get(0)
                                .configFor(target.target()),
                        config -> open.accept(new TargetComparison(
                                known.connectionTo(target.target()),
                                config,
                                earlier ? requireNonNull(target.nearest()).shortId() : null)));
    }

    /** The action edits {@code pista.yml} on the disk, so unsaved text of that file is settled first. */
    void afterSettlingProjectFile(Runnable action) {
        workspace.afterSettlingEdits(
                workspace.documents().named(Project.FILE_NAME).stream().toList(), action);
    }

    void stop() {
        current.request();
        timer.stop();
        afterChange.stop();
        checking.set(false);
    }

    private void tick() {
        if (inSight.get() && Instant.now().isAfter(due)) {
            look(false);
        } else if (inSight.get()) {
            timer.start();
        }
    }

    private void look(boolean mayAsk) {
        stop();
        if (!hasProject()) {
            return;
        }
        Cancellation look = new Cancellation();
        current = look;
        checking.set(true);
        setups.read(
                mayAsk,
                read -> unless(look, () -> check(read, look)),
                cause -> unless(look, () -> {
                    setup.set(null);
                    fail(cause);
                }));
    }

    private void check(Setup read, Cancellation look) {
        setup.set(read);
        List<Environment> approved = read.environments().all().stream()
                .filter(each -> read.unapproved(each).isEmpty())
                .toList();
        Instant started = Instant.now();
        FleetStatus before = status.get();
        // Only the latest of several answers that arrive at once is worth drawing.
        AtomicReference<@Nullable FleetStatus> latest = new AtomicReference<>();
        Consumer<FleetStatus> progress = partial -> {
            if (latest.getAndSet(partial) == null) {
                Background.onFx(() -> unless(
                        look,
                        () -> status.set(requireNonNull(latest.getAndSet(null)).filledFrom(before))));
            }
        };
        services.background()
                .run(
                        () -> approved.isEmpty()
                                ? NOTHING
                                : FleetStatus.check(
                                        read.fleets(approved, UnaryOperator.identity()),
                                        TargetFilter.ALL,
                                        look,
                                        progress),
                        found -> unless(look, () -> {
                            status.set(found);
                            checkedAt.set(approved.isEmpty() ? null : Instant.now());
                            due = Instant.now()
                                    .plus(Duration.between(started, Instant.now())
                                            .multipliedBy(IDLE_FOR_EACH_BUSY));
                            finish("");
                        }),
                        cause -> unless(look, () -> fail(cause)));
    }

    private void fail(Throwable cause) {
        status.set(NOTHING);
        checkedAt.set(null);
        finish(explain(services, cause));
    }

    /** An error in a file comes with its place. */
    static String explain(Services services, Throwable cause) {
        return cause instanceof PistaException expected
                        && expected.diagnostics().stream().anyMatch(each -> each.position() != null)
                ? Secrets.hideInMessage(expected.diagnostics().stream()
                        .filter(Diagnostic::isError)
                        .limit(5)
                        .map(DiagnosticText::oneLine)
                        .collect(joining("\n")))
                : services.errors().explain("Could not read the environments", cause);
    }

    private void finish(String problem) {
        failure.set(problem);
        checking.set(false);
        timer.start();
    }

    private static void unless(Cancellation stopped, Runnable action) {
        if (!stopped.isRequested()) {
            action.run();
        }
    }
}
