package dev.pista.app.ui.search;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.ProjectEdits;
import dev.pista.app.ui.workspace.Workspace;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;

/** The results of the latest search, and the edit that they are a preview of. For the FX thread. */
final class ResultsViewModel {
    final ObjectProperty<Results> shown = new SimpleObjectProperty<>(Results.none(""));
    final BooleanProperty canApply = new SimpleBooleanProperty();

    private final Workspace workspace;
    private final Services services;
    private final ProjectEdits edits;
    private final Consumer<String> announce;
    private int searches;

    ResultsViewModel(Workspace workspace, Services services, ProjectEdits edits, Consumer<String> announce) {
        this.workspace = workspace;
        this.services = services;
        this.edits = edits;
        this.announce = announce;
    }

    Workspace workspace() {
        return workspace;
    }

    /** The present text of every file, in their order. */
    Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        workspace.documents().all().forEach(document -> texts.put(document.name(), document.source()));
        return texts;
    }

    /** What is shown stays in sight, but is no longer what would be applied. */
    void outdate() {
        searches++;
        canApply.set(false);
    }

    /** Shows what the work finds, or why it fails, unless another search has started by then. */
    void load(Callable<Results> work) {
        outdate();
        int mine = searches;
        Consumer<Results> show = found -> {
            if (mine == searches) {
                shown.set(found);
                canApply.set(!found.edited().isEmpty());
            }
        };
        services.background()
                .run(
                        work,
                        show,
                        failure -> show.accept(Results.none(services.errors().explain("Could not search", failure))));
    }

    void open(Hit hit) {
        workspace.showInEditor().send(hit.position());
    }

    /**
     * Makes the edit, unless a file is no longer as the preview had it.
     *
     * @param message makes the announcement from the names of the files
     */
    boolean apply(UnaryOperator<String> message) {
        Results results = shown.get();
        if (!canApply.get()) {
            return false;
        } else if (!results.read().equals(texts())) {
            outdate();
            shown.set(Results.none("Nothing was changed, because the files have been edited since the preview."));
            return false;
        }
        outdate();
        announce.accept(message.apply(edits.rewrite(results.edited())));
        return true;
    }
}
