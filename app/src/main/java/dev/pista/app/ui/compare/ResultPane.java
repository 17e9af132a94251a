package dev.pista.app.ui.compare;

import static java.util.stream.Collectors.joining;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.SqlDialog;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.diagram.DiagramPane;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.engine.diff.Aspect;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.workflow.compare.Counts;
import dev.pista.engine.workflow.compare.Listing;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A finished comparison: its counts, its tree, the definitions or the diagram, and the plan for what is ticked. */
final class ResultPane extends BorderPane {
    private static final double SYNC_DIVIDER = 0.48;

    private final CompareViewModel model;
    private final CompareCommands commands;
    private final HBox counts = new HBox();
    private final DifferenceTree tree;

    ResultPane(Models models, CompareCommands commands, JobTabs jobs) {
        this.model = models.compare();
        this.commands = commands;
        tree = new DifferenceTree(models, commands);
        SplitPane right = new SplitPane(tabs(models));
        right.setOrientation(Orientation.VERTICAL);
        SyncPane sync = new SyncPane(models, commands, jobs);
        models.tree().ticked.addListener((property, before, ticked) -> {
            if (ticked.isEmpty()) {
                right.getItems().remove(sync);
            } else if (!right.getItems().contains(sync)) {
                right.getItems().add(sync);
                right.setDividerPositions(SYNC_DIVIDER);
            }
        });
        SplitPane panes = new SplitPane(tree, right);
        panes.setDividerPositions(0.27);
        setCenter(panes);
        Banner cleared = new Banner(Feather.INFO, Tone.ACCENT, "")
                .shownWhen(models.tree().cleared.isNotEmpty());
        cleared.textProperty().bind(models.tree().cleared);
        setTop(new VBox(summaryBar(), outdatedBanner(), cleared));
        model.listing.addListener((property, before, now) -> showCounts());
        showCounts();
    }

    void focusTree() {
        tree.focusRows();
    }

    private TabPane tabs(Models models) {
        Tab definitions = new Tab("Definitions", new DefinitionsPane(models));
        Tab diagram = new Tab("Diagram", new DiagramPane(models.diagram(), false));
        TabPane tabs = new TabPane(definitions, diagram);
        tabs.getStyleClass().add("pane-tabs");
        tabs.setAccessibleText("Definitions and diagram");
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        BooleanProperty inSight = models.diagram().inSight;
        diagram.selectedProperty().addListener((property, before, selected) -> inSight.set(selected));
        inSight.addListener((property, before, now) -> tabs.getSelectionModel().select(now ? diagram : definitions));
        return tabs;
    }

    private Node summaryBar() {
        counts.getStyleClass().add("form-line");
        MenuButton hide = new MenuButton("Hide", new FontIcon(Feather.EYE_OFF));
        hide.setId("compare-hide");
        hide.getStyleClass().add("small-menu");
        hide.setMinWidth(USE_PREF_SIZE);
        Stream.of(Aspect.values())
                .filter(Aspect::canBeHidden)
                .forEach(aspect -> hide.getItems().add(hideItem(aspect)));
        MenuItem more = new MenuItem("Names and schema pairs…");
        more.setOnAction(event -> commands.switches.run());
        hide.getItems().addAll(new SeparatorMenuItem(), more);
        HBox bar = new HBox(
                counts,
                new Spacer(),
                hide,
                Buttons.small("Copy into the files…", Feather.CORNER_DOWN_LEFT, commands.copy),
                Buttons.small("Report…", Feather.DOWNLOAD, commands.report));
        bar.getStyleClass().add("summary-bar");
        return bar;
    }

    private MenuItem hideItem(Aspect aspect) {
        CheckMenuItem item = new CheckMenuItem(SwitchesDialog.label(aspect));
        item.setSelected(model.switches.get().hidden().contains(aspect));
        model.switches
                .property()
                .addListener(
                        (property, before, now) -> item.setSelected(now.hidden().contains(aspect)));
        item.setOnAction(event -> {
            boolean hidden = item.isSelected();
            model.switches.update(switches -> switches.with(aspect, hidden));
        });
        return item;
    }

    private Node outdatedBanner() {
        HBox banner = Tone.WARNING.on(new HBox(
                new FontIcon(Feather.ALERT_TRIANGLE),
                new Label("The files have changed since they were compared."),
                Buttons.text("Compare again", commands.compare::run, Styles.SMALL)));
        banner.getStyleClass().add("banner");
        banner.visibleProperty().bind(model.outdated);
        banner.managedProperty().bind(model.outdated);
        return banner;
    }

    private void showCounts() {
        Listing listing = model.listing.get();
        if (listing == null) {
            return;
        }
        Counts all = Counts.of(listing.deltas());
        Label total = Labels.styled(
                all.total() == 0 ? "No differences" : Words.count(all.total(), "difference"), "target-name");
        total.setMinWidth(USE_PREF_SIZE);
        counts.getChildren().setAll(total);
        all.statuses().forEach(status -> counts.getChildren().add(Marks.count(status, all.of(status))));
        List<Diagnostic> warnings = listing.comparison().warnings();
        if (!warnings.isEmpty()) {
            String text = warnings.stream()
                    .map(warning -> Quoting.comment(DiagnosticText.oneLine(warning)))
                    .collect(joining("\n"));
            Button show = Buttons.text(
                    Words.count(warnings.size(), "warning"),
                    () -> SqlDialog.show(getScene().getWindow(), "Warnings", text),
                    Styles.SMALL,
                    Styles.FLAT,
                    "warnings-link");
            show.setGraphic(new FontIcon(Feather.ALERT_TRIANGLE));
            counts.getChildren().add(show);
        }
        if (listing.hiddenCount() > 0) {
            Label hidden = Labels.styled(
                    Words.number(listing.hiddenCount()) + " hidden (" + listing.hiddenReasons() + ")",
                    Styles.TEXT_MUTED);
            hidden.setTooltip(Labels.tooltip(hidden.getText() + ". Hidden differences stay out of the sync."));
            counts.getChildren().add(hidden);
        }
    }
}
