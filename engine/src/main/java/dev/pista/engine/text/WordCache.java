package dev.pista.engine.text;

import org.jspecify.annotations.Nullable;

/**
 * Turns unquoted words into names. SQL repeats the same few words, so recent ones are shared: that saves most of the
 * memory that lexing takes, and makes them quick to hash. Being interned, as the catalog's names are, they are also quick to
 * compare.
 */
final class WordCache {
    /** Threads may overwrite each other's entries, which only costs a miss. Its length is a power of two. */
    private static final @Nullable String[] RECENT = new String[4096];

    private WordCache() {}

    /** The word between two indexes, in lower case and cut to the length of a name. */
    static String name(String sql, int start, int end) {
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = 31 * hash + fold(sql.charAt(i));
        }
        int slot = hash & (RECENT.length - 1);
        String name = RECENT[slot];
        if (name == null || !isFolded(name, sql, start, end)) {
            char[] chars = new char[end - start];
            for (int i = start; i < end; i++) {
                chars[i - start] = fold(sql.charAt(i));
            }
            name = Quoting.truncate(new String(chars), Quoting.MAX_NAME_BYTES).intern();
            RECENT[slot] = name;
        }
        return name;
    }

    private static boolean isFolded(String name, String sql, int start, int end) {
        if (name.length() != end - start) {
            return false;
        }
        for (int i = start; i < end; i++) {
            if (name.charAt(i - start) != fold(sql.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** PostgreSQL folds only ASCII letters. */
    private static char fold(char letter) {
        return letter >= 'A' && letter <= 'Z' ? (char) (letter + ('a' - 'A')) : letter;
    }
}
