package dev.pista.app.ui.environments;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.apply.ApplyViewModel;
import dev.pista.app.ui.compare.TargetComparison;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.services.Delay;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.workflow.fleet.TargetStatus;
import dev.pista.engine.workflow.project.Environment;
import dev.pista.engine.workflow.project.Environments;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Puts the Environments view and its commands into the window. */
public final class EnvironmentsFeature implements EnvironmentColumn.Actions {
    private final Shell shell;
    private final ConnectionsViewModel connections;
    private final ApplyViewModel apply;
    private final Consumer<TargetComparison> comparing;
    private final Setups setups;
    private final EnvironmentsViewModel model;
    private final StackPane pages = new StackPane();
    private final VBox bars = new VBox();
    /** The promotion that is being reviewed or rolled out, or else the last one. */
    private final ObjectProperty<@Nullable PromoteViewModel> promotion = new SimpleObjectProperty<>();

    private final BooleanProperty promoting = new SimpleBooleanProperty();
    private final Delay afterEdit = new Delay(Duration.ofMillis(300), this::planIfEdited);
    private boolean edited;

    private EnvironmentsFeature(
            Shell shell, ConnectionsViewModel connections, ApplyViewModel apply, Consumer<TargetComparison> comparing) {
        this.shell = shell;
        this.connections = connections;
        this.apply = apply;
        this.comparing = comparing;
        setups = new Setups(shell.services(), shell.workspace(), connections);
        model = new EnvironmentsViewModel(shell.services(), shell.workspace(), setups);
    }

    public static void install(
            Shell shell, ConnectionsViewModel connections, ApplyViewModel apply, Consumer<TargetComparison> comparing) {
        new EnvironmentsFeature(shell, connections, apply, comparing).addToShell();
    }

    private void addToShell() {
        shell.addStylesheet(EnvironmentsFeature.class, "environments.css");
        BooleanBinding inView = shell.viewProperty().isEqualTo(Shell.View.ENVIRONMENTS);
        model.inSight.bind(inView.and(promoting.not()));
        Commands commands = shell.services().commands();
        Command refresh = commands.add(
                new Command(Command.Menu.DATABASE, "Refresh the Environments", "Shortcut+F5", model::refresh)
                        .disabledWhen(model.inSight
                                .not()
                                .or(shell.workspace().projectProperty().isNull()))
                        .startingGroup());
        Command create = commands.add(
                new Command(Command.Menu.DATABASE, "New Environment…", "Alt+Shortcut+E", () -> openEditor(null))
                        .disabledWhen(model.inSight.not().or(model.setup.isNull())));
        shell.addView(Shell.View.ENVIRONMENTS, () -> {
            Board board = new Board(model, this, refresh, create);
            board.visibleProperty().bind(promoting.not());
            shell.workspace().projectProperty().addListener((property, before, now) -> board.update());
            pages.getChildren().add(0, board);
            return pages;
        });
        shell.addStatusPane(bars);
        shell.workspace().documents().onChange(() -> {
            edited = true;
            afterEdit.start();
        });
        shell.viewProperty().addListener((property, before, now) -> planIfEdited());
        shell.workspace().opened().listen(project -> back());
        shell.addCloseGuard(this::mayClose);
        shell.onClosed(() -> {
            model.stop();
            Optional.ofNullable(promotion.get()).ifPresent(PromoteViewModel::cancel);
        });
    }

    @Override
    public void edit(Environment environment) {
        openEditor(environment);
    }

    private void openEditor(@Nullable Environment environment) {
        Environments all = requireNonNull(model.setup.get()).environments();
        model.afterSettlingProjectFile(() -> shell.prepare(new EnvironmentDialog(
                        new EnvironmentFormViewModel(shell.services(), setups, all, environment, connections.saved()),
                        model::outdate))
                .show());
    }

    @Override
    public void approve(Environment environment) {
        model.approve(environment);
    }

    @Override
    public void compare(TargetStatus target) {
        model.compare(target, comparing);
    }

    /** There is one rollout at a time. While it runs, this shows it. */
    @Override
    public void promote(Environment environment) {
        if (running().isEmpty()) {
            Setup setup = requireNonNull(model.setup.get());
            PromoteViewModel started = new PromoteViewModel(
                    shell.services(),
                    shell.workspace(),
                    setups,
                    apply,
                    environment.name(),
                    environment.optionsOver(setup.project().config()),
                    reviewed -> shell.prepare(new RolloutDialog(reviewed, apply.noteProperty()))
                            .isConfirmed());
            PromotePage page = new PromotePage(
                    started,
                    (environment.after() == null ? "Plan for " : "Promote from " + environment.after() + " to ")
                            + environment.name(),
                    setup.isProduction(environment),
                    this::back);
            page.visibleProperty().bind(promoting);
            pages.getChildren().removeIf(PromotePage.class::isInstance);
            pages.getChildren().add(page);
            bars.getChildren().setAll(new RolloutBar(shell, started, this::showPromotion));
            promotion.set(started);
            edited = false;
            started.plan();
        }
        promoting.set(true);
    }

    private void showPromotion() {
        promoting.set(true);
        shell.show(Shell.View.ENVIRONMENTS);
    }

    /** A rollout goes on, but a plan that nobody looks at is not worth finishing. */
    private void back() {
        if (running().isEmpty()) {
            Optional.ofNullable(promotion.get()).ifPresent(PromoteViewModel::cancel);
        }
        promoting.set(false);
    }

    private void planIfEdited() {
        PromoteViewModel shown = promotion.get();
        if (edited && shown != null && promoting.get() && shell.viewProperty().get() == Shell.View.ENVIRONMENTS) {
            edited = false;
            shown.filesChanged();
        }
    }

    private Optional<PromoteViewModel> running() {
        return Optional.ofNullable(promotion.get()).filter(PromoteViewModel::isRunning);
    }

    /** The window stays until every server has confirmed the cancel and the rollout is on record. */
    private boolean mayClose() {
        PromoteViewModel rollout = running().orElse(null);
        if (rollout == null) {
            return true;
        }
        String text = "Closing cancels it on " + rollout.environment
                + ". Targets and steps that have committed stay, and History records how far it got.";
        if (!shell.services().dialogs().confirm("A rollout is running", text, "Stop it and close")) {
            return false;
        }
        rollout.cancel();
        rollout.phase.addListener((property, before, now) -> Platform.runLater(shell::requestClose));
        return !rollout.isRunning();
    }
}
