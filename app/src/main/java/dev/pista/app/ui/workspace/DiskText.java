package dev.pista.app.ui.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.source.files.FileErrors;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.source.script.LineEnds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file's text as it is stored. The editor knows only line feeds, so this puts back what the file had. */
final class DiskText {
    static final DiskText EMPTY = new DiskText("");

    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final byte[] MARK_BYTES = BYTE_ORDER_MARK.getBytes(UTF_8);
    /**
     * Stands in the editor for a carriage return that is data. It is a noncharacter, which Unicode sets aside for such
     * use within a program.
     */
    private static final char DATA_RETURN = '\uFDD0';

    private static final Pattern LINE = Pattern.compile("\\G([^\r\n]*+)(\r\n|\r|\n)");

    private final String stored;
    private final String text;

    DiskText(String stored) {
        this.stored = stored;
        this.text = forEditor(hasMark() ? stored.substring(1) : stored);
    }

    static DiskText read(Path file, String name) {
        String text = SchemaFiles.read(file, name).text();
        try (InputStream in = Files.newInputStream(file)) {
            boolean marked = Arrays.equals(in.readNBytes(MARK_BYTES.length), MARK_BYTES);
            return new DiskText(marked ? BYTE_ORDER_MARK + text : text);
        } catch (IOException failure) {
            throw FileErrors.of("read", name, failure);
        }
    }

    /** A whole file as the editor holds it. */
    static String forEditor(String file) {
        return LineEnds.withLineFeeds(file).replace('\r', DATA_RETURN);
    }

    /** The editor's text as a file with LF line ends. */
    static String asSource(String edited) {
        return edited.replace(DATA_RETURN, '\r');
    }

    static String withLineFeeds(String text) {
        return text.replace("\r\n", "\n").replace('\r', '\n');
    }

    /** The text as the editor holds it. */
    String text() {
        return text;
    }

    String stored() {
        return stored;
    }

    /** The edited text as it should be stored: a line that was there keeps its ending, a new one gets the usual. */
    DiskText with(String edited) {
        String mark = hasMark() ? BYTE_ORDER_MARK : "";
        DiskText plain = new DiskText(mark + asSource(edited));
        if (stored.indexOf('\r') < 0) {
            return plain;
        }
        // Inside a string, one line's CRLF is data unless every line has it.
        DiskText kept = new DiskText(asSource(withOldEndings(edited, mark)));
        return kept.text.equals(edited) ? kept : plain;
    }

    private String withOldEndings(String edited, String mark) {
        Map<String, Queue<String>> endings = new HashMap<>();
        Map<String, Integer> counts = new TreeMap<>();
        for (Matcher line = LINE.matcher(withDataMarked(stored.substring(mark.length()))); line.find(); ) {
            endings.computeIfAbsent(line.group(1), content -> new ArrayDeque<>())
                    .add(line.group(2));
            counts.merge(line.group(2), 1, Integer::sum);
        }
        String usual = counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("\n");
        StringBuilder result = new StringBuilder(mark);
        int end = 0;
        for (Matcher line = LINE.matcher(edited); line.find(); end = line.end()) {
            Queue<String> own = endings.get(line.group(1));
            result.append(line.group(1)).append(own == null || own.isEmpty() ? usual : own.remove());
        }
        return result.append(edited, end, edited.length()).toString();
    }

    /** The stored text with its own line ends, but with the editor's sign for each carriage return that is data. */
    private String withDataMarked(String file) {
        StringBuilder marked = new StringBuilder(file);
        int at = 0;
        for (int i = 0; i < text.length() && at < file.length(); i++) {
            if (text.charAt(i) == DATA_RETURN) {
                marked.setCharAt(at, DATA_RETURN);
            }
            at += text.charAt(i) == '\n' && file.startsWith("\r\n", at) ? 2 : 1;
        }
        return marked.toString();
    }

    private boolean hasMark() {
        return stored.startsWith(BYTE_ORDER_MARK);
    }
}
