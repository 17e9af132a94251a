package dev.pista.app.ui.plan;

import static java.util.stream.Collectors.joining;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.DiagnosticCard;
import dev.pista.app.ui.controls.ItemCard;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.SkippedDrop;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.locks.Hazards;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.review.Item;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Hyperlink;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;

/** The node for each kind of row. */
public final class PlanCards {
    private static final int MOST_NAMES = 3;

    private final PlanViewModel model;
    private final Set<String> openPhases = new HashSet<>();
    private final @Nullable Consumer<Item> inspect;

    /** With an action that shows an item's object before and after, the cards of existing objects link to it. */
    public PlanCards(PlanViewModel model, @Nullable Consumer<Item> inspect) {
        this.inspect = inspect;
        this.model = model;
    }

    public Node of(PlanRow row) {
        if (row.isHeading()) {
            return heading(row.title(), row);
        }
        Card card = card(row);
        if (row instanceof PlanRow.OfItem || row instanceof PlanRow.OfRename || row instanceof PlanRow.OfSpent) {
            footer(row).ifPresent(card::addDetail);
        } else {
            button(row).ifPresent(card::addTrailing);
        }
        return card;
    }

    /** The row's place in the files, and its button. Beside the title, they would leave long names no room. */
    private Optional<Node> footer(PlanRow row) {
        HBox footer = new HBox();
        footer.getStyleClass().add("entry-footer");
        Position position = row.position();
        if (position != null) {
            footer.getChildren().add(Labels.styled(Labels.shortPlace(position), "entry-place"));
        }
        if (inspect != null
                && row instanceof PlanRow.OfItem entry
                && entry.review().exists(entry.item())) {
            Consumer<Item> show = inspect;
            Hyperlink link = new Hyperlink("Before and after");
            link.setFocusTraversable(false);
            link.setOnAction(event -> show.accept(entry.item()));
            footer.getChildren().add(link);
        }
        button(row).ifPresent(button -> footer.getChildren().addAll(new Spacer(), button));
        return footer.getChildren().isEmpty() ? Optional.empty() : Optional.of(footer);
    }

    private Card card(PlanRow row) {
        if (row instanceof PlanRow.OfItem entry) {
            return step(entry);
        }
        if (row instanceof PlanRow.OfDrop skipped) {
            return drop(skipped.drop());
        }
        if (row instanceof PlanRow.OfRename offer) {
            return rename(offer);
        }
        if (row instanceof PlanRow.OfSpent spent) {
            return Card.marked(Feather.SCISSORS, Tone.NEUTRAL, row.title()).withText(describe(spent.directives()));
        }
        if (row instanceof PlanRow.OfWarning entry) {
            return new DiagnosticCard(entry.warning());
        }
        Card remark = new Card(
                row instanceof PlanRow.OfLeftOut
                        ? Card.mark(Feather.EYE_OFF, Tone.ACCENT)
                        : Card.mark(Feather.INFO, Tone.NEUTRAL),
                row.title());
        remark.getStyleClass().add("plain");
        return remark;
    }

    private Card step(PlanRow.OfItem entry) {
        List<Step> steps = entry.review().plan().steps();
        Card card = ItemCard.of(steps, entry.item(), openPhases);
        for (int refused : entry.refused()) {
            String hazards = Hazards.of(steps.get(refused).impact()).stream()
                    .map(Hazard::label)
                    .collect(joining(", "));
            card.addDetail(Labels.note(
                    Feather.SLASH, Tone.DANGER, "This step is refused because of these hazards: " + hazards));
        }
        entry.findings().forEach(finding -> FindingNotes.add(card, entry.review(), finding));
        return card;
    }

    private static Card drop(SkippedDrop drop) {
        Card card = new Card(Card.mark(Feather.TRASH_2, Tone.NEUTRAL), drop.reason());
        card.getStyleClass().add("plain");
        card.addSql(drop.sql());
        if (drop.discardsData()) {
            card.addDetail(Labels.note(
                    Feather.ALERT_TRIANGLE,
                    Tone.DANGER,
                    "Allowing it discards the data of " + drop.subject().label()));
        }
        return card;
    }

    static String describe(List<SpentDirective> spent) {
        List<String> objects = spent.stream()
                .map(directive -> directive.subject().label())
                .distinct()
                .toList();
        return "This database no longer needs " + Words.count(spent.size(), "directive") + " on "
                + Words.list(objects, MOST_NAMES) + ". Other databases may still need "
                + (spent.size() == 1 ? "it" : "them")
                + ", so apply the change to those first.";
    }

    private static Card rename(PlanRow.OfRename row) {
        RenameSuggestion rename = row.rename();
        Card card = new Card(Card.mark(Feather.HELP_CIRCLE, Tone.ACCENT), row.title());
        card.getStyleClass().add("offer");
        String asItStands = "Unless you declare the rename, the new one is created and the old one is dropped";
        card.addDetail(
                rename.discardsData()
                        ? Labels.note(Feather.ALERT_TRIANGLE, Tone.DANGER, asItStands + ", with its data.")
                        : Labels.note(Feather.INFO, Tone.NEUTRAL, asItStands + "."));
        return card;
    }

    private Node heading(String text, PlanRow row) {
        HBox heading = new HBox(Labels.styled(text, "pane-title"), new Spacer());
        heading.getStyleClass().add("plan-heading");
        heading.setAccessibleText(text);
        button(row).ifPresent(heading.getChildren()::add);
        return heading;
    }

    private Optional<Button> button(PlanRow row) {
        return model.offer(row).map(offer -> {
            Button button = Buttons.text(offer.label(), offer.action(), Styles.SMALL);
            // The list has the keyboard, and a command presses the button of its selected row.
            button.setFocusTraversable(false);
            return button;
        });
    }
}
