package dev.pista.app.ui.editor;

import dev.pista.app.ui.services.Services;
import dev.pista.app.ui.services.Settings;
import dev.pista.app.ui.workspace.Document;
import dev.pista.app.ui.workspace.Documents;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.source.files.AtomicFiles;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.edit.SqlFormatter;
import dev.pista.engine.workflow.project.ConfigFile;
import dev.pista.engine.workflow.project.NewProject;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.InvalidationListener;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** Which documents have tabs, and what can be done to them. */
public final class EditorViewModel {
    private final Workspace workspace;
    private final Services services;
    private final Consumer<String> announce;
    private final ObservableList<Document> tabs = FXCollections.observableArrayList();
    private final ObjectProperty<@Nullable Document> selected = new SimpleObjectProperty<>();

    /** The project whose tabs are being remembered; null while one is opening or closing. */
    private @Nullable Path remembered;

    public EditorViewModel(Workspace workspace, Services services, Consumer<String> announce) {
        this.workspace = workspace;
        this.services = services;
        this.announce = announce;
        workspace.openInEditor().listen(this::open);
        workspace.opened().listen(this::restoreTabs);
        workspace.projectProperty().addListener((property, old, project) -> {
            if (project == null) {
                remembered = null;
            }
        });
        workspace.documents().all().addListener((InvalidationListener) all -> closeVanished());
        tabs.addListener((InvalidationListener) changed -> rememberTabs());
        selected.addListener((property, old, document) -> rememberTabs());
    }

    public ObservableList<Document> tabs() {
        return tabs;
    }

    public ObjectProperty<@Nullable Document> selectedProperty() {
        return selected;
    }

    public void open(Document document) {
        if (!tabs.contains(document)) {
            tabs.add(document);
        }
        selected.set(document);
    }

    /** Closes the document's tab, after asking about its unsaved edits. */
    public void close(Document document) {
        workspace.afterSettlingEdits(List.of(document), () -> tabs.remove(document));
    }

    /** Selects the tab that many places further on, going round. */
    public void selectBy(int places) {
        if (!tabs.isEmpty()) {
            selected.set(tabs.get(Math.floorMod(tabs.indexOf(selected.get()) + places, tabs.size())));
        }
    }

    public void save(List<Document> documents) {
        List<Document> unsaved = documents.stream().filter(Document::isDirty).toList();
        workspace.documents().save(unsaved, saved -> {
            if (saved && !unsaved.isEmpty()) {
                announce.accept(
                        "Saved " + (unsaved.size() == 1 ? unsaved.get(0).name() : Words.count(unsaved.size(), "file")));
            }
        });
    }

    /** Writes the text elsewhere, which is the way out when its own folder is full or read-only. */
    public void saveCopy(Document document) {
        String text = document.source();
        services.dialogs()
                .chooseSaveFile("Save a copy", String.valueOf(document.path().getFileName()))
                .ifPresent(file ->
                        services.background().write("Could not save the copy", () -> AtomicFiles.write(file, text)));
    }

    public void newFile() {
        services.dialogs()
                .askText("New file", "Name", "")
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .map(name -> name.toLowerCase(Locale.ROOT).endsWith(".sql") ? name : name + ".sql")
                .ifPresent(name ->
                        workspace.documents().create(name, NewProject.FIRST_LINE, workspace.openInEditor()::send));
    }

    public void openProjectSettings() {
        String starter = """
                # The options of pista plan and pista apply, named as their flags are.
                format-version: %d
                schemas: [public]
                """.formatted(ConfigFile.VERSION);
        workspace.documents().create(Project.FILE_NAME, starter, workspace.openInEditor()::send);
    }

    /** Lays the document out as {@code pista fmt} would, as one edit. */
    public void format(Document document) {
        SourceFile source = new SourceFile(document.name(), document.text());
        Consumer<String> done = formatted -> {
            if (!document.text().equals(source.text())) {
                announce.accept("The file was not formatted, because it was edited meanwhile");
            } else if (formatted.equals(source.text())) {
                announce.accept("Already formatted");
            } else {
                document.setText(formatted);
            }
        };
        services.background()
                .run(
                        () -> SqlFormatter.format(source, false),
                        done,
                        failure -> services.errors().report("Could not format " + document.name(), failure));
    }

    public void changeFontSize(int by) {
        int size = services.settings().get().fontSize() + by;
        services.settings().update(settings -> settings.withFontSize(size));
    }

    private void closeVanished() {
        tabs.removeIf(document -> !workspace.documents().named(document.name()).equals(Optional.of(document)));
    }

    private void restoreTabs(OpenProject project) {
        Documents documents = workspace.documents();
        services.settings().get().recent(project.path()).ifPresent(recent -> {
            recent.tabs().forEach(name -> documents.named(name).ifPresent(this::open));
            Optional.ofNullable(recent.selectedTab()).flatMap(documents::named).ifPresent(this::open);
        });
        if (tabs.isEmpty() && !documents.all().isEmpty()) {
            open(documents.all().get(0));
        }
        remembered = workspace.isTemporary(project.path()) ? null : project.path();
        rememberTabs();
    }

    private void rememberTabs() {
        if (remembered != null) {
            Document front = selected.get();
            Settings.Recent recent = new Settings.Recent(
                    remembered.toString(),
                    tabs.stream().map(Document::name).toList(),
                    front == null ? null : front.name());
            services.settings().update(settings -> settings.withNewest(recent));
        }
    }
}
