package dev.pista.app.ui.editor;

import dev.pista.app.ui.workspace.Document;
import dev.pista.engine.plan.print.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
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
    /** A regular expression can take for ever, and this runs on the FX thread. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(1);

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
            document.setText(matcher.replaceAll(result -> result.end() > result.start() ? template() : ""));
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

    private String template() {
        return regex.get() ? replacement.get() : Matcher.quoteReplacement(replacement.get());
    }

    private void withMatcher(Consumer<Matcher> action) {
        status.set("");
        if (query.get().isEmpty()) {
            return;
        }
        String core = regex.get() ? query.get() : Pattern.quote(query.get());
        String source = wholeWords.get() ? "(?<![\\p{L}\\p{N}_])(?:" + core + ")(?![\\p{L}\\p{N}_])" : core;
        int flags = Pattern.MULTILINE | (matchCase.get() ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        try {
            CharSequence text = regex.get() ? new TimedText(document.text(), TIME_LIMIT) : document.text();
            action.accept(Pattern.compile(source, flags).matcher(text));
        } catch (PatternSyntaxException invalid) {
            status.set(invalid.getDescription());
        } catch (IllegalArgumentException | IndexOutOfBoundsException badReplacement) {
            status.set(badReplacement.getMessage());
        } catch (CancellationException | StackOverflowError tooHard) {
            status.set("This regular expression takes too long to match");
        }
    }

    /** Text that refuses to be read once its time is up, which is the only way to stop a matcher. */
    private static final class TimedText implements CharSequence {
        private static final int READS_PER_CHECK = 4_096;

        private final String text;
        private final long deadline;
        private int reads;

        TimedText(String text, Duration limit) {
            this.text = text;
            this.deadline = System.nanoTime() + limit.toNanos();
        }

        @Override
        public char charAt(int index) {
            if (++reads % READS_PER_CHECK == 0 && System.nanoTime() - deadline > 0) {
                throw new CancellationException();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
