package dev.pista.app.ui.search;

import dev.pista.app.ui.services.Delay;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.edit.LineStarts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** Find and replace in all files of the project, unsaved edits included. For the FX thread. */
final class FileSearchViewModel {
    private static final int MOST_HITS = 5000;
    private static final Duration PAUSE = Duration.ofMillis(200);

    final StringProperty query = new SimpleStringProperty("");
    final StringProperty replacement = new SimpleStringProperty("");
    final BooleanProperty replacing = new SimpleBooleanProperty();
    final BooleanProperty matchCase = new SimpleBooleanProperty();
    final BooleanProperty wholeWords = new SimpleBooleanProperty();
    final BooleanProperty regex = new SimpleBooleanProperty();
    /** The search follows the files only while it is on show. */
    final BooleanProperty active = new SimpleBooleanProperty();

    final ResultsViewModel results;

    private final Delay pause = new Delay(PAUSE, this::search);

    FileSearchViewModel(ResultsViewModel results) {
        this.results = results;
        Stream.of(query, replacement, replacing, matchCase, wholeWords, regex, active)
                .forEach(input -> input.addListener((property, before, now) -> searchSoon()));
        results.workspace().documents().onChange(this::searchSoon);
    }

    void replaceAll() {
        results.apply(files -> "Replaced in " + files + ". Undo takes all of it back.");
    }

    private void searchSoon() {
        if (active.get()) {
            results.outdate();
            pause.start();
        }
    }

    private void search() {
        TextSearch search = new TextSearch(query.get(), matchCase.get(), wholeWords.get(), regex.get());
        String with = replacing.get() ? replacement.get() : null;
        Map<String, String> texts = results.texts();
        results.load(() -> search.query().isEmpty() ? Results.none("") : search(search, with, texts));
    }

    private static Results search(TextSearch search, @Nullable String replacement, Map<String, String> texts) {
        List<Hit> hits = new ArrayList<>();
        Map<String, String> edited = new LinkedHashMap<>();
        long matches = 0;
        int files = 0;
        for (Map.Entry<String, String> file : texts.entrySet()) {
            String text = file.getValue();
            long own = search.in(
                    text,
                    matcher -> matcher.results()
                            .filter(match -> match.end() > match.start())
                            .count());
            if (own == 0) {
                continue;
            }
            matches += own;
            files++;
            String replaced = replacement == null ? text : search.replaceAll(text, replacement);
            if (!replaced.equals(text)) {
                edited.put(file.getKey(), replaced);
            }
            if (hits.size() < MOST_HITS) {
                hits.addAll(
                        replaced.equals(text) || own > MOST_HITS
                                ? found(search, file.getKey(), text)
                                : Results.preview(texts, Map.of(file.getKey(), replaced)));
            }
        }
        String summary = matches == 0
                ? "No matches"
                : Words.number(matches) + " found in " + Words.count(files, "file")
                        + (hits.size() >= MOST_HITS ? ". Only the first ones are listed." : "");
        return new Results(summary, hits, texts, edited);
    }

    private static List<Hit> found(TextSearch search, String file, String text) {
        LineStarts lines = new LineStarts(file, text);
        return search.in(
                text,
                matcher -> matcher.results()
                        .filter(match -> match.end() > match.start())
                        .limit(MOST_HITS)
                        .map(match -> Hit.at(lines.position(match.start(), match.end()), lines, "", false))
                        .toList());
    }
}
