package dev.pista.app.ui.environments;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.engine.workflow.fleet.FleetStatus;
import dev.pista.engine.workflow.project.Environment;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressIndicator;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The environments side by side, in the order of promotion. */
final class Board extends BorderPane {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

    /** What a column is built from, and so when it must be built again. */
    private record Frame(Environment environment, boolean production, List<String> unapproved) {}

    private final EnvironmentsViewModel model;
    private final EnvironmentColumn.Actions actions;
    private final Command create;
    private final VBox banners = new VBox();
    private final HBox row = new HBox();
    private final ScrollPane scroller = new ScrollPane(row);
    private final Label looked = Labels.styled("", Styles.TEXT_MUTED);
    private final Map<Frame, EnvironmentColumn> columns = new LinkedHashMap<>();

    Board(EnvironmentsViewModel model, EnvironmentColumn.Actions actions, Command refresh, Command create) {
        this.model = model;
        this.actions = actions;
        this.create = create;
        ProgressIndicator busy = new ProgressIndicator();
        busy.visibleProperty().bind(model.checking);
        Button again = Buttons.text("Refresh", refresh::run);
        again.setGraphic(new FontIcon(Feather.REFRESH_CW));
        again.setTooltip(Labels.tooltip(Buttons.hint(refresh)));
        again.disableProperty().bind(refresh.disabledProperty());
        HBox bar = new HBox(again, looked, busy, new Spacer(), Buttons.of(create));
        bar.getStyleClass().add("environments-bar");
        setTop(new VBox(bar, banners));
        row.getStyleClass().add("environments");
        scroller.setFitToWidth(true);
        scroller.setFitToHeight(true);
        Stream.<ObservableValue<?>>of(
                        model.setup,
                        model.status,
                        model.failure,
                        model.checking,
                        model.checkedAt,
                        create.disabledProperty())
                .forEach(cause -> cause.addListener((property, before, now) -> update()));
        update();
    }

    void update() {
        Instant at = model.checkedAt.get();
        looked.setText(at != null ? "Last looked at " + CLOCK.format(at) : model.checking.get() ? "Looking…" : "");
        Setup setup = model.setup.get();
        banners.getChildren().clear();
        if (!model.hasProject()) {
            setCenter(Placeholder.empty(
                    Feather.LAYERS,
                    "No project is open",
                    "Environments belong to a project's folder, and are kept in its pista.yml."));
        } else if (setup == null) {
            setCenter(
                    model.failure.get().isEmpty()
                            ? Placeholder.loading("Reading pista.yml")
                            : Placeholder.failed("The environments cannot be read", model.failure.get()));
        } else if (setup.environments().all().isEmpty()) {
            setCenter(Placeholder.empty(
                    Feather.LAYERS,
                    "This project has no environments yet",
                    "Name your staging and production databases, shards or tenant schemas. You will see which have each change and which were altered by hand, and can take a change through them in order.",
                    Buttons.text("Add the first environment", create::run, Styles.ACCENT)));
        } else {
            showColumns(setup);
        }
    }

    private void showColumns(Setup setup) {
        FleetStatus status = model.status.get();
        Stream.concat(Stream.of(model.failure.get()), status.errors().stream())
                .filter(text -> !text.isEmpty())
                .forEach(text -> banners.getChildren().add(new Banner(Feather.ALERT_OCTAGON, Tone.DANGER, text)));
        if (!status.notes().isEmpty()) {
            banners.getChildren().add(new Banner(Feather.INFO, Tone.NEUTRAL, Labels.firstLines(status.notes(), 3)));
        }
        List<Frame> frames = setup.environments().all().stream()
                .map(each -> new Frame(each, setup.isProduction(each), setup.unapproved(each)))
                .toList();
        if (!frames.equals(List.copyOf(columns.keySet()))) {
            columns.clear();
            row.getChildren().clear();
            frames.forEach(this::addColumn);
        }
        columns.forEach(
                (frame, column) -> column.show(status.of(frame.environment().name())));
        setCenter(scroller);
    }

    /** An arrow leads from the environment that it comes after, if that is its neighbour. */
    private void addColumn(Frame frame) {
        if (!columns.isEmpty()) {
            FontIcon arrow = new FontIcon(Feather.CHEVRONS_RIGHT);
            arrow.setVisible(List.copyOf(columns.keySet())
                    .get(columns.size() - 1)
                    .environment()
                    .name()
                    .equals(frame.environment().after()));
            row.getChildren().add(arrow);
        }
        EnvironmentColumn column =
                new EnvironmentColumn(frame.environment(), frame.production(), frame.unapproved(), actions);
        HBox.setHgrow(column, Priority.ALWAYS);
        columns.put(frame, column);
        row.getChildren().add(column);
    }
}
