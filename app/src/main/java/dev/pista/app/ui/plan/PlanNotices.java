package dev.pista.app.ui.plan;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Banner;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.TransactionObstacle;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.review.LeftOut;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;

/** What the plan pane says instead of its rows, or above them. */
record PlanNotices(Workspace workspace, PlanViewModel model) {
    private static final int MOST_NAMED = 2;

    /** What takes the place of the rows, if anything does. */
    Optional<Node> placeholder() {
        Planned review = feed().planned.get();
        boolean hasRows = review != null
                && !(isBlank(review.shown()) && review.review().leftOut().isEmpty());
        PlanStatus status = feed().status.get();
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
                                "The plan shows the statements that would make it match the files, and the locks that they take. Planning changes nothing.",
                                Buttons.text("Connect…", workspace::chooseTarget, Styles.ACCENT));
                    case UNREADABLE, FAILED ->
                        Placeholder.failed(
                                status.whyNoPlan(),
                                feed().failure,
                                status == PlanStatus.FAILED
                                                && !feed().choices.leftOut().isEmpty()
                                        ? Buttons.text("Put everything back", model::putAllBack)
                                        : Buttons.text("Try again", feed()::refresh));
                    case READING -> hasRows ? null : Placeholder.loading("Reading " + targetName() + "…");
                    case ERRORS -> hasRows ? null : firstError();
                    case PLANNING, READY ->
                        review == null ? Placeholder.loading("Planning…") : hasRows ? null : nothingToDo(review);
                });
    }

    List<Node> banners() {
        Planned review = requireNonNull(feed().planned.get());
        List<Diagnostic> errors = workspace.analysisProperty().get().errors();
        if (feed().status.get() == PlanStatus.READING) {
            return List.of(new Banner(Feather.REFRESH_CW, Tone.NEUTRAL, "Reading " + targetName() + "…"));
        }
        if (feed().status.get() == PlanStatus.ERRORS && !errors.isEmpty()) {
            Stream<Node> error = Stream.of(new Banner(
                    Feather.X_CIRCLE,
                    Tone.DANGER,
                    describe(errors) + "\nThe plan below is out of date.",
                    showButton(errors).toArray(Node[]::new)));
            Stream<Node> offer = model.offerForErrors().stream()
                    .map(mend -> new Banner(Feather.HELP_CIRCLE, Tone.ACCENT, question(errors), button(mend)));
            return Stream.concat(error, offer).toList();
        }
        List<Node> banners = new ArrayList<>();
        List<LeftOut> leftOut = review.review().leftOut();
        if (!leftOut.isEmpty()) {
            banners.add(new Banner(
                    Feather.EYE_OFF,
                    Tone.ACCENT,
                    partial(leftOut),
                    Buttons.text("Put everything back", model::putAllBack, Styles.SMALL)));
        } else if (review.shown().isEmpty() && review.shown().skipped().isEmpty()) {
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
                                    "The whole plan runs as one transaction, so every lock is held until it commits.")
                            : new Banner(
                                    Feather.LINK,
                                    Tone.WARNING,
                                    "The plan cannot be one transaction, since it has "
                                            + obstacles.get(0).reason() + "."));
        }
        return banners;
    }

    private Node nothingToDo(Planned review) {
        Placeholder done = Placeholder.done(matches(), compared(review.shown()));
        if (!review.spent().isEmpty()) {
            done.getChildren().add(Labels.wrapped(PlanCards.describe(review.spent()), "placeholder-detail"));
            model.offer(new PlanRow.OfSpent(review.spent()))
                    .map(PlanNotices::button)
                    .ifPresent(done.getChildren()::add);
        }
        return done;
    }

    private static String partial(List<LeftOut> leftOut) {
        Map<Boolean, List<String>> asked = leftOut.stream()
                .collect(Collectors.partitioningBy(
                        left -> left.needs() == null, Collectors.mapping(LeftOut::label, Collectors.toList())));
        List<String> dependents = asked.getOrDefault(false, List.of());
        return "This plan leaves out " + Words.list(asked.getOrDefault(true, List.of()), MOST_NAMED) + "."
                + (dependents.isEmpty()
                        ? ""
                        : " What depends on that is left out too: " + Words.list(dependents, MOST_NAMED) + ".");
    }

    private static Node button(PlanViewModel.Offer offer) {
        return Buttons.text(offer.label(), offer.action(), Styles.SMALL);
    }

    private static boolean isBlank(Plan plan) {
        return Stream.of(plan.steps(), plan.skipped(), plan.warnings(), plan.ignored(), plan.invalidIndexes())
                .allMatch(List::isEmpty);
    }

    private String matches() {
        return targetName() + (model.isProject() ? " matches the files" : " needs no change");
    }

    private static String compared(Plan plan) {
        return "Compared " + plan.census().describe(plan.schemas()) + ".";
    }

    private Node firstError() {
        List<Diagnostic> errors = workspace.analysisProperty().get().errors();
        Optional<PlanViewModel.Offer> offer = model.offerForErrors();
        String detail =
                (errors.isEmpty() ? "" : describe(errors)) + (offer.isPresent() ? "\n\n" + question(errors) : "");
        Stream<Node> buttons = Stream.concat(offer.map(PlanNotices::button).stream(), showButton(errors));
        return Placeholder.failed("Correct the errors to see the plan", detail, buttons.toArray(Node[]::new));
    }

    private Stream<Node> showButton(List<Diagnostic> errors) {
        Position position = errors.isEmpty() ? null : errors.get(0).position();
        return Stream.ofNullable(position)
                .map(place ->
                        Buttons.text("Show", () -> workspace.showInEditor().send(place), Styles.SMALL));
    }

    /** What the offer for the errors would do. */
    private String question(List<Diagnostic> errors) {
        return model.renamesBehindErrors().stream()
                .findFirst()
                .map(rename -> new PlanRow.OfRename(rename).title())
                .or(() -> Optional.ofNullable(errors.get(0).fix()).map(fix -> "Add the line " + fix.line() + "?"))
                .orElse("");
    }

    private static String describe(List<Diagnostic> errors) {
        Diagnostic first = errors.get(0);
        return (first.position() == null ? "" : first.position() + ": ")
                + first.message()
                + (errors.size() > 1 ? " (and " + (errors.size() - 1) + " more)" : "");
    }

    private String targetName() {
        return feed().targetName();
    }

    private PlanFeed feed() {
        return model.feed();
    }
}
