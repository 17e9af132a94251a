package dev.pista.app.ui.search;

import dev.pista.engine.text.PistaException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** What to look for in a text. */
public record TextSearch(String query, boolean matchCase, boolean wholeWords, boolean regex) {
    /** A regular expression can take for ever. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(1);

    /** Gives the action a matcher on the text. It fails with a message for the user if the search cannot be made. */
    public <T> T in(String text, Function<Matcher, T> action) {
        String core = regex ? query : Pattern.quote(query);
        String source = wholeWords ? "(?<![\\p{L}\\p{N}_])(?:" + core + ")(?![\\p{L}\\p{N}_])" : core;
        int flags = Pattern.MULTILINE | (matchCase ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        try {
            return action.apply(Pattern.compile(source, flags).matcher(regex ? new TimedText(text, TIME_LIMIT) : text));
        } catch (PatternSyntaxException invalid) {
            throw new PistaException(invalid.getDescription(), invalid);
        } catch (IllegalArgumentException | IndexOutOfBoundsException badReplacement) {
            throw new PistaException(String.valueOf(badReplacement.getMessage()), badReplacement);
        } catch (CancellationException | StackOverflowError tooHard) {
            throw new PistaException("This regular expression takes too long to match", tooHard);
        }
    }

    /** The replacement as a matcher wants it. Only after a regular expression does {@code $1} mean a group. */
    public String template(String replacement) {
        return regex ? replacement : Matcher.quoteReplacement(replacement);
    }

    /** An empty match is left alone. */
    public String replaceAll(String text, String replacement) {
        return in(
                text, matcher -> matcher.replaceAll(match -> match.end() > match.start() ? template(replacement) : ""));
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
