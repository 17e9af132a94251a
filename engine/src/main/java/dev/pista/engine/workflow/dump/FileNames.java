package dev.pista.engine.workflow.dump;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Quoting;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Gives out paths that stay inside their folder and differ on any file system, whatever the objects are called. */
final class FileNames {
    private static final int MAX_BYTES = 200;
    private static final String UNSAFE = "/\\:*?<>|%";

    /** Hidden files, names that read as options, and the devices of Windows. */
    private static final Pattern UNSAFE_START = Pattern.compile("(?is)[.-].*|(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");

    private final Map<String, Integer> taken = new HashMap<>();

    /** A new file's path, in folders that may have been used before. */
    String next(List<String> folders, String name) {
        String stem = folders.stream().map(folder -> safe(folder) + "/").collect(joining()) + safe(name);
        String path = stem;
        while (taken.putIfAbsent(key(path), 1) != null) {
            path = stem + "_" + taken.merge(key(stem), 1, Integer::sum);
        }
        return path + ".sql";
    }

    /** Whether {@link #next} may have given a file this name, with or without a number. */
    static boolean isFor(String file, String name) {
        return file.matches(Pattern.quote(safe(name)) + "(_\\d+)?\\.sql");
    }

    private static String key(String path) {
        return Normalizer.normalize(path, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    private static String safe(String name) {
        String plain = name.replace("\"", "").replace(' ', '_');
        StringBuilder safe = new StringBuilder();
        for (int i = 0; i < plain.length(); i++) {
            char c = plain.charAt(i);
            if (Character.isISOControl(c)
                    || UNSAFE.indexOf(c) >= 0
                    || (i == 0 && UNSAFE_START.matcher(plain).matches())) {
                safe.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                safe.append(c);
            }
        }
        return safe.isEmpty() ? "_" : Quoting.truncate(safe.toString(), MAX_BYTES);
    }
}
