package dev.pista.app.ui.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.files.FileErrors;
import dev.pista.engine.files.SchemaFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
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
    private static final Pattern LINE = Pattern.compile("\\G([^\r\n]*+)(\r\n|\r|\n)");

    private final String stored;
    private final String text;

    DiskText(String stored) {
        this.stored = stored;
        this.text = withLineFeeds(hasMark() ? stored.substring(1) : stored);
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
        if (stored.indexOf('\r') < 0) {
            return new DiskText(mark + edited);
        }
        Map<String, Queue<String>> endings = new HashMap<>();
        Map<String, Integer> counts = new TreeMap<>();
        for (Matcher line = LINE.matcher(stored.substring(mark.length())); line.find(); ) {
            endings.computeIfAbsent(line.group(1), content -> new ArrayDeque<>())
                    .add(line.group(2));
            counts.merge(line.group(2), 1, Integer::sum);
        }
        String usual =
                Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
        StringBuilder result = new StringBuilder(mark);
        int end = 0;
        for (Matcher line = LINE.matcher(edited); line.find(); end = line.end()) {
            Queue<String> own = endings.get(line.group(1));
            result.append(line.group(1)).append(own == null || own.isEmpty() ? usual : own.remove());
        }
        return new DiskText(result.append(edited, end, edited.length()).toString());
    }

    private boolean hasMark() {
        return stored.startsWith(BYTE_ORDER_MARK);
    }
}
