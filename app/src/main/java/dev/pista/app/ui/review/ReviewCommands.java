package dev.pista.app.ui.review;

import dev.pista.app.ui.services.Command;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Signal;
import javafx.beans.binding.BooleanBinding;

/** The Review menu. */
final class ReviewCommands {
    final Command search;
    final Command compact;
    final Command apply;
    final Command close;

    /** Asks the view for its search field. */
    final Signal<Boolean> searchWanted = new Signal<>();

    private final Shell shell;

    ReviewCommands(Shell shell, ReviewViewModel model, Reviews reviews) {
        this.shell = shell;
        BooleanBinding elsewhere = shell.viewProperty().isNotEqualTo(Shell.View.REVIEW);
        add(inView(
                        "Summary or Steps",
                        "F9",
                        () -> model.page.set(
                                model.page.get().equals(ReviewViewModel.SUMMARY)
                                        ? ReviewViewModel.STEPS
                                        : ReviewViewModel.SUMMARY))
                .disabledWhen(elsewhere));
        search = add(inView("Search the Plan", "Shortcut+F7", () -> searchWanted.send(true)));
        add(inView("Filter by the Next Count", "Shortcut+F9", model::nextChip));
        add(inView("Next Grouping", "Shortcut+F8", model::nextGrouping));
        compact = add(Command.toggle(Command.Menu.REVIEW, "One Line for Each Step", "Shortcut+M", model.compact)
                .disabledWhen(elsewhere));
        apply = add(new Command(Command.Menu.REVIEW, "Apply the Plan under Review", "Shift+Alt+Enter", model::apply)
                .disabledWhen(elsewhere.or(model.cannotApply()))
                .startingGroup());
        close = add(new Command(Command.Menu.REVIEW, "Close the Plan under Review", "Shift+Alt+W", reviews::close)
                .disabledWhen(model.request.isNull()));
    }

    private Command inView(String label, String keys, Runnable action) {
        return new Command(Command.Menu.REVIEW, label, keys, () -> {
            shell.show(Shell.View.REVIEW);
            action.run();
        });
    }

    private Command add(Command command) {
        return shell.services().commands().add(command);
    }
}
