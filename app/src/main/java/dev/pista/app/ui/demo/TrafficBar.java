package dev.pista.app.ui.demo;

import atlantafx.base.controls.Spacer;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import java.time.Duration;
import javafx.beans.Observable;
import javafx.css.PseudoClass;
import javafx.geometry.Orientation;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** How long the demo's clients wait, in words and as one bar for each sample, with the latest on the right. */
final class TrafficBar extends HBox {
    private static final PseudoClass STALLED = PseudoClass.getPseudoClass("stalled");
    /** What an online plan promises at most. */
    private static final Duration STALL = Duration.ofMillis(500);

    private static final Duration FULL_HEIGHT = Duration.ofSeconds(1);
    private static final double HEIGHT = 32;
    private static final double LEAST_HEIGHT = 2;

    private final TrafficViewModel model;
    private final HBox chart = new HBox();
    private final Label summary = Labels.styled("", "run-detail");

    TrafficBar(TrafficViewModel model) {
        this.model = model;
        Label headline = Labels.styled("", "run-headline");
        headline.textProperty()
                .bind(model.database.map(
                        connection -> "Clients of " + connection.saved().name()));
        headline.setMinWidth(USE_PREF_SIZE);
        for (int i = 0; i < TrafficViewModel.SAMPLES; i++) {
            Region bar = new Region();
            bar.setMaxHeight(USE_PREF_SIZE);
            chart.getChildren().add(bar);
        }
        chart.getStyleClass().add("traffic-chart");
        chart.setMinSize(USE_PREF_SIZE, HEIGHT);
        Tooltip.install(chart, Labels.tooltip("The slowest request in each half second. A bar is red above 0.5 s."));
        VBox scale = new VBox(
                Labels.styled("1 s", "traffic-scale"),
                new Spacer(Orientation.VERTICAL),
                Labels.styled("0", "traffic-scale"));
        scale.setMinWidth(USE_PREF_SIZE);

        getStyleClass().add("traffic-bar");
        getChildren()
                .addAll(
                        new FontIcon(Feather.ACTIVITY),
                        headline,
                        summary,
                        new Spacer(),
                        chart,
                        scale,
                        Buttons.icon(Feather.X, "Stop the client traffic", model::stop));
        visibleProperty().bind(model.database.isNotNull());
        model.samples.addListener((Observable samples) -> update());
        update();
    }

    private void update() {
        summary.setText(model.summary());
        chart.setAccessibleText("Waits of the clients: " + model.summary());
        int unused = TrafficViewModel.SAMPLES - model.samples.size();
        for (int i = 0; i < TrafficViewModel.SAMPLES; i++) {
            Duration wait =
                    i < unused ? Duration.ZERO : model.samples.get(i - unused).slowest();
            double share = Math.min(1, (double) wait.toNanos() / FULL_HEIGHT.toNanos());
            Region bar = (Region) chart.getChildren().get(i);
            bar.setPrefHeight(i < unused ? 0 : Math.max(LEAST_HEIGHT, share * HEIGHT));
            bar.pseudoClassStateChanged(STALLED, wait.compareTo(STALL) > 0);
        }
    }
}
