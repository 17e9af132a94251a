package dev.pista.engine.text;

import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Boolean as the server and psql do, which take any unambiguous start of a word. */
public final class Booleans {
    private Booleans() {}

    /** Null if the text is none. */
    public static @Nullable Boolean read(String text) {
        String word = text.toLowerCase(Locale.ROOT);
        if (word.isEmpty() || word.equals("o")) {
            return null;
        } else if (Stream.of("true", "yes", "on", "1").anyMatch(whole -> whole.startsWith(word))) {
            return true;
        }
        return Stream.of("false", "no", "off", "0").anyMatch(whole -> whole.startsWith(word)) ? Boolean.FALSE : null;
    }
}
