package dev.pista.app.ui.plan;

import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.CommandItems;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Command.Menu;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.text.Position;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ListView;
import javafx.scene.control.Tab;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The plan as it follows the text. */
public final class PlanTab extends Tab {
    private static final PseudoClass OUTDATED = PseudoClass.getPseudoClass("outdated");

    private final Shell shell;
    private final PlanViewModel model;
    private final LivePlan live;
    private final ListView<PlanRow> list;
    private final FlowPane summary = new FlowPane();
    private final HBox header = new HBox(summary);
    private final VBox notices = new VBox();
    private final BorderPane content = new BorderPane();

    public PlanTab(Shell shell, PlanViewModel model) {
        super("Plan");
        this.shell = shell;
        this.model = model;
        this.live = model.live();
        shell.addStylesheet(PlanTab.class, "plan.css");
        setClosable(false);
        list = new ListView<>(model.rows());
        list.setId("plan");
        list.getStyleClass().add("card-list");
        list.setAccessibleText("Plan");
        Lists.showCards(list, new PlanCards(model)::of, model::showSource);
        summary.getStyleClass().add("plan-summary");
        HBox.setHgrow(summary, Priority.ALWAYS);
        header.getStyleClass().add("plan-header");
        header.managedProperty().bind(header.visibleProperty());
        addCommands();
        content.setTop(new VBox(header, notices));
        setContent(content);
        live.statusProperty().addListener((property, old, status) -> update());
        live.reviewProperty().addListener((property, old, review) -> showReview());
        shell.workspace().analysisProperty().addListener((property, old, analysis) -> update());
        shell.workspace().showInPlan().listen(this::selectLine);
        update();
    }

    public void focusSteps() {
        getTabPane().getSelectionModel().select(this);
        list.requestFocus();
        if (list.getSelectionModel().isEmpty()) {
            Lists.select(list, 0);
        }
    }

    private void addCommands() {
        Commands commands = shell.services().commands();
        Workspace workspace = shell.workspace();
        Command refresh = commands.add(new Command(Menu.PLAN, "Read the Database Again", "F5", workspace::refresh)
                .disabledWhen(workspace.targetProperty().isNull()));
        Command online = commands.add(Command.toggle(
                        Menu.PLAN,
                        "Online Plan",
                        "Shift+Shortcut+L",
                        live.choices().onlineProperty())
                .disabledWhen(workspace.projectProperty().isNull()));
        commands.add(new Command(Menu.PLAN, "Next Step", "F8", () -> step(1))
                .disabledWhen(Bindings.isEmpty(model.rows()))
                .startingGroup());
        commands.add(new Command(Menu.PLAN, "Previous Step", "Shift+F8", () -> step(-1))
                .disabledWhen(Bindings.isEmpty(model.rows())));
        commands.add(new Command(Menu.PLAN, "Take the Selected Step's Offer", "Alt+Enter", this::takeOffer)
                .disabledWhen(model.outdated().and(live.statusProperty().isNotEqualTo(PlanStatus.ERRORS))));
        Command copy = commands.add(
                new Command(Menu.PLAN, "Copy the Selected Step's SQL", "Alt+Shortcut+C", this::copySelected)
                        .disabledWhen(list.getSelectionModel()
                                .selectedItemProperty()
                                .map(row -> row.sql().isEmpty())
                                .orElse(true)));
        commands.add(new Command(Menu.PLAN, "Allow All Drops…", "Shift+F9", model::allowAllDrops)
                .disabledWhen(unless(plan -> !plan.skipped().isEmpty())));
        Command export =
                commands.add(new Command(Menu.PLAN, "Export as a Script…", "Shift+Shortcut+E", model::exportPlan)
                        .disabledWhen(unless(plan -> !plan.isEmpty())
                                .or(workspace.reviewedPlanProperty().isNull()))
                        .startingGroup());

        CommandItems.offerOnRightClick(list, List.of(copy, export));

        CheckBox onlineSwitch = new CheckBox("Online");
        onlineSwitch.setMinWidth(Region.USE_PREF_SIZE);
        onlineSwitch.selectedProperty().bindBidirectional(live.choices().onlineProperty());
        onlineSwitch.setTooltip(Labels.tooltip(
                "Use CONCURRENTLY, NOT VALID and other forms that block less, wherever PostgreSQL has them ("
                        + Buttons.keys(online) + ")"));
        header.getChildren()
                .addAll(
                        onlineSwitch,
                        Buttons.icon(Feather.REFRESH_CW, refresh),
                        Buttons.icon(Feather.DOWNLOAD, export));
    }

    private void takeOffer() {
        Optional<PlanViewModel.Offer> offer = live.statusProperty().get() == PlanStatus.ERRORS
                ? model.offerForErrors()
                : Optional.ofNullable(list.getSelectionModel().getSelectedItem())
                        .flatMap(model::offer);
        offer.ifPresent(taken -> taken.action().run());
    }

    private void copySelected() {
        list.getSelectionModel().getSelectedItem().sql().ifPresent(sql -> {
            Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, sql));
            shell.announce("Copied the statement");
        });
    }

    /** True unless the plan is up to date and passes the test. */
    private BooleanBinding unless(Predicate<Plan> test) {
        return Bindings.createBooleanBinding(
                () -> {
                    PlanResult.Review review = live.reviewProperty().get();
                    return model.outdated().get() || review == null || !test.test(review.shown());
                },
                model.outdated(),
                live.reviewProperty());
    }

    private void showReview() {
        // Keeping the place lets the keyboard work through one offer after another.
        int selected = list.getSelectionModel().getSelectedIndex();
        model.updateRows();
        if (selected >= 0 && !model.rows().isEmpty()) {
            list.getSelectionModel()
                    .clearAndSelect(Math.min(selected, model.rows().size() - 1));
        }
        PlanResult.Review review = live.reviewProperty().get();
        summary.getChildren().setAll(review == null ? List.of() : PlanSummary.of(review.shown(), this::selectNext));
        update();
    }

    private void update() {
        PlanStatus status = live.statusProperty().get();
        PlanResult.Review review = live.reviewProperty().get();
        PlanNotices states = new PlanNotices(shell.workspace(), live, model);
        Optional<Node> placeholder = states.placeholder();
        // A pause in typing is too short to show.
        boolean outdated = status != PlanStatus.READY && status != PlanStatus.PLANNING;
        header.setVisible(review != null && !(outdated && placeholder.isPresent()));
        content.setCenter(placeholder.orElse(list));
        notices.getChildren().setAll(placeholder.isPresent() ? List.of() : states.banners());
        list.pseudoClassStateChanged(OUTDATED, outdated);
        summary.pseudoClassStateChanged(OUTDATED, outdated);
    }

    private void selectLine(Position line) {
        model.rowAt(line, list.getSelectionModel().getSelectedIndex())
                .ifPresentOrElse(this::select, () -> shell.announce("The plan has nothing for line " + line.line()));
    }

    private void selectNext(Predicate<PlanRow> wanted) {
        int after = list.getSelectionModel().getSelectedIndex();
        int size = model.rows().size();
        IntStream.rangeClosed(1, size)
                .map(distance -> (after + distance) % size)
                .filter(index -> wanted.test(model.rows().get(index)))
                .findFirst()
                .ifPresent(this::select);
    }

    private void step(int by) {
        int from = list.getSelectionModel().isEmpty() && by < 0
                ? 0
                : list.getSelectionModel().getSelectedIndex();
        int index = Math.floorMod(from + by, model.rows().size());
        select(index);
        model.showSource(model.rows().get(index));
    }

    private void select(int index) {
        shell.show(Shell.View.EDIT);
        getTabPane().getSelectionModel().select(this);
        Lists.select(list, index);
    }
}
