package dev.pista.app.ui.problems;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.DiagnosticCard;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.lint.AdviceRule;
import dev.pista.engine.workflow.lint.Finding;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.ListView;
import javafx.scene.control.Tab;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;

/** The problems as a tab beside the plan, and their count in the status line. */
public final class ProblemsTab extends Tab {
    private final ProblemsViewModel model;
    private final ListView<Problem> list;

    public ProblemsTab(Shell shell, ProblemsViewModel model) {
        this.model = model;
        shell.addStylesheet(ProblemsTab.class, "problems.css");
        shell.onClosed(model::close);
        setClosable(false);
        textProperty()
                .bind(Bindings.size(model.problems())
                        .map(count -> count.intValue() == 0 ? "Problems" : "Problems (" + count + ")"));
        list = new ListView<>(model.problems());
        list.setId("problems");
        list.getStyleClass().add("card-list");
        list.setAccessibleText("Problems");
        list.setPlaceholder(Placeholder.done(
                "No problems", "Every statement in the files was understood, and lint has no finding."));
        Lists.showCards(list, this::card, model::goTo);
        BorderPane content = new BorderPane(list);
        content.setBottom(footer(addCommands(shell)));
        setContent(content);

        shell.workspace().showInProblems().listen(position -> {
            show(shell);
            model.at(position).ifPresent(this::select);
        });

        Hyperlink count = new Hyperlink();
        count.textProperty().bind(Bindings.createStringBinding(model::summary, model.problems()));
        shownWhen(count, count.textProperty().isNotEmpty());
        count.setOnAction(event -> show(shell));
        shell.addStatusItem(count);
    }

    /** Returns the one that fixes all. */
    private Command addCommands(Shell shell) {
        Commands commands = shell.services().commands();
        commands.add(new Command(Command.Menu.VIEW, "Problems", "Shift+Shortcut+M", () -> show(shell))
                .disabledWhen(shell.workspace().projectProperty().isNull()));
        Runnable next = () -> model.goToNext().ifPresent(problem -> {
            select(problem);
            shell.announce(problem.message());
        });
        commands.add(new Command(Command.Menu.GO, "Next Problem", "F2", next)
                .disabledWhen(Bindings.isEmpty(model.problems())));
        ReadOnlyObjectProperty<Problem> selected = list.getSelectionModel().selectedItemProperty();
        commands.add(new Command(
                        Command.Menu.EDIT, "Fix the Selected Problem", "Shortcut+F2", () -> model.fix(selected.get()))
                .disabledWhen(selected.isNull())
                .startingGroup());
        return commands.add(new Command(Command.Menu.EDIT, "Fix All Indexes", "Shift+Shortcut+F2", model::fixCertain)
                .disabledWhen(model.certainFixes.isEqualTo(0)));
    }

    private Node footer(Command fixAll) {
        Button fix = Buttons.text("", fixAll::run, Styles.SMALL);
        fix.textProperty().bind(model.certainFixes.map(count -> "Fix " + Words.count(count.intValue(), "index")));
        fix.setTooltip(Labels.tooltip("Add the missing indexes and remove the needless ones, like pista lint --fix ("
                + Buttons.keys(fixAll) + ")"));
        shownWhen(fix, model.certainFixes.greaterThan(0));
        CheckBox unused = new CheckBox();
        unused.setId("show-unused-indexes");
        unused.textProperty()
                .bind(model.unusedIndexes.map(count -> "Show " + Words.count(count.intValue(), "unused index")));
        unused.selectedProperty().bindBidirectional(model.showsUnusedIndexes);
        shownWhen(unused, model.unusedIndexes.greaterThan(0));
        HBox footer = new HBox(unused, new Spacer(), fix);
        footer.getStyleClass().add("problems-footer");
        shownWhen(footer, fix.visibleProperty().or(unused.visibleProperty()));
        return footer;
    }

    private Card card(Problem problem) {
        if (problem instanceof Problem.Found found) {
            return findingCard(found);
        }
        Diagnostic diagnostic = ((Problem.Reported) problem).diagnostic();
        Card card = new DiagnosticCard(diagnostic);
        if (diagnostic.fix() != null) {
            card.addDetail(Buttons.text("Write the line", () -> model.fix(problem), Styles.SMALL));
        }
        return card;
    }

    private Card findingCard(Problem.Found problem) {
        Finding finding = problem.finding();
        boolean live =
                Stream.of(AdviceRule.values()).anyMatch(rule -> rule.label().equals(finding.rule()));
        Card card = Card.marked(live ? Feather.DATABASE : Feather.ALERT_CIRCLE, Tone.WARNING, problem.message());
        card.getStyleClass().addAll("plain", "finding");
        if (!finding.reason().isEmpty()) {
            card.withText(finding.reason());
        }
        Position position = finding.position();
        card.addDetail(Labels.styled(
                finding.rule() + " · " + (position == null ? "not in the files" : Labels.shortPlace(position)),
                "entry-place"));
        if (position != null) {
            HBox buttons = new HBox();
            buttons.getStyleClass().add("entry-footer");
            Stream.of(finding.fix(), finding.ignoring())
                    .filter(Objects::nonNull)
                    .forEach(fix -> buttons.getChildren()
                            .add(Buttons.text(fix.label(), () -> model.make(problem, fix), Styles.SMALL)));
            card.addDetail(buttons);
        }
        return card;
    }

    private void select(Problem problem) {
        Lists.select(list, model.problems().indexOf(problem));
    }

    private void show(Shell shell) {
        shell.show(Shell.View.EDIT);
        getTabPane().getSelectionModel().select(this);
        list.requestFocus();
    }

    private static void shownWhen(Node node, ObservableValue<Boolean> condition) {
        node.visibleProperty().bind(condition);
        node.managedProperty().bind(condition);
    }
}
