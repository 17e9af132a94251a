package dev.pista.app.ui.export;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.controls.CommandItems;
import dev.pista.app.ui.jobs.PlanChecks;
import dev.pista.app.ui.review.Reviews;
import dev.pista.app.ui.review.ShownReview;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.workflow.report.PlanReport;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Puts the exports of a plan into the Plan menu and into Review. */
public final class ExportFeature {
    private final Shell shell;
    private final Reviews reviews;
    private final BooleanBinding noPlan;

    private ExportFeature(Shell shell, Reviews reviews) {
        this.shell = shell;
        this.reviews = reviews;
        ObservableValue<Boolean> otherPlan = shell.workspace().otherPlanInSightProperty();
        // Compare, History and the tabs beside the plan show other plans than the one that would be exported.
        noPlan = Bindings.createBooleanBinding(
                () -> {
                    ShownReview shown = reviews.shownProperty().getValue();
                    Shell.View view = shell.viewProperty().get();
                    return shown == null
                            || shown.planned().shown().isEmpty()
                            || !(view == Shell.View.REVIEW || (view == Shell.View.EDIT && !otherPlan.getValue()));
                },
                reviews.shownProperty(),
                shell.viewProperty(),
                otherPlan);
    }

    public static void install(Shell shell, Reviews reviews, PlanChecks checks, Command script) {
        ExportFeature feature = new ExportFeature(shell, reviews);
        ExportViewModel model = new ExportViewModel(shell.services(), shell.workspace(), checks, shell::announce);
        List<Command> commands = List.of(
                feature.add(
                        "Export an HTML Report…",
                        "Alt+Shortcut+J",
                        true,
                        shown -> model.saveReport(shown, "plan.html", PlanReport::html)),
                feature.add(
                        "Export a Markdown Report…",
                        "Shift+Alt+Shortcut+J",
                        false,
                        shown -> model.saveReport(shown, "plan.md", PlanReport::markdown)),
                feature.add(
                        "Copy the Markdown Report",
                        "Shift+Alt+Shortcut+C",
                        false,
                        shown -> model.copyMarkdown(shown, ExportFeature::copy)),
                feature.add("Export as a Migration…", "Alt+Shortcut+M", false, model::exportMigration),
                script);
        MenuButton menu = new MenuButton("Export", new FontIcon(Feather.DOWNLOAD));
        menu.setId("review-export");
        menu.getStyleClass().add("small-menu");
        menu.setMinWidth(Region.USE_PREF_SIZE);
        for (Command command : commands) {
            // A second item with the same keys would take them from the menu bar.
            MenuItem item = CommandItems.of(command);
            item.setAccelerator(null);
            menu.getItems().add(item);
        }
        reviews.addAction(menu);
    }

    private Command add(String label, String keys, boolean startsGroup, Consumer<ShownReview> action) {
        Command command = new Command(
                        Command.Menu.PLAN,
                        label,
                        keys,
                        () -> action.accept(
                                requireNonNull(reviews.shownProperty().getValue())))
                .disabledWhen(noPlan);
        return shell.services().commands().add(startsGroup ? command.startingGroup() : command);
    }

    private static void copy(String text) {
        Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text));
    }
}
