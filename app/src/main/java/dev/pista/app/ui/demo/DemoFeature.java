package dev.pista.app.ui.demo;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.shell.Shell;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.ObjectBinding;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Puts the demo into the window. Its menu appears once it is running. */
public final class DemoFeature {
    private final Shell shell;
    private final DemoViewModel model;

    private DemoFeature(Shell shell, DemoViewModel model) {
        this.shell = shell;
        this.model = model;
    }

    public static DemoFeature install(Shell shell, ConnectionsViewModel connections) {
        DemoViewModel model = new DemoViewModel(shell.services(), shell.workspace(), connections);
        DemoFeature feature = new DemoFeature(shell, model);
        shell.addStatusPane(feature.progressBar());
        shell.onClosed(model::close);
        model.shop.addListener((property, before, shop) -> {
            feature.addTraffic();
            feature.addRival(Rival.APPLY, "1");
            feature.addRival(Rival.TRANSACTION, "2");
            shell.announce("Start client traffic from the Demo menu, and see what each plan does to it");
        });
        return feature;
    }

    /** Starts a database of its own, and opens the sample project on it. */
    public void start() {
        model.start();
    }

    private Node progressBar() {
        Label words = Labels.styled("", "run-detail");
        words.textProperty().bind(model.progress);
        ProgressBar progress = new ProgressBar();
        progress.getStyleClass().add(Styles.SMALL);
        HBox line = new HBox(
                new FontIcon(Feather.DATABASE),
                Labels.styled("Preparing the demo", "run-headline"),
                words,
                new Spacer(),
                progress);
        line.getStyleClass().add("run-line");
        VBox bar = Tone.ACCENT.on(new VBox(line));
        bar.getStyleClass().addAll("run-bar", "toned");
        bar.visibleProperty().bind(model.progress.isNotEmpty());
        return bar;
    }

    private void addTraffic() {
        shell.addStylesheet(DemoFeature.class, "demo.css");
        shell.addStatusPane(new TrafficBar(model.traffic));
        BooleanBinding running = model.traffic.database.isNotNull();
        Commands commands = shell.services().commands();
        commands.add(new Command(Command.Menu.DEMO, "Start Client Traffic", "Alt+Shortcut+3", model::startTraffic)
                .disabledWhen(running));
        commands.add(new Command(Command.Menu.DEMO, "Stop Client Traffic", "Shift+Alt+Shortcut+3", model.traffic::stop)
                .disabledWhen(running.not()));
    }

    private void addRival(Rival rival, String digit) {
        BooleanBinding running = Bindings.valueAt(model.started, rival).isNotNull();
        Commands commands = shell.services().commands();
        commands.add(new Command(
                        Command.Menu.DEMO, "Start a " + rival.title, "Alt+Shortcut+" + digit, () -> model.start(rival))
                .disabledWhen(running)
                .startingGroup());
        commands.add(new Command(
                        Command.Menu.DEMO,
                        "End the " + rival.title,
                        "Shift+Alt+Shortcut+" + digit,
                        () -> model.end(rival))
                .disabledWhen(running.not()));
        ObjectBinding<String> where = Bindings.valueAt(model.inPlace, rival);
        Badge badge = new Badge("", Tone.WARNING);
        badge.textProperty()
                .bind(where.map(name -> rival.status + " on " + name).orElse(""));
        badge.visibleProperty().bind(where.isNotNull());
        badge.managedProperty().bind(badge.visibleProperty());
        shell.addStatusItem(badge);
    }
}
