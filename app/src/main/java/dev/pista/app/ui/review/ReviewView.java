package dev.pista.app.ui.review;

import static java.util.Objects.requireNonNull;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.apply.ApplyButton;
import dev.pista.app.ui.connections.TargetLine;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.jobs.JobTabs;
import dev.pista.app.ui.plan.PlanFeed;
import dev.pista.app.ui.plan.PlanViewModel;
import dev.pista.app.ui.plan.Planned;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javafx.beans.binding.Bindings;
import javafx.collections.ListChangeListener;
import javafx.event.Event;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The plan under review with its heading, and below it the tabs of a preflight or a rehearsal. */
final class ReviewView extends BorderPane {
    private static final double JOBS_DIVIDER = 0.62;

    private final ReviewParts parts;
    private final ReviewViewModel model;
    private final HBox heading = new HBox();
    private final HBox actions = new HBox();
    private final BorderPane place = new BorderPane();
    private final Map<String, Node> otherPages = new HashMap<>();
    private @Nullable ReviewPages ofProject;
    private @Nullable ReviewPages pages;

    ReviewView(ReviewParts parts, JobTabs jobs) {
        this.parts = parts;
        model = parts.model();
        setId("review");
        heading.getStyleClass().add("review-heading");
        actions.getStyleClass().add("form-line");
        Bindings.bindContent(actions.getChildren(), parts.reviews().actions);
        Banner refusal = new Banner(Feather.SLASH, Tone.WARNING, "").shownWhen(model.refusal.isNotEmpty());
        refusal.textProperty().bind(model.refusal);
        setTop(new VBox(heading, refusal));
        place.setMinHeight(0);
        setCenter(withJobs(jobs));
        // A split pane takes F8 for itself, and the editor has the key for searching.
        addEventFilter(KeyEvent.KEY_PRESSED, key -> {
            if (key.getCode() == KeyCode.F8) {
                key.consume();
                Event.fireEvent(getScene(), key.copyFor(getScene(), getScene()));
            } else if (key.getCode() == KeyCode.F && key.isShortcutDown() && !key.isShiftDown() && !key.isAltDown()) {
                key.consume();
                parts.commands().search.run();
            }
        });
        model.itemWanted.listen(item -> requireNonNull(pages).select(item));
        parts.commands().searchWanted.listen(wanted -> requireNonNull(pages).focusSearch());
        model.plan.addListener((property, before, now) -> showPlan());
        parts.shell().viewProperty().addListener((property, before, now) -> followView());
        showPlan();
    }

    private Node withJobs(JobTabs jobs) {
        TabPane tabs = new TabPane();
        tabs.getStyleClass().add("pane-tabs");
        tabs.setAccessibleText("Preflight and rehearsal");
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.ALL_TABS);
        jobs.host(Shell.View.REVIEW, tabs);
        SplitPane split = new SplitPane(place);
        split.setOrientation(Orientation.VERTICAL);
        tabs.getTabs().addListener((ListChangeListener<Tab>) change -> {
            if (tabs.getTabs().isEmpty()) {
                split.getItems().remove(tabs);
                requireNonNull(pages).focusContent();
            } else if (!split.getItems().contains(tabs)) {
                split.getItems().add(tabs);
                split.setDividerPositions(JOBS_DIVIDER);
            }
        });
        model.plan.addListener((property, before, now) -> tabs.getTabs().clear());
        return split;
    }

    private void showPlan() {
        PlanViewModel plan = model.plan.get();
        if (pages != null) {
            pages.setInSight(false);
        }
        if (plan.isProject() && ofProject == null) {
            ofProject = new ReviewPages(parts, plan, this::otherPage);
        }
        pages = plan.isProject() ? requireNonNull(ofProject) : new ReviewPages(parts, plan, this::otherPage);
        place.setCenter(pages.node());
        showHeading(plan);
        followView();
    }

    private Node otherPage(String title) {
        return otherPages.computeIfAbsent(
                title,
                absent -> requireNonNull(parts.reviews().pages.get(title)).get());
    }

    private void showHeading(PlanViewModel plan) {
        PlanFeed feed = plan.feed();
        Label title = Labels.styled("", "review-title");
        if (plan.isProject()) {
            title.textProperty()
                    .bind(feed.plannedProperty()
                            .map(planned -> feed.title() + " → " + feed.targetName())
                            .orElse("Review"));
        } else {
            title.setText(feed.title().substring(0, 1).toUpperCase(Locale.ROOT)
                    + feed.title().substring(1));
        }
        Label read = Labels.styled("", "plan-read");
        read.textProperty().bind(feed.plannedProperty().map(Planned::whenRead));
        read.setMinWidth(USE_PREF_SIZE);
        heading.getChildren()
                .setAll(
                        title,
                        read,
                        Buttons.icon(Feather.REFRESH_CW, parts.planCommands().refresh),
                        new Spacer(),
                        parts.planCommands().onlineBox(feed),
                        actions);
        ReviewRequest request = model.request.get();
        if (request != null) {
            heading.getChildren()
                    .addAll(
                            TargetLine.of(request.connection()),
                            applyButton(request),
                            Buttons.icon(Feather.X, parts.commands().close));
        }
    }

    /** The toolbar's button is for the toolbar's connection, and this plan has one of its own. */
    private Node applyButton(ReviewRequest request) {
        Command command = parts.commands().apply;
        ApplyButton button = new ApplyButton(command::run);
        button.setId("apply-reviewed");
        button.setText("Apply to " + request.connection().environment().label());
        button.getStyleClass().add(Styles.SMALL);
        button.setTooltip(Labels.tooltip(Buttons.hint(command)));
        button.disableProperty().bind(command.disabledProperty());
        button.environmentProperty().set(request.connection().environment());
        return button;
    }

    private void followView() {
        boolean inFront = parts.shell().viewProperty().get() == Shell.View.REVIEW;
        requireNonNull(pages).setInSight(inFront);
        if (!inFront) {
            parts.planCommands().workOnPlanTab();
        }
    }
}
