package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.workspace.ActiveTarget;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;

/** What the plan pane says instead of its rows, or above them. */
record PlanNotices(Workspace workspace, LivePlan live) {
    /** What takes the place of the rows, if anything does. */
    Optional<Node> placeholder() {
        PlanResult.Review review = live.reviewProperty().get();
        boolean hasRows = review != null && !isBlank(review.shown());
        PlanStatus status = live.statusProperty().get();
        return Optional.ofNullable(
                switch (status) {
                    case NO_PROJECT -> Placeholder.empty(Feather.FOLDER, status.whyNoPlan(), "");
                    case NO_FILES ->
                        Placeholder.empty(
                                Feather.FILE_PLUS,
                                status.whyNoPlan(),
                                "Make one with File › New File, or start from a database.");
                    case NO_TARGET ->
                        Placeholder.empty(
                                Feather.DATABASE,
                                "Choose a database",
                                "The plan shows what would bring it in line with the files, and what that locks. Planning only reads.",
                                Buttons.text("Connect…", workspace::chooseTarget, Styles.ACCENT));
                    case UNREADABLE, FAILED ->
                        Placeholder.failed(
                                status.whyNoPlan(), live.failure(), Buttons.text("Try again", workspace::refresh));
                    case READING -> hasRows ? null : Placeholder.loading("Reading " + targetName() + "…");
                    case ERRORS -> hasRows ? null : firstError();
                    case PLANNING, READY ->
                        review == null
                                ? Placeholder.loading("Planning…")
                                : hasRows ? null : Placeholder.done(matches(), compared(review.shown()));
                });
    }

    List<Node> banners() {
        PlanResult.Review review = requireNonNull(live.reviewProperty().get());
        List<Diagnostic> errors = workspace.analysisProperty().get().errors();
        if (live.statusProperty().get() == PlanStatus.READING) {
            return List.of(new Banner(Feather.REFRESH_CW, Tone.NEUTRAL, "Reading " + targetName() + "…"));
        }
        if (live.statusProperty().get() == PlanStatus.ERRORS && !errors.isEmpty()) {
            return List.of(new Banner(
                    Feather.X_CIRCLE,
                    Tone.DANGER,
                    describe(errors) + "\nThe plan below is out of date.",
                    showButton(errors)));
        }
        List<Node> banners = new ArrayList<>();
        if (review.shown().isEmpty() && review.shown().skipped().isEmpty()) {
            banners.add(new Banner(Feather.CHECK_CIRCLE, Tone.SUCCESS, matches() + ". " + compared(review.shown())));
        }
        if (review.refusal() != null) {
            banners.add(new Banner(
                    Feather.SLASH,
                    Tone.DANGER,
                    "This plan cannot be applied: " + review.refusal().message() + "."));
        }
        if (workspace.oneTransactionProperty().get() && !review.shown().isEmpty()) {
            List<TransactionObstacle> obstacles = review.shown().obstacles();
            banners.add(
                    obstacles.isEmpty()
                            ? new Banner(
                                    Feather.LINK,
                                    Tone.ACCENT,
                                    "The whole plan runs as one transaction, which keeps every lock to the end.")
                            : new Banner(
                                    Feather.LINK,
                                    Tone.WARNING,
                                    "The plan cannot be one transaction, since it has "
                                            + obstacles.get(0).reason() + "."));
        }
        return banners;
    }

    private static boolean isBlank(Plan plan) {
        return Stream.of(plan.steps(), plan.skipped(), plan.warnings(), plan.ignored(), plan.invalidIndexes())
                .allMatch(List::isEmpty);
    }

    private String matches() {
        return targetName() + " matches the files";
    }

    private static String compared(Plan plan) {
        return "Compared " + plan.census().describe(plan.schemas()) + ".";
    }

    private Node firstError() {
        List<Diagnostic> errors = workspace.analysisProperty().get().errors();
        String detail = errors.isEmpty() ? "" : describe(errors);
        return Placeholder.failed("No plan while there are errors", detail, showButton(errors));
    }

    private Node[] showButton(List<Diagnostic> errors) {
        Position position = errors.isEmpty() ? null : errors.get(0).position();
        return position == null
                ? new Node[0]
                : new Node[] {
                    Buttons.text("Show", () -> workspace.showInEditor().send(position), Styles.SMALL)
                };
    }

    private static String describe(List<Diagnostic> errors) {
        Diagnostic first = errors.get(0);
        return (first.position() == null ? "" : first.position() + ": ")
                + first.message()
                + (errors.size() > 1 ? " (and " + (errors.size() - 1) + " more)" : "");
    }

    private String targetName() {
        ActiveTarget target = workspace.targetProperty().get();
        return target == null ? "the database" : target.name();
    }
}
