package dev.pista.app.ui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.services.Background;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Errors;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.services.UserDirectories;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.input.KeyCode;
import javafx.scene.input.MouseButton;
import javafx.scene.text.Text;
import javafx.scene.text.TextFlow;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.kordamp.ikonli.javafx.FontIcon;
import org.testfx.api.FxRobot;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

/** Gives each test a whole window with folders of its own. A failure that the window reports fails the test. */
public abstract class WorkbenchTestBase extends FxRobot {
    private static final long DEADLINE_SECONDS = 90;

    @TempDir
    protected Path temporary;

    protected final ScriptedDialogs dialogs = new ScriptedDialogs();
    private Workbench workbench;

    @BeforeEach
    protected final void openWindow() throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        Services services = Services.create(directories(), Map.of(), dialogs);
        workbench = fromFx(() -> {
            Platform.setImplicitExit(false);
            Thread.currentThread()
                    .setUncaughtExceptionHandler(
                            (thread, failure) -> services.errors().report("Uncaught", failure));
            Stage stage = new Stage();
            Workbench opened = new Workbench(stage, services);
            stage.show();
            stage.requestFocus();
            return opened;
        });
        targetWindow(shell().stage());
    }

    @AfterEach
    protected final void closeWindow() throws InterruptedException {
        release(new KeyCode[0]).release(new MouseButton[0]);
        List<Errors.Report> reported = takeErrors();
        onFx(() -> List.copyOf(Window.getWindows()).forEach(Window::hide));
        shell().services().background().finishWrites();
        assertThat(reported).as("failures that the window reported").isEmpty();
    }

    protected final UserDirectories directories() {
        return UserDirectories.under(temporary.resolve("home"));
    }

    protected final Workbench workbench() {
        return workbench;
    }

    protected final Shell shell() {
        return workbench.shell();
    }

    protected final Workspace workspace() {
        return shell().workspace();
    }

    /** Opens a project whose one file, {@code schema.sql}, has this text, and returns that file. */
    protected final Path openProject(String sql) throws IOException {
        Path folder = Files.createDirectories(temporary.resolve("project"));
        Path file = Files.writeString(folder.resolve("schema.sql"), sql);
        open(folder);
        return file;
    }

    protected final void open(Path path) {
        OpenProject before = fromFx(() -> workspace().projectProperty().get());
        onFx(() -> workspace().open(path));
        await("the project", () -> !Objects.equals(workspace().projectProperty().get(), before));
    }

    /** Plans against the database, without a saved connection. */
    protected final void connect(Target target) {
        onFx(() -> workspace().targetProperty().set(new ActiveTarget("test", target)));
    }

    /** Waits until the plan is up to date with the text, and returns it. */
    protected final Plan awaitPlan() {
        AtomicReference<ReviewedPlan> reviewed = new AtomicReference<>();
        await(
                "a plan",
                () -> reviewed.updateAndGet(
                                old -> workspace().reviewedPlanProperty().get())
                        != null);
        return reviewed.get().plan();
    }

    /** Runs the menu item with this label, without waiting for any dialog that it opens. */
    protected final void run(String label) {
        Command command = command(label);
        assertThat(fromFx(() -> command.disabledProperty().get()))
                .as(label + " is disabled")
                .isFalse();
        Platform.runLater(command::run);
        WaitForAsyncUtils.waitForFxEvents();
    }

    protected final Command command(String label) {
        return fromFx(() -> shell().services().commands().all().stream()
                .filter(command -> command.label().equals(label))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no command " + label)));
    }

    /** The failures that the window shows, which are then dismissed. */
    protected final List<Errors.Report> takeErrors() {
        return fromFx(() -> {
            List<Errors.Report> reports =
                    List.copyOf(shell().services().errors().reports());
            shell().services().errors().reports().clear();
            return reports;
        });
    }

    /** Waits until some window shows the text. */
    protected final void awaitText(String text) {
        await("the text \"" + text + "\"", () -> visibleText().contains(text));
    }

    /** All that the windows show, a line for each label. For the FX thread. */
    protected static String visibleText() {
        return Window.getWindows().stream()
                .map(window -> textOf(window.getScene().getRoot()))
                .collect(joining());
    }

    private static String textOf(Node node) {
        if (!node.isVisible() || node instanceof FontIcon) {
            return "";
        }
        if (node instanceof Text text) {
            return text.getText() + (node.getParent() instanceof TextFlow ? "" : "\n");
        }
        return node instanceof Parent parent
                ? parent.getChildrenUnmodifiable().stream()
                                .map(WorkbenchTestBase::textOf)
                                .collect(joining())
                        + (node instanceof TextFlow ? "\n" : "")
                : "";
    }

    /** Waits for a condition, which is tested on the FX thread. */
    protected final void await(String what, Callable<Boolean> condition) {
        try {
            WaitForAsyncUtils.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS, () -> fromFx(condition));
        } catch (TimeoutException late) {
            throw new AssertionError(
                    "Waited in vain for " + what + ". The window shows:\n" + fromFx(WorkbenchTestBase::visibleText),
                    late);
        }
    }

    protected static void onFx(Runnable action) {
        fromFx(Executors.callable(action));
    }

    protected static <T> T fromFx(Callable<T> query) {
        FutureTask<T> task = new FutureTask<>(query);
        Background.onFx(task);
        try {
            return task.get(DEADLINE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException failure) {
            throw new AssertionError(failure);
        }
    }
}
