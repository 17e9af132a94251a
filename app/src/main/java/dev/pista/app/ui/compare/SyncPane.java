package dev.pista.app.ui.compare;

import static java.util.stream.Collectors.joining;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.apply.ApplyButton;
import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.FormGrid;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.StepList;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.app.ui.plan.Chip;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.sync.Delta;
import dev.pista.engine.workflow.sync.Status;
import dev.pista.engine.workflow.sync.Sync;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.collections.ListChangeListener;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The plan for the ticked differences, with the place where it would run beside its Apply button. */
final class SyncPane extends BorderPane {
    private static final int MOST_NAMED = 4;
    private static final int MOST_EXPLAINED = 20;

    private final SyncViewModel model;
    private final TreeViewModel tree;
    private final HBox headline = new HBox();
    private final HBox place = new HBox();
    private final VBox notes = new VBox();
    private final StepList steps = new StepList();
    private final ApplyButton apply;

    SyncPane(Models models, CompareCommands commands, JobTabs jobs) {
        model = models.sync();
        tree = models.tree();
        setId("sync");
        setMinHeight(120);
        setMinWidth(0);
        steps.setAccessibleText("Steps of the sync");
        apply = new ApplyButton(commands.apply::run);
        apply.disableProperty().bind(commands.apply.disabledProperty());
        apply.setTooltip(Labels.tooltip(Buttons.hint(commands.apply)));
        apply.setId("apply-sync");
        apply.getStyleClass().add(Styles.SMALL);
        CheckBox online = FormGrid.check("Online", model.online);
        online.setMinWidth(USE_PREF_SIZE);
        online.setTooltip(
                Labels.tooltip("Use CONCURRENTLY, NOT VALID and other forms that block less, as --online does"));
        Button clear = Buttons.icon(Feather.X, "Untick all", () -> tree.ticked.set(Set.of()));
        HBox first = new HBox(
                headline,
                new Spacer(),
                online,
                Buttons.small("Review", Feather.MAXIMIZE_2, commands.review),
                Buttons.small("Save script…", Feather.DOWNLOAD, commands.script),
                clear);
        CheckBox rounding = FormGrid.check("Allow rounding", model.rounding);
        rounding.setMinWidth(USE_PREF_SIZE);
        rounding.setTooltip(
                Labels.tooltip("Let type changes round or cut stored values, as --allow-drop=precision does"));
        rounding.visibleProperty().bind(model.offersRounding());
        rounding.managedProperty().bind(rounding.visibleProperty());
        HBox second = new HBox(rounding, new Spacer(), place, apply);
        notes.managedProperty().bind(Bindings.isNotEmpty(notes.getChildren()));
        notes.getStyleClass().add("sync-notes");
        Stream.of(first, second, headline, place)
                .forEach(line -> line.getStyleClass().add("form-line"));
        VBox header = new VBox(first, notes, second);
        header.getStyleClass().add("sync-header");
        setTop(header);
        setCenter(steps);
        hostJobs(jobs);
        Stream.<ObservableValue<?>>of(model.shown, model.failure, tree.ticked)
                .forEach(cause -> cause.addListener((property, before, now) -> show()));
        model.refusal.addListener((property, before, now) -> showNotes());
        show();
    }

    /** The tabs take room, so they show only while a preflight or a rehearsal is open. */
    private void hostJobs(JobTabs jobs) {
        Tab own = new Tab("Steps");
        own.setClosable(false);
        TabPane tabs = new TabPane(own);
        tabs.getStyleClass().add("pane-tabs");
        tabs.setAccessibleText("Steps, preflight and rehearsal of the sync");
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.ALL_TABS);
        jobs.host(Shell.View.COMPARE, tabs);
        tabs.getTabs().addListener((ListChangeListener<Tab>) change -> {
            boolean alone = tabs.getTabs().size() == 1;
            own.setContent(null);
            setCenter(alone ? steps : tabs);
            own.setContent(alone ? null : steps);
        });
    }

    private void show() {
        Plan plan = model.shown.get();
        Label title =
                Labels.styled("Sync " + Words.count(tree.ticked.get().size(), "ticked difference"), "target-name");
        title.setMinWidth(USE_PREF_SIZE);
        headline.getChildren().setAll(title);
        steps.setSteps(plan == null ? List.of() : plan.steps());
        if (plan != null) {
            headline.getChildren().add(new Badge(Words.count(plan.steps().size(), "step"), Tone.NEUTRAL));
            headline.getChildren().addAll(Chip.badges(plan));
            steps.setPlaceholder(Placeholder.empty(
                    Feather.INFO,
                    "No statement can sync the ticked differences",
                    "For example, PostgreSQL cannot reorder columns."));
        } else {
            steps.setPlaceholder(
                    model.failure.get().isEmpty()
                            ? Placeholder.loading("Planning…")
                            : Placeholder.failed("These differences cannot be planned", model.failure.get()));
        }
        Optional<ActiveConnection> target = model.target();
        place.getChildren().setAll(target.map(TargetLine::of).stream().toList());
        apply.setText(
                target.map(connection -> "Apply to " + connection.environment().label())
                        .orElse("Apply"));
        apply.environmentProperty()
                .set(target.map(ActiveConnection::environment).orElse(null));
        showNotes();
    }

    /** Drops come first, since nobody ticked them. The tooltip says what needs each. */
    private static Node pulledIn(List<Sync.PulledIn> pulled) {
        List<Sync.PulledIn> ordered = pulled.stream()
                .sorted(Comparator.comparing(one -> one.delta().status() != Status.REMOVED))
                .toList();
        Function<Delta, String> name =
                delta -> (delta.status() == Status.REMOVED ? "the drop of " : "") + delta.label();
        String names = ordered.stream()
                .limit(MOST_NAMED)
                .map(Sync.PulledIn::delta)
                .map(name)
                .collect(joining(", "));
        String rest = pulled.size() > MOST_NAMED ? " and " + Words.number(pulled.size() - MOST_NAMED) + " more" : "";
        Node note = Labels.note(Feather.LINK, Tone.ACCENT, "Pulled in: " + names + rest);
        Tooltip.install(
                note,
                Labels.tooltip(ordered.stream()
                        .limit(MOST_EXPLAINED)
                        .map(one -> one.neededBy().label() + " needs " + name.apply(one.delta()))
                        .collect(joining("\n"))));
        return note;
    }

    private void showNotes() {
        SyncViewModel.Planned planned = model.planned.get();
        notes.getChildren().clear();
        if (planned == null) {
            return;
        }
        List<Sync.PulledIn> pulled = planned.sync().pulledIn();
        if (!pulled.isEmpty()) {
            notes.getChildren().add(pulledIn(pulled));
        }
        planned.plan().warnings().stream()
                .limit(MOST_NAMED)
                .forEach(warning ->
                        notes.getChildren().add(Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, warning.message())));
        if (!model.refusal.get().isEmpty()) {
            notes.getChildren().add(Labels.note(Feather.SLASH, Tone.WARNING, model.refusal.get()));
        }
    }
}
