package dev.pista.app.ui.search;

import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.schema.ObjectId;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/** Searches over the whole project, for the editor and the navigator to start. Results show in tabs beside the plan. */
public final class Search {
    private final Shell shell;
    private final FileSearchViewModel text;
    private final NamesViewModel names;
    private final FileSearchTab textTab;

    public Search(Shell shell) {
        this.shell = shell;
        shell.addStylesheet(Search.class, "search.css");
        text = new FileSearchViewModel(results());
        names = new NamesViewModel(results(), shell.services(), shell::announce);
        textTab = new FileSearchTab(text);
        Tab namesTab = namesTab();
        names.title.addListener((property, before, title) -> {
            if (title.isEmpty()) {
                shell.planTabs().remove(namesTab);
            } else {
                show(namesTab);
            }
        });
        shell.workspace().projectProperty().addListener((property, before, project) -> {
            if (project == null) {
                shell.planTabs().removeAll(textTab, namesTab);
            }
        });
    }

    /** An empty query leaves the last one. */
    public void findInFiles(String query, boolean replacing) {
        if (!query.isEmpty()) {
            text.query.set(query);
        }
        text.replacing.set(replacing);
        show(textTab);
        textTab.focusQuery();
    }

    /** Finds the object that the name at an offset means, and hands it on. If there is none, the status line says so. */
    public void resolve(String file, int offset, Consumer<ObjectId> then) {
        names.resolve(file, offset, then);
    }

    public void goTo(ObjectId id) {
        names.goTo(id);
    }

    public void findUsages(ObjectId id) {
        names.findUsages(id);
    }

    /** Asks for the new name, and shows what would change. */
    public void rename(ObjectId id) {
        names.rename(id);
    }

    /** Shows what would be removed from the files. */
    public void delete(ObjectId id) {
        names.delete(id);
    }

    private ResultsViewModel results() {
        return new ResultsViewModel(shell.workspace(), shell.services(), shell.edits(), shell::announce);
    }

    private void show(Tab tab) {
        shell.show(Shell.View.EDIT);
        shell.addPlanTab(tab);
    }

    private Tab namesTab() {
        Label title = Labels.wrapped("", "search-title");
        title.textProperty().bind(names.title);
        title.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(title, Priority.ALWAYS);
        Button apply = Buttons.text("", names::apply, Styles.SMALL, Styles.ACCENT);
        apply.textProperty().bind(names.verb);
        apply.disableProperty().bind(names.results.canApply.not());
        apply.visibleProperty().bind(names.verb.isNotEmpty());
        apply.managedProperty().bind(apply.visibleProperty());
        names.results.canApply.addListener((property, before, ready) -> {
            if (ready) {
                Platform.runLater(apply::requestFocus);
            }
        });
        Label summary = Labels.wrapped("", Styles.TEXT_MUTED);
        summary.textProperty().bind(names.results.shown.map(Results::summary));
        VBox header = new VBox(new HBox(title, apply), summary);
        header.getStyleClass().addAll("report-header", "search-header");
        Tab tab = new Tab("", new BorderPane(new ResultList(names.results), header, null, null, null));
        tab.textProperty().bind(names.verb.map(verb -> verb.isEmpty() ? "Usages" : "Preview"));
        return tab;
    }
}
