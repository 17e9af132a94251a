import dev.pista.app.ui.Workbench;
import javafx.scene.control.ListView;
import dev.pista.app.ui.diagram.DiagramCanvas;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.diagram.DiagramPainter;
import java.util.function.IntFunction;
import javafx.scene.Node;
import javafx.scene.control.TextField;
import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.Environment;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.plan.TypingPause;
import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.services.UserDirectories;
import dev.pista.app.ui.shell.OpeningSizeGuard;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.shell.WindowDialogs;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Target;
import dev.pista.engine.database.embedded.EmbeddedServer;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.control.skin.VirtualFlow;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.stage.Stage;
import org.fxmisc.richtext.CodeArea;

/** Drives the real window against an embedded server, and prints how fast it answers. See {@code window}. */
public final class WindowBenchmark {
    private static final int WARM_UP = 40;
    private static final int SAMPLES = 100;
    private static final int TABLES = 1_000;
    private static final int FEWER_TABLES = 300;
    private static final int STEPS = 10_000;
    private static final int COMPARED_TABLES = 10_000;
    private static final int LARGE_FILE_CHARS = 1 << 20;
    private static final int KEY_INTERVAL_MILLIS = 100;
    private static final int LINES_ABOVE_CARET = 15;
    private static final int PIXELS_PER_FRAME = 60;
    private static final String FX_THREAD = "JavaFX Application Thread";
    private static final String BACKGROUND_THREADS = "pista-background";
    private static final String RENDERING_THREAD = "QuantumRenderer-0";
    private static final String PLANNING_THREAD = "pista-plan";

    private final Path folder;
    private final Stage stage;
    private final Workbench workbench;
    private final Workspace workspace;

    private WindowBenchmark(Path folder) throws Exception {
        this.folder = folder;
        Services services = Services.create(UserDirectories.under(folder), Map.of(), new WindowDialogs());
        stage = fromFx(Stage::new);
        workbench = fromFx(() -> new Workbench(stage, services));
        workspace = workbench.shell().workspace();
        onFx(stage::show);
    }

    /** The first argument is an empty folder to work in; any others name the measurements to take. */
    public static void main(String[] arguments) throws Exception {
        List<String> wanted = arguments.length > 1 ? List.of(arguments) : List.of("diagram", "plan", "lint", "keys", "scroll", "filter", "compare");
        Platform.startup(OpeningSizeGuard::install);
        try (EmbeddedServer server = EmbeddedServer.start()) {
            SampleSchema.create(server.target(), TABLES);
            WindowBenchmark benchmark = new WindowBenchmark(Path.of(arguments[0]));
            onFx(() -> benchmark.workspace.targetProperty().set(new ActiveTarget("benchmark", server.target())));
            System.out.printf("%-62s %7s %7s %7s%n", "milliseconds", "median", "95th", "worst");
            // It comes first, so that its first figure is that of a program which has just started.
            if (wanted.contains("diagram")) {
                benchmark.diagram(server.target());
            }
            if (wanted.contains("plan")) {
                benchmark.pauseToPlan("1,000 tables", benchmark.open("plan", SampleSchema.tables(TABLES)));
            }
            if (wanted.contains("lint")) {
                benchmark.lint(server.target());
            }
            if (wanted.contains("keys")) {
                benchmark.keystrokes();
            }
            if (wanted.contains("scroll")) {
                benchmark.scrolling();
            }
            if (wanted.contains("filter")) {
                benchmark.filtering();
            }
            if (wanted.contains("compare")) {
                benchmark.comparison(server.target());
            }
        } finally {
            Platform.exit();
        }
    }

    /** Each sample gives a column of another table a new type, and ends when that plan has been laid out. */
    private void pauseToPlan(String subject, CodeArea editor) throws Exception {
        List<Double> samples = new ArrayList<>();
        List<Double> planning = new ArrayList<>();
        List<Double> showing = new ArrayList<>();
        for (int i = 0; i < WARM_UP + SAMPLES; i++) {
            String table = "t" + (i * 7 % TABLES);
            int type = fromFx(() -> {
                String text = workspace.documents().sources().get(0).text();
                int offset = text.indexOf("int NOT NULL DEFAULT 0", text.indexOf("CREATE TABLE " + table + " "));
                editor.moveTo(offset);
                editor.requestFollowCaret();
                return offset;
            });
            Thread.sleep(KEY_INTERVAL_MILLIS);
            double plannerBefore = cpuMillis(PLANNING_THREAD);
            double fxBefore = cpuMillis(FX_THREAD);
            long edited = fromFx(() -> {
                editor.insertText(type, "big");
                return System.nanoTime();
            });
            long shown = awaitPlan(reviewed ->
                    reviewed.plan().steps().stream().anyMatch(step -> step.sql().contains(table + " ")));
            samples.add((shown - edited) / 1e6 - TypingPause.LENGTH.toMillis());
            planning.add(cpuMillis(PLANNING_THREAD) - plannerBefore);
            showing.add(cpuMillis(FX_THREAD) - fxBefore);
            onFx(() -> editor.deleteText(type, type + "big".length()));
        }
        report(subject + ": end of the typing pause to the plan laid out", samples);
        report("  CPU time of the planning thread", planning);
        report("  CPU time of the FX thread, the edit included", showing);
    }

    /** The same with a finding in every table, and then with no rule. The later run has the warmer JVM. */
    private void lint(Target database) throws Exception {
        // The database loses the indexes too, so that the plan stays as small as before.
        SampleSchema.inEveryTable(database, TABLES, "DROP INDEX t%d_parent_idx");
        String text = SampleSchema.tables(TABLES).replaceAll("CREATE INDEX t\\d+_parent_idx.*\n", "");
        for (String choice : List.of("enable", "disable")) {
            Path project = Files.createDirectory(folder.resolve(choice));
            Files.writeString(project.resolve("pista.yml"), "lint-" + choice + ": [all]\n");
            CodeArea editor = open(project, Files.writeString(project.resolve(choice + ".sql"), text));
            onFx(workspace::refresh);
            awaitPlan(reviewed -> reviewed.plan().skipped().isEmpty());
            int findings = choice.equals("enable") ? TABLES : 0;
            await(() -> workspace.inspectedProperty().get().findings().size() == findings);
            pauseToPlan(findings > 0 ? "1,000 findings" : "No lint", editor);
        }
        SampleSchema.inEveryTable(database, TABLES, "CREATE INDEX t%1$d_parent_idx ON t%1$d (parent_id)");
        onFx(workspace::refresh);
    }

    /** All that the FX thread does from one key to the next counts: editing, highlighting, layout and timers. */
    private void keystrokes() throws Exception {
        int count = LARGE_FILE_CHARS / SampleSchema.table(TABLES).length() * 11 / 10;
        String text = SampleSchema.tables(count);
        CodeArea editor = open("keys", text.substring(0, text.indexOf("CREATE TABLE", LARGE_FILE_CHARS)));
        onFx(() -> {
            editor.moveTo(text.indexOf("    deleted_at", LARGE_FILE_CHARS / 2));
            editor.showParagraphAtTop(editor.getCurrentParagraph() - LINES_ABOVE_CARET);
        });
        String typed = "note varchar(20) NOT NULL DEFAULT 'none',\n";
        List<Double> samples = fxWork(KEY_INTERVAL_MILLIS, i -> press(editor, typed.charAt(i % typed.length())));
        report("1 MB file: FX thread's CPU time for a keystroke", samples);
        report("  the same for moving the caret", fxWork(0, i -> editor.moveTo(editor.getCaretPosition() - 1)));
        onFx(() -> workspace.documents().unsaved().forEach(document -> document.revert()));
    }

    private void openLongPlan(String name) throws Exception {
 String indexes = IntStream.range(0, STEPS)
                .mapToObj(n -> "CREATE INDEX extra_%d ON t%d (amount, quantity);\n".formatted(n, n % TABLES))
                .collect(Collectors.joining());
        open(name, SampleSchema.tables(TABLES) + indexes);
        awaitPlan(reviewed -> reviewed.plan().steps().size() == STEPS);
        }

 private void scrolling() throws Exception {
 openLongPlan("scroll");
 VirtualFlow<?> list = fromFx(() -> (VirtualFlow<?>) stage.getScene().lookup("#plan .virtual-flow"));
        report(
                "10,000 steps: FX thread's CPU time for a frame of scrolling",
                fxWork(0, i -> list.scrollPixels(PIXELS_PER_FRAME)));
        report(
                "10,000 steps: the same for a jump to another page",
                fxWork(0, i -> list.setPosition(i * 37 % 100 / 100.0)));
    }

    /** The searches find about a thousand steps, a hundred, ten and one, in turn. */
    private void filtering() throws Exception {
        openLongPlan("filter");
        onFx(() -> workbench.shell().show(Shell.View.REVIEW));
        await(() -> stage.getScene().lookup("#summary .virtual-flow") != null);
        TextField search = fromFx(() -> (TextField) stage.getScene().lookup("#review-search"));
        IntConsumer type = i -> search.setText("extra_" + String.valueOf(1_111 + i * 3_739 % 8_888).substring(0, 1 + i % 4));
        report("10,000 steps in Review: FX CPU time for a search of the summary", fxWork(0, type));
        onFx(() -> run("Summary or Steps"));
        report("10,000 steps in Review: the same for a search of the steps", fxWork(0, type));
        onFx(search::clear);
        report("10,000 steps in Review: the same for a count's filter", fxWork(0, i -> run("Filter by the Next Count")));
        if (fromFx(() -> ((ListView<?>) stage.getScene().lookup("#review-steps")).getItems().size()) < STEPS) {
            throw new IllegalStateException("the list lacks some of the steps");
        }
        report("10,000 steps in Review: the same for another grouping", fxWork(0, i -> run("Next Grouping")));
        onFx(() -> workbench.shell().show(Shell.View.EDIT));
    }

    /** Every table of the files differs: those that the database has in one column, and the others wholly. */
    private void comparison(Target database) throws Exception {
        String text = SampleSchema.tables(COMPARED_TABLES).replace("quantity int ", "quantity bigint ");
        Path file = Files.writeString(folder.resolve("compare.sql"), text);
        onFx(() -> {
            workspace.targetProperty().set(null);
            workspace.open(file);
        });
        await(() -> workspace.documents().named("compare.sql").isPresent());
        onFx(() -> {
            // The view starts with the files and the window's target. Without that target, no live plan runs beside it.
            SavedConnection saved = SavedConnection.of("benchmark", Environment.DEVELOPMENT, "");
            workbench.connections().addTemporary(new ActiveConnection(saved, database));
            workbench.connections().activate(saved);
            workbench.shell().show(Shell.View.COMPARE);
            workbench.connections().disconnect();
            run("Compare Now");
        });
        await(() -> stage.getScene().lookup("#differences .virtual-flow") != null);
        VirtualFlow<?> tree = fromFx(() -> (VirtualFlow<?>) stage.getScene().lookup("#differences .virtual-flow"));
        if (fromFx(tree::getCellCount) < COMPARED_TABLES) {
            throw new IllegalStateException("the comparison lacks some of the tables");
        }
        report(
                "10,000 tables compared: FX CPU time for a frame of scrolling",
                fxWork(0, i -> tree.scrollPixels(PIXELS_PER_FRAME)));
        report(
                "10,000 tables compared: the same for a jump to another page",
                fxWork(0, i -> tree.setPosition(i * 37 % 100 / 100.0)));
        report("10,000 tables compared: the same for the next difference", fxWork(0, i -> run("Next Difference")));
    }

    /** Each time from the command that shows the view until the diagram has been painted, with a plan laid over it. */
    private void diagram(Target database) throws Exception {
        for (int tables : List.of(FEWER_TABLES, TABLES)) {
            String name = Words.number(tables) + " tables";
            Target target = SampleSchema.createLinked(database, tables);
            onFx(() -> workspace.targetProperty().set(new ActiveTarget("benchmark", target)));
            open("diagram" + tables, SampleSchema.linked(tables, true));
            awaitPlan(reviewed -> reviewed.plan().steps().size() == tables / 5);
            double cpuBefore = cpuMillis(BACKGROUND_THREADS) + cpuMillis(FX_THREAD) + cpuMillis(RENDERING_THREAD);
            long start = System.nanoTime();
            onFx(() -> run("Diagram"));
            while (!fromFx(() -> stage.getScene().lookup("#diagram") instanceof DiagramCanvas canvas
                    && canvas.drawnLayout().filter(layout -> layout.boxes().size() == tables).isPresent())) {
                Thread.sleep(5);
            }
            DiagramCanvas canvas = fromFx(() -> (DiagramCanvas) stage.getScene().lookup("#diagram"));
            fromFx(() -> stage.getScene().snapshot(null));
            System.out.printf(Locale.ROOT, "%-62s %7.1f%n", name + ": opening the diagram, once", (System.nanoTime() - start) / 1e6);
            System.out.printf(Locale.ROOT, "%-62s %7.1f%n", "  CPU time of the threads that do it", cpuMillis(BACKGROUND_THREADS) + cpuMillis(FX_THREAD) + cpuMillis(RENDERING_THREAD) - cpuBefore);
            report(name + ": a frame of panning with all of them in sight", frames(canvas, i -> i % 2 == 0 ? KeyCode.LEFT : KeyCode.RIGHT));
            while (fromFx(() -> canvas.getWidth() / canvas.sight().width()) < DiagramPainter.READABLE) {
                onFx(() -> press(canvas, KeyCode.PLUS));
            }
            report(name + ": the same with their columns in sight", frames(canvas, i -> i / 10 % 2 == 0 ? KeyCode.LEFT : KeyCode.RIGHT));
            TextField search = fromFx(() -> (TextField) stage.getScene().lookup("#diagram-search"));
            report(name + ": FX thread's CPU time for a letter of a search", fxWork(0, i -> search.setText("t" + i)));
            onFx(() -> {
                search.clear();
                run("Edit");
            });
        }
        onFx(() -> workspace.targetProperty().set(new ActiveTarget("benchmark", database)));
    }

    /** A canvas is drawn on the rendering thread, so that counts too. */
    private List<Double> frames(Node canvas, IntFunction<KeyCode> key) throws Exception {
        List<Double> samples = new ArrayList<>();
        for (int i = 0; i < WARM_UP + SAMPLES; i++) {
            KeyCode code = key.apply(i);
            double before = cpuMillis(FX_THREAD) + cpuMillis(RENDERING_THREAD);
            onFx(() -> press(canvas, code));
            fromFx(this::nextLayout).get();
            fromFx(this::nextLayout).get();
            samples.add(cpuMillis(FX_THREAD) + cpuMillis(RENDERING_THREAD) - before);
        }
        return samples;
    }

    private static void press(Node node, KeyCode key) {
        node.fireEvent(new KeyEvent(KeyEvent.KEY_PRESSED, "", "", key, false, false, false, false));
    }

    private void run(String label) {
        workbench.shell().services().commands().all().stream()
                .filter(command -> command.label().equals(label))
                .findFirst()
                .orElseThrow()
                .run();
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(5);
        while (!fromFx(condition)) {
            if (System.nanoTime() > deadline) {
                throw new IllegalStateException("the window did not get there in five minutes");
            }
            Thread.sleep(KEY_INTERVAL_MILLIS);
        }
    }

    private List<Double> fxWork(int intervalMillis, IntConsumer action) throws Exception {
        List<Double> samples = new ArrayList<>();
        for (int i = 0; i < WARM_UP + SAMPLES; i++) {
            int number = i;
            double before = cpuMillis(FX_THREAD);
            onFx(() -> action.accept(number));
            fromFx(this::nextLayout).get();
            Thread.sleep(intervalMillis);
            samples.add(cpuMillis(FX_THREAD) - before);
        }
        return samples;
    }

    /** The CPU time so far of the threads with this name. Unlike the clock, it hardly depends on the machine's load. */
    private static double cpuMillis(String threadName) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
                .filter(thread -> thread != null && thread.getThreadName().equals(threadName))
                .mapToDouble(thread -> threads.getThreadCpuTime(thread.getThreadId()) / 1e6)
                .sum();
    }

    private static void press(CodeArea editor, char key) {
        editor.fireEvent(
                key == '\n'
                        ? new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.ENTER, false, false, false, false)
                        : new KeyEvent(
                                KeyEvent.KEY_TYPED, "" + key, "", KeyCode.UNDEFINED, false, false, false, false));
    }

    private CodeArea open(String name, String text) throws Exception {
        Path file = Files.writeString(folder.resolve(name + ".sql"), text);
        return open(file, file);
    }

    private CodeArea open(Path project, Path file) throws Exception {
        onFx(() -> workspace.open(project));
        await(() -> workspace.documents().named(file.getFileName().toString()).isPresent());
        awaitPlan(reviewed -> true);
        return fromFx(() -> (CodeArea) stage.getScene().lookup(".sql-editor"));
    }

    /** The time at which the window has laid out a plan that passes the test. */
    private long awaitPlan(Predicate<ReviewedPlan> test) throws Exception {
        CompletableFuture<Long> shown = new CompletableFuture<>();
        Runnable check = () -> {
            ReviewedPlan reviewed = workspace.reviewedPlanProperty().get();
            if (reviewed != null && test.test(reviewed)) {
                shown.complete(System.nanoTime());
            }
        };
        onFx(() -> {
            stage.getScene().addPostLayoutPulseListener(check);
            Platform.requestNextPulse();
        });
        long time = shown.get(5, TimeUnit.MINUTES);
        onFx(() -> stage.getScene().removePostLayoutPulseListener(check));
        return time;
    }

    private CompletableFuture<Void> nextLayout() {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Runnable listener = () -> done.complete(null);
        stage.getScene().addPostLayoutPulseListener(listener);
        Platform.requestNextPulse();
        return done.thenRunAsync(() -> stage.getScene().removePostLayoutPulseListener(listener), Platform::runLater);
    }

    private static void report(String name, List<Double> samples) {
        List<Double> sorted = samples.stream().skip(WARM_UP).sorted().toList();
        System.out.printf(
                Locale.ROOT,
                "%-62s %7.1f %7.1f %7.1f%n",
                name,
                sorted.get(SAMPLES / 2),
                sorted.get(SAMPLES * 95 / 100 - 1),
                sorted.get(SAMPLES - 1));
    }

    private static void onFx(Runnable action) throws Exception {
        fromFx(() -> {
            action.run();
            return null;
        });
    }

    private static <T> T fromFx(Callable<T> query) throws Exception {
        FutureTask<T> task = new FutureTask<>(query);
        Platform.runLater(task);
        return task.get();
    }
}
