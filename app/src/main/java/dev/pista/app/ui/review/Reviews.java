package dev.pista.app.ui.review;

import dev.pista.app.ui.plan.Filter;
import dev.pista.app.ui.plan.PlanRows;
import dev.pista.app.ui.plan.PlanViewModel;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.schema.Name;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import org.jspecify.annotations.Nullable;

/** The Review view, as other features see it. For the FX thread. */
public final class Reviews {
    final ObservableList<Node> actions = FXCollections.observableArrayList();
    final Map<String, Supplier<? extends Node>> pages = new LinkedHashMap<>();

    private final Shell shell;
    private final ReviewViewModel model;
    private final ObservableValue<@Nullable ShownReview> shown;
    private Shell.View cameFrom = Shell.View.EDIT;

    Reviews(Shell shell, ReviewViewModel model, PlanViewModel project) {
        this.shell = shell;
        this.model = model;
        ObservableValue<PlanViewModel> inFront = shell.viewProperty()
                .flatMap(view -> view == Shell.View.REVIEW ? model.plan : null)
                .orElse(project);
        shown = inFront.flatMap(
                plan -> Bindings.createObjectBinding(() -> shown(plan), plan.rowsProperty(), plan.outdated()));
    }

    /** Shows a plan in place of the project's, until the user closes it. */
    public void open(ReviewRequest request) {
        if (shell.viewProperty().get() != Shell.View.REVIEW) {
            cameFrom = shell.viewProperty().get();
        }
        model.open(request);
        shell.show(Shell.View.REVIEW);
    }

    /** The view's plan while the view is in front, and otherwise the project's; null while it is not up to date. */
    public ObservableValue<@Nullable ShownReview> shownProperty() {
        return shown;
    }

    /** Adds a button or a menu to the view's header. */
    public void addAction(Node action) {
        actions.add(action);
    }

    /** Adds a page beside Summary and Steps, before the view is first shown. Its node is made when it is first chosen. */
    public void addPage(String title, Supplier<? extends Node> node) {
        pages.put(title, node);
    }

    public void showPage(String title) {
        shell.show(Shell.View.REVIEW);
        model.page.set(title);
    }

    /** Shows the steps that change or lock a table. */
    public void showTable(Name table) {
        shell.show(Shell.View.REVIEW);
        model.showTable(new Filter.Subject(table));
    }

    void close() {
        shell.show(cameFrom);
        model.close();
    }

    private static @Nullable ShownReview shown(PlanViewModel plan) {
        PlanRows rows = plan.rowsProperty().get();
        if (plan.outdated().get() || rows == null) {
            return null;
        }
        return new ShownReview(plan.feed().title(), rows.planned(), plan.isProject());
    }
}
