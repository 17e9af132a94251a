package dev.pista.app.ui.problems;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.DiagnosticCard;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.services.Commands;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.engine.text.Diagnostic;
import javafx.beans.binding.Bindings;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.ListView;
import javafx.scene.control.Tab;

/** The problems as a tab beside the plan, and their count in the status line. */
public final class ProblemsTab extends Tab {
    private final ListView<Diagnostic> list;

    public ProblemsTab(Shell shell, ProblemsViewModel model) {
        setClosable(false);
        textProperty()
                .bind(Bindings.size(model.problems())
                        .map(count -> count.intValue() == 0 ? "Problems" : "Problems (" + count + ")"));
        list = new ListView<>(model.problems());
        list.getStyleClass().add("card-list");
        list.setAccessibleText("Problems");
        list.setPlaceholder(Placeholder.done("No problems", "Every statement in the files was understood."));
        Lists.showCards(list, problem -> card(problem, shell.edits()), model::goTo);
        setContent(list);

        Commands commands = shell.services().commands();
        commands.add(new Command(Command.Menu.VIEW, "Problems", "Shift+Shortcut+M", () -> show(shell))
                .disabledWhen(shell.workspace().projectProperty().isNull()));
        commands.add(new Command(
                        Command.Menu.GO,
                        "Next Problem",
                        "F2",
                        () -> model.goToNext().ifPresent(problem -> shell.announce(problem.message())))
                .disabledWhen(Bindings.isEmpty(model.problems())));

        Hyperlink count = new Hyperlink();
        count.textProperty().bind(Bindings.createStringBinding(model::summary, model.problems()));
        count.visibleProperty().bind(count.textProperty().isNotEmpty());
        count.managedProperty().bind(count.visibleProperty());
        count.setOnAction(event -> show(shell));
        shell.addStatusItem(count);
    }

    private static Card card(Diagnostic problem, ProjectEdits edits) {
        Card card = new DiagnosticCard(problem);
        if (problem.fix() != null) {
            card.addDetail(Buttons.text("Write the line", () -> edits.fix(problem), Styles.SMALL));
        }
        return card;
    }

    private void show(Shell shell) {
        shell.show(Shell.View.EDIT);
        getTabPane().getSelectionModel().select(this);
        list.requestFocus();
    }
}
