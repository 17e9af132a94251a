package dev.pista.engine.source.script;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A text cut into chunks, with something worked out for each one.
 *
 * @param <T> what is worked out. It must depend on the chunk alone, since it is kept while the chunk's text stays
 */
public final class Script<T> {
    private final String text;
    private final List<Piece<T>> pieces;

    /** A chunk in its place. */
    public record Piece<T>(T value, int offset, int length) {
        public int end() {
            return offset + length;
        }
    }

    private Script(String text, List<Piece<T>> pieces) {
        this.text = text;
        this.pieces = Collections.unmodifiableList(pieces);
    }

    public static <T> Script<T> empty() {
        return new Script<>("", List.of());
    }

    public List<Piece<T>> pieces() {
        return pieces;
    }

    /**
     * The script of another text. Only the stretch that differs is lexed, and only its new chunks are analysed.
     *
     * @param each sees every value in order, each new one before the next chunk is lexed
     */
    public Script<T> withText(String edited, Function<Chunk, T> analyse, Consumer<T> each) {
        List<Piece<T>> result = new ArrayList<>(pieces.size() + 1);
        int samePrefix = commonPrefix(edited);
        int shift = edited.length() - text.length();
        int sameSuffixFrom = edited.length() - commonSuffix(edited, samePrefix);
        // The char after a chunk can decide where it ends, so that must be unchanged too.
        while (result.size() < pieces.size()
                && (pieces.get(result.size()).end() < samePrefix || (shift == 0 && samePrefix == text.length()))) {
            add(result, pieces.get(result.size()), each);
        }
        int offset = result.isEmpty() ? 0 : result.get(result.size() - 1).end();
        if (offset == edited.length()) {
            return new Script<>(edited, result);
        }
        Map<String, T> displaced = displaced(result.size(), sameSuffixFrom - shift);
        Splitter splitter = new Splitter(edited);
        while (offset < edited.length()) {
            int old = offset > 0 && offset >= sameSuffixFrom ? indexAt(offset - shift) : -1;
            if (old > 0 && pieces.get(old).offset() == offset - shift) {
                for (Piece<T> piece : pieces.subList(old, pieces.size())) {
                    add(result, new Piece<>(piece.value(), piece.offset() + shift, piece.length()), each);
                }
                break;
            }
            Chunk chunk = splitter.chunkAt(offset);
            T known = offset == 0 || displaced.isEmpty() ? null : displaced.get(chunk.text());
            int length = chunk.text().length();

            add(result, new Piece<>(known != null ? known : analyse.apply(chunk), offset, length), each);
            offset += length;
        }
        return new Script<>(edited, result);
    }

    /** The index of the last piece that starts at or before the offset; -1 if there is none. */
    public int indexAt(int offset) {
        int low = 0;
        int high = pieces.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (pieces.get(middle).offset() <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    private static <T> void add(List<Piece<T>> result, Piece<T> piece, Consumer<T> each) {
        result.add(piece);
        each.accept(piece.value());
    }

    /** The values of the old chunks in the changed stretch, by their text, for those that only moved. */
    private Map<String, T> displaced(int first, int until) {
        Map<String, T> values = new HashMap<>();
        for (int i = Math.max(first, 1); i < pieces.size() && pieces.get(i).offset() < until; i++) {
            Piece<T> piece = pieces.get(i);
            values.put(text.substring(piece.offset(), piece.end()), piece.value());
        }
        return values;
    }

    private int commonPrefix(String other) {
        int limit = Math.min(text.length(), other.length());
        int same = 0;
        while (same < limit && text.charAt(same) == other.charAt(same)) {
            same++;
        }
        return same;
    }

    private int commonSuffix(String other, int prefix) {
        int limit = Math.min(text.length(), other.length()) - prefix;
        int same = 0;
        while (same < limit && text.charAt(text.length() - 1 - same) == other.charAt(other.length() - 1 - same)) {
            same++;
        }
        return same;
    }
}
