package dev.pista.app.ui.start;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import javafx.beans.value.ObservableValue;

/** Opens projects, and knows the recent ones. */
public final class StartViewModel {
    private final Workspace workspace;
    private final Services services;

    public StartViewModel(Workspace workspace, Services services) {
        this.workspace = workspace;
        this.services = services;
    }

    ObservableValue<List<Path>> recent() {
        return services.settings()
                .property()
                .map(settings -> settings.recent().stream()
                        .map(entry -> Path.of(entry.path()))
                        .toList());
    }

    void open(Path path) {
        workspace.open(path);
    }

    void forget(Path path) {
        services.settings().update(settings -> settings.without(path.toString()));
    }

    void openFolder() {
        services.dialogs().chooseFolder("Open a folder of SQL files").ifPresent(this::open);
    }

    void openFile() {
        services.dialogs().chooseFile("Open a schema file", "*.sql").ifPresent(this::open);
    }
}
