package dev.pista.app.ui.connections;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.catalog.ServerInfo;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Shows the target in the toolbar. A click only opens the list of connections, so no stray one changes the target. */
final class TargetButton extends Button {
    /** In a narrower window the server's version gives way to the address. */
    private static final double ROOMY_WINDOW = 1560;

    /** In a narrower one a long name gives way to the buttons. */
    private static final double NARROW_WINDOW = 1260;

    private static final double NARROWEST_NAME = 60;

    private final BooleanProperty narrow = new SimpleBooleanProperty();
    private final BooleanProperty roomy = new SimpleBooleanProperty();
    private final ConnectionsViewModel connections;
    private final Workspace workspace;

    TargetButton(ConnectionsViewModel connections, Workspace workspace, Command choose) {
        this.connections = connections;
        this.workspace = workspace;
        getStyleClass().addAll(Styles.FLAT, "target-button");
        setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
        Tooltip tooltip = Labels.tooltip("");
        tooltip.textProperty()
                .bind(connections
                        .activeProperty()
                        .map(active -> active.address() + "\n")
                        .orElse("")
                        .map(address -> address + Buttons.hint(choose)));
        setTooltip(tooltip);
        roomy.bind(sceneProperty()
                .flatMap(Scene::widthProperty)
                .map(width -> width.doubleValue() >= ROOMY_WINDOW)
                .orElse(true));
        narrow.bind(sceneProperty()
                .flatMap(Scene::widthProperty)
                .map(width -> width.doubleValue() < NARROW_WINDOW)
                .orElse(false));
        narrow.addListener((property, before, now) -> update());
        roomy.addListener((property, before, now) -> update());
        setOnAction(event -> choose.run());
        connections.activeProperty().addListener((property, before, now) -> update());
        workspace.serverProperty().addListener((property, before, now) -> update());
        workspace.connectionErrorProperty().addListener((property, before, now) -> update());
        update();
    }

    private void update() {
        ActiveConnection active = connections.activeProperty().get();
        HBox line = active == null ? invitation() : describe(active);
        line.getChildren().add(new FontIcon(Feather.CHEVRON_DOWN));
        setGraphic(line);
        setAccessibleText(active == null ? "Connect to a database" : "Target: " + line.getAccessibleText());
    }

    private static HBox invitation() {
        HBox line = new HBox(new FontIcon(Feather.DATABASE), new Label("Connect to a database"));
        line.getStyleClass().add("target-line");
        return line;
    }

    private HBox describe(ActiveConnection active) {
        TargetLine line = TargetLine.of(active);
        if (narrow.get() && line.lookup(".target-name") instanceof Label name) {
            name.setMinWidth(NARROWEST_NAME);
        }
        ServerInfo server = workspace.serverProperty().get();
        if (workspace.connectionErrorProperty().get() != null) {
            line.getChildren().add(new Badge("not connected", Tone.DANGER));
        } else if (server != null) {
            if (roomy.get()) {
                Label version = Labels.styled("· PostgreSQL " + server.majorVersion(), Styles.TEXT_MUTED);
                version.setMinWidth(USE_PREF_SIZE);
                line.getChildren().add(version);
            }
            if (server.standby()) {
                line.getChildren().add(new Badge("standby", Tone.WARNING));
            }
        }
        line.getChildren().addAll(TargetLine.marksOf(active.saved()));
        return line;
    }
}
