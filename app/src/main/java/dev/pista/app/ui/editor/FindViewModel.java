package dev.pista.app.ui.editor;

import dev.pista.app.ui.search.TextSearch;
import dev.pista.app.ui.workspace.Document;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.text.PistaException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** A search in one document. */
final class FindViewModel {
    private final Document document;
    private final StringProperty query = new SimpleStringProperty("");
    private final StringProperty replacement = new SimpleStringProperty("");
    private final BooleanProperty matchCase = new SimpleBooleanProperty();
    private final BooleanProperty wholeWords = new SimpleBooleanProperty();
    private final BooleanProperty regex = new SimpleBooleanProperty();
    private final ReadOnlyStringWrapper status = new ReadOnlyStringWrapper("");
    private final ReadOnlyObjectWrapper<List<Match>> matches = new ReadOnlyObjectWrapper<>(List.of());

    record Match(int start, int end) {}

    FindViewModel(Document document) {
        this.document = document;
        Stream.of(query, matchCase, wholeWords, regex)
                .forEach(input -> input.addListener((property, old, value) -> search()));
    }

    StringProperty queryProperty() {
        return query;
    }

    StringProperty replacementProperty() {
        return replacement;
    }

    BooleanProperty matchCaseProperty() {
        return matchCase;
    }

    BooleanProperty wholeWordsProperty() {
        return wholeWords;
    }

    BooleanProperty regexProperty() {
        return regex;
    }

    /** Such as {@code 2 of 7}, or why the search failed. */
    ReadOnlyStringProperty statusProperty() {
        return status.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<List<Match>> matchesProperty() {
        return matches.getReadOnlyProperty();
    }

    void search() {
        List<Match> found = new ArrayList<>();
        withMatcher(matcher -> {
            matcher.results()
                    .filter(result -> result.end() > result.start())
                    .forEach(result -> found.add(new Match(result.start(), result.end())));
            status.set(found.isEmpty() ? "No matches" : Words.number(found.size()) + " found");
        });
        matches.set(found);
    }

    /** The first match that starts at or after the offset, going round at the end. */
    Optional<Match> next(int offset) {
        return select(countBefore(offset));
    }

    /** The last match that starts before the offset, going round at the start. */
    Optional<Match> previous(int offset) {
        return select(countBefore(offset) - 1);
    }

    /** Replaces the span if it is a match, and says where the text after it now starts. */
    int replace(Match span) {
        int lengthBefore = document.length();
        withMatcher(matcher -> {
            if (matcher.find(span.start()) && span.equals(new Match(matcher.start(), matcher.end()))) {
                StringBuilder upToEnd = new StringBuilder();
                matcher.appendReplacement(upToEnd, template());
                document.replace(span.start(), span.end(), upToEnd.substring(span.start()));
            }
        });
        return span.end() + document.length() - lengthBefore;
    }

    /** Replaces every match, as one edit. */
    void replaceAll() {
        search();
        int count = matches.get().size();
        withMatcher(matcher -> {
            document.setText(wanted().replaceAll(document.text(), replacement.get()));
            search();
            status.set(Words.number(count) + " replaced");
        });
    }

    private int countBefore(int offset) {
        search();
        return (int)
                matches.get().stream().filter(match -> match.start() < offset).count();
    }

    private Optional<Match> select(int wanted) {
        List<Match> all = matches.get();
        if (all.isEmpty()) {
            return Optional.empty();
        }
        int index = Math.floorMod(wanted, all.size());
        status.set(Words.number(index + 1) + " of " + Words.number(all.size()));
        return Optional.of(all.get(index));
    }

    private TextSearch wanted() {
        return new TextSearch(query.get(), matchCase.get(), wholeWords.get(), regex.get());
    }

    private String template() {
        return wanted().template(replacement.get());
    }

    private void withMatcher(Consumer<Matcher> action) {
        status.set("");
        if (query.get().isEmpty()) {
            return;
        }
        try {
            wanted().in(document.text(), matcher -> {
                action.accept(matcher);
                return matcher;
            });
        } catch (PistaException impossible) {
            status.set(impossible.getMessage());
        }
    }
}
