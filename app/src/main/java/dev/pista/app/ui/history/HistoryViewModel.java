package dev.pista.app.ui.history;

import dev.pista.app.ui.services.Services;
import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.HistoryExport;
import dev.pista.engine.apply.history.HistoryItem;
import dev.pista.engine.source.files.AtomicFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The recorded applies that match a search. For the FX thread. */
final class HistoryViewModel {
    final StringProperty search = new SimpleStringProperty("");
    final ObservableList<HistoryItem> shown = FXCollections.observableArrayList();
    final ObjectProperty<@Nullable HistoryItem> selected = new SimpleObjectProperty<>();
    /** Null until the records have been read. */
    final ObjectProperty<History.@Nullable Listing> listing = new SimpleObjectProperty<>();

    private final Services services;
    private final History history;
    private final Consumer<String> announce;
    private final Consumer<ApplyRecord> revert;
    private int readings;
    private int searches;

    HistoryViewModel(Services services, History history, Consumer<String> announce, Consumer<ApplyRecord> revert) {
        this.revert = revert;
        this.services = services;
        this.history = history;
        this.announce = announce;
        search.addListener((property, before, now) -> filter());
        listing.addListener((property, before, now) -> filter());
    }

    void reload() {
        int mine = ++readings;
        Consumer<History.Listing> show = read -> {
            if (mine == readings) {
                listing.set(read);
            }
        };
        services.background()
                .run(
                        history::list,
                        show,
                        failure -> show.accept(new History.Listing(
                                List.of(), List.of(services.errors().explain("Could not read the history", failure)))));
    }

    /** As JSON if the chosen name ends in {@code .json}, and otherwise as commented SQL. */
    void export(List<? extends HistoryItem> items) {
        List<ApplyRecord> chosen = History.runsOf(items);
        save(
                "Export as .sql or .json",
                "history.sql",
                file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                        ? HistoryExport.json(chosen)
                        : HistoryExport.script(chosen));
    }

    void revert(ApplyRecord record) {
        revert.accept(record);
    }

    /** The latest run that has taken this one back. */
    Optional<ApplyRecord> revertOf(ApplyRecord record) {
        return Optional.ofNullable(listing.get()).stream()
                .flatMap(all -> all.records().stream())
                .filter(run ->
                        run.provenance().reverts().equals(record.id()) && run.status() == ApplyRecord.Status.APPLIED)
                .findFirst();
    }

    void saveReverse(ApplyRecord record) {
        save("Save the reverse plan", "reverse.sql", file -> record.reverseScript() + "\n");
    }

    private void save(String title, String name, Function<Path, String> text) {
        services.dialogs()
                .chooseSaveFile(title, name)
                .ifPresent(file -> services.background()
                        .runInOrder(
                                () -> {
                                    AtomicFiles.write(file, text.apply(file));
                                    return file;
                                },
                                saved -> announce.accept("Saved " + saved),
                                failure -> services.errors().report("Could not save " + file.getFileName(), failure)));
    }

    private void filter() {
        int mine = ++searches;
        History.Listing all = listing.get();
        String words = search.get().strip();
        if (all != null) {
            services.background()
                    .run(
                            () -> all.items().stream()
                                    .filter(record -> record.matches(words))
                                    .toList(),
                            found -> {
                                if (mine == searches) {
                                    shown.setAll(found);
                                }
                            });
        }
    }
}
