package dev.pista.engine.text;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns unquoted words into names. SQL repeats the same few words, so recent ones are shared: that saves most of the
 * memory that lexing takes, and makes them quick to hash. Being interned, as the catalog's names are, they are also quick to
 * compare.
 */
final class WordCache {
    private static final class Word {
        final char[] written;
        final String name;

        Word(char[] written) {
            this.written = written;
            char[] folded = written.clone();
            for (int i = 0; i < folded.length; i++) {
                // PostgreSQL folds only ASCII letters.
                if (folded[i] >= 'A' && folded[i] <= 'Z') {
                    folded[i] = (char) (folded[i] + ('a' - 'A'));
                }
            }
            name = Quoting.truncate(new String(folded), Quoting.MAX_NAME_BYTES).intern();
        }

        boolean isAt(char[] sql, int start, int end) {
            int same = 0;
            while (same < written.length && start + same < end && written[same] == sql[start + same]) {
                same++;
            }
            return same == written.length && start + same == end;
        }
    }

    /** Threads may overwrite each other's entries, which only costs a miss. Its length is a power of two. */
    private static final @Nullable Word[] RECENT = new Word[4096];

    private WordCache() {}

    /** The word between two indexes, in lower case and cut to the length of a name. */
    static String name(char[] sql, int start, int end) {
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = 31 * hash + sql[i];
        }
        int slot = hash & (RECENT.length - 1);
        Word word = RECENT[slot];
        if (word == null || !word.isAt(sql, start, end)) {
            word = new Word(Arrays.copyOfRange(sql, start, end));
            RECENT[slot] = word;
        }
        return word.name;
    }
}
