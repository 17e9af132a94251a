package dev.pista.app.ui.compare;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.controls.Labels;
import dev.pista.engine.database.catalog.ServerInfo;
import dev.pista.engine.workflow.compare.Listing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** One side: its role, what is picked for it, and a menu of what else could be. */
final class SidePicker extends MenuButton {
    private final CompareViewModel model;
    private final boolean isSource;

    SidePicker(CompareViewModel model, boolean isSource) {
        this.model = model;
        this.isSource = isSource;
        setId(isSource ? "compare-source" : "compare-target");
        getStyleClass().add("side-picker");
        setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
        setMaxWidth(Double.MAX_VALUE);
        setPrefWidth(0);
        setMinWidth(0);
        HBox.setHgrow(this, Priority.ALWAYS);
        fillMenu();
        setOnShowing(event -> fillMenu());
        (isSource ? model.sides.source : model.sides.target).addListener((property, before, now) -> showChoice());
        model.listing.addListener((property, before, now) -> showChoice());
        showChoice();
    }

    private void showChoice() {
        SideChoice choice = (isSource ? model.sides.source : model.sides.target).get();
        Listing listing = model.listing.get();
        ServerInfo server = listing == null ? null : listing.comparison().server(isSource);
        String role = isSource ? "SOURCE · what it should be" : "TARGET · what would change";
        HBox line = choice == null ? line(Feather.PLUS_CIRCLE, "Choose…") : line(choice);
        setGraphic(new VBox(
                2,
                Labels.styled(role + (server == null ? "" : " · PostgreSQL " + server.majorVersion()), "side-role"),
                line));
        setAccessibleText((isSource ? "Source: " : "Target: ") + (choice == null ? "not chosen" : choice.name()));
    }

    private void fillMenu() {
        SidesViewModel sides = model.sides;
        List<MenuItem> items = new ArrayList<>();
        sides.databases().forEach(saved -> items.add(item(new SideChoice.Database(saved))));
        if (items.isEmpty()) {
            items.add(item(line(Feather.DATABASE, "No connection is saved: add one from the Database menu"), null));
        }
        items.add(new SeparatorMenuItem());
        Optional<SideChoice> files = sides.files();
        items.add(files.map(this::item)
                .orElseGet(() -> item(line(Feather.FILE_TEXT, "Project files: no project is open"), null)));
        items.add(item(
                line(Feather.GIT_COMMIT, "Files at a git revision…"),
                files.isEmpty() ? null : () -> sides.pickRevision(isSource)));
        getItems().setAll(items);
    }

    private MenuItem item(SideChoice choice) {
        return item(line(choice), () -> model.sides.pick(isSource, choice));
    }

    /** Without an action it is disabled. */
    private static MenuItem item(HBox line, @Nullable Runnable action) {
        MenuItem item = new MenuItem("", line);
        item.setDisable(action == null);
        item.setOnAction(event -> requireNonNull(action).run());
        return item;
    }

    private static HBox line(SideChoice choice) {
        if (choice instanceof SideChoice.Member member) {
            return TargetLine.of(member.connection());
        } else if (choice instanceof SideChoice.Database database) {
            return new TargetLine(
                    database.saved().environment(),
                    choice.name(),
                    database.saved().address());
        }
        return line(
                ((SideChoice.ProjectFiles) choice).revision() == null ? Feather.FILE_TEXT : Feather.GIT_COMMIT,
                choice.name());
    }

    private static HBox line(Ikon icon, String name) {
        HBox line = new HBox(new FontIcon(icon), Labels.styled(name, "target-name"));
        line.getStyleClass().add("target-line");
        line.setAccessibleText(name);
        return line;
    }
}
